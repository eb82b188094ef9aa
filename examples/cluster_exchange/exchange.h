/* An all-reduce within each cluster: every CTA brings a vector, and leaves with the sum of its
 * cluster's vectors. */
#ifndef EXAMPLES_EXCHANGE_H
#define EXAMPLES_EXCHANGE_H

#include <drywarp/drywarp.h>

enum {
    EXCHANGE_CLUSTERS = 3,
    EXCHANGE_RANKS = 4,  /* CTAs in a cluster */
    EXCHANGE_SLICE = 64, /* threads in a CTA, and the part of a vector that the CTA sums */
    EXCHANGE_LENGTH = EXCHANGE_RANKS * EXCHANGE_SLICE,
    EXCHANGE_CTAS = EXCHANGE_CLUSTERS * EXCHANGE_RANKS
};

typedef struct exchange_vectors {
    uint32_t of_cta[EXCHANGE_CTAS][EXCHANGE_LENGTH];
} exchange_vectors;

typedef struct exchange_args {
    const exchange_vectors *in;
    exchange_vectors *out;
} exchange_args;

/* kernel.c */
DW_DECLARE_KERNEL(cluster_exchange);
DW_EXTERN dw_launch_config exchange_config(void);

/* inputs.c */
DW_EXTERN void exchange_make_inputs(exchange_vectors *in);

#endif
