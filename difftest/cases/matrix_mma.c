/* mma.sync through its named functions, on all input families, and chained through its accumulator.
 * matrix_forms.c has the whole table. */
#include "case.h"
#include "mma_fragments.h"

/* 80 batches of 1,024 warps give 10,485,760 outputs. */
enum { MMA_BATCHES = 80, MMA_REPLAYED = 2, MMA_WARPS = 1024 };

DW_DEVICE void multiply(uint32_t form, float *d, const uint32_t *a, const uint32_t *b,
                        const float *c)
{
    switch (form) {
    case DW_MMA_M16N8K16_F32_F16: dw_mma_m16n8k16_f32_f16(d, a, b, c); break;
    case DW_MMA_M16N8K16_F32_BF16: dw_mma_m16n8k16_f32_bf16(d, a, b, c); break;
    case DW_MMA_M16N8K16_F32_E4M3: dw_mma_m16n8k16_f32_e4m3(d, a, b, c); break;
    case DW_MMA_M16N8K32_F32_E4M3: dw_mma_m16n8k32_f32_e4m3(d, a, b, c); break;
    default: dw_mma_m16n8k32_f32_e4m3_as_two_k16(d, a, b, c); break;
    }
}

/* Outputs 0 to 3 are D. Each further four come from one more mma, with D as its C. */
DW_KERNEL(mma_kernel, case_args, args)
{
    if (dw_target_sm() < 89) {
        return;
    }
    const uint32_t *a = case_in(args);
    const uint32_t factor_words = args->input_words - 4;
    const uint32_t *b = a + (factor_words - factor_words / 3);
    uint32_t *out = case_out(args);
    float c[4];
    float d[4];
    for (uint32_t i = 0; i < 4; i++) {
        c[i] = dw_uint_as_float(a[factor_words + i]);
    }
    for (uint32_t done = 0; done < args->output_words; done += 4) {
        multiply(args->variant, d, a, b, done == 0 ? c : d);
        for (uint32_t i = 0; i < 4; i++) {
            out[done + i] = dw_float_as_uint(d[i]);
        }
    }
}

typedef struct mma_subject {
    const char *label;
    dw_mma_form form;
} mma_subject;

static const mma_subject f16_k16 = {"m16n8k16 f16", DW_MMA_M16N8K16_F32_F16};
static const mma_subject bf16_k16 = {"m16n8k16 bf16", DW_MMA_M16N8K16_F32_BF16};
static const mma_subject e4m3_k16 = {"m16n8k16 e4m3", DW_MMA_M16N8K16_F32_E4M3};
static const mma_subject e4m3_k32 = {"m16n8k32 e4m3", DW_MMA_M16N8K32_F32_E4M3};
static const mma_subject e4m3_two_k16 = {"m16n8k32 e4m3 as two k16",
                                         DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16};

static void run_mma(case_context *test, const mma_subject *subject, uint32_t warps, uint32_t rounds)
{
    case_launch launch = mma_launch(test, &mma_kernel, subject->form, warps);
    launch.output_words *= rounds;
    case_run(test, subject->label, &launch);
}

CASE_BULK(mma_m16n8k16_f16, MMA_BATCHES, MMA_REPLAYED)
{
    run_mma(test, &f16_k16, MMA_WARPS, 1);
}

CASE_BULK(mma_m16n8k16_bf16, MMA_BATCHES, MMA_REPLAYED)
{
    run_mma(test, &bf16_k16, MMA_WARPS, 1);
}

CASE_BULK(mma_m16n8k16_e4m3, MMA_BATCHES, MMA_REPLAYED)
{
    run_mma(test, &e4m3_k16, MMA_WARPS, 1);
}

CASE_BULK(mma_m16n8k32_e4m3, MMA_BATCHES, MMA_REPLAYED)
{
    run_mma(test, &e4m3_k32, MMA_WARPS, 1);
}

CASE_BULK(mma_m16n8k32_e4m3_as_two_k16, MMA_BATCHES, MMA_REPLAYED)
{
    run_mma(test, &e4m3_two_k16, MMA_WARPS, 1);
}

CASE_BULK(mma_accumulates_in_place, 1, 1)
{
    const mma_subject *subjects[] = {&f16_k16, &bf16_k16, &e4m3_k16, &e4m3_k32, &e4m3_two_k16};
    for (uint32_t i = 0; i < 5; i++) {
        run_mma(test, subjects[i], 64, 3);
    }
}

DW_KERNEL(mma_named_kernel, case_args, args)
{
    if (dw_target_sm() < 89) {
        return;
    }
    const uint32_t *in = case_in(args);
    uint32_t *d = case_out(args);
    const uint32_t *c = in + args->input_words - args->output_words;
    const float *floats = (const float *)c;
    switch (args->variant) {
    case DW_MMA_M16N8K8_F32_F16: dw_mma_m16n8k8_f32_f16((float *)d, in, in + 2, floats); break;
    case DW_MMA_M16N8K8_F32_BF16: dw_mma_m16n8k8_f32_bf16((float *)d, in, in + 2, floats); break;
    case DW_MMA_M16N8K8_F32_TF32: dw_mma_m16n8k8_f32_tf32((float *)d, in, in + 4, floats); break;
    case DW_MMA_M16N8K32_F32_E5M2: dw_mma_m16n8k32_f32_e5m2((float *)d, in, in + 4, floats); break;
    case DW_MMA_M16N8K16_F16_F16: dw_mma_m16n8k16_f16_f16(d, in, in + 4, c); break;
    default: dw_mma_m16n8k32_s32_s8((int32_t *)d, in, in + 4, (const int32_t *)c); break;
    }
}

CASE_BULK(mma_named_forms, 1, 1)
{
    const dw_mma_form forms[] = {DW_MMA_M16N8K8_F32_F16,  DW_MMA_M16N8K8_F32_BF16,
                                 DW_MMA_M16N8K8_F32_TF32, DW_MMA_M16N8K32_F32_E5M2,
                                 DW_MMA_M16N8K16_F16_F16, DW_MMA_M16N8K32_S32_S8};
    for (size_t i = 0; i < CASE_LENGTH(forms); i++) {
        const case_launch launch = mma_launch(test, &mma_named_kernel, forms[i], MMA_FAMILIES);
        case_run(test, mma_form_name(forms[i]), &launch);
    }
}
