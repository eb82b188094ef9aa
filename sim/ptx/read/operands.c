/* PTX ISA: Instruction Operands, Constant Expressions. */
#include "ptx/read/parser.h"

/* NOLINTBEGIN(misc-no-recursion): dw_nest bounds the depth */

enum { WARP_SIZE = 32, ADDITIVE = 5 };

void dw_nest(dw_parser *parser)
{
    if (++parser->nesting > DW_PTX_MOST_NESTING) {
        dw_ptx_fail(&parser->lexer.work, "operands nest more than %d deep", DW_PTX_MOST_NESTING);
    }
}

static uint64_t integer_of(dw_parser *parser, dw_ptx_operand constant)
{
    if (constant.kind != DW_PTX_INTEGER) {
        dw_ptx_fail(&parser->lexer.work, "arithmetic on floating-point constants is not supported");
    }
    return constant.bits;
}

static dw_ptx_operand negative_of(dw_ptx_operand constant)
{
    constant.bits = constant.kind == DW_PTX_INTEGER
                        ? 0 - constant.bits
                        : constant.bits ^ UINT64_C(1) << (constant.kind == DW_PTX_SINGLE ? 31 : 63);
    return constant;
}

static dw_ptx_operand read_literal(dw_lexer *lexer)
{
    if (dw_lex_name(lexer, "WARP_SZ")) {
        return (dw_ptx_operand){.kind = DW_PTX_INTEGER, .bits = WARP_SIZE};
    }
    if (lexer->kind < DW_TOKEN_INTEGER || lexer->kind > DW_TOKEN_DOUBLE) {
        dw_lex_expected(lexer, "an operand");
    }
    const dw_ptx_operand literal = {.kind = DW_PTX_INTEGER + (lexer->kind - DW_TOKEN_INTEGER),
                                    .bits = lexer->bits};
    dw_lex_next(lexer);
    return literal;
}

static dw_ptx_operand read_unary(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_operand result = {.kind = DW_PTX_INTEGER};
    dw_nest(parser);
    if (dw_lex_mark(lexer, "-")) {
        result = negative_of(read_unary(parser));
    } else if (dw_lex_mark(lexer, "+")) {
        result = read_unary(parser);
    } else if (dw_lex_mark(lexer, "~")) {
        result.bits = ~integer_of(parser, read_unary(parser));
    } else if (dw_lex_mark(lexer, "(")) {
        result = dw_read_constant(parser);
        dw_lex_expect_mark(lexer, ")");
    } else {
        result = read_literal(lexer);
    }
    parser->nesting--;
    return result;
}

/* 0 if the token is no binary operator. */
static uint32_t precedence(const dw_lexer *lexer)
{
    switch (lexer->kind == DW_TOKEN_MARK ? *lexer->text : 0) {
    case '|': return 1;
    case '^': return 2;
    case '&': return 3;
    case '<':
    case '>': return lexer->length == 2 ? 4 : 0;
    case '+':
    case '-': return ADDITIVE;
    case '*':
    case '/':
    case '%': return ADDITIVE + 1;
    default: return 0;
    }
}

/* Where signs would matter the ISA has rules of its own, which no compiler relies on. */
static uint64_t apply(dw_parser *parser, char operation, uint64_t a, uint64_t b)
{
    const bool divides = operation == '/' || operation == '%';
    const bool shifts = operation == '<' || operation == '>';
    if ((divides && (int64_t)b <= 0) || (shifts && b >= 64) ||
        ((divides || operation == '>') && (int64_t)a < 0)) {
        dw_ptx_fail(&parser->lexer.work, "this constant's division or shift is not supported");
    }
    switch (operation) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << b;
    case '>': return a >> b;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return a % b;
    }
}

static dw_ptx_operand read_binary(dw_parser *parser, uint32_t least)
{
    dw_lexer *lexer = &parser->lexer;
    dw_ptx_operand left = read_unary(parser);
    for (uint32_t level = precedence(lexer); level >= least; level = precedence(lexer)) {
        const char operation = *lexer->text;
        dw_lex_next(lexer);
        const uint64_t right = integer_of(parser, read_binary(parser, level + 1));
        left.bits = apply(parser, operation, integer_of(parser, left), right);
    }
    return left;
}

