/* wgmma: every form on all input families, with A in shared memory and in registers, and with its
 * arithmetic modifiers. */
#include "wgmma_inputs.h"
#include "wgmma_kernels.h"

/* The first batch, which is replayed, has each family in each of four ways. Ten more give
 * 10,485,760 outputs. Integer forms have twenty, since half of their ways saturate. */
enum { WAYS = 4, FIRST_CTAS = WAYS * MMA_FAMILIES, LATER_CTAS = 512, FLOATS = 11, INTEGERS = 21 };

typedef struct tiles {
    alignas(128) uint32_t a[64 * WGMMA_LINE_WORDS];
    uint32_t b[WGMMA_N * WGMMA_LINE_WORDS];
} tiles;

typedef struct operands {
    uint64_t a;
    uint64_t b;
    uint32_t a_registers[4];
    uint32_t way;
    const uint32_t *c;
} operands;

DW_DEVICE operands prepare(const case_args *args, tiles *shared)
{
    const wgmma_row *row = (const wgmma_row *)case_in(args);
    const size_t thread = dw_linear_tid();
    memcpy(&shared->a[thread * CASE_LENGTH(row->a_piece)], row->a_piece, sizeof row->a_piece);
    memcpy(&shared->b[thread * CASE_LENGTH(row->b_piece)], row->b_piece, sizeof row->b_piece);
    publish_operands();
    const operands ready = {dw_wgmma_descriptor(shared->a, 128, 256, DW_SWIZZLE_NONE),
                            dw_wgmma_descriptor(shared->b, 128, 256, DW_SWIZZLE_NONE),
                            {row->a[0], row->a[1], row->a[2], row->a[3]},
                            dw_ctaid().x / MMA_FAMILIES % WAYS,
                            row->c};
    return ready;
}

static void run_form(case_context *test, uint32_t batch, const dw_kernel *kernel, dw_element d,
                     dw_element a, dw_element b)
{
    const uint32_t ctas = batch == 0 ? FIRST_CTAS : LATER_CTAS;
    case_launch launch = case_shape(kernel, ctas, DW_WARPGROUP_SIZE, sizeof(wgmma_row) / 4,
                                    WGMMA_N / 2 * mma_element_bits(d) / 32);
    launch.inputs = wgmma_inputs(test, d, a, b, ctas);
    case_run(test, "m64n32", &launch);
}

#define FORM_KERNEL(name, form, type, ss_modifiers, rs_modifiers)                                  \
    DW_KERNEL_WITH_SHARED(name, case_args, args, tiles, shared)                                    \
    {                                                                                              \
        if (!dw_target_has_wgmma()) {                                                              \
            return;                                                                                \
        }                                                                                          \
        operands in = prepare(args, shared);                                                       \
        type d[DW_WGMMA_ACCUMULATORS(form, WGMMA_N)];                                              \
        memcpy(d, in.c, sizeof d);                                                                 \
        dw_wgmma_pin(in.a_registers, 4);                                                           \
        if (in.way == 0) {                                                                         \
            WGMMA_ALONE(d, dw_wgmma_ss(form, WGMMA_N, d, in.a, in.b, true));                       \
        } else if (in.way == 1) {                                                                  \
            WGMMA_ALONE(d, dw_wgmma_rs(form, WGMMA_N, d, in.a_registers, in.b, true));             \
        } else if (in.way == 2) {                                                                  \
            WGMMA_ALONE(d,                                                                         \
                        dw_wgmma_ss_explicit(form, WGMMA_N, d, in.a, in.b, true, ss_modifiers));   \
        } else {                                                                                   \
            WGMMA_ALONE(d, dw_wgmma_rs_explicit(form, WGMMA_N, d, in.a_registers, in.b, true,      \
                                                rs_modifiers));                                    \
        }                                                                                          \
        memcpy(case_out(args), d, sizeof d);                                                       \
    }

#define FORM_CASE(name, batches, form, type, d, a, b, ss_modifiers, rs_modifiers)                  \
    FORM_KERNEL(wgmma_##name##_kernel, DW_WGMMA_##form, type, ss_modifiers, rs_modifiers)          \
    CASE_BULK(wgmma_##name, batches, 1)                                                            \
    {                                                                                              \
        run_form(test, batch, &wgmma_##name##_kernel, DW_ELEMENT_##d, DW_ELEMENT_##a,              \
                 DW_ELEMENT_##b);                                                                  \
    }

#define F32_CASE(name, form, a, b)                                                                 \
    FORM_CASE(name, FLOATS, form, float, F32, a, b, DW_WGMMA_NEGATE_A, DW_WGMMA_NEGATE_B)
#define F16_CASE(name, form, a, b)                                                                 \
    FORM_CASE(name, FLOATS, form, uint32_t, F16, a, b, DW_WGMMA_NEGATE_A | DW_WGMMA_NEGATE_B,      \
              DW_WGMMA_NEGATE_A)
#define S32_CASE(name, form, a, b)                                                                 \
    FORM_CASE(name, INTEGERS, form, int32_t, S32, a, b, DW_WGMMA_SATFINITE, DW_WGMMA_SATFINITE)

FORM_KERNEL(wgmma_b1_kernel, DW_WGMMA_S32_B1_AND_POPC, int32_t, 0, 0)

CASE_BULK(wgmma_s32_b1, FLOATS, 1)
{
    run_form(test, batch, &wgmma_b1_kernel, DW_ELEMENT_S32, DW_ELEMENT_B1, DW_ELEMENT_B1);
}

F32_CASE(f32_f16, F32_F16, F16, F16)
F32_CASE(f32_bf16, F32_BF16, BF16, BF16)
F32_CASE(f32_tf32, F32_TF32, TF32, TF32)
F32_CASE(f32_e4m3_e4m3, F32_E4M3_E4M3, E4M3, E4M3)
F32_CASE(f32_e4m3_e5m2, F32_E4M3_E5M2, E4M3, E5M2)
F32_CASE(f32_e5m2_e4m3, F32_E5M2_E4M3, E5M2, E4M3)
F32_CASE(f32_e5m2_e5m2, F32_E5M2_E5M2, E5M2, E5M2)
F16_CASE(f16_f16, F16_F16, F16, F16)
F16_CASE(f16_e4m3_e4m3, F16_E4M3_E4M3, E4M3, E4M3)
F16_CASE(f16_e4m3_e5m2, F16_E4M3_E5M2, E4M3, E5M2)
F16_CASE(f16_e5m2_e4m3, F16_E5M2_E4M3, E5M2, E4M3)
F16_CASE(f16_e5m2_e5m2, F16_E5M2_E5M2, E5M2, E5M2)
S32_CASE(s32_s8_s8, S32_S8_S8, S8, S8)
S32_CASE(s32_s8_u8, S32_S8_U8, S8, U8)
S32_CASE(s32_u8_s8, S32_U8_S8, U8, S8)
S32_CASE(s32_u8_u8, S32_U8_U8, U8, U8)
