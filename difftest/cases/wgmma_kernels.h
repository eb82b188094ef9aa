/* What the kernels of the wgmma cases share. */
#ifndef DIFFTEST_WGMMA_KERNELS_H
#define DIFFTEST_WGMMA_KERNELS_H

#include <string.h>

#include "case.h"

/* Runs a wgmma on the array `d`, from its fence to its wait. */
#define WGMMA_ALONE(d, wgmma)                                                                      \
    (dw_wgmma_pin(d, sizeof(d) / 4), dw_wgmma_fence(), wgmma, dw_wgmma_commit_group(),             \
     dw_wgmma_wait_group(0), dw_wgmma_pin(d, sizeof(d) / 4))

/* X(form, n) for each n that a floating-point form has, and that an integer form has. */
#define TWO_N(X, form, n, step) X(form, n) X(form, (n) + (step))
#define EIGHT_N(X, form, n, step)                                                                  \
    TWO_N(X, form, n, step)                                                                        \
    TWO_N(X, form, (n) + 2 * (step), step)                                                         \
    TWO_N(X, form, (n) + 4 * (step), step) TWO_N(X, form, (n) + 6 * (step), step)
#define FLOAT_N(X, form)                                                                           \
    EIGHT_N(X, form, 8, 8) EIGHT_N(X, form, 72, 8) EIGHT_N(X, form, 136, 8) EIGHT_N(X, form, 200, 8)
#define INTEGER_N(X, form) TWO_N(X, form, 8, 16) EIGHT_N(X, form, 16, 16) EIGHT_N(X, form, 144, 16)

DW_DEVICE void publish_operands(void)
{
    dw_fence_proxy_async();
    dw_syncthreads();
}

/* Random bits that are also numbers of similar size as f16, bf16 and tf32, so that each counts. */
DW_DEVICE uint32_t tame_word(uint32_t seed)
{
    uint32_t word = seed * 0x9E3779B1U;
    word = (word ^ word >> 15) * 0x85EBCA6BU;
    return ((word ^ word >> 13) & 0x81FF83FFU) | 0x3C003C00U;
}

/* Fills all dynamic shared memory, from the first input of the CTA's threads. */
DW_DEVICE uint32_t fill_shared(const case_args *args)
{
    uint32_t *words = (uint32_t *)dw_dynamic_shared();
    const uint32_t seed = case_in(args)[0];
    const uint32_t step = dw_ntid().x * 4;
    const uint32_t count = dw_dynamic_shared_size() / 4;
    for (uint32_t i = dw_linear_tid() * 4; i < count; i += step) {
        const uint32_t four[] = {tame_word(seed + i), tame_word(seed + i + 1),
                                 tame_word(seed + i + 2), tame_word(seed + i + 3)};
        memcpy(&words[i], four, sizeof four);
    }
    publish_operands();
    return dw_cvta_to_shared(words);
}

/* A digest of `count` registers, which changes if any one does, or two change places. */
DW_DEVICE uint32_t digest_of(const void *registers, uint32_t count)
{
    uint32_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)registers + i * sizeof word, sizeof word);
        digest = (digest ^ digest >> 15) * 0x9E3779B1U + word;
    }
    return digest;
}

#endif
