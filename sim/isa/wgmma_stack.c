#include "isa/wgmma_stack.h"

#include <string.h>

enum { FIRST_TRAIL_WORDS = 256 };

/* Once a function has returned, its caller's next call overwrites a return address of the chain. */
static uint64_t digest_of_callers(const dw_thread *self, const dw_frame *frame)
{
    uint64_t digest = (uintptr_t)frame->return_address;
    for (; dw_is_frame(self, frame->caller, frame); frame = frame->caller) {
        digest = digest * 31 + (uintptr_t)frame->caller->return_address;
    }
    return digest;
}

dw_scope_mark dw_mark_scope(const dw_thread *self, const void *array)
{
    const dw_frame *frame = self->callers;
    if (frame == NULL || !dw_is_on_own_stack(self, (uintptr_t)array, 1)) {
        return (dw_scope_mark){NULL, 0};
    }
    while ((uintptr_t)frame < (uintptr_t)array) {
        if (!dw_is_frame(self, frame->caller, frame)) {
            return (dw_scope_mark){NULL, 0};
        }
        frame = frame->caller;
    }
    return (dw_scope_mark){frame, digest_of_callers(self, frame)};
}

bool dw_is_in_scope(const dw_thread *self, dw_scope_mark mark)
{
    return mark.frame == NULL || digest_of_callers(self, mark.frame) == mark.callers;
}

typedef struct word_range {
    size_t begin;
    size_t end;
} word_range;

static word_range words_of(const dw_thread *self, const void *pointer, size_t bytes)
{
    const size_t depth = self->stack_top - (uintptr_t)pointer;
    return (word_range){(depth - bytes) / sizeof(uint32_t), (depth - 1) / sizeof(uint32_t) + 1};
}

static void grow(dw_cluster *cluster, dw_stack_trail *trail, size_t words)
{
    size_t capacity = FIRST_TRAIL_WORDS;
    while (capacity < words) {
        capacity *= 2;
    }
    dw_where *longer = dw_cluster_take(cluster, capacity * sizeof *longer);
    for (size_t word = trail->begin; word < trail->end; word++) {
        longer[word] = trail->words[word];
    }
    trail->words = longer;
    trail->capacity = capacity;
}

void dw_trail_add(const dw_thread *self, dw_stack_trail *trail, const void *pointer, size_t bytes,
                  dw_where where)
{
    const word_range range = words_of(self, pointer, bytes);
    if (range.end > trail->capacity) {
        grow(self->cluster, trail, range.end);
    }
    trail->begin = trail->end == 0 || range.begin < trail->begin ? range.begin : trail->begin;
    trail->end = range.end > trail->end ? range.end : trail->end;
    for (size_t word = range.begin; word < range.end; word++) {
        trail->words[word] = where;
    }
}

dw_where dw_trail_find(const dw_thread *self, const dw_stack_trail *trail, const void *pointer,
                       size_t bytes)
{
    if (!dw_is_on_own_stack(self, (uintptr_t)pointer, bytes)) {
        return DW_NOWHERE;
    }
    const word_range range = words_of(self, pointer, bytes);
    for (size_t word = range.begin > trail->begin ? range.begin : trail->begin;
         word < range.end && word < trail->end; word++) {
        if (trail->words[word] != DW_NOWHERE) {
            return trail->words[word];
        }
    }
    return DW_NOWHERE;
}

void dw_trail_clear(dw_stack_trail *trail)
{
    if (trail->end != 0) {
        memset(&trail->words[trail->begin], 0, (trail->end - trail->begin) * sizeof *trail->words);
        trail->begin = trail->end = 0;
    }
}
