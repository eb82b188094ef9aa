/* Correct kernels that wait for a long time, and must not be taken for deadlocks. */
#include "pairs/polls.h"

#define ROUNDS(count) ((count) << STYLE_BITS)

DW_KERNEL_WITH_SHARED(times_out, pair_args, args, scratch, s)
{
    set_up(s, 1);
    const uint32_t style = args->variant;
    uint32_t *flag = flag_of(args, s);
    uint32_t *counter = counter_of(s);
    uint32_t round = 0;
    while (round < style >> STYLE_BITS && !poll_once(style, s, flag, counter)) {
        round++;
    }
    dw_syncthreads();
    tally(args, round);
}

DW_KERNEL(works_until_aborted, pair_args, args)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < args->variant; i++) {
        if (dw_ld_volatile(&args->out[PAIR_RESULTS]) != 0) {
            break;
        }
        sum += args->in[i % 4];
    }
    tally(args, sum);
}

DW_KERNEL_WITH_SHARED(crosses_barriers, pair_args, args, scratch, s)
{
    set_up(s, dw_ntid().x);
    uint32_t crossed = 0;
    for (uint32_t i = 0; i < args->variant; i++) {
        crossed += dw_syncthreads_and(s->data[0] == 0);
        dw_mbarrier_arrive_and_wait(&s->bar);
    }
    tally(args, crossed);
}

DW_KERNEL(spin_lock, pair_args, args)
{
    uint32_t *lock = &args->out[PAIR_RESULTS];
    for (uint32_t i = 0; i < 5; i++) {
        while (dw_atom_cas_explicit(lock, 0U, 1U, DW_ACQUIRE, DW_SCOPE_GPU) != 0) {
        }
        const uint32_t count = args->out[0];
        dw_nanosleep(10);
        args->out[0] = count + 1;
        dw_st_release(lock, 0U, DW_SCOPE_GPU);
    }
}

/* No attempt leaves the word as it found it. */
DW_KERNEL(semaphore, pair_args, args)
{
    int32_t *permits = (int32_t *)&args->out[PAIR_RESULTS];
    if (dw_ctaid().x == dw_nctaid().x - 1) {
        dw_red(DW_ADD, permits, 100);
        return;
    }
    while (dw_atom_add(permits, -1) <= 0) {
        dw_atom_add(permits, 1);
    }
    tally(args, 1);
}

DW_KERNEL(grid_barriers, pair_args, args)
{
    uint32_t *arrivals = &args->out[PAIR_RESULTS];
    uint32_t *slots = arrivals + 1;
    const uint32_t ctas = dw_nctaid().x;
    for (uint32_t round = 1; round <= 6; round++) {
        if (dw_linear_tid() == 1 && round % 2 == 1) {
            slots[dw_ctaid().x] = round;
        } else if (dw_linear_tid() == 1) {
            tally(args, slots[(dw_ctaid().x + 1) % ctas]);
        }
        dw_syncthreads();
        if (dw_linear_tid() == 0) {
            dw_red_explicit(DW_ADD, arrivals, 1U, DW_RELEASE, DW_SCOPE_GPU);
            while (dw_ld_acquire(arrivals, DW_SCOPE_GPU) < round * ctas) {
            }
        }
        dw_syncthreads();
    }
}

DW_KERNEL(looks_back, pair_args, args)
{
    uint32_t *prefixes = &args->out[PAIR_RESULTS];
    const uint32_t cta = dw_ctaid().x;
    uint32_t before = 0;
    while (cta > 0 && before == 0) {
        before = dw_ld_acquire(&prefixes[cta - 1], DW_SCOPE_GPU);
    }
    dw_st_release(cta == dw_nctaid().x - 1 ? args->out : &prefixes[cta], before + args->in[cta],
                  DW_SCOPE_GPU);
}

