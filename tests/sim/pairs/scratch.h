/* What most tables of pairs start from: the harness, and the steps on a scratch. */
#ifndef TESTS_SIM_SCRATCH_H
#define TESTS_SIM_SCRATCH_H

#include "harness/pair.h"
#include "pairs/steps.h"

enum { MOST_COUNT = (1 << 20) - 1 };

/* Of two CTAs, makes one cluster for the twin and none for the faulty form. */
static inline dw_status launch_apart(const dw_kernel *kernel, dw_launch_config config,
                                     pair_args args)
{
    config.cluster.x = args.faulty ? 1 : 2;
    return dw_launch(kernel, &config, &args);
}

#endif
