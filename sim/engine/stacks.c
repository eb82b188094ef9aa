#include "engine/stacks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "engine/pages.h"

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13: a guard that splits no mapping */
#endif

enum {
    CANARY_WORDS = 64,
    /* Each protected guard takes two of a process's 65,530 mappings. */
    MOST_PROTECTED_GUARDS = 16000,
    /* Tops a power of two apart would share cache sets, and triple the cost of a switch. */
    STAGGER_BYTES = 64,
    STAGGER_STEPS = 64,
    STAGGER_STRIDE = 7
};

static atomic_uint protected_guards;

static size_t guard_bytes(void)
{
#ifdef __aarch64__
    return dw_whole_pages((size_t)64 * 1024); /* how far apart gcc's stack probes are there */
#else
    return dw_whole_pages((size_t)16 * 1024);
#endif
}

bool dw_stacks_create(dw_stacks *stacks, uint32_t count, size_t kernel_bytes)
{
    const size_t usable = DW_STACK_RESERVE + kernel_bytes + (size_t)STAGGER_BYTES * STAGGER_STEPS;
    *stacks = (dw_stacks){.slot_bytes = guard_bytes() + dw_whole_pages(usable), .capacity = count};
    stacks->slots = malloc(count * sizeof *stacks->slots);
    stacks->mapping = dw_map_pages(count * stacks->slot_bytes, PROT_READ | PROT_WRITE);
    if (stacks->mapping != NULL) {
        (void)madvise(stacks->mapping, count * stacks->slot_bytes, MADV_NOHUGEPAGE);
    }
    return stacks->slots != NULL && stacks->mapping != NULL;
}

void dw_stacks_destroy(dw_stacks *stacks)
{
    dw_unmap_pages(stacks->mapping, stacks->capacity * stacks->slot_bytes);
    atomic_fetch_sub(&protected_guards, stacks->own_mappings);
    free(stacks->slots);
}

static bool heeds_advice;

/* qemu-user accepts any advice, even one that does not exist, and does nothing. */
__attribute__((constructor)) static void try_advice(void)
{
    heeds_advice = madvise(NULL, 0, -1) != 0;
}

static bool install_guard(dw_stacks *stacks, uint8_t *guard)
{
    if (heeds_advice && madvise(guard, guard_bytes(), MADV_GUARD_INSTALL) == 0) {
        return true;
    }
    /* The lowest always has one, so that no overflow leaves the cluster's own stacks. */
    if ((guard != stacks->mapping && atomic_load(&protected_guards) >= MOST_PROTECTED_GUARDS) ||
        mprotect(guard, guard_bytes(), PROT_NONE) != 0) {
        return false;
    }
    atomic_fetch_add(&protected_guards, 1);
    stacks->own_mappings++;
    return true;
}

dw_stack *dw_stack_take(dw_stacks *stacks)
{
    dw_stack *stack = stacks->free;
    if (stack != NULL) {
        stacks->free = stack->next_free;
        return stack;
    }
    const uint32_t index = stacks->used++;
    uint8_t *guard = stacks->mapping + index * stacks->slot_bytes;
    const uint32_t stagger = index * STAGGER_STRIDE % STAGGER_STEPS * STAGGER_BYTES;
    stack = &stacks->slots[index];
    *stack = (dw_stack){.bottom = guard + guard_bytes(),
                        .bytes = (uint32_t)(stacks->slot_bytes - guard_bytes()) - stagger,
                        .guarded = install_guard(stacks, guard)};
    return stack;
}

bool dw_stack_guard_holds(const dw_stacks *stacks, const dw_stack *stack, uintptr_t address)
{
    const size_t reach = stack->guarded ? guard_bytes() : (size_t)(stack->bottom - stacks->mapping);
    return (uintptr_t)stack->bottom - 1 - address < reach;
}

__attribute__((noinline)) bool dw_stack_canary_is_dead(const dw_stack *stack)
{
    const uint64_t *canary = (const uint64_t *)(const void *)stack->bottom - CANARY_WORDS;
    uint64_t written = 0;
    for (uint32_t i = 0; i < CANARY_WORDS; i++) {
        written |= canary[i];
    }
    return written != 0;
}
