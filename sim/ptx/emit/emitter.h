/* Writing one PTX instruction as C.
 *
 * An instruction is a row of its family's table, and a function that takes the statement's
 * modifiers and operands through the calls below. A modifier that is left over refuses the kernel.
 * No text from the PTX may reach the C: names become numbers, and a modifier is matched against a
 * spelling of our own. In the C, `c` is the thread's dw_rt_thread. */
#ifndef DW_PTX_EMITTER_H
#define DW_PTX_EMITTER_H

#include "ptx/read/workspace.h"

typedef struct dw_emitter dw_emitter;

typedef struct dw_instruction {
    /* An opcode and perhaps its first modifiers, as in "cp.async.bulk". The longest match wins. */
    const char *name;
    void (*emit)(dw_emitter *e, const void *data);
    const void *data;
    uint32_t types; /* if not 0, it matches only where the last type is in this set */
} dw_instruction;

/* What became of one statement, for the passes that look across statements. */
typedef struct dw_emitted {
    const dw_ptx_statement *statement;
    const char *text;
    const dw_ptx_symbol **reads; /* registers, the guard among them */
    const dw_ptx_symbol **writes;
    const dw_ptx_symbol **jumps; /* labels */
    uint32_t read_count;
    uint32_t write_count;
    uint32_t jump_count;
    uint32_t site;    /* its index plus 1, or 0 if it has not asked for one */
    bool has_effect;  /* it has a site, or has said so */
    bool reads_clock; /* which is no effect, so it may be dropped if its result is dead */
    bool leaves;      /* unless its guard is false, the next statement does not follow it */
} dw_emitted;

struct dw_emitter {
    struct dw_translation *translation;
    struct dw_routine *routine;
    dw_ptx_workspace *work;
    const dw_ptx_statement *statement;
    dw_emitted *emitted;
    uint32_t taken; /* a bit for each modifier */
};

/* Refuses the kernel, naming the instruction and its line. */
_Noreturn void dw_refuse(dw_emitter *e, const char *format, ...) DW_PRINTF_LIKE(2);

/* A string that lasts for the translation. */
const char *dw_format(dw_emitter *e, const char *format, ...) DW_PRINTF_LIKE(2);

/* Appends C. Each statement has a block of its own, and all its C goes on one line. */
void dw_emit(dw_emitter *e, const char *format, ...) DW_PRINTF_LIKE(2);

/* The statement's `const dw_site *`. */
const char *dw_site_here(dw_emitter *e);

/* Modifiers may stand in any order. Each call takes the first that fits and is not yet taken. */

bool dw_take(dw_emitter *e, const char *modifier);
void dw_require(dw_emitter *e, const char *modifier);

/* `choices` ends with NULL. Returns an index; `absent`, or a refusal, if there is none. */
uint32_t dw_take_choice(dw_emitter *e, const char *const *choices, uint32_t absent);
uint32_t dw_require_choice(dw_emitter *e, const char *const *choices);

/* The next type, which must be in the set. */
dw_ptx_type dw_take_type(dw_emitter *e, uint32_t types);

/* DW_PTX_GENERIC if there is no further state space. */
dw_ptx_space dw_take_space(dw_emitter *e);

/* The next modifier that is not yet taken, without taking it; NULL if there is none. */
const char *dw_peek_modifier(const dw_emitter *e);

/* Operands. Their C expressions are unsigned integers as wide as the type; a predicate is 0 or 1.
 * A register may be wider than the type: a read cuts it, and a write extends by the type's sign. */

/* Refuses unless there are that many. Every instruction must call one of these. */
const dw_ptx_operand *dw_operands(dw_emitter *e, uint32_t count);
const dw_ptx_operand *dw_operands_between(dw_emitter *e, uint32_t least, uint32_t most);

/* The items of a vector of `count`. A lone operand counts as a vector of one. */
const dw_ptx_operand *dw_vector_items(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count);

/* A register, a constant, a special register, or the address of a variable or function. */
const char *dw_read(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type);

/* To a register or a sink. Read all that may be the same register before the first write. */
void dw_write(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type, const char *format,
              ...) DW_PRINTF_LIKE(4);

/* The name of a register that the statement writes in some other way. */
const char *dw_destination(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type);

uint64_t dw_immediate(dw_emitter *e, const dw_ptx_operand *operand, uint64_t most);

/* "dw_b32" */
const char *dw_c_type(dw_ptx_type type);

/* The dw_address of the first item in brackets, which is in `space`. A shared address stays one;
 * any other becomes generic. */
const char *dw_address_in(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space);

#endif
