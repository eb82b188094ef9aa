/* The directives of module scope. PTX ISA: Directives. */
#include <stdlib.h>

#include "ptx/read/parser.h"

static void read_version(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    if (!dw_lex_dotted(lexer, "version")) {
        dw_ptx_fail(&lexer->work, "this is not PTX: it does not begin with `.version`");
    }
    double version = 0;
    memcpy(&version, &lexer->bits, sizeof version);
    if (lexer->kind != DW_TOKEN_DOUBLE || version > 100) {
        dw_lex_expected(lexer, "a version such as 8.7");
    }
    parser->module->version = (uint32_t)(version * 100 + 5) / 10;
    dw_lex_next(lexer);
}

static void read_target(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    if (!dw_lex_dotted(lexer, "target")) {
        dw_lex_expected(lexer, "`.target`");
    }
    do {
        const char *name = dw_lex_expect(lexer, DW_TOKEN_NAME, "a target");
        char *suffix = NULL;
        if (strncmp(name, "sm_", 3) == 0 && strlen(name) <= strlen("sm_100a")) {
            parser->module->sm = (uint32_t)strtoul(name + 3, &suffix, 10);
            parser->module->has_arch_features = *suffix != '\0';
        } else if (strcmp(name, "debug") != 0 && strncmp(name, "texmode_", 8) != 0) {
            dw_ptx_fail(&lexer->work, "the target `%.40s` is not supported", name);
        }
    } while (dw_lex_mark(lexer, ","));
    if (!dw_lex_dotted(lexer, "address_size") || dw_lex_expect_count(lexer) != 64) {
        dw_ptx_fail(&lexer->work, "only `.address_size 64` is supported");
    }
}

static void read_shape(dw_lexer *lexer, uint32_t shape[3])
{
    shape[0] = dw_lex_expect_count(lexer);
    for (uint32_t axis = 1; axis < 3; axis++) {
        shape[axis] = dw_lex_mark(lexer, ",") ? dw_lex_expect_count(lexer) : 1;
    }
}

static bool read_tuning(dw_parser *parser, dw_ptx_tuning *tuning)
{
    dw_lexer *lexer = &parser->lexer;
    if (dw_lex_dotted(lexer, "maxntid")) {
        read_shape(lexer, tuning->most_threads);
    } else if (dw_lex_dotted(lexer, "reqntid")) {
        read_shape(lexer, tuning->required_threads);
    } else if (dw_lex_dotted(lexer, "reqnctapercluster")) {
        read_shape(lexer, tuning->required_cluster);
    } else if (dw_lex_dotted(lexer, "maxnreg")) {
        tuning->most_registers = dw_lex_expect_count(lexer);
    } else if (dw_lex_dotted(lexer, "minnctapersm")) {
        tuning->least_ctas_per_sm = dw_lex_expect_count(lexer);
    } else if (dw_lex_dotted(lexer, "maxclusterrank")) {
        tuning->most_cluster_ctas = dw_lex_expect_count(lexer);
    } else if (dw_lex_dotted(lexer, "explicitcluster")) {
        tuning->explicit_cluster = true;
    } else if (dw_lex_dotted(lexer, "pragma")) {
        dw_read_pragma(parser);
    } else {
        return dw_lex_dotted(lexer, "noreturn");
    }
    return true;
}

const char *dw_read_signature(dw_parser *parser, dw_ptx_function *function)
{
    dw_ptx_function *outer = parser->function;
    function->end_of_symbols = &function->symbols;
    function->scope = parser->scopes[++parser->depth] = dw_new_scope(parser);
    parser->function = function;
    function->result_count = function->is_kernel ? 0 : dw_read_formals(parser);
    const char *name = dw_lex_expect(&parser->lexer, DW_TOKEN_NAME, "a function's name");
    function->parameter_count = dw_read_formals(parser);
    while (read_tuning(parser, &function->tuning)) {
    }
    parser->function = outer;
    parser->depth--;
    return name;
}

