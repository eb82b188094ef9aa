#include "ptx/read/lexer.h"

enum { MOST_QUOTED = 40 };

static const char *after_comment(dw_lexer *lexer, const char *at)
{
    if (at[1] == '/') {
        return at + strcspn(at, "\n");
    }
    const char *end = strstr(at + 2, "*/");
    if (end == NULL) {
        dw_ptx_fail(&lexer->work, "a comment does not end");
    }
    for (; at < end; at++) {
        lexer->work.line += *at == '\n';
    }
    return end + 2;
}

static const char *after_blanks(dw_lexer *lexer, const char *at)
{
    for (;;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            lexer->work.line += *at++ == '\n';
        } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            at = after_comment(lexer, at);
        } else {
            return at;
        }
    }
}

static const char *after_word(const char *at, bool may_have_colons)
{
    for (;;) {
        while (dw_is_name_part(*at)) {
            at++;
        }
        if (!may_have_colons || at[0] != ':' || at[1] != ':') {
            return at;
        }
        at += 2;
    }
}

/* Returns the closing quote. */
static const char *end_of_string(dw_lexer *lexer, const char *at)
{
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
        if (*at == '\0' || *at == '\n') {
            dw_ptx_fail(&lexer->work, "a string does not end");
        }
    }
    return at;
}

static const char *after_mark(dw_lexer *lexer, const char *at)
{
    if (strchr("{}[]()<>,;:=+-*/%&|^~!@", *at) == NULL) {
        dw_ptx_fail(&lexer->work, "the byte 0x%02x has no meaning in PTX", (uint8_t)*at);
    }
    return at + 1 + ((*at == '<' || *at == '>') && at[1] == *at);
}

void dw_lex_next(dw_lexer *lexer)
{
    const char *at = lexer->text = after_blanks(lexer, lexer->rest);
    const char *end = at;
    if (*at == '\0') {
        lexer->kind = DW_TOKEN_END;
    } else if (dw_is_digit(*at)) {
        end = dw_lex_number(lexer);
    } else if (dw_is_name_part(*at) || (*at == '%' && dw_is_name_part(at[1]))) {
        lexer->kind = DW_TOKEN_NAME;
        end = after_word(at + 1, false);
    } else if (*at == '.' && dw_is_name_part(at[1])) {
        lexer->kind = DW_TOKEN_DOTTED;
        end = after_word(++lexer->text, true);
    } else if (*at == '"') {
        lexer->kind = DW_TOKEN_STRING;
        end = end_of_string(lexer, lexer->text++);
    } else {
        lexer->kind = DW_TOKEN_MARK;
        end = after_mark(lexer, at);
    }
    lexer->length = (size_t)(end - lexer->text);
    lexer->rest = end + (lexer->kind == DW_TOKEN_STRING);
}

void dw_lex_from(dw_lexer *lexer, const char *text, uint32_t line)
{
    lexer->rest = text;
    lexer->work.line = line;
    dw_lex_next(lexer);
}

void dw_lex_skip_block(dw_lexer *lexer)
{
    const uint32_t first_line = lexer->work.line;
    const char *at = lexer->rest;
    for (uint32_t depth = 1; depth > 0; at++) {
        at = after_blanks(lexer, at + strcspn(at, "{}\"/\n"));
        if (*at == '\0') {
            lexer->work.line = first_line;
            dw_ptx_fail(&lexer->work, "this `{` is never closed");
        }
        if (*at == '"') {
            at = end_of_string(lexer, at);
        }
        depth = depth + (*at == '{') - (*at == '}');
        if (depth > DW_PTX_MOST_NESTING) {
            dw_ptx_fail(&lexer->work, "braces nest more than %d deep", DW_PTX_MOST_NESTING);
        }
    }
    dw_lex_from(lexer, at, lexer->work.line);
}

bool dw_lex_is(const dw_lexer *lexer, dw_token_kind kind, const char *text)
{
    return lexer->kind == kind && dw_ptx_spells(lexer->text, lexer->length, text);
}

static bool accept(dw_lexer *lexer, dw_token_kind kind, const char *text)
{
    const bool found = dw_lex_is(lexer, kind, text);
    if (found) {
        dw_lex_next(lexer);
    }
    return found;
}

bool dw_lex_mark(dw_lexer *lexer, const char *mark)
{
    return accept(lexer, DW_TOKEN_MARK, mark);
}

bool dw_lex_dotted(dw_lexer *lexer, const char *word)
{
    return accept(lexer, DW_TOKEN_DOTTED, word);
}

bool dw_lex_name(dw_lexer *lexer, const char *word)
{
    return accept(lexer, DW_TOKEN_NAME, word);
}

void dw_lex_expected(dw_lexer *lexer, const char *wanted)
{
    if (lexer->kind == DW_TOKEN_END || lexer->kind == DW_TOKEN_STRING) {
        dw_ptx_fail(&lexer->work, "expected %s, and found %s", wanted,
                    lexer->kind == DW_TOKEN_END ? "the end of the text" : "a string");
    }
    dw_ptx_fail(&lexer->work, "expected %s, and found `%s%.*s`", wanted,
                lexer->kind == DW_TOKEN_DOTTED ? "." : "",
                lexer->length < MOST_QUOTED ? (int)lexer->length : MOST_QUOTED, lexer->text);
}

void dw_lex_expect_mark(dw_lexer *lexer, const char *mark)
{
    if (!dw_lex_mark(lexer, mark)) {
        dw_lex_expected(lexer, dw_phrase_of("`%s`", mark).text);
    }
}

uint32_t dw_lex_expect_count(dw_lexer *lexer)
{
    if (lexer->kind != DW_TOKEN_INTEGER || lexer->bits > UINT32_MAX) {
        dw_lex_expected(lexer, "a number below 2^32");
    }
    const uint32_t count = (uint32_t)lexer->bits;
    dw_lex_next(lexer);
    return count;
}

const char *dw_lex_expect(dw_lexer *lexer, dw_token_kind kind, const char *wanted)
{
    if (lexer->kind != kind) {
        dw_lex_expected(lexer, wanted);
    }
    const char *text = dw_ptx_copy(&lexer->work, lexer->text, lexer->length);
    dw_lex_next(lexer);
    return text;
}
