/* A function's statements, labels and nested scopes. PTX ISA: Statements. */
#include "ptx/read/parser.h"

/* NOLINTBEGIN(misc-no-recursion): the module's reader has bounded the nesting */

static void read_modifiers(dw_lexer *lexer, dw_ptx_statement *statement)
{
    while (lexer->kind == DW_TOKEN_DOTTED) {
        if (statement->modifier_count == DW_PTX_MOST_MODIFIERS) {
            dw_ptx_fail(&lexer->work, "an instruction has more than %d modifiers",
                        DW_PTX_MOST_MODIFIERS);
        }
        statement->modifiers = dw_ptx_grown(&lexer->work, (void *)statement->modifiers,
                                            statement->modifier_count, sizeof(char *));
        statement->modifiers[statement->modifier_count++] =
            dw_lex_expect(lexer, DW_TOKEN_DOTTED, "a modifier");
    }
}

static void read_instruction(dw_parser *parser, dw_ptx_statement statement)
{
    dw_ptx_function *function = parser->function;
    statement.location = parser->location;
    read_modifiers(&parser->lexer, &statement);
    parser->in_call = strcmp(statement.opcode, "call") == 0;
    statement.operands = dw_read_list(parser, DW_PTX_LIST, ";");
    function->statements = dw_ptx_grown(&parser->lexer.work, function->statements,
                                        function->statement_count, sizeof statement);
    function->statements[function->statement_count++] = statement;
}

static void read_labelled(dw_parser *parser, const char *name, uint32_t line)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_symbol model = {.kind = DW_PTX_LABEL,
                           .name = name,
                           .line = line,
                           .statement = parser->function->statement_count};
    if (dw_lex_dotted(lexer, "callprototype")) {
        model.kind = DW_PTX_FUNCTION;
        model.function = dw_ptx_take(&lexer->work, sizeof *model.function);
        (void)dw_read_signature(parser, model.function);
        dw_lex_expect_mark(lexer, ";");
    } else if (dw_lex_dotted(lexer, "branchtargets") || dw_lex_dotted(lexer, "calltargets")) {
        model.kind = DW_PTX_TARGETS;
        model.targets = dw_ptx_take(&lexer->work, sizeof *model.targets);
        *model.targets = dw_read_list(parser, DW_PTX_LIST, ";");
    }
    (void)dw_declare(parser, &model);
}

static void read_statement(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_statement statement = {.line = lexer->work.line};
    if (dw_lex_mark(lexer, "@")) {
        const bool negated = dw_lex_mark(lexer, "!");
        statement.guard = dw_ptx_take(&lexer->work, sizeof *statement.guard);
        *statement.guard = dw_read_term(parser);
        statement.guard->negated = negated;
    }
    statement.opcode = dw_lex_expect(lexer, DW_TOKEN_NAME, "an instruction");
    if (statement.guard == NULL && dw_lex_mark(lexer, ":")) {
        read_labelled(parser, statement.opcode, statement.line);
    } else {
        read_instruction(parser, statement);
    }
}

/* After the function's own scope, only the module is left, and then special registers. */
static void resolve(dw_parser *parser, dw_ptx_operand *operand, bool last_chance)
{
    for (uint32_t i = 0; i < operand->count; i++) {
        resolve(parser, &operand->items[i], last_chance);
    }
    if (operand->kind != DW_PTX_SYMBOL || operand->symbol != NULL) {
        return;
    }
    operand->symbol = last_chance
                          ? dw_find_visible(parser, operand->name)
                          : dw_find_in(parser, parser->scopes[parser->depth], operand->name);
    if (operand->symbol == NULL && last_chance) {
        if (operand->name[0] != '%') {
            dw_ptx_fail(&parser->lexer.work, "`%.100s` is not declared", operand->name);
        }
        operand->kind = DW_PTX_SPECIAL;
    }
}

static void resolve_labels(dw_parser *parser, uint32_t first_statement, dw_ptx_symbol *symbols)
{
    dw_ptx_workspace *work = &parser->lexer.work;
    const dw_ptx_function *function = parser->function;
    const bool outermost = parser->scopes[parser->depth] == function->scope;
    const uint32_t line = work->line;
    for (uint32_t i = first_statement; i < function->statement_count; i++) {
        dw_ptx_statement *statement = &function->statements[i];
        work->line = statement->line;
        resolve(parser, &statement->operands, outermost);
        if (statement->guard != NULL) {
            resolve(parser, statement->guard, outermost);
        }
    }
    for (; symbols != NULL; symbols = symbols->next) {
        if (symbols->kind == DW_PTX_TARGETS) {
            work->line = symbols->line;
            resolve(parser, symbols->targets, outermost);
        }
    }
    work->line = line;
}

/* From its opening brace up to its closing one. */
static void read_scope(dw_parser *parser, uint32_t scope)
{
    dw_lexer *lexer = &parser->lexer;
    const uint32_t first_statement = parser->function->statement_count;
    dw_ptx_symbol *const *first_symbol = parser->function->end_of_symbols;
    parser->scopes[++parser->depth] = scope;
    if (parser->depth == 1) {
        static const dw_ptx_symbol carry = {
            .name = "the carry flag", .space = DW_PTX_REG, .type = DW_PTX_PRED};
        parser->function->carry = dw_declare(parser, &carry);
    }
    dw_lex_next(lexer);
    while (!dw_lex_is(lexer, DW_TOKEN_MARK, "}")) {
        if (dw_lex_is(lexer, DW_TOKEN_MARK, "{")) {
            read_scope(parser, dw_new_scope(parser));
            dw_lex_next(lexer);
        } else if (dw_lex_dotted(lexer, "loc")) {
            dw_read_location(parser);
        } else if (dw_lex_dotted(lexer, "pragma")) {
            dw_read_pragma(parser);
        } else if (dw_at_declaration(parser)) {
            dw_read_variables(parser, false);
        } else if (!dw_lex_mark(lexer, ";")) {
            read_statement(parser);
        }
    }
    resolve_labels(parser, first_statement, *first_symbol);
    parser->depth--;
}

/* NOLINTEND(misc-no-recursion) */

static bool try_reading(dw_parser *parser)
{
    if (setjmp(parser->lexer.work.escape) != 0) {
        return false;
    }
    parser->location_scope = dw_new_scope(parser);
    dw_lex_from(&parser->lexer, parser->function->body, parser->function->body_line);
    read_scope(parser, parser->function->scope);
    return true;
}

const dw_ptx_problem *dw_ptx_read_body(dw_ptx_module *module, dw_ptx_function *function)
{
    static const dw_ptx_problem no_memory = {1, true, "the host has no memory for this PTX"};
    if (!function->is_read) {
        dw_ptx_problem *problem = dw_arena_take(&module->arena, sizeof *problem);
        if (problem == NULL) {
            return &no_memory;
        }
        dw_parser parser = {.lexer.work = {.arena = &module->arena, .problem = problem},
                            .module = module,
                            .function = function};
        function->problem = try_reading(&parser) ? NULL : problem;
        function->is_read = true;
    }
    return function->problem;
}
