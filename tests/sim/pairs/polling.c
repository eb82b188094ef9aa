/* Hand-written polling loops whose flag nobody raises. Most have a small budget, to save time. */
#include "pairs/polls.h"

DW_DEVICE void raise_flag(const pair_args *args, scratch *s)
{
    const bool global = (args->variant & GLOBAL) != 0;
    if (args->faulty || dw_linear_tid() != 0 || (global && dw_ctaid().x != dw_nctaid().x - 1)) {
        return;
    }
    if ((args->variant & READ_MASK) <= TRY_WAIT_HINT) {
        dw_mbarrier_arrive(&s->bar);
    } else {
        dw_st_release(flag_of(args, s), 1U, DW_SCOPE_GPU);
    }
}

DW_KERNEL_WITH_SHARED(polls_and_counts, pair_args, args, scratch, s)
{
    set_up(s, 1);
    uint32_t *flag = flag_of(args, s);
    uint32_t *counter = counter_of(s);
    for (uint64_t round = 0; !poll_once(args->variant, s, flag, counter); round++) {
        if (round == 3) {
            raise_flag(args, s);
        }
    }
    tally(args, 1);
}

/* A plain load would race with any store, so the twin raises the flag before the loop. */
DW_KERNEL_WITH_SHARED(polls_plainly, pair_args, args, scratch, s)
{
    set_up(s, 1);
    raise_flag(args, s);
    dw_syncthreads();
    uint32_t *flag = flag_of(args, s);
    uint32_t *counter = counter_of(s);
    uint32_t naps = 0;
    while (!poll_once(args->variant, s, flag, counter)) {
        naps += (args->variant & SLEEPS) != 0;
    }
    tally(args, 1 + naps);
}

DW_KERNEL(lock_never_released, pair_args, args)
{
    uint32_t *lock = &args->out[PAIR_RESULTS];
    while (dw_atom_explicit(DW_EXCH, lock, 1U, DW_ACQUIRE, DW_SCOPE_GPU) != 0) { /* @fault */
    }
    args->out[0]++;
    if (!args->faulty) {
        dw_st_release(lock, 0U, DW_SCOPE_GPU);
    }
}

DW_KERNEL(sleeps_for_ever, pair_args, args)
{
    for (uint32_t nap = 0; nap != 11; nap += args->faulty ? 2 : 1) {
        dw_nanosleep(100); /* @fault */
    }
    tally(args, 1);
}

#define PHASE(label) label ": error[deadlock]: `s.bar` cannot complete phase 0"
#define IN_SHARED(label) label ": error[deadlock]: `s.data[0]` is polled, and never changes"
#define IN_GLOBAL(label)                                                                           \
    label ": error[deadlock]: offset 16 of a global allocation is polled, and never changes"
#define CROWD(cta_count, thread_count)                                                             \
    .ctas = (cta_count), .threads = (thread_count), .results = {(cta_count) * (thread_count)}
#define POLLS(style, cta_count, thread_count)                                                      \
    .variant = (style), CROWD(cta_count, thread_count), .options.poll_budget = 20000

/* clang-format off */
static const pair pairs[] = {
    {&polls_and_counts, .variant = TEST_WAIT, CROWD(1, 1), .seeds = 1, .report = PHASE("@test")},
    {&polls_and_counts, POLLS(TEST_WAIT | SLEEPS, 1, 128), .options.arch = DW_SM_80,
     .report = PHASE("@test")},
    {&polls_and_counts, POLLS(TEST_WAIT | VOTES, 1, 64), .report = PHASE("@test")},
    {&polls_and_counts, POLLS(TRY_WAIT, 1, 1), .report = PHASE("@try")},
    {&polls_and_counts, POLLS(TRY_WAIT | SYNCS, 2, 256), .report = PHASE("@try")},
    {&polls_and_counts, POLLS(TRY_WAIT, 16, 1024), .cluster = 16, .seeds = 1,
     .report = PHASE("@try")},
    {&polls_and_counts, POLLS(TRY_WAIT_HINT | COUNTS_IN_MEMORY, 1, 64), .report = PHASE("@hint")},

    {&polls_and_counts, POLLS(VOLATILE, 1, 1), .skip = NEEDS_HOOKS,
     .report = IN_SHARED("@volatile")},
    {&polls_and_counts, POLLS(VOLATILE | GLOBAL | SYNCS, 4, 64), .skip = NEEDS_HOOKS,
     .report = IN_GLOBAL("@volatile")},
    {&polls_and_counts, POLLS(ACQUIRE | VOTES | SLEEPS, 1, 96), .report = IN_SHARED("@acquire")},
    {&polls_and_counts, POLLS(ACQUIRE | COUNTS_IN_MEMORY, 1, 64), .report = IN_SHARED("@acquire")},
    {&polls_and_counts, POLLS(ACQUIRE | COUNTS_TOGETHER, 1, 64), .report = IN_SHARED("@acquire")},
    {&polls_and_counts, POLLS(ACQUIRE | GLOBAL | SLEEPS, 8, 1), .report = IN_GLOBAL("@acquire")},
    {&polls_and_counts, POLLS(ACQUIRE | GLOBAL, 64, 256), .seeds = 1,
     .report = IN_GLOBAL("@acquire")},
    {&polls_and_counts, POLLS(CAS, 1, 33), .report = IN_SHARED("@cas")},
    {&polls_and_counts, POLLS(CAS | GLOBAL | VOTES, 3, 32), .report = IN_GLOBAL("@cas")},
    {&polls_and_counts, POLLS(ADD_ZERO | GLOBAL, 3, 2), .report = IN_GLOBAL("@add")},

    {&polls_plainly, POLLS(PLAIN, 1, 1), .skip = NEEDS_HOOKS, .report = IN_SHARED("@plain")},
    {&polls_plainly, POLLS(PLAIN, 1, 256), .skip = NEEDS_HOOKS, .report = IN_SHARED("@plain")},
    {&polls_plainly, POLLS(PLAIN | SYNCS, 1, 64), .skip = NEEDS_HOOKS,
     .report = IN_SHARED("@plain")},
    {&polls_plainly, POLLS(PLAIN | GLOBAL | SLEEPS, 1, 32), .skip = NEEDS_HOOKS,
     .report = IN_GLOBAL("@plain")},
    {&polls_plainly, POLLS(LD_SHARED, 1, 32), .skip = NEEDS_HOOKS,
     .report = IN_SHARED("@ld_shared")},

    {&lock_never_released, POLLS(0, 4, 8), .report = IN_GLOBAL("@fault")},
    {&sleeps_for_ever, POLLS(0, 1, 2),
     .report = "@fault: error[deadlock]: a loop sleeps again and again"},
};
/* clang-format on */

ADD_PAIRS("polling", pairs)
