/* wgmma: random descriptors, and every n. Each output is a digest of a thread's accumulators. */
#include "wgmma_kernels.h"

/* A CTA runs ROUNDS wgmma, each on a pair of descriptors. N is more than one swizzled row across.
 */
enum { SHARED_BYTES = 227 * 1024, CTAS = 24, ROUNDS = 24, N = 80 };

enum { F16_PLAIN, F16_A_TRANSPOSED, F16_B_TRANSPOSED, BF16_TRANSPOSED, TF32, S8, SORTS };

typedef struct matrix_fields {
    uint32_t start; /* from the start of dynamic shared memory, which is a multiple of 1,024 */
    uint32_t leading;
    uint32_t stride;
    uint32_t swizzle;
    uint32_t base_offset;
    uint32_t unused_bit; /* of the descriptor, to be set */
} matrix_fields;

/* Thread r's row holds round r. */
typedef struct round_row {
    uint32_t seed;
    matrix_fields a;
    matrix_fields b;
} round_row;

DW_DEVICE uint64_t describe(uint32_t shared, const matrix_fields *fields)
{
    const uint64_t descriptor =
        dw_wgmma_descriptor_explicit(shared + 4096, fields->leading, fields->stride,
                                     (dw_swizzle)fields->swizzle, fields->base_offset);
    return dw_wgmma_descriptor_advance(descriptor, (int32_t)fields->start - 4096) |
           UINT64_C(1) << fields->unused_bit;
}

