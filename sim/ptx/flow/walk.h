/* Following one path through a function, with a symbolic value in each register.
 *
 * A value is a known constant or a digest of how it was computed, so equal values are equal in
 * every run. Constants are followed only through the few instructions that carry a test's answer
 * to a branch. */
#ifndef DW_PTX_WALK_H
#define DW_PTX_WALK_H

#include "ptx/flow/graph.h"

typedef enum dw_role {
    DW_ROLE_EFFECT,   /* anything but the following */
    DW_ROLE_COMPUTES, /* registers, from nothing but its operands */
    DW_ROLE_BRANCHES,
    DW_ROLE_SLEEPS,
    DW_ROLE_READS_CLOCK,
    DW_ROLE_TESTS /* an mbarrier's phase */
} dw_role;

dw_role dw_role_of(const dw_flow *flow, uint32_t node);

typedef struct dw_value {
    uint64_t bits;
    bool is_known;
} dw_value;

static inline dw_value dw_known(uint64_t bits)
{
    return (dw_value){bits, true};
}

static inline bool dw_same_value(dw_value a, dw_value b)
{
    return a.bits == b.bits && a.is_known == b.is_known;
}

typedef struct dw_change {
    const dw_ptx_symbol *reg;
    dw_value before;
} dw_change;

typedef struct dw_walk {
    dw_flow *flow;
    dw_value *values; /* by symbol */
    dw_change *changes;
    uint32_t change_count;
    dw_value assumed; /* a predicate whose truth is given, though not its value */
    bool assumed_truth;
} dw_walk;

dw_walk dw_walk_in(dw_flow *flow);

/* Leaves nothing known. */
void dw_walk_forget(dw_walk *walk);

/* Takes the registers to what they hold whenever a node is carried out, so with its guard true. */
void dw_walk_begin(dw_walk *walk, uint32_t node);

/* Takes back all changes but the first `count`. */
void dw_walk_undo(dw_walk *walk, uint32_t count);

/* False if the walk has grown too long. */
bool dw_walk_set(dw_walk *walk, const dw_ptx_symbol *reg, dw_value value);

/* Known to be 1 if the statement has none. */
dw_value dw_guard_of(const dw_walk *walk, uint32_t node);

uint64_t dw_digest_operand(const dw_walk *walk, uint64_t digest, const dw_ptx_operand *operand);

/* Changes the registers as a statement would. False if the walk has grown too long. */
bool dw_walk_over(dw_walk *walk, uint32_t node);

/* Goes on to the next node, unless the statement is more than a computation or a known branch. */
bool dw_walk_step(dw_walk *walk, uint32_t *node);

/* Whether two walks that began together leave the same in every register that is live at a node. */
bool dw_walks_agree(const dw_walk *a, const dw_walk *b, uint32_t node);

#endif
