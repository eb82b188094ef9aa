/* PTX ISA: Initializers. */
#include "ptx/read/parser.h"

typedef struct initializer {
    dw_parser *parser;
    dw_ptx_datum **end;
    const uint64_t *strides;
    uint32_t levels;
    uint32_t element_bytes;
} initializer;

static void read_address(dw_parser *parser, dw_ptx_datum *datum)
{
    dw_lexer *lexer = &parser->lexer;
    datum->generic = dw_lex_name(lexer, "generic");
    if (datum->generic) {
        dw_lex_expect_mark(lexer, "(");
    }
    datum->value = dw_read_term(parser);
    if (datum->generic) {
        dw_lex_expect_mark(lexer, ")");
        datum->value.bits +=
            dw_lex_is(lexer, DW_TOKEN_MARK, "+") ? dw_read_constant(parser).bits : 0;
    }
    if (datum->value.kind == DW_PTX_SYMBOL) {
        datum->value.symbol = dw_find_visible(parser, datum->value.name);
    }
    if (datum->value.kind == DW_PTX_SINK ||
        (datum->value.kind == DW_PTX_SYMBOL && datum->value.symbol == NULL)) {
        dw_ptx_fail(&lexer->work, "an initializer names something that is not declared");
    }
}

static void read_datum(initializer *state, uint64_t offset)
{
    dw_parser *parser = state->parser;
    dw_ptx_datum datum = {.offset = offset};
    read_address(parser, &datum);
    if (datum.value.kind == DW_PTX_INTEGER && dw_lex_mark(&parser->lexer, "(")) {
        datum.mask = datum.value.bits;
        read_address(parser, &datum);
        dw_lex_expect_mark(&parser->lexer, ")");
    }
    if (datum.value.kind != DW_PTX_INTEGER || datum.value.bits != 0) {
        *state->end = dw_ptx_take(&parser->lexer.work, sizeof datum);
        **state->end = datum;
        state->end = &(*state->end)->next;
    }
}

/* Returns the end of what it has filled. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the variable has dimensions */
static uint64_t read_level(initializer *state, uint32_t level, uint64_t offset)
{
    dw_lexer *lexer = &state->parser->lexer;
    if (level == state->levels) {
        read_datum(state, offset);
        return offset + state->element_bytes;
    }
    dw_lex_expect_mark(lexer, "{");
    if (dw_lex_mark(lexer, "}")) {
        return offset;
    }
    do {
        const uint64_t filled = read_level(state, level + 1, offset);
        if (__builtin_add_overflow(offset, state->strides[level], &offset) || filled > offset) {
            dw_ptx_fail(&lexer->work, "a row has too many initial values");
        }
    } while (dw_lex_mark(lexer, ","));
    dw_lex_expect_mark(lexer, "}");
    return offset;
}

uint64_t dw_read_initializer(dw_parser *parser, dw_ptx_symbol *variable, const uint64_t *strides,
                             uint32_t levels)
{
    initializer state = {parser, &variable->initial, strides, levels, dw_ptx_bytes(variable->type)};
    return read_level(&state, 0, 0);
}
