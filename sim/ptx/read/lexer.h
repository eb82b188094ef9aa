/* PTX text as tokens, one at a time. PTX ISA: Syntax. */
#ifndef DW_PTX_LEXER_H
#define DW_PTX_LEXER_H

#include "ptx/read/workspace.h"

typedef enum dw_token_kind {
    DW_TOKEN_END,
    DW_TOKEN_NAME,
    DW_TOKEN_DOTTED, /* a directive or a modifier; its text lacks the dot */
    DW_TOKEN_INTEGER,
    DW_TOKEN_SINGLE,
    DW_TOKEN_DOUBLE,
    DW_TOKEN_STRING, /* its text lacks the quotes, and keeps its escapes */
    DW_TOKEN_MARK
} dw_token_kind;

typedef struct dw_lexer {
    dw_ptx_workspace work; /* its line is the token's */
    const char *rest;
    dw_token_kind kind;
    const char *text;
    size_t length;
    uint64_t bits;
} dw_lexer;

/* Moves to the first token of `text`, or to the next. */
void dw_lex_from(dw_lexer *lexer, const char *text, uint32_t line);
void dw_lex_next(dw_lexer *lexer);

/* From an opening brace to the token after its closing one, without reading what is between. */
void dw_lex_skip_block(dw_lexer *lexer);

bool dw_lex_is(const dw_lexer *lexer, dw_token_kind kind, const char *text);

/* Each moves on if the token is the one given. */
bool dw_lex_mark(dw_lexer *lexer, const char *mark);
bool dw_lex_dotted(dw_lexer *lexer, const char *word);
bool dw_lex_name(dw_lexer *lexer, const char *word);

_Noreturn void dw_lex_expected(dw_lexer *lexer, const char *wanted);
void dw_lex_expect_mark(dw_lexer *lexer, const char *mark);
uint32_t dw_lex_expect_count(dw_lexer *lexer);

/* The text of a token of that kind, as a string in the arena. */
const char *dw_lex_expect(dw_lexer *lexer, dw_token_kind kind, const char *wanted);

/* Sets the kind and bits of the number at the lexer's text, and returns its end. */
const char *dw_lex_number(dw_lexer *lexer);

static inline bool dw_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool dw_is_name_part(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || dw_is_digit(c) || c == '_' ||
           c == '$';
}

#endif