#define MULTIPLY(form, d, modifiers)                                                               \
    WGMMA_ALONE(d, dw_wgmma_ss_explicit(DW_WGMMA_##form, N, d, a, b, false, modifiers))

DW_DEVICE uint32_t multiply(uint32_t sort, uint64_t a, uint64_t b)
{
    if (sort == S8) {
        int32_t sums[N / 2] = {0};
        MULTIPLY(S32_S8_U8, sums, 0);
        return digest_of(sums, N / 2);
    }
    float d[N / 2] = {0};
    switch (sort) {
    case F16_PLAIN: MULTIPLY(F32_F16, d, 0); break;
    case F16_A_TRANSPOSED: MULTIPLY(F32_F16, d, DW_WGMMA_TRANSPOSE_A); break;
    case F16_B_TRANSPOSED: MULTIPLY(F32_F16, d, DW_WGMMA_TRANSPOSE_B); break;
    case BF16_TRANSPOSED: MULTIPLY(F32_BF16, d, DW_WGMMA_TRANSPOSE_A | DW_WGMMA_TRANSPOSE_B); break;
    default: MULTIPLY(F32_TF32, d, 0); break;
    }
    return digest_of(d, N / 2);
}

DW_KERNEL(wgmma_descriptor_kernel, case_args, args)
{
    if (!dw_target_has_wgmma()) {
        return;
    }
    const uint32_t shared = fill_shared(args);
    const round_row *rounds = (const round_row *)case_in(args) - dw_linear_tid();
    uint32_t *out = case_out(args);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint64_t a = describe(shared, &rounds[round].a);
        const uint64_t b = describe(shared, &rounds[round].b);
        case_put(&out, multiply(round % SORTS, a, b));
    }
    case_put64(&out, describe(shared, &rounds[dw_linear_tid() % ROUNDS].a));
}

/* Half of all offsets are multiples of 1,024, as in real tiles; the others only of 16. */
static uint32_t draw_bytes(case_context *test, uint32_t below)
{
    const uint32_t unit = case_random(test) % 2 == 0 ? 16 : 1024;
    return case_random(test) % below / unit * unit;
}

/* Any matrix that is in bounds and does not start so late in a swizzled row that it overruns. */
static matrix_fields draw_matrix(case_context *test, bool transposed)
{
    static const uint32_t unused_bits[] = {14, 15, 30, 31, 46, 47, 48, 52, 55, 58, 61};
    matrix_fields fields;
    fields.swizzle = case_random(test) % 4;
    fields.base_offset = case_random(test) % 8;
    fields.unused_bit = unused_bits[case_random(test) % CASE_LENGTH(unused_bits)];
    fields.leading = draw_bytes(test, 20 * 1024);
    fields.stride = draw_bytes(test, 20 * 1024);
    const uint32_t longer = fields.leading > fields.stride ? fields.leading : fields.stride;
    fields.start = draw_bytes(test, SHARED_BYTES - N / 8 * longer - 2048);
    const uint32_t width = dw_swizzle_width((dw_swizzle)fields.swizzle);
    if (transposed || fields.start % width + 32 > width) {
        fields.start -= fields.start % width;
    }
    return fields;
}

CASE_BULK(wgmma_descriptors, 8, 1)
{
    const uint32_t row_words = sizeof(round_row) / sizeof(uint32_t);
    uint32_t *inputs = case_words(test, (size_t)CTAS * DW_WARPGROUP_SIZE * row_words);
    for (uint32_t i = 0; i < CTAS * DW_WARPGROUP_SIZE; i++) {
        round_row *row = (round_row *)inputs + i;
        const uint32_t sort = i % DW_WARPGROUP_SIZE % SORTS;
        row->seed = case_random(test);
        if (i % DW_WARPGROUP_SIZE < ROUNDS) {
            row->a = draw_matrix(test, sort == F16_A_TRANSPOSED || sort == BF16_TRANSPOSED);
            row->b = draw_matrix(test, sort == F16_B_TRANSPOSED || sort == BF16_TRANSPOSED);
        }
    }
    case_launch launch =
        case_shape(&wgmma_descriptor_kernel, CTAS, DW_WARPGROUP_SIZE, row_words, ROUNDS + 2);
    launch.config.dynamic_shared_bytes = SHARED_BYTES;
    launch.inputs = inputs;
    case_run(test, "576 pairs", &launch);
}

/* CTA i has n = 8(i + 1). The digest takes in the registers beyond it too, which must not change.
 */
#define WITH_N(form, n)                                                                            \
    case n:                                                                                        \
        WGMMA_ALONE(d, dw_wgmma_ss(form, n, d, a, b, true));                                       \
        break;

#define EVERY_N_KERNEL(name, form, type, list)                                                     \
    DW_KERNEL(name, case_args, args)                                                               \
    {                                                                                              \
        if (!dw_target_has_wgmma()) {                                                              \
            return;                                                                                \
        }                                                                                          \
        const uint32_t shared = fill_shared(args);                                                 \
        const uint64_t a = dw_wgmma_descriptor(shared, 0, 256, DW_SWIZZLE_32);                     \
        const uint64_t b = dw_wgmma_descriptor_advance(a, 2048);                                   \
        type d[DW_WGMMA_ACCUMULATORS(form, 256)];                                                  \
        memcpy(d, case_in(args), sizeof d);                                                        \
        switch (8 * (dw_ctaid().x + 1)) {                                                          \
            list(WITH_N, form) default : break;                                                    \
        }                                                                                          \
        case_out(args)[0] = digest_of(d, CASE_LENGTH(d));                                          \
    }

/* NOLINTBEGIN(readability-function-size): n is a constant, so each needs a call of its own */
EVERY_N_KERNEL(wgmma_every_f32_n, DW_WGMMA_F32_F16, float, FLOAT_N)
EVERY_N_KERNEL(wgmma_every_f16_n, DW_WGMMA_F16_F16, uint32_t, FLOAT_N)
EVERY_N_KERNEL(wgmma_every_s32_n, DW_WGMMA_S32_U8_S8, int32_t, INTEGER_N)
/* NOLINTEND(readability-function-size) */

CASE_BULK(wgmma_every_n, 1, 1)
{
    const dw_kernel *kernels[] = {&wgmma_every_f32_n, &wgmma_every_f16_n, &wgmma_every_s32_n};
    for (size_t i = 0; i < CASE_LENGTH(kernels); i++) {
        case_launch launch = case_shape(kernels[i], 32, DW_WARPGROUP_SIZE, 128, 1);
        launch.config.dynamic_shared_bytes = (64 + 256) * 32;
        case_run(test, kernels[i]->name, &launch);
    }
}
