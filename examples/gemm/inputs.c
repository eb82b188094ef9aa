/* The GEMM's inputs, made with integers alone so that no compiler or libm can change them. */
#include "gemm.h"

/* A value of either sign between 1/128 and 2, with all ten fraction bits random. Sums of such
 * products do not fit a float, so the result's bits show how the tensor core rounds. */
static uint16_t next_f16(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    const uint32_t random = (uint32_t)(*state >> 32);
    const uint32_t sign = random >> 31;
    const uint32_t exponent = 8 + (random >> 28 & 7);
    const uint32_t fraction = random >> 18 & 0x3FF;
    return (uint16_t)(sign << 15 | exponent << 10 | fraction);
}

void gemm_make_inputs(gemm_shape shape, uint16_t *a, uint16_t *b)
{
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)shape.m * shape.k; i++)
        a[i] = next_f16(&state);
    for (size_t i = 0; i < (size_t)shape.k * shape.n; i++)
        b[i] = next_f16(&state);
}
