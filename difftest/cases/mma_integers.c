/* Four ways to draw the factors, times four ways to draw C. */
#include "mma_integers.h"

typedef enum factor_family { ANY, EXTREME, SPARSE, RUNS } factor_family;
typedef enum addend_family { ANYWHERE, SMALL, NEAR_LIMIT, SUM_AT_LIMIT } addend_family;

static uint32_t sign_bit(dw_element type)
{
    const bool is_signed = type == DW_ELEMENT_S8 || type == DW_ELEMENT_S4;
    return is_signed ? 1U << (mma_element_bits(type) - 1) : 0;
}

/* Runs of one extreme take a partial sum past a limit and back. */
static void draw_factors(case_context *test, dw_element type, factor_family family,
                         uint32_t *elements, uint32_t count)
{
    const uint32_t bits = mma_element_bits(type);
    const uint32_t run = family == RUNS ? 4U << case_random(test) % 5 : 1;
    uint32_t extreme = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t random = case_random(test);
        if (i % run == 0) {
            extreme = (random & 1 ? (1U << bits) - 1 : 0) ^ sign_bit(type);
        }
        const uint32_t any = family == SPARSE && random % 8 != 0 ? 0 : random >> (32 - bits);
        elements[i] = family == EXTREME || family == RUNS ? extreme : any;
    }
}

static uint32_t widened(dw_element type, uint32_t bits)
{
    return (bits ^ sign_bit(type)) - sign_bit(type);
}

static uint32_t sum_of_products(const mma_matrices *mma, uint32_t cell)
{
    uint32_t sum = 0;
    for (uint32_t k = 0; k < mma->k; k++) {
        sum += widened(mma->a_type, mma->a[cell / mma->n * mma->k + k]) *
               widened(mma->b_type, mma->b[cell % mma->n * mma->k + k]);
    }
    return sum;
}

static uint32_t draw_addend(case_context *test, const mma_matrices *mma, addend_family family,
                            uint32_t cell)
{
    const uint32_t limit = 0x80000000; /* the least s32, and one past the greatest */
    const uint32_t random = case_random(test);
    const uint32_t reach = 1U << case_random(test) % (2 * mma_element_bits(mma->a_type) + 6);
    const uint32_t offset = random % (2 * reach) - reach;
    switch (family) {
    case SMALL: return offset;
    case NEAR_LIMIT: return limit + offset;
    case SUM_AT_LIMIT: return limit - sum_of_products(mma, cell) + random % 4 - 2;
    default: return random;
    }
}

void mma_draw_integers(case_context *test, const mma_matrices *matrices, uint32_t family)
{
    const factor_family factors = (factor_family)(family % 4);
    draw_factors(test, matrices->a_type, factors, matrices->a, matrices->m * matrices->k);
    draw_factors(test, matrices->b_type, factors, matrices->b, matrices->n * matrices->k);
    for (uint32_t cell = 0; cell < matrices->m * matrices->n; cell++) {
        matrices->c[cell] = draw_addend(test, matrices, (addend_family)(family / 4), cell);
    }
}
