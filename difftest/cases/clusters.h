/* What cases with clusters share. */
#ifndef DIFFTEST_CLUSTERS_H
#define DIFFTEST_CLUSTERS_H

#include "case.h"

/* A launch of one cluster. */
static inline case_launch cluster_shape(const dw_kernel *kernel, uint32_t ctas, uint32_t threads,
                                        uint32_t input_words, uint32_t output_words)
{
    case_launch launch = case_shape(kernel, ctas, threads, input_words, output_words);
    launch.config.cluster.x = ctas;
    return launch;
}

/* The rank that lies `distance` further round the cluster. */
DW_DEVICE uint32_t rank_after(uint32_t distance)
{
    return (dw_cluster_ctarank() + distance) % dw_cluster_nctarank();
}

#endif
