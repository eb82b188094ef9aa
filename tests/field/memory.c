/* Flags, counters and plain accesses. */
#include "field.h"

/* Where kernels keep a flag and a payload in `out`, beyond the results. */
enum { FLAG = PAIR_RESULTS, PAYLOAD = 64 };

DW_KERNEL(head_published_early, pair_args, args)
{
    const uint32_t thread = dw_linear_tid();
    if (dw_ctaid().x == 0) {
        args->out[PAYLOAD + thread] = thread + 1; /* @store */
        if (!args->faulty) {
            dw_syncthreads();
        }
        if (thread == 0) {
            dw_st_release(&args->out[FLAG], 1U, DW_SCOPE_SYS);
        }
        return;
    }
    POLL_WHILE (thread == 0 && dw_ld_acquire(&args->out[FLAG], DW_SCOPE_SYS) == 0) {
    }
    dw_syncthreads();
    tally(args, args->out[PAYLOAD + thread]); /* @load */
}

/* The counter is the second result, and must end as 0. */
DW_KERNEL(counter_cleared_early, pair_args, args)
{
    uint32_t *counter = &args->out[1];
    dw_red_explicit(DW_ADD, counter, 1U, DW_RELEASE, DW_SCOPE_GPU);
    POLL_WHILE (dw_ld_acquire(counter, DW_SCOPE_GPU) < 2) { /* @spin */
    }
    if (args->faulty ? dw_ctaid().x == 0 : dw_atom_add(counter, 1U) == 3) {
        dw_st_release(counter, 0U, DW_SCOPE_GPU);
    }
    tally(args, 1);
}

typedef struct queue {
    uint32_t head, tail;
    uint32_t slots[2];
} queue;

DW_DEVICE void advance(const pair_args *args, uint32_t *index, uint32_t value)
{
    args->faulty ? dw_st_volatile(index, value) : dw_st_release(index, value, DW_SCOPE_CTA);
}

DW_DEVICE void await_index(const pair_args *args, const uint32_t *index, uint32_t least)
{
    POLL_WHILE ((args->faulty ? dw_ld_volatile(index) : dw_ld_acquire(index, DW_SCOPE_CTA)) <
                least) {
    }
}

DW_KERNEL_WITH_SHARED(polled_queue, pair_args, args, queue, q)
{
    if (dw_linear_tid() == 0) {
        q->head = q->tail = 0;
    }
    dw_syncthreads();
    for (uint32_t item = 0; item < 4; item++) {
        if (dw_linear_tid() == 0) {
            await_index(args, &q->tail, item < 2 ? 0 : item - 1);
            q->slots[item % 2] = item + 1; /* @store */
            advance(args, &q->head, item + 1);
        } else if (dw_linear_tid() == 32) {
            await_index(args, &q->head, item + 1);
            tally(args, q->slots[item % 2]); /* @load */
            advance(args, &q->tail, item + 1);
        }
    }
}

DW_KERNEL_WITH_SHARED(identical_writes, pair_args, args, scratch, s)
{
    if (args->faulty || dw_laneid() == 0) {
        s->data[0] = 7; /* @store */
    }
    dw_syncthreads();
    tally(args, s->data[0]);
}

/* Each thread reads the word of a thread in the other warp. */
DW_KERNEL(global_race, pair_args, args)
{
    const uint32_t thread = dw_linear_tid();
    args->out[PAYLOAD + thread] = thread + 1; /* @store */
    if (!args->faulty) {
        dw_syncthreads();
    }
    tally(args, args->out[PAYLOAD + (thread ^ 32)]); /* @load */
}

DW_KERNEL_WITH_SHARED(totals_unpublished, pair_args, args, scratch, s)
{
    if (dw_linear_tid() == 0) {
        s->data[0] = 3, s->data[1] = 4; /* @store */
    }
    if (!args->faulty) {
        dw_syncthreads();
    }
    tally(args, sum_of(s->data, 2));
}

/* clang-format off */
const field_bug memory_bugs[] = {
    {"head-published-early", .pair = {&head_published_early, .ctas = 2, .threads = 64,
     .results = {SUM_TO(64)}, .findings = "race @store @load"}},
    /* Each hang uses up the polling budget. */
    {"counter-cleared-early", .pair = {&counter_cleared_early, .ctas = 2, .seeds = 2,
     .results = {2, 0}, .findings = "deadlock @spin"}},
    {"polled-queue", .pair = {&polled_queue, .threads = 64, .results = {SUM_TO(4)},
     .findings = "race @store @load"}},
    {"identical-writes", .pair = {&identical_writes, .threads = 32, .results = {32 * 7},
     .findings = ""}, .strict = "race @store"},
    {"global-race", .pair = {&global_race, .threads = 64, .results = {SUM_TO(64)},
     .findings = "race @store @load"}},
    {"totals-unpublished", .pair = {&totals_unpublished, .threads = 128, .results = {128 * 7},
     .findings = "race @store @sum"}},
    {0},
};
/* clang-format on */
