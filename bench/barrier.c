/* What one thread pays to cross one barrier, as a fiber and as a pthread. */
#include "bench.h"
#include "measure.h"
#include "pthread_baseline.h"

#include <drywarp/drywarp.h>

/* The rounds differ so that a trial of either kind takes some tenths of a second. */
enum { TRIALS = 7, EMULATOR_ROUNDS = 40000, PTHREAD_ROUNDS = 400 };

typedef struct barrier_args {
    uint32_t rounds;
} barrier_args;

DW_KERNEL(barrier_loop, barrier_args, args)
{
    const uint32_t rounds = args->rounds;
    for (uint32_t round = 0; round < rounds; round++)
        dw_syncthreads();
}

static double nanoseconds_each(double seconds, uint32_t rounds)
{
    return seconds * 1e9 / rounds / BARRIER_THREADS;
}

bool bench_barrier(void)
{
    const dw_launch_config config = dw_config(1, BARRIER_THREADS);
    const barrier_args args = {EMULATOR_ROUNDS};
    double fibers[TRIALS];
    double pthreads[TRIALS];
    /* Taking turns spreads the machine's other load over both. */
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const double start = now_seconds();
        if (dw_launch(&barrier_loop, &config, &args) != DW_OK)
            return false;
        fibers[trial] = nanoseconds_each(now_seconds() - start, EMULATOR_ROUNDS);
        pthreads[trial] = nanoseconds_each(time_pthread_barriers(PTHREAD_ROUNDS), PTHREAD_ROUNDS);
    }
    const double fiber = median(fibers, TRIALS);
    const double pthread = median(pthreads, TRIALS);
    print_figure("a crossing with dw_syncthreads", fiber, "ns");
    print_figure("a crossing with pthread_barrier_wait", pthread, "ns");
    return print_at_least("speed-up", pthread / fiber, "times", 150);
}
