/* Rings of stages between a producer, warp 1, and a consumer, warp 0. Each producer lane copies 16
 * bytes of a stage with cp.async, where the reports' kernels have one bulk copy. */
#include "field.h"

enum { STAGES = 2, STEPS = 4, STAGE_WORDS = 128, SUM_OF_ALL = SUM_TO(STEPS * STAGE_WORDS) };

typedef struct ring {
    dw_mbarrier full[STAGES], empty[STAGES];
    alignas(16) uint32_t stages[STAGES][STAGE_WORDS];
} ring;

DW_DEVICE void open_ring(ring *r, uint32_t releasers)
{
    if (dw_linear_tid() == 0) {
        for (uint32_t stage = 0; stage < STAGES; stage++) {
            dw_mbarrier_init(&r->full[stage], 32);
            dw_mbarrier_init(&r->empty[stage], releasers);
        }
    }
    dw_syncthreads();
}

/* The last lap copies nothing: it drains the ring. */
DW_DEVICE void produce(const pair_args *args, ring *r, uint32_t steps)
{
    for (uint32_t step = 0; step < steps + STAGES; step++) {
        const uint32_t stage = step % STAGES;
        dw_mbarrier_wait_parity(&r->empty[stage], dw_mbarrier_ring_parity(step, STAGES) ^ 1);
        if (step < steps) {
            copy_chunk(r->stages[stage], &args->in[(size_t)step * STAGE_WORDS], dw_laneid());
            dw_cp_async_mbarrier_arrive_noinc(&r->full[stage]);
        }
    }
}

DW_DEVICE void read_stage(const pair_args *args, const uint32_t *stage)
{
    uint32_t fragment[4];
    dw_ldmatrix_x4(fragment, &stage[(size_t)4 * dw_laneid()]); /* @read */
    tally(args, sum_of(fragment, 4));
}

DW_DEVICE void consume(const pair_args *args, ring *r, uint32_t steps, bool waits)
{
    for (uint32_t step = 0; step < steps; step++) {
        dw_mbarrier *full = &r->full[step % STAGES];
        if (waits) {
            dw_mbarrier_wait_parity(full, dw_mbarrier_ring_parity(step, STAGES)); /* @wait */
        }
        read_stage(args, r->stages[step % STAGES]);
        dw_syncwarp(DW_FULL_MASK);
        if (dw_laneid() == 0) {
            dw_mbarrier_arrive(&r->empty[step % STAGES]);
        }
    }
}

DW_DEVICE bool try_step(ring *r, uint32_t stage, uint32_t step)
{
    return dw_mbarrier_try_wait_parity(&r->full[stage], dw_mbarrier_ring_parity(step, STAGES));
}

DW_KERNEL_WITH_SHARED(retry_polls_wrong_stage, pair_args, args, ring, r)
{
    open_ring(r, 32);
    if (dw_warpid() == 1) {
        produce(args, r, STEPS);
        return;
    }
    bool ready = false;
    for (uint32_t step = 0; step < STEPS; step++) {
        while (!ready) {
            ready = try_step(r, args->faulty ? 0 : step % STAGES, step);
        }
        ready = step + 1 < STEPS && try_step(r, (step + 1) % STAGES, step + 1);
        read_stage(args, r->stages[step % STAGES]);
        dw_mbarrier_arrive(&r->empty[step % STAGES]);
    }
}

/* The split's index is in the low half of a packed word. Read whole, it is beyond the work. */
DW_KERNEL_WITH_SHARED(trip_counts_differ, pair_args, args, ring, r)
{
    const uint32_t packed = 4U << 16 | 2U;
    const uint32_t split = args->faulty && dw_warpid() == 1 ? packed : packed & 0xFFFF;
    const uint32_t steps = split < STEPS ? STEPS - split : 0;
    open_ring(r, 1);
    dw_warpid() == 1 ? produce(args, r, steps) : consume(args, r, steps, true);
}

DW_KERNEL_WITH_SHARED(plain_ring, pair_args, args, ring, r)
{
    open_ring(r, 1);
    dw_warpid() == 1 ? produce(args, r, STEPS) : consume(args, r, STEPS, !args->faulty);
}

/* The consumer also frees stages whose copies are still in flight. */
#define READS_TOO_EARLY "async-race @copy @read; ?copy-overlap; ?mbarrier-overrun; " OUT_OF_STEP

/* clang-format off */
const field_bug ring_bugs[] = {
    {"retry-polls-wrong-stage", .pair = {&retry_polls_wrong_stage, .threads = 64,
     .results = {SUM_OF_ALL}, .findings = READS_TOO_EARLY}},
    {"trip-counts-differ", .pair = {&trip_counts_differ, .threads = 64,
     .results = {SUM_TO(2 * STAGE_WORDS)}, .findings = "deadlock @wait"}},
    {"ring-across-warps", .pair = {&plain_ring, .threads = 64, .results = {SUM_OF_ALL}}},
    {"ring-without-wait", .pair = {&plain_ring, .threads = 64, .results = {SUM_OF_ALL},
     .findings = READS_TOO_EARLY}},
    {0},
};
/* clang-format on */
