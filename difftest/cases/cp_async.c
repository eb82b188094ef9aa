/* cp.async. Each thread copies from its own inputs into slots of its own. */
#include "bounded.h"

enum { SLOTS = 4, SLOT_WORDS = 4, COPY_WORDS = SLOTS * SLOT_WORDS, COPY_THREADS = 34 };

typedef struct copy_target {
    alignas(16) uint32_t words[COPY_THREADS][COPY_WORDS];
    dw_mbarrier landed;
} copy_target;

/* The thread's slots, marked so that bytes that a copy leaves alone show. */
DW_DEVICE uint32_t *marked_slots(copy_target *shared)
{
    uint32_t *to = shared->words[dw_tid().x];
    for (uint32_t i = 0; i < COPY_WORDS; i++) {
        to[i] = 0xEEEEEEEE;
    }
    return to;
}

DW_DEVICE void put_slots(const case_args *args, const uint32_t *slots, uint32_t first, uint32_t end)
{
    for (uint32_t i = first * SLOT_WORDS; i < end * SLOT_WORDS; i++) {
        case_out(args)[i] = slots[i];
    }
}

/* Over the threads, each size of copy reads each number of bytes. With variant 1, a copy that
 * reads nothing has no source. */
DW_KERNEL_WITH_SHARED(copy_with_zero_fill, case_args, args, copy_target, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    uint32_t *to = marked_slots(shared);
    const uint32_t *from = case_in(args);
    const uint32_t thread = dw_tid().x;
    const bool has_source = args->variant == 0 || thread % 17 != 0;
    dw_cp_async_ca_zfill(&to[1], &from[3], 4, thread % 5);
    dw_cp_async_ca_zfill(dw_cvta_to_shared(&to[6]), &from[4], 8, thread % 9);
    dw_cp_async_ca_zfill(&to[8], has_source ? &from[8] : NULL, 16, thread % 17);
    dw_cp_async_cg_zfill(&to[12], has_source ? &from[12] : NULL, thread % 17);
    dw_cp_async_wait_all();
    put_slots(args, to, 0, SLOTS);
}

DW_KERNEL_WITH_SHARED(copy_in_groups, case_args, args, copy_target, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    uint32_t *to = marked_slots(shared);
    const uint32_t *from = case_in(args);
    dw_cp_async_ca(&to[3], &from[1], 4);
    dw_cp_async_commit_group();
    dw_cp_async_ca(&to[4], &from[6], 8);
    dw_cp_async_commit_group();
    dw_cp_async_commit_group(); /* an empty group counts */
    dw_cp_async_ca(&to[8], &from[12], 16);
    dw_cp_async_commit_group();
    dw_cp_async_cg(&to[12], &from[8]); /* in no group yet */

    dw_cp_async_wait_group(3);
    put_slots(args, to, 0, 1);
    dw_cp_async_wait_group(2);
    put_slots(args, to, 1, 2);
    dw_cp_async_wait_group(0);
    put_slots(args, to, 2, 3);
    dw_cp_async_wait_all();
    dw_syncthreads();
    put_slots(args, shared->words[dw_tid().x ^ 1], 3, 4);
}

/* A phase for each form of arrival. Threads read their neighbours' slots, and thread 0 also
 * reports the barrier's bytes. */
DW_KERNEL_WITH_SHARED(copy_and_arrive, case_args, args, copy_target, shared)
{
    if (dw_target_sm() < 80) {
        return;
    }
    uint32_t *to = marked_slots(shared);
    const uint32_t *neighbours = shared->words[(dw_tid().x + 1) % COPY_THREADS];
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&shared->landed, COPY_THREADS);
    }
    dw_syncthreads();
    dw_cp_async_cg(&to[0], &case_in(args)[4]);
    dw_cp_async_mbarrier_arrive_noinc(&shared->landed);
    POLL_UNTIL(dw_mbarrier_test_wait_parity(&shared->landed, 0));
    put_slots(args, neighbours, 0, 1);

    dw_cp_async_ca(&to[4], &case_in(args)[8], 8);
    dw_cp_async_mbarrier_arrive(dw_cvta_to_shared(&shared->landed));
    dw_mbarrier_arrive(&shared->landed);
    POLL_UNTIL(dw_mbarrier_test_wait_parity(&shared->landed, 1));
    put_slots(args, neighbours, 1, 2);

    dw_cp_async_mbarrier_arrive_noinc(&shared->landed); /* with no copy in flight */
    POLL_UNTIL(dw_mbarrier_test_wait_parity(&shared->landed, 0));
    dw_syncthreads();
    if (dw_tid().x == 0) {
        uint32_t *out = &case_out(args)[COPY_WORDS - 2];
        dw_mbarrier_inval(&shared->landed);
        case_put64(&out, shared->landed.opaque);
    }
}

static void run_copies(case_context *test, const char *label, const dw_kernel *kernel,
                       uint32_t variant)
{
    case_launch launch = case_shape(kernel, 1, COPY_THREADS, COPY_WORDS, COPY_WORDS);
    launch.variant = variant;
    case_run(test, label, &launch);
}

CASE(cp_async_zero_fill)
{
    run_copies(test, "each size", &copy_with_zero_fill, 0);
    run_copies(test, "no source", &copy_with_zero_fill, 1);
}

CASE(cp_async_completion)
{
    run_copies(test, "groups", &copy_in_groups, 0);
    run_copies(test, "mbarrier", &copy_and_arrive, 0);
}
