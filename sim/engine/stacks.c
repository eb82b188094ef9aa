#include "engine/stacks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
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
    STAGGER_STRIDE = 7,
    /* With their resident pages, these bound what outlasts a launch to 64 MiB. */
    MOST_KEPT_SETS = 32,
    MOST_KEPT_STACKS = 4096,
    MOST_KEPT_BYTES_A_STACK = 16 * 1024,
    PAGES_AT_ONCE = 4096
};

static atomic_uint protected_guards;

static struct {
    pthread_mutex_t lock;
    uint32_t count;
    uint32_t stacks;
    dw_stacks sets[MOST_KEPT_SETS]; /* oldest first */
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static size_t guard_bytes(void)
{
#ifdef __aarch64__
    return dw_whole_pages((size_t)64 * 1024); /* how far apart gcc's stack probes are there */
#else
    return dw_whole_pages((size_t)16 * 1024);
#endif
}

/* The table of slots lies below the lowest guard. */
static size_t table_bytes(const dw_stacks *stacks)
{
    return dw_whole_pages(stacks->capacity * sizeof *stacks->slots);
}

static size_t all_bytes(const dw_stacks *stacks)
{
    return table_bytes(stacks) + stacks->capacity * stacks->slot_bytes;
}

static void unmap(const dw_stacks *stacks)
{
    dw_unmap_pages(stacks->slots, all_bytes(stacks));
    atomic_fetch_sub(&protected_guards, stacks->own_mappings);
}

/* With the lock held. */
static dw_stacks remove_kept(uint32_t index)
{
    const dw_stacks removed = kept.sets[index];
    memmove(&kept.sets[index], &kept.sets[index + 1], (--kept.count - index) * sizeof removed);
    kept.stacks -= removed.guarded;
    return removed;
}

static bool reuse_kept(dw_stacks *stacks)
{
    pthread_mutex_lock(&kept.lock);
    uint32_t end = kept.count;
    while (end > 0 && (kept.sets[end - 1].slot_bytes != stacks->slot_bytes ||
                       kept.sets[end - 1].capacity != stacks->capacity)) {
        end--;
    }
    if (end > 0) {
        *stacks = remove_kept(end - 1);
    }
    pthread_mutex_unlock(&kept.lock);
    return end > 0;
}

bool dw_stacks_create(dw_stacks *stacks, uint32_t count, size_t kernel_bytes)
{
    const size_t usable = DW_STACK_RESERVE + kernel_bytes + (size_t)STAGGER_BYTES * STAGGER_STEPS;
    *stacks = (dw_stacks){.slot_bytes = guard_bytes() + dw_whole_pages(usable), .capacity = count};
    if (reuse_kept(stacks)) {
        return true;
    }
    uint8_t *pages = dw_map_pages(all_bytes(stacks), PROT_READ | PROT_WRITE);
    if (pages == NULL) {
        *stacks = (dw_stacks){0};
        return false;
    }
    (void)madvise(pages, all_bytes(stacks), MADV_NOHUGEPAGE);
    stacks->slots = (void *)pages;
    stacks->mapping = pages + table_bytes(stacks);
    return true;
}

/* Zeroes the resident pages, so that no launch finds what an earlier one left. False, with that
 * half done, if there are too many to keep. */
static bool wipe(const dw_stacks *stacks)
{
    const size_t page = dw_whole_pages(1);
    const size_t pages = stacks->guarded * stacks->slot_bytes / page;
    size_t allowed = (size_t)stacks->guarded * MOST_KEPT_BYTES_A_STACK / page;
    uint8_t resident[PAGES_AT_ONCE];
    for (size_t first = 0; first < pages; first += PAGES_AT_ONCE) {
        const size_t count = pages - first < PAGES_AT_ONCE ? pages - first : PAGES_AT_ONCE;
        if (mincore(stacks->mapping + first * page, count * page, resident) != 0) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            const size_t offset = (first + i) * page;
            if ((resident[i] & 1) == 0 || offset % stacks->slot_bytes < guard_bytes()) {
                continue;
            }
            if (allowed-- == 0) {
                return false;
            }
            memset(stacks->mapping + offset, 0, page);
        }
    }
    return true;
}

static void keep(dw_stacks set)
{
    set.used = 0;
    set.free = NULL;
    pthread_mutex_lock(&kept.lock);
    while (kept.count == MOST_KEPT_SETS || kept.stacks + set.guarded > MOST_KEPT_STACKS) {
        const dw_stacks oldest = remove_kept(0);
        unmap(&oldest);
    }
    kept.sets[kept.count++] = set;
    kept.stacks += set.guarded;
    pthread_mutex_unlock(&kept.lock);
}

void dw_stacks_destroy(dw_stacks *stacks)
{
    if (stacks->guarded > 0 && stacks->guarded >= stacks->used &&
        stacks->guarded <= MOST_KEPT_STACKS && wipe(stacks)) {
        keep(*stacks);
    } else {
        unmap(stacks);
    }
    *stacks = (dw_stacks){0};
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
                        .guarded = index < stacks->guarded || install_guard(stacks, guard)};
    stacks->guarded += stack->guarded && index == stacks->guarded;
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