DW_KERNEL_WITH_SHARED(ping_pong, pair_args, args, scratch, s)
{
    set_up(s, 1);
    uint32_t *flag = flag_of(args, s);
    const uint32_t player = dw_ctaid().x + dw_linear_tid();
    for (uint32_t i = 0; i < args->variant >> STYLE_BITS; i++) {
        while (dw_ld_acquire(flag, DW_SCOPE_GPU) != player) {
        }
        args->out[0]++;
        dw_st_release(flag, player ^ 1, DW_SCOPE_GPU);
    }
}

#define TIMES_OUT(style, rounds, cta_count, thread_count)                                          \
    &times_out, .variant = (style) | ROUNDS(rounds), .ctas = (cta_count),                          \
                .threads = (thread_count), .results = {(rounds) * (cta_count) * (thread_count)},   \
                .seeds = (rounds) > 100 ? 1 : 3

/* With the least budget, only progress keeps a kernel alive. */
#define NO_PATIENCE .options.poll_budget = 1

/* clang-format off */
static const pair pairs[] = {
    {TIMES_OUT(TEST_WAIT, 1000000, 1, 1)},
    {TIMES_OUT(TRY_WAIT | SLEEPS, 1000000, 1, 1)},
    {TIMES_OUT(ACQUIRE | GLOBAL | SLEEPS, 1000000, 1, 1)},
    {TIMES_OUT(VOLATILE, 1000000, 1, 1)},
    {TIMES_OUT(TRY_WAIT | VOTES, 30000, 1, 32)},
    {TIMES_OUT(ACQUIRE | GLOBAL | VOTES, 1000, 3, 64)},
    /* Enough for one warp's rounds, but not for all warps' at once. */
    {TIMES_OUT(TEST_WAIT | VOTES, 1000, 1, 256), .options.poll_budget = 100000},
    {TIMES_OUT(TEST_WAIT | SLEEPS | SYNCS, 100, 4, 64), .cluster = 4},
    {TIMES_OUT(TEST_WAIT | SLEEPS, 10000, 1, 128)},
    {TIMES_OUT(CAS | GLOBAL, 10000, 1, 128)},
    {TIMES_OUT(ACQUIRE | SYNCS, 5000, 1, 128)},
    {TIMES_OUT(TRY_WAIT_HINT | COUNTS_IN_MEMORY, 100, 2, 64)},
    {TIMES_OUT(ADD_ZERO | GLOBAL | COUNTS_TOGETHER, 100, 20, 32)},
    {TIMES_OUT(PLAIN | GLOBAL, 100000, 2, 2), NO_PATIENCE},
    {TIMES_OUT(LD_SHARED, 100000, 1, 4), NO_PATIENCE},

    {&works_until_aborted, .variant = 400000, .seeds = 1, .results = {1000000}},
    {&works_until_aborted, .variant = 1000, .ctas = 4, .threads = 64, .results = {256 * 2500}},
    {&crosses_barriers, .variant = 10000, .threads = 64, NO_PATIENCE, .seeds = 1,
     .results = {64 * 10000}},
    {&spin_lock, .ctas = 12, .threads = 8, .results = {12 * 8 * 5}},
    {&semaphore, .ctas = 10, .options.max_steps = 100000000, .results = {9}},
    {&semaphore, .ctas = 10, .threads = 8, .options.max_steps = 100000000, .results = {9 * 8}},
    {&grid_barriers, .ctas = 100, .threads = 64, NO_PATIENCE, .results = {100 * (1 + 3 + 5)}},
    /* A T4 holds 40 CTAs with this much shared memory. */
    {&looks_back, .ctas = 1000, NO_PATIENCE, .options.arch = DW_SM_75,
     .options.dynamic_shared_bytes = 40000, .results = {1000 * 1001 / 2}},
    {&ping_pong, .variant = ROUNDS(10000), .threads = 2, NO_PATIENCE, .results = {20000}},
    {&ping_pong, .variant = GLOBAL | ROUNDS(10000), .ctas = 2, NO_PATIENCE, .results = {20000}},
    {&ping_pong, .variant = GLOBAL | ROUNDS(10000), TWO_CTAS, NO_PATIENCE, .results = {20000}},
};
/* clang-format on */

ADD_PAIRS("long_waits", pairs)
