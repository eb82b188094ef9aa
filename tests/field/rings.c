/* Rings of stages between a producer, the CTA's last warp, and the warps before it. */
#include "field.h"

enum { STAGES = 2, STEPS = 4, STAGE_WORDS = 128, SUM_OF_ALL = SUM_TO(STEPS * STAGE_WORDS) };

/* The variants. */
enum { BULK_COPY, TENSOR_COPY };

/* What a consumer leaves out. */
typedef enum omission { NOTHING, THE_WAIT, THE_FENCE } omission;

typedef struct ring {
    alignas(128) uint32_t stages[STAGES][STAGE_WORDS];
    dw_mbarrier full[STAGES], empty[STAGES];
} ring;

/* Each row of the tensor fills a stage. */
static dw_status launch_with_rows(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    return launch_with_map(
        kernel, config, args,
        dw_tensor_map_2d(DW_DATA_U32, args.in, STAGE_WORDS, STEPS, STAGE_WORDS, 1));
}

DW_DEVICE bool is_producer(void)
{
    return dw_warpid() == dw_ntid().x / DW_WARP_SIZE - 1;
}

DW_DEVICE void open_ring(ring *r, uint32_t releasers)
{
    if (dw_linear_tid() == 0) {
        for (uint32_t stage = 0; stage < STAGES; stage++) {
            dw_mbarrier_init(&r->full[stage], 1);
            dw_mbarrier_init(&r->empty[stage], releasers);
        }
    }
    dw_syncthreads();
}

DW_DEVICE void fill_stage(const pair_args *args, ring *r, uint32_t step)
{
    uint32_t *stage = r->stages[step % STAGES];
    dw_mbarrier *full = &r->full[step % STAGES];
    if (args->variant == BULK_COPY) {
        load_bytes(stage, &args->in[(size_t)step * STAGE_WORDS], sizeof *r->stages, full);
    } else {
        dw_mbarrier_arrive_expect_tx(full, sizeof *r->stages);
        dw_cp_async_bulk_tensor_to_shared(stage, map_of(args), full, 0, step); /* @refill */
    }
}

/* Lane 0 does the work. The last lap copies nothing: it drains the ring. */
DW_DEVICE void produce(const pair_args *args, ring *r, uint32_t steps)
{
    for (uint32_t step = 0; dw_laneid() == 0 && step < steps + STAGES; step++) {
        dw_mbarrier *empty = &r->empty[step % STAGES];
        dw_mbarrier_wait_parity(empty, dw_mbarrier_ring_parity(step, STAGES) ^ 1);
        if (step < steps) {
            fill_stage(args, r, step);
        }
    }
}

DW_DEVICE void read_stage(const pair_args *args, const uint32_t *stage)
{
    uint32_t fragment[4];
    dw_ldmatrix_x4(fragment, &stage[(size_t)4 * dw_laneid()]); /* @read */
    tally(args, sum_of(fragment, 4));
}

DW_DEVICE void consume(const pair_args *args, ring *r, uint32_t steps, omission omitted)
{
    for (uint32_t step = 0; step < steps; step++) {
        dw_mbarrier *full = &r->full[step % STAGES];
        if (omitted != THE_WAIT) {
            dw_mbarrier_wait_parity(full, dw_mbarrier_ring_parity(step, STAGES)); /* @wait */
        }
        read_stage(args, r->stages[step % STAGES]);
        if (omitted != THE_FENCE) {
            dw_fence_proxy_async();
        }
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
    if (is_producer()) {
        produce(args, r, STEPS);
        return;
    }
    bool ready = false;
    for (uint32_t step = 0; step < STEPS; step++) {
        POLL_WHILE (!ready) {
            ready = try_step(r, args->faulty ? 0 : step % STAGES, step);
        }
        ready = step + 1 < STEPS && try_step(r, (step + 1) % STAGES, step + 1);
        read_stage(args, r->stages[step % STAGES]);
        dw_fence_proxy_async();
        dw_mbarrier_arrive(&r->empty[step % STAGES]);
    }
}

/* The split's index is in the low half of a packed word. Read whole, it is beyond the work. */
DW_KERNEL_WITH_SHARED(trip_counts_differ, pair_args, args, ring, r)
{
    const uint32_t packed = 4U << 16 | 2U;
    const uint32_t split = args->faulty && is_producer() ? packed : packed & 0xFFFF;
    const uint32_t steps = split < STEPS ? STEPS - split : 0;
    open_ring(r, 1);
    is_producer() ? produce(args, r, steps) : consume(args, r, steps, NOTHING);
}

DW_KERNEL_WITH_SHARED(plain_ring, pair_args, args, ring, r)
{
    open_ring(r, 1);
    is_producer() ? produce(args, r, STEPS)
                  : consume(args, r, STEPS, args->faulty ? THE_WAIT : NOTHING);
}

DW_KERNEL_WITH_SHARED(release_unfenced, pair_args, args, ring, r)
{
    open_ring(r, 2);
    is_producer() ? produce(args, r, 6) : consume(args, r, 6, args->faulty ? THE_FENCE : NOTHING);
}

/* The consumer also frees stages whose copies are still in flight. */
#define READS_TOO_EARLY                                                                            \
    "async-race @refill @read | uninitialized-read @read; ?async-race; ?mbarrier-overrun; "        \
    "?mbarrier-count; " OUT_OF_STEP

/* clang-format off */
const field_bug ring_bugs[] = {
    {"retry-polls-wrong-stage", .pair = {&retry_polls_wrong_stage, .threads = 64,
     .results = {SUM_OF_ALL}, .findings = READS_TOO_EARLY}},
    {"trip-counts-differ", .pair = {&trip_counts_differ, .threads = 64,
     .results = {SUM_TO(2 * STAGE_WORDS)}, .findings = "deadlock @wait"}},
    {"ring-across-warps", .pair = {&plain_ring, .threads = 64, .results = {SUM_OF_ALL}}},
    {"ring-without-wait", .pair = {&plain_ring, .threads = 64, .results = {SUM_OF_ALL},
     .findings = READS_TOO_EARLY}},
    {"tensor-ring-across-warps", .pair = {&plain_ring, TENSOR_COPY, .threads = 64,
     .launch = launch_with_rows, .results = {SUM_OF_ALL}}},
    {"tensor-ring-without-wait", .pair = {&plain_ring, TENSOR_COPY, .threads = 64,
     .launch = launch_with_rows, .results = {SUM_OF_ALL}, .findings = READS_TOO_EARLY}},
    {"release-unfenced", .pair = {&release_unfenced, .threads = 96,
     .results = {2 * SUM_TO(6 * STAGE_WORDS)}, .findings = "warning proxy-fence @refill @read"},
     .strict = "proxy-fence @refill @read"},
    {0},
};
/* clang-format on */