static void read_function(dw_parser *parser, bool is_kernel)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_function *function = dw_ptx_take(&lexer->work, sizeof *function);
    dw_ptx_symbol model = {.kind = DW_PTX_FUNCTION, .line = lexer->work.line, .function = function};
    function->is_kernel = is_kernel;
    model.name = dw_read_signature(parser, function);
    model.is_extern = !dw_lex_is(lexer, DW_TOKEN_MARK, "{");
    function->symbol = dw_declare(parser, &model);
    if (model.is_extern) {
        dw_lex_expect_mark(lexer, ";");
        return;
    }
    function->body = lexer->text;
    function->body_line = lexer->work.line;
    dw_lex_skip_block(lexer);
}

static void read_alias(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_symbol *alias = dw_find_visible(parser, dw_lex_expect(lexer, DW_TOKEN_NAME, "a name"));
    dw_lex_expect_mark(lexer, ",");
    const dw_ptx_symbol *original =
        dw_find_visible(parser, dw_lex_expect(lexer, DW_TOKEN_NAME, "a name"));
    if (alias == NULL || original == NULL || alias->function == NULL ||
        original->function == NULL) {
        dw_ptx_fail(&lexer->work, "`.alias` takes two functions that have been declared");
    }
    alias->function = original->function;
    dw_lex_expect_mark(lexer, ";");
}

static void read_directive(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    const bool is_extern = dw_lex_dotted(lexer, "extern");
    const bool is_visible = (dw_lex_dotted(lexer, "visible") || dw_lex_dotted(lexer, "weak") ||
                             dw_lex_dotted(lexer, "common"));
    if (dw_lex_dotted(lexer, "entry")) {
        read_function(parser, true);
    } else if (dw_lex_dotted(lexer, "func")) {
        read_function(parser, false);
    } else if (dw_at_declaration(parser)) {
        dw_ptx_symbol *const *first = parser->module->end_of_symbols;
        dw_read_variables(parser, is_extern);
        for (dw_ptx_symbol *each = *first; each != NULL; each = each->next) {
            each->is_visible = is_visible;
        }
    } else if (dw_lex_dotted(lexer, "file")) {
        dw_read_file(parser);
    } else if (dw_lex_dotted(lexer, "section")) {
        dw_read_section(parser);
    } else if (dw_lex_dotted(lexer, "pragma")) {
        dw_read_pragma(parser);
    } else if (dw_lex_dotted(lexer, "alias")) {
        read_alias(parser);
    } else {
        dw_lex_expected(lexer, "a supported directive");
    }
}

static void read_module(dw_parser *parser, const char *text, size_t bytes)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    dw_lexer *lexer = &parser->lexer;
    if (bytes > DW_PTX_MOST_BYTES) {
        dw_ptx_fail(&lexer->work, "the text has %zu bytes, and the limit is %d", bytes,
                    DW_PTX_MOST_BYTES);
    }
    const char *copy = parser->module->text = dw_ptx_copy(&lexer->work, text, bytes);
    const size_t length = strlen(copy);
    dw_lex_from(lexer, copy + (strncmp(copy, byte_order_mark, 3) == 0 ? 3 : 0), 1);
    read_version(parser);
    read_target(parser);
    while (lexer->kind != DW_TOKEN_END) {
        read_directive(parser);
    }
    for (size_t i = length; i < bytes; i++) {
        if (copy[i] != '\0') {
            dw_ptx_fail(&lexer->work, "the text goes on after a NUL byte");
        }
    }
}

static bool try_reading(dw_parser *parser, const char *text, size_t bytes)
{
    if (setjmp(parser->lexer.work.escape) != 0) {
        return false;
    }
    read_module(parser, text, bytes);
    return true;
}

dw_ptx_module *dw_ptx_read(const char *text, size_t bytes, dw_ptx_problem *problem)
{
    dw_ptx_module *module = calloc(1, sizeof *module);
    *problem = (dw_ptx_problem){0};
    if (module == NULL) {
        *problem = (dw_ptx_problem){1, true, "the host has no memory for this PTX"};
        return NULL;
    }
    module->end_of_symbols = &module->symbols;
    dw_parser parser = {.lexer.work = {.arena = &module->arena, .problem = problem, .line = 1},
                        .module = module};
    if (!try_reading(&parser, text, bytes)) {
        dw_ptx_release(module);
        return NULL;
    }
    return module;
}

void dw_ptx_release(dw_ptx_module *module)
{
    if (module != NULL) {
        dw_ptx_names_release(&module->names);
        dw_arena_release(&module->arena);
        free(module);
    }
}
