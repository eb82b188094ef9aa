/* PTX ISA: Debugging Directives. Of the debug sections, only inlined functions' names are kept. */
#include "ptx/read/parser.h"

typedef struct position {
    uint32_t file, line, column;
} position;

static dw_ptx_key lasting_key(dw_parser *parser, uint32_t scope, const void *bytes, size_t length)
{
    return (dw_ptx_key){scope, dw_ptx_copy(&parser->lexer.work, bytes, length), length};
}

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

/* A report goes to a terminal, so control characters do not survive. */
static char printable(uint32_t byte)
{
    return (char)((uint8_t)byte < ' ' || (uint8_t)byte == 0x7F ? '?' : byte);
}

static char *unescaped(dw_ptx_workspace *work, const char *text)
{
    char *plain = dw_ptx_take(work, strlen(text) + 1);
    for (char *out = plain; *text != '\0'; out++) {
        const bool escaped = *text == '\\';
        text += escaped;
        uint32_t byte = (uint8_t)*text++;
        if (escaped && is_octal((char)byte)) {
            byte -= '0';
            for (uint32_t digits = 1; digits < 3 && is_octal(*text); digits++) {
                byte = byte * 8 + (uint32_t)(*text++ - '0');
            }
        }
        *out = printable(byte);
    }
    return plain;
}

void dw_read_file(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    const uint32_t index = dw_lex_expect_count(lexer);
    const char *name = dw_lex_expect(lexer, DW_TOKEN_STRING, "a file name");
    /* clang gives a directory, and then a name within it. */
    if (lexer->kind == DW_TOKEN_STRING) {
        name = dw_lex_expect(lexer, DW_TOKEN_STRING, "a file name");
    }
    while (dw_lex_mark(lexer, ",")) {
        (void)dw_read_constant(parser);
    }
    dw_bind(parser, lasting_key(parser, DW_FILE_NAMES, &index, sizeof index),
            unescaped(&lexer->work, name));
}

static char *read_debug_string(dw_lexer *lexer)
{
    char *text = NULL;
    size_t length = 0;
    while (dw_lex_dotted(lexer, "b8") || dw_lex_mark(lexer, ",")) {
        const uint32_t byte = dw_lex_expect_count(lexer);
        text = dw_ptx_grown(&lexer->work, text, length, 1);
        text[length++] = (char)(byte != 0 ? printable(byte) : 0);
    }
    return dw_ptx_grown(&lexer->work, text, length, 1);
}

void dw_read_section(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    const char *name = dw_lex_expect(lexer, DW_TOKEN_DOTTED, "a section's name");
    if (strcmp(name, "debug_str") != 0 && dw_lex_is(lexer, DW_TOKEN_MARK, "{")) {
        dw_lex_skip_block(lexer);
        return;
    }
    dw_lex_expect_mark(lexer, "{");
    while (!dw_lex_mark(lexer, "}")) {
        const char *label = dw_lex_expect(lexer, DW_TOKEN_NAME, "a label");
        dw_lex_expect_mark(lexer, ":");
        dw_bind(parser, (dw_ptx_key){DW_DEBUG_STRINGS, label, strlen(label)},
                read_debug_string(lexer));
    }
}

static position read_position(dw_lexer *lexer)
{
    position read;
    read.file = dw_lex_expect_count(lexer);
    read.line = dw_lex_expect_count(lexer);
    read.column = dw_lex_expect_count(lexer);
    return read;
}

static dw_location *location_at(dw_parser *parser, position at)
{
    dw_location *location = dw_ptx_take(&parser->lexer.work, sizeof *location);
    location->file =
        dw_ptx_look_up(&parser->module->names,
                       (dw_ptx_key){DW_FILE_NAMES, (const char *)&at.file, sizeof at.file});
    location->line = at.line;
    return location;
}

/* The call's own .loc came earlier, and says where that was inlined in turn. */
static const dw_location *read_call_site(dw_parser *parser)
{
    const position at = read_position(&parser->lexer);
    const dw_location *known = dw_ptx_look_up(
        &parser->module->names, (dw_ptx_key){parser->location_scope, (const char *)&at, sizeof at});
    return known != NULL ? known : location_at(parser, at);
}

void dw_read_location(dw_parser *parser)
{
    dw_lexer *lexer = &parser->lexer;
    const position at = read_position(lexer);
    dw_location *location = location_at(parser, at);
    while (dw_lex_mark(lexer, ",")) {
        if (dw_lex_name(lexer, "inlined_at")) {
            location->inlined_at = read_call_site(parser);
        } else if (dw_lex_name(lexer, "function_name")) {
            const char *label = dw_read_term(parser).name;
            label = label != NULL ? label : "";
            location->function = dw_ptx_look_up(
                &parser->module->names, (dw_ptx_key){DW_DEBUG_STRINGS, label, strlen(label)});
        } else {
            dw_lex_expected(lexer, "`function_name` or `inlined_at`");
        }
    }
    dw_bind(parser, lasting_key(parser, parser->location_scope, &at, sizeof at), location);
    parser->location = location;
}

/* Pragmas only tune ptxas. */
void dw_read_pragma(dw_parser *parser)
{
    do {
        (void)dw_lex_expect(&parser->lexer, DW_TOKEN_STRING, "a string");
    } while (dw_lex_mark(&parser->lexer, ","));
    dw_lex_expect_mark(&parser->lexer, ";");
}
