/* One kernel, with the functions that it can reach, as a C file.
 *
 * Registers become local variables, so that the C compiler allocates them. The file holds no
 * address, so it can be cached: sites and variables are reached through tables. */
#ifndef DW_PTX_TRANSLATION_H
#define DW_PTX_TRANSLATION_H

#include "ptx/emit/emitter.h"

/* The function that the C defines, with the type of a dw_kernel's `entry`. */
#define DW_TRANSLATED_ENTRY "dw_translated_entry"

/* What a statement is to a wait, as flow/loops.h finds. Slots of evidence count from 1. */
typedef struct dw_wait_plan {
    bool blocks;     /* a test that is simply retried */
    bool is_endless; /* a branch that is taken for ever, if at all */
    uint32_t evidence;
    uint32_t copies_from;
} dw_wait_plan;

/* A function that is being translated, or waits to be. */
typedef struct dw_routine {
    dw_ptx_function *function;
    uint32_t number;
    struct dw_routine *next;
    dw_emitted *emitted;
    uint64_t *offsets; /* by symbol: in the frame, or among a kernel's arguments */
    uint64_t frame_bytes;
    uint32_t frame_alignment;
    bool moves_stack;
    uint32_t *uses;  /* by symbol; NULL until they are wanted */
    uint32_t *slots; /* by symbol, or NULL: see wgmma_slots.h */
    uint32_t slot_count;
    uint32_t value_count;      /* the first slots, whose registers are in `w` */
    const dw_wait_plan *plans; /* by statement, or NULL */
    uint32_t evidence_slots;
} dw_routine;

static inline dw_wait_plan dw_plan_of(const dw_emitter *e)
{
    const dw_routine *routine = e->routine;
    return routine->plans != NULL ? routine->plans[e->emitted - routine->emitted]
                                  : (dw_wait_plan){0};
}

/* 0 for a register that is a C variable of its own. */
static inline uint32_t dw_value_slot(const dw_routine *routine, const dw_ptx_symbol *symbol)
{
    const uint32_t slot = routine->slots != NULL ? routine->slots[symbol->number] : 0;
    return slot < routine->value_count ? slot : 0;
}

/* A register's name in the C. */
static inline dw_phrase dw_register_name(const dw_routine *routine, const dw_ptx_symbol *symbol)
{
    const uint32_t slot = dw_value_slot(routine, symbol);
    return slot != 0 ? dw_phrase_of("w[%u]", slot) : dw_phrase_of("r%u", symbol->number);
}

typedef struct dw_symbol_list {
    const dw_ptx_symbol **symbols;
    uint32_t count;
} dw_symbol_list;

typedef struct dw_translation {
    dw_ptx_workspace work;
    dw_arena arena;
    dw_ptx_module *module;
    const char *module_name;
    dw_routine *routines; /* the kernel first */
    dw_text code;         /* without the prelude */
    size_t inlined_bytes; /* what an optimiser would add to that, from the prelude */
    dw_text functions;
    dw_text line;

    dw_translated_kernel result; /* without its code and its variables' addresses */
    dw_symbol_list variables;    /* in global and constant memory, by their index in the C */
    dw_symbol_list shared;
    dw_symbol_list pointed_to; /* empty until it is wanted */
    uint32_t largest_increase; /* of any setmaxnreg */
} dw_translation;

/* False, with a problem, if the kernel is refused. Release the translation in either case. */
bool dw_translate(dw_translation *translation, dw_ptx_module *module, const char *module_name,
                  dw_ptx_function *kernel, dw_ptx_problem *problem);
void dw_translation_release(dw_translation *translation);

/* The number N of the C function fN, which will be translated too. */
uint32_t dw_routine_number(dw_translation *translation, dw_ptx_function *function);

/* Fills in, or fills in again, what becomes of one statement. */
void dw_emit_statement(dw_translation *translation, dw_routine *routine, uint32_t index);

/* NULL if no row matches. Otherwise `taken` gets the modifiers of its name. */
const dw_instruction *dw_find_instruction(const dw_ptx_statement *statement, uint32_t *taken);

/* Appends a whole C function to the translation's `functions`. */
void dw_write_routine(dw_translation *translation, dw_routine *routine);

/* A site that is no statement's. Returns its index. */
uint32_t dw_add_site(dw_translation *translation, uint32_t line, const dw_location *location);

/* How many operands of its function name a register. Guards do not count. */
uint32_t dw_count_mentions(dw_emitter *e, const dw_ptx_symbol *data_register);

/* Whether any operand but one of this statement names a register. Guards do not count. */
bool dw_is_used_elsewhere(dw_emitter *e, const dw_ptx_symbol *data_register);

/* The functions whose address the module takes. */
const dw_symbol_list *dw_pointed_to_functions(dw_translation *translation);

/* The C for a special register, as an integer. */
const char *dw_special_register(dw_emitter *e, const char *name);

#endif
