/* mma.sync: the forms of the table that matrix_mma.c leaves, on all input families. */
#include "case.h"
#include "mma_fragments.h"

/* The first batch is small, for replays. The other ten give each form 10,485,760 outputs. */
enum { FORM_BATCHES = 11, BATCH_OUTPUTS = 1 << 20, REPLAYED_WARPS = 4 * MMA_FAMILIES };

/* What an operand's array is made of. */
#define ARRAY_F32 float
#define ARRAY_F16 uint32_t
#define ARRAY_S32 int32_t
#define ARRAY_F64 double
#define FACTORS_F32 uint32_t
#define FACTORS_F16 uint32_t
#define FACTORS_S32 uint32_t
#define FACTORS_F64 double

#define MULTIPLY(name, m, k, layouts, d_type, a_type, b_type, c_type, modifier, sm)                \
    DW_DEVICE void multiply_##name(uint32_t *d, const uint32_t *a, const uint32_t *c)              \
    {                                                                                              \
        const uint32_t *b = a + (c - a) * (m) / ((m) + 8);                                         \
        if (dw_target_sm() >= (sm)) {                                                              \
            dw_mma_sync(DW_MMA_##name, (ARRAY_##d_type *)d, (const FACTORS_##d_type *)a,           \
                        (const FACTORS_##d_type *)b, (const ARRAY_##c_type *)c);                   \
        }                                                                                          \
    }
DW_MMA_FORMS(MULTIPLY)

#define CHOOSE(name, m, k, layouts, d_type, a_type, b_type, c_type, ...)                           \
    case DW_MMA_##name:                                                                            \
        multiply_##name(out, in,                                                                   \
                        end - DW_MMA_WORDS(m, DW_ELEMENT_##a_type, (m)*8, DW_ELEMENT_##c_type));   \
        break;

DW_KERNEL(mma_forms_kernel, case_args, args)
{
    const uint32_t *in = case_in(args);
    const uint32_t *end = in + args->input_words;
    uint32_t *out = case_out(args);
    switch (args->variant) {
        DW_MMA_FORMS(CHOOSE)
    default: break;
    }
}

static void run_forms(case_context *test, uint32_t batch, dw_mma_form first, dw_mma_form last)
{
    for (uint32_t number = first; number <= (uint32_t)last; number++) {
        const dw_mma_form form = (dw_mma_form)number;
        const uint32_t warps =
            batch == 0 ? (uint32_t)REPLAYED_WARPS : BATCH_OUTPUTS / mma_form_outputs(form);
        const case_launch launch = mma_launch(test, &mma_forms_kernel, form, warps);
        case_run(test, mma_form_name(form), &launch);
    }
}

/* A live run spreads its cases over the cores. */
#define FORMS(name, first, last)                                                                   \
    CASE_BULK(mma_forms_##name, FORM_BATCHES, 1)                                                   \
    {                                                                                              \
        run_forms(test, batch, DW_MMA_##first, DW_MMA_##last);                                     \
    }

FORMS(f32_fp8_k16, M16N8K16_F32_E4M3_E5M2, M16N8K16_F32_E5M2)
FORMS(f32_fp8_k32, M16N8K32_F32_E4M3_E5M2, M16N8K32_F32_E5M2)
FORMS(m8n8k4_f32, M8N8K4_ROW_COL_F32_F16, M8N8K4_COL_COL_F32_F16)
FORMS(m8n8k4_f32_from_f16, M8N8K4_ROW_COL_F32_F16_C_F16, M8N8K4_COL_COL_F32_F16_C_F16)
FORMS(m8n8k4_f16, M8N8K4_ROW_COL_F16_F16, M8N8K4_COL_COL_F16_F16)
FORMS(f16, M16N8K8_F16_F16, M16N8K16_F16_F16)
FORMS(f16_fp8_k16, M16N8K16_F16_E4M3, M16N8K16_F16_E5M2)
FORMS(f16_fp8_k32, M16N8K32_F16_E4M3, M16N8K32_F16_E5M2)
FORMS(m8n8k16_int8, M8N8K16_S32_S8, M8N8K16_S32_U8)
FORMS(m8n8k16_int8_satfinite, M8N8K16_S32_S8_SATFINITE, M8N8K16_S32_U8_SATFINITE)
FORMS(m16n8k16_int8, M16N8K16_S32_S8, M16N8K16_S32_U8)
FORMS(m16n8k16_int8_satfinite, M16N8K16_S32_S8_SATFINITE, M16N8K16_S32_U8_SATFINITE)
FORMS(m16n8k32_int8, M16N8K32_S32_S8, M16N8K32_S32_U8)
FORMS(m16n8k32_int8_satfinite, M16N8K32_S32_S8_SATFINITE, M16N8K32_S32_U8_SATFINITE)
FORMS(m8n8k32_int4, M8N8K32_S32_S4, M8N8K32_S32_U4)
FORMS(m8n8k32_int4_satfinite, M8N8K32_S32_S4_SATFINITE, M8N8K32_S32_U4_SATFINITE)
FORMS(m16n8k32_int4, M16N8K32_S32_S4, M16N8K32_S32_U4)
FORMS(m16n8k32_int4_satfinite, M16N8K32_S32_S4_SATFINITE, M16N8K32_S32_U4_SATFINITE)
FORMS(m16n8k64_int4, M16N8K64_S32_S4, M16N8K64_S32_U4)
FORMS(m16n8k64_int4_satfinite, M16N8K64_S32_S4_SATFINITE, M16N8K64_S32_U4_SATFINITE)
FORMS(m8n8k128_b1, M8N8K128_S32_B1_XOR, M8N8K128_S32_B1_AND)
FORMS(m16n8k128_b1, M16N8K128_S32_B1_XOR, M16N8K128_S32_B1_AND)
FORMS(m16n8k256_b1, M16N8K256_S32_B1_XOR, M16N8K256_S32_B1_AND)
FORMS(m8n8k4_f64, M8N8K4_F64, M8N8K4_F64_RP)
FORMS(m16n8k4_f64, M16N8K4_F64, M16N8K4_F64_RP)
FORMS(m16n8k8_f64, M16N8K8_F64, M16N8K8_F64_RP)
FORMS(m16n8k16_f64, M16N8K16_F64, M16N8K16_F64_RP)

/* Written out, since the build looks for such a line. */
CASE_BULK(mma_forms_f32_k8_and_k4, FORM_BATCHES, 1)
{
    run_forms(test, batch, DW_MMA_M16N8K8_F32_F16, DW_MMA_M16N8K8_F32_TF32);
}
