/* A pair's row in its table. This needs no cmocka, and nvcc takes a row that names its members in
 * their order, so a table can also be built for a GPU. */
#ifndef TESTS_SIM_ROW_H
#define TESTS_SIM_ROW_H

#include <drywarp/drywarp.h>

enum { PAIR_WORDS = 4096, PAIR_RESULTS = 4 };

typedef struct pair_args {
#ifdef PAIR_IS_FAULTY
    /* A GPU's program holds one form. A branch between the two would change what ptxas makes of
     * both, and can take the fault away. */
    static constexpr bool faulty = PAIR_IS_FAULTY;
#else
    bool faulty;
#endif
    uint32_t variant;
    uint32_t *in;  /* PAIR_WORDS of them; in[i] is i + 1 */
    uint32_t *out; /* as many, all 0 */
} pair_args;

typedef struct pair {
    const dw_kernel *kernel;
    uint32_t variant;
    uint32_t ctas; /* 0 means 1, here and in the next two */
    uint32_t cluster;
    uint32_t threads;
    dw_launch_config options;

    /* Takes the place of dw_launch, where the fault is in host code. */
    dw_status (*launch)(const dw_kernel *kernel, dw_launch_config config, pair_args args);
    const char *skip;   /* why this build cannot run the pair */
    uint32_t seeds;     /* for a slow pair, fewer than the default */
    dw_verdict verdict; /* the twin's, if the test is about it */

    const char *report; /* for assert_report; NULL for a correct kernel with no faulty form */
    dw_status status;   /* of the faulty form, if not DW_ERROR_KERNEL */
    bool on_host;       /* the finding belongs to no launch, so it leaves the verdict alone */
    uint32_t results[PAIR_RESULTS]; /* what the twin leaves at the start of `out` */

    const char *findings; /* for assert_findings, in place of a report; "" if there are none */
} pair;

/* The row's options, with its shape. */
static inline dw_launch_config config_of_pair(const pair *row)
{
    dw_launch_config config = row->options;
    config.grid.x = row->ctas + (row->ctas == 0);
    config.block.x = row->threads + (row->threads == 0);
    config.cluster.x = row->cluster;
    return config;
}

static inline dw_status launch_pair(const pair *row, dw_launch_config config, pair_args args)
{
    if (row->launch != NULL) {
        return row->launch(row->kernel, config, args);
    }
    return dw_launch(row->kernel, &config, &args); /* @launch */
}

#endif
