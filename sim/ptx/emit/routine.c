/* A PTX function as a C function. It takes a pointer to each of its results and parameters. */
#include "engine/authors.h"
#include "ptx/emit/storage.h"

static bool is_register(const dw_ptx_symbol *symbol)
{
    return symbol->kind == DW_PTX_VARIABLE && symbol->space == DW_PTX_REG;
}

static void write_registers(dw_text *out, const dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    if (routine->slots != NULL) {
        dw_text_append(out, "dw_b32 w[%u] = {0};\ndw_rt_tag tags[%u] = {0};\n",
                       routine->value_count, routine->slot_count);
    }
    for (const dw_ptx_symbol *each = function->symbols; each != NULL; each = each->next) {
        if (!is_register(each)) {
            continue;
        }
        const dw_phrase name = dw_register_name(routine, each);
        if (dw_value_slot(routine, each) == 0) {
            dw_text_append(out, "%s %s = 0;\n", dw_c_type(each->type), name.text);
        }
        if (each->is_formal && each->number >= function->result_count) {
            dw_text_append(out, "__builtin_memcpy(&%s, p[%u], %u);\n", name.text, each->number,
                           dw_ptx_bytes(each->type));
        }
    }
}

static bool has_frame(const dw_routine *routine)
{
    return routine->frame_bytes > 0 || routine->moves_stack || !routine->function->is_kernel;
}

/* Entering a frame is a step, so endless recursion meets the stack's limit. */
static void write_prologue(dw_translation *translation, const dw_routine *routine)
{
    dw_text *out = &translation->functions;
    const dw_ptx_function *function = routine->function;
    dw_text_append(out,
                   "static void f%u(dw_rt_thread *c, uint8_t *const *p)\n{\n"
                   "const dw_translated_site *const sites = c->sites;\n",
                   routine->number);
    write_registers(out, routine);
    if (routine->evidence_slots > 0) {
        dw_text_append(out, "dw_b64 tried[%u] = {0};\n", routine->evidence_slots + 1);
    }
    if (has_frame(routine)) {
        const unsigned long long bytes = routine->frame_bytes;
        const dw_location *first =
            function->statement_count > 0 ? function->statements->location : NULL;
        dw_text_append(out,
                       "dw_rt_frame own;\n"
                       "uint8_t *const frame = dw_rt_enter(c, &sites[%u].site, &own, %llu, %u);\n",
                       dw_add_site(translation, function->symbol->line, first), bytes,
                       routine->frame_alignment);
    }
}

static void write_epilogue(dw_text *out, const dw_routine *routine)
{
    const dw_ptx_symbol *result = routine->function->symbols;
    dw_text_append(out, "done:;\n");
    for (uint32_t i = 0; i < routine->function->result_count; i++, result = result->next) {
        if (is_register(result)) {
            dw_text_append(out, "__builtin_memcpy(p[%u], &%s, %u);\n", i,
                           dw_register_name(routine, result).text, dw_ptx_bytes(result->type));
        }
    }
    dw_text_append(out, "%s}\n", has_frame(routine) ? "c->frame = own.caller;\n" : "");
}

/* Only letters and digits stand for themselves, so that a name can be nothing but a name. */
static void write_file_name(dw_text *out, const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    while (*name != '\0') {
        const size_t run = strspn(name, plain);
        if (run > 0) {
            dw_text_append(out, "%.*s", (int)run, name);
        } else {
            dw_text_append(out, "\\%03o", (uint8_t)*name < ' ' ? '?' : (uint8_t)*name);
        }
        name += run > 0 ? run : 1;
    }
}

/* For a debugger: the line that a report would name. Returns the file that is now current. */
static const char *write_line_mark(dw_translation *translation, const dw_ptx_statement *statement,
                                   const char *current)
{
    const dw_location *at = dw_own_frame(dw_first_known(statement->location));
    const bool known = at != NULL && at->line <= INT32_MAX;
    const char *file = known ? at->file : translation->module_name;
    dw_text_append(&translation->functions, "#line %u", known ? at->line : statement->line);
    if (file != current) {
        dw_text_append(&translation->functions, " \"");
        write_file_name(&translation->functions, file);
        dw_text_append(&translation->functions, "\"");
    }
    dw_text_append(&translation->functions, "\n");
    return file;
}

static void write_statements(dw_translation *translation, const dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    const dw_ptx_symbol *label = function->symbols;
    const char *file = NULL;
    for (uint32_t i = 0; i <= function->statement_count; i++) {
        for (; label != NULL && (label->kind != DW_PTX_LABEL || label->statement == i);
             label = label->next) {
            if (label->kind == DW_PTX_LABEL) {
                dw_text_append(&translation->functions, "l%u:;\n", label->number);
            }
        }
        if (i < function->statement_count) {
            file = write_line_mark(translation, &function->statements[i], file);
            dw_text_append(&translation->functions, "%s\n", routine->emitted[i].text);
        }
    }
}

void dw_write_routine(dw_translation *translation, dw_routine *routine)
{
    write_prologue(translation, routine);
    write_statements(translation, routine);
    write_epilogue(&translation->functions, routine);
}
