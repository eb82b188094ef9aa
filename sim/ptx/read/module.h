/* A PTX module as it was written: symbols, functions and their statements.
 *
 * Reading knows no instruction, only their common syntax. A function's body is read when it is
 * first wanted, so that a mistake in one kernel does not stop the others. */
#ifndef DW_PTX_MODULE_H
#define DW_PTX_MODULE_H

#include "engine/arena.h"
#include "engine/text.h"
#include "engine/translated.h"
#include "ptx/read/names.h"
#include "ptx/read/types.h"

enum {
    DW_PTX_MOST_BYTES = 1 << 28,
    DW_PTX_MOST_NESTING = 128, /* of scopes, of initializers, and of expressions */
    DW_PTX_MOST_MODIFIERS = 24,
    DW_PTX_MOST_OPERANDS = 1024 /* of one instruction, or in one list */
};

/* Why a module, or one of its functions, cannot be used. */
typedef struct dw_ptx_problem {
    uint32_t line;
    bool out_of_memory;
    char text[320];
} dw_ptx_problem;

typedef struct dw_ptx_symbol dw_ptx_symbol;
typedef struct dw_ptx_function dw_ptx_function;

typedef enum dw_ptx_operand_kind {
    DW_PTX_SYMBOL,  /* `symbol`, plus `bits` bytes */
    DW_PTX_SPECIAL, /* `name`, such as "%tid.x" */
    DW_PTX_INTEGER,
    DW_PTX_SINGLE, /* `bits` of a 0f constant */
    DW_PTX_DOUBLE, /* of a 0d or a decimal one */
    DW_PTX_SINK,
    DW_PTX_PART,    /* of the register `symbol`; `name` is a selector, such as "b0" */
    DW_PTX_PAIR,    /* a|b */
    DW_PTX_VECTOR,  /* {a, b} */
    DW_PTX_ADDRESS, /* [a] or [a, {x, y}] */
    DW_PTX_LIST     /* (a, b) */
} dw_ptx_operand_kind;

typedef struct dw_ptx_operand {
    dw_ptx_operand_kind kind;
    bool negated; /* !p */
    uint32_t count;
    struct dw_ptx_operand *items;
    uint64_t bits;
    const char *name;
    dw_ptx_symbol *symbol;
} dw_ptx_operand;

/* One element of an initializer. */
typedef struct dw_ptx_datum {
    struct dw_ptx_datum *next;
    uint64_t offset;
    dw_ptx_operand value; /* a number or a symbol */
    bool generic;
    uint64_t mask; /* if not 0, the one byte of the value that is meant */
} dw_ptx_datum;

typedef enum dw_ptx_symbol_kind {
    DW_PTX_VARIABLE, /* registers too */
    DW_PTX_FUNCTION, /* a .callprototype too */
    DW_PTX_LABEL,
    DW_PTX_TARGETS /* .branchtargets or .calltargets */
} dw_ptx_symbol_kind;

struct dw_ptx_symbol {
    dw_ptx_symbol_kind kind;
    const char *name;
    uint32_t line;
    /* NULL at module scope. Each owner numbers its symbols from 0, in the order of `next`. */
    dw_ptx_function *owner;
    uint32_t number;
    dw_ptx_symbol *next;

    dw_ptx_space space;
    dw_ptx_type type;
    uint32_t alignment;
    uint64_t bytes;
    bool is_array;
    bool is_extern;
    bool is_visible; /* a variable that other modules may name */
    bool is_formal;  /* a parameter or result of its owner */
    bool is_managed; /* the host uses it too */
    dw_ptx_datum *initial;

    dw_ptx_function *function;
    uint32_t statement;      /* the one that a label stands before */
    dw_ptx_operand *targets; /* a list */
};

typedef struct dw_ptx_statement {
    const char *opcode;
    const char **modifiers; /* without their dots */
    uint32_t modifier_count;
    dw_ptx_operand *guard;   /* NULL if there is none */
    dw_ptx_operand operands; /* a list */
    uint32_t line;
    const dw_location *location; /* NULL without line information */
} dw_ptx_statement;

/* What a kernel's directives say about its launches. Zero means nothing was said. */
typedef struct dw_ptx_tuning {
    uint32_t most_threads[3];
    uint32_t required_threads[3];
    uint32_t required_cluster[3];
    uint32_t most_registers;
    uint32_t least_ctas_per_sm;
    uint32_t most_cluster_ctas;
    bool explicit_cluster;
} dw_ptx_tuning;

struct dw_ptx_function {
    dw_ptx_symbol *symbol;
    bool is_kernel;
    dw_ptx_tuning tuning;
    dw_ptx_symbol *symbols; /* its results, its parameters, and then all that its body declares */
    dw_ptx_symbol **end_of_symbols;
    uint32_t symbol_count;
    uint32_t result_count;
    uint32_t parameter_count;
    dw_ptx_symbol *carry; /* the flag of add.cc and its kin, as a predicate register */

    const char *body; /* at its brace; NULL if it is only declared */
    uint32_t body_line;
    uint32_t scope;
    bool is_read;
    dw_ptx_problem *problem; /* NULL unless reading it failed */
    dw_ptx_statement *statements;
    uint32_t statement_count;
};

typedef struct dw_ptx_module {
    dw_arena arena;
    const char *text; /* a copy, which ends in NUL */
    uint32_t version; /* 87 for 8.7 */
    uint32_t sm;
    bool has_arch_features; /* its target ends in "a" */

    dw_ptx_symbol *symbols;
    dw_ptx_symbol **end_of_symbols;
    uint32_t symbol_count;
    dw_ptx_names names;
    uint32_t scope_count;
} dw_ptx_module;

/* NULL, with a problem, if the text is no module. */
dw_ptx_module *dw_ptx_read(const char *text, size_t bytes, dw_ptx_problem *problem);
void dw_ptx_release(dw_ptx_module *module);

/* Reads a defined function's body, once. Returns NULL, or what is wrong with it. */
const dw_ptx_problem *dw_ptx_read_body(dw_ptx_module *module, dw_ptx_function *function);

/* A symbol at module scope, or NULL. */
dw_ptx_symbol *dw_ptx_find(const dw_ptx_module *module, const char *name);

static inline bool dw_ptx_is_register(const dw_ptx_operand *operand)
{
    return operand->kind == DW_PTX_SYMBOL && operand->symbol->kind == DW_PTX_VARIABLE &&
           operand->symbol->space == DW_PTX_REG;
}

#endif