dw_ptx_operand dw_read_constant(dw_parser *parser)
{
    return read_binary(parser, 1);
}

static const char *read_name(dw_lexer *lexer)
{
    const char *first = lexer->text;
    if (*lexer->rest == '.') {
        dw_lex_next(lexer);
    }
    const char *name = dw_ptx_copy(&lexer->work, first, (size_t)(lexer->rest - first));
    dw_lex_next(lexer);
    return name;
}

/* What the video instructions have: a register, a dot, b or h, and digits. */
static bool read_as_part(dw_parser *parser, dw_ptx_operand *term)
{
    const char *dot = strchr(term->name, '.');
    if (dot == NULL || (dot[1] != 'b' && dot[1] != 'h') || !dw_is_digit(dot[2])) {
        return false;
    }
    term->symbol = dw_find_visible(
        parser, dw_ptx_copy(&parser->lexer.work, term->name, (size_t)(dot - term->name)));
    if (term->symbol == NULL || !dw_ptx_is_register(term)) {
        dw_ptx_fail(&parser->lexer.work, "`%.100s` is not a part of a register", term->name);
    }
    term->kind = DW_PTX_PART;
    term->name = dot + 1;
    return true;
}

dw_ptx_operand dw_read_term(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    if (dw_lex_name(lexer, "_")) {
        return (dw_ptx_operand){.kind = DW_PTX_SINK};
    }
    if (lexer->kind != DW_TOKEN_NAME || dw_lex_is(lexer, DW_TOKEN_NAME, "WARP_SZ")) {
        return dw_read_constant(parser);
    }
    dw_ptx_operand term = {.kind = DW_PTX_SYMBOL, .name = read_name(lexer)};
    if (read_as_part(parser, &term)) {
        return term;
    }
    dw_ptx_symbol *symbol = dw_find_visible(parser, term.name);
    term.symbol = symbol != NULL && symbol->kind == DW_PTX_VARIABLE ? symbol : NULL;
    if (precedence(lexer) == ADDITIVE) {
        term.bits = integer_of(parser, read_binary(parser, ADDITIVE));
    }
    return term;
}

static void append(dw_parser *parser, dw_ptx_operand *list, dw_ptx_operand item)
{
    if (list->count == DW_PTX_MOST_OPERANDS) {
        dw_ptx_fail(&parser->lexer.work, "a list has more than %d operands", DW_PTX_MOST_OPERANDS);
    }
    list->items = dw_ptx_grown(&parser->lexer.work, list->items, list->count, sizeof item);
    list->items[list->count++] = item;
}

static dw_ptx_operand read_operand(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    if (dw_lex_mark(lexer, "[")) {
        return dw_read_list(parser, DW_PTX_ADDRESS, "]");
    }
    if (dw_lex_mark(lexer, "{")) {
        return dw_read_list(parser, DW_PTX_VECTOR, "}");
    }
    if (parser->in_call && dw_lex_mark(lexer, "(")) {
        return dw_read_list(parser, DW_PTX_LIST, ")");
    }
    const bool negated = dw_lex_mark(lexer, "!");
    dw_ptx_operand term = dw_read_term(parser);
    term.negated = negated;
    if (!dw_lex_mark(lexer, "|")) {
        return term;
    }
    dw_ptx_operand pair = {.kind = DW_PTX_PAIR};
    append(parser, &pair, term);
    append(parser, &pair, dw_read_term(parser));
    return pair;
}

dw_ptx_operand dw_read_list(dw_parser *parser, dw_ptx_operand_kind kind, const char *end)
{
    dw_ptx_operand list = {.kind = kind};
    dw_nest(parser);
    if (!dw_lex_mark(&parser->lexer, end)) {
        do {
            append(parser, &list, read_operand(parser));
        } while (dw_lex_mark(&parser->lexer, ","));
        dw_lex_expect_mark(&parser->lexer, end);
    }
    parser->nesting--;
    return list;
}

/* NOLINTEND(misc-no-recursion) */
