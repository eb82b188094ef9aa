/* One cluster's thread stacks. Only touched pages cost memory, and a stack is reused as soon as
 * its thread exits.
 *
 * From the bottom up a slot holds a guard, a reserve for the emulator's own calls, and the
 * kernel's stack. Where the system can protect no more guards, the guard's zeros are a canary.
 *
 * Guarding a stack and faulting its pages in costs more than a short thread does. So a set passes
 * from one cluster to the next, and some are wiped and kept for later launches. */
#ifndef DW_ENGINE_STACKS_H
#define DW_ENGINE_STACKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DW_STACK_RESERVE = 64 * 1024 };

typedef struct dw_stack {
    uint8_t *bottom; /* just above the guard */
    uint32_t bytes;
    bool guarded;
    struct dw_stack *next_free;
} dw_stack;

typedef struct dw_stacks {
    uint8_t *mapping;
    size_t slot_bytes;
    uint32_t capacity;
    uint32_t used;
    uint32_t guarded;      /* so many, from the first on, are known to have their guards */
    uint32_t own_mappings; /* guards that count against the system's limit */
    dw_stack *slots;
    dw_stack *free;
} dw_stacks;

/* All zeros is no set. That is what a failure and dw_stacks_destroy leave. */
bool dw_stacks_create(dw_stacks *stacks, uint32_t count, size_t kernel_bytes);
void dw_stacks_destroy(dw_stacks *stacks);

/* Moves a set, none of whose stacks is out, unless `to` has one. */
static inline void dw_stacks_pass(dw_stacks *to, dw_stacks *from)
{
    if (to->mapping == NULL) {
        *to = *from;
        *from = (dw_stacks){0};
    }
}

/* At most `count` may be out at once. */
dw_stack *dw_stack_take(dw_stacks *stacks);

static inline void dw_stack_give_back(dw_stacks *stacks, dw_stack *stack)
{
    stack->next_free = stacks->free;
    stacks->free = stack;
}

/* Whether a fault there is an overflow. An unguarded stack runs on until it meets a lower guard. */
bool dw_stack_guard_holds(const dw_stacks *stacks, const dw_stack *stack, uintptr_t address);

/* For a stack that is not guarded. */
bool dw_stack_canary_is_dead(const dw_stack *stack);

#endif
