/* The smallest wgmma, with 8-bit integers, so that its results are sums of the inputs. */
#ifndef TESTS_FIELD_PRODUCT_H
#define TESTS_FIELD_PRODUCT_H

#include "field.h"

/* A is 64 by 32 bytes, in which each warp's 16 rows lie together, and B is 32 by 8. */
enum { A_WORDS = 512, B_WORDS = 64, B_BYTES = 4 * B_WORDS, FOUR_ONES = 0x01010101 };

/* What a warpgroup tallies for a B that holds the first inputs, which are below 256. */
enum { ONE_PRODUCT = 32 * SUM_TO(B_WORDS) };

/* With an A of ones, the `sums` of each row add up to the sum of B's bytes. */
typedef struct product {
    uint32_t ones[4];
    int32_t sums[4];
} product;

DW_CONSTANT product new_product = {{FOUR_ONES, FOUR_ONES, FOUR_ONES, FOUR_ONES}, {0}};

/* Rows of 32 bytes, with no swizzle. */
DW_DEVICE uint64_t operand(const uint32_t *tile)
{
    return dw_wgmma_descriptor(tile, 128, 256, DW_SWIZZLE_NONE);
}

DW_DEVICE void start_product(product *p, const uint32_t *b)
{
    dw_wgmma_rs(DW_WGMMA_S32_U8_U8, 8, p->sums, p->ones, operand(b), true); /* @wgmma */
}

DW_DEVICE void finish_products(void)
{
    dw_wgmma_commit_group();
    dw_wgmma_wait_group(0);
}

DW_DEVICE void multiply(product *p, const uint32_t *b)
{
    dw_wgmma_fence();
    start_product(p, b);
    finish_products();
}

/* Returns the first sum of a product whose A is in shared memory too. */
DW_DEVICE uint32_t multiply_shared(const uint32_t *a, const uint32_t *b)
{
    int32_t sums[4] = {0};
    dw_wgmma_fence();
    dw_wgmma_ss(DW_WGMMA_S32_U8_U8, 8, sums, operand(a), operand(b), true); /* @wgmma */
    finish_products();
    return (uint32_t)sums[0];
}

/* A warpgroup's threads together tally 32 of the rows. */
DW_DEVICE void tally_product(const pair_args *args, const product *p)
{
    tally(args, (uint32_t)(p->sums[0] + p->sums[1])); /* @use */
}

/* The CTA fills an operand, and makes it visible to wgmma. */
DW_DEVICE void fill_operand(uint32_t *tile, uint32_t words, uint32_t value)
{
    for (uint32_t i = dw_linear_tid(); i < words; i += dw_ntid().x) {
        tile[i] = value;
    }
    dw_fence_proxy_async();
    dw_syncthreads();
}

/* Thread 0 loads the first inputs into the scratch as a B, and all wait for them. */
DW_DEVICE void load_operand(const pair_args *args, scratch *s, uint32_t parity)
{
    if (dw_linear_tid() == 0) {
        load_bytes(s->data, args->in, B_BYTES, &s->bar);
    }
    dw_mbarrier_wait_parity(&s->bar, parity);
}

#endif
