/* One statement: finding its instruction, and what all instructions have in common. */
#include "ptx/emit/translation.h"

static dw_phrase spelling_of(const dw_ptx_statement *statement)
{
    dw_phrase spelling = dw_phrase_of("%s", statement->opcode);
    for (uint32_t i = 0; i < statement->modifier_count; i++) {
        spelling = dw_phrase_of("%s.%s", spelling.text, statement->modifiers[i]);
    }
    return spelling;
}

void dw_refuse(dw_emitter *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = dw_ptx_vformat(e->work, format, arguments);
    va_end(arguments);
    dw_ptx_fail(e->work, "`%s` is refused: %s", spelling_of(e->statement).text, reason);
}

const char *dw_format(dw_emitter *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = dw_ptx_vformat(e->work, format, arguments);
    va_end(arguments);
    return text;
}

void dw_emit(dw_emitter *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dw_text_vappend(&e->translation->line, format, arguments);
    va_end(arguments);
}

uint32_t dw_add_site(dw_translation *translation, uint32_t line, const dw_location *location)
{
    dw_translated_kernel *result = &translation->result;
    const uint32_t index = (uint32_t)result->site_count++;
    dw_translated_site *sites =
        dw_ptx_grown(&translation->work, (void *)result->sites, index, sizeof *sites);
    sites[index] = (dw_translated_site){{translation->module_name, line, index}, location};
    result->sites = sites;
    return index;
}

const char *dw_site_here(dw_emitter *e)
{
    if (e->emitted->site == 0) {
        e->emitted->site =
            1 + dw_add_site(e->translation, e->statement->line, e->statement->location);
    }
    e->emitted->has_effect = true;
    return dw_format(e, "&sites[%u].site", e->emitted->site - 1);
}

void dw_emit_statement(dw_translation *translation, dw_routine *routine, uint32_t index)
{
    const dw_ptx_statement *statement = &routine->function->statements[index];
    dw_emitted *emitted = &routine->emitted[index];
    dw_emitter e = {translation, routine, &translation->work, statement, emitted, 0};
    *emitted = (dw_emitted){.statement = statement, .site = emitted->site};
    translation->work.line = statement->line;
    translation->line.length = 0;
    const dw_instruction *instruction = dw_find_instruction(statement, &e.taken);
    if (instruction == NULL) {
        dw_refuse(&e, "the instruction is not supported");
    }
    if (statement->guard != NULL) {
        dw_emit(&e, "if %s ", dw_read(&e, statement->guard, DW_PTX_PRED));
    }
    dw_emit(&e, "{");
    instruction->emit(&e, instruction->data);
    dw_emit(&e, "}");
    if (dw_peek_modifier(&e) != NULL) {
        dw_refuse(&e, "the modifier `.%.40s` is not supported there", dw_peek_modifier(&e));
    }
    if (translation->line.truncated) {
        dw_ptx_out_of_memory(e.work);
    }
    emitted->text = dw_ptx_copy(e.work, translation->line.bytes, translation->line.length);
}
