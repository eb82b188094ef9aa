#include "workloads.h"

#include <drywarp/drywarp.h>

enum { STAGES = 2, LANES = 32, ROTATION_THREADS = 256 };

static dw_launch_config on_one_worker(uint32_t ctas, uint32_t threads)
{
    dw_launch_config config = dw_config(ctas, threads);
    config.workers = 1;
    return config;
}

typedef struct partial_sums {
    uint32_t of[REDUCTION_THREADS];
} partial_sums;

/* rivals/ has the same kernel in Python and in OpenCL C. */
DW_KERNEL_WITH_SHARED(reduce, checked_args, args, partial_sums, sums)
{
    const uint32_t cta = dw_ctaid().x;
    const uint32_t thread = dw_tid().x;
    sums->of[thread] = args->scratch[cta * REDUCTION_THREADS + thread];
    dw_syncthreads();
    for (uint32_t half = REDUCTION_THREADS / 2; half > 0; half /= 2) {
        if (thread < half)
            sums->of[thread] += sums->of[thread + half];
        dw_syncthreads();
    }
    if (thread == 0)
        args->out[cta] = sums->of[0];
}

static uint32_t sum_of_cta(uint32_t cta)
{
    return REDUCTION_THREADS * REDUCTION_THREADS * cta +
           REDUCTION_THREADS * (REDUCTION_THREADS - 1) / 2;
}

checked_launch reduction_launch(uint32_t ctas)
{
    return (checked_launch){.kernel = &reduce,
                            .config = on_one_worker(ctas, REDUCTION_THREADS),
                            .scratch_bytes = sizeof(uint32_t) * ctas * REDUCTION_THREADS,
                            .scratch_counts = true,
                            .words = ctas,
                            .expected = sum_of_cta};
}

typedef struct ring {
    dw_mbarrier full[STAGES];
    dw_mbarrier empty[STAGES];
    uint32_t rows[STAGES][LANES];
} ring;

DW_DEVICE void arrive(dw_mbarrier *barrier, uint32_t lane, uint32_t arrivals)
{
    if (arrivals == 1)
        dw_syncwarp(DW_FULL_MASK);
    if (lane < arrivals)
        dw_mbarrier_arrive(barrier);
}

DW_DEVICE void produce(ring *shared, uint32_t steps, uint32_t lane, uint32_t arrivals)
{
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t stage = step % STAGES;
        dw_mbarrier_wait_parity(&shared->empty[stage], (step / STAGES + 1) % 2);
        shared->rows[stage][lane] = step * LANES + lane;
        arrive(&shared->full[stage], lane, arrivals);
    }
}

/* Returns how many rows held the right value for this lane. */
DW_DEVICE uint32_t consume(ring *shared, uint32_t steps, uint32_t lane, uint32_t arrivals)
{
    uint32_t right = 0;
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t stage = step % STAGES;
        dw_mbarrier_wait_parity(&shared->full[stage], step / STAGES % 2);
        right += shared->rows[stage][lane] == step * LANES + lane;
        arrive(&shared->empty[stage], lane, arrivals);
    }
    return right;
}

DW_DEVICE void pass_rows(const checked_args *args, ring *shared, uint32_t arrivals)
{
    const uint32_t thread = dw_tid().x;
    const uint32_t lane = thread % LANES;
    const uint32_t steps = args->steps;
    for (uint32_t stage = 0; thread == 0 && stage < STAGES; stage++) {
        dw_mbarrier_init(&shared->full[stage], arrivals);
        dw_mbarrier_init(&shared->empty[stage], arrivals);
    }
    dw_syncthreads();
    if (thread < LANES)
        produce(shared, steps, lane, arrivals);
    else
        args->out[lane] = lane + consume(shared, steps, lane, arrivals) - steps;
}

DW_KERNEL_WITH_SHARED(ring_of_lanes, checked_args, args, ring, shared)
{
    pass_rows(args, shared, LANES);
}

DW_KERNEL_WITH_SHARED(ring_of_leaders, checked_args, args, ring, shared)
{
    pass_rows(args, shared, 1);
}

static uint32_t own_index(uint32_t index)
{
    return index;
}

checked_launch ring_launch(uint32_t steps)
{
    return (checked_launch){.kernel = &ring_of_lanes,
                            .config = on_one_worker(1, 2 * LANES),
                            .steps = steps,
                            .words = LANES,
                            .expected = own_index};
}

checked_launch leaders_ring_launch(uint32_t steps)
{
    checked_launch launch = ring_launch(steps);
    launch.kernel = &ring_of_leaders;
    return launch;
}

typedef struct double_buffer {
    uint32_t values[2][ROTATION_THREADS];
} double_buffer;

DW_KERNEL_WITH_SHARED(rotate, checked_args, args, double_buffer, shared)
{
    const uint32_t thread = dw_tid().x;
    const uint32_t steps = args->steps;
    uint32_t value = thread;
    for (uint32_t step = 0; step < steps; step++) {
        shared->values[step % 2][thread] = value;
        dw_syncthreads();
        value = shared->values[step % 2][(thread + 1) % ROTATION_THREADS];
    }
    args->out[thread] = (value - steps) % ROTATION_THREADS;
}

checked_launch rotation_launch(uint32_t steps)
{
    return (checked_launch){.kernel = &rotate,
                            .config = on_one_worker(1, ROTATION_THREADS),
                            .steps = steps,
                            .words = ROTATION_THREADS,
                            .expected = own_index};
}
