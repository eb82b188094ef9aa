/* What the parts of the reader share. Each reads from the lexer's token on, and stops after what
 * it has read. */
#ifndef DW_PTX_PARSER_H
#define DW_PTX_PARSER_H

#include "ptx/read/lexer.h"

/* Other things with names have scopes of their own. Each real scope takes two numbers: the second
 * is for the prefixes of its registers, as in %r<100>. */
enum { DW_MODULE_SCOPE = 0, DW_FILE_NAMES = 2, DW_DEBUG_STRINGS = 3, DW_FIRST_FREE_SCOPE = 4 };

typedef struct dw_parser {
    dw_lexer lexer;
    dw_ptx_module *module;
    dw_ptx_function *function; /* NULL at module scope */
    uint32_t scopes[DW_PTX_MOST_NESTING + 3];
    uint32_t depth;   /* the index of the innermost */
    uint32_t nesting; /* of expressions and lists */
    bool in_call;     /* a parenthesis opens a list, not an expression */
    uint32_t location_scope;
    const dw_location *location;
} dw_parser;

/* module.c */

/* Results, name, parameters and directives. Returns the name. */
const char *dw_read_signature(dw_parser *parser, dw_ptx_function *function);

/* scopes.c */

uint32_t dw_new_scope(dw_parser *parser);
void dw_bind(dw_parser *parser, dw_ptx_key key, void *value);

/* Adds a copy of `model` to the innermost scope, and to its owner's list. */
dw_ptx_symbol *dw_declare(dw_parser *parser, const dw_ptx_symbol *model);
void dw_declare_registers(dw_parser *parser, const dw_ptx_symbol *model, uint32_t count);

/* What a name means in one scope, or in the innermost that has it; NULL if nothing. */
dw_ptx_symbol *dw_find_in(dw_parser *parser, uint32_t scope, const char *name);
dw_ptx_symbol *dw_find_visible(dw_parser *parser, const char *name);

/* operands.c */

void dw_nest(dw_parser *parser);
dw_ptx_operand dw_read_constant(dw_parser *parser);

/* A name that is no variable is left without a symbol, since a label may follow its use. */
dw_ptx_operand dw_read_term(dw_parser *parser);

/* Operands with commas between them, up to and with the mark `end`. */
dw_ptx_operand dw_read_list(dw_parser *parser, dw_ptx_operand_kind kind, const char *end);

/* declarations.c */

bool dw_at_declaration(const dw_parser *parser);

/* From the state space to the semicolon. */
void dw_read_variables(dw_parser *parser, bool is_extern);

/* A list in parentheses, if one is there. Returns its length. */
uint32_t dw_read_formals(dw_parser *parser);

/* initializers.c */

enum { DW_PTX_MOST_DIMENSIONS = 8 };

/* `strides` gives the bytes of an item at each level of braces. Returns the end of the data. */
uint64_t dw_read_initializer(dw_parser *parser, dw_ptx_symbol *variable, const uint64_t *strides,
                             uint32_t levels);

/* locations.c, each from after its directive */

void dw_read_file(dw_parser *parser);
void dw_read_section(dw_parser *parser);
void dw_read_location(dw_parser *parser);
void dw_read_pragma(dw_parser *parser);

#endif
