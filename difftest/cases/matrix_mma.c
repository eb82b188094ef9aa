/* mma.sync: every form on all input families, and chained through its accumulator. */
#include "case.h"
#include "mma_inputs.h"

/* 80 batches of 1,024 warps give 10,485,760 outputs. */
enum { MMA_BATCHES = 80, MMA_REPLAYED = 2, MMA_WARPS = 1024, MMA_THREADS = 128 };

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
    dw_element type;
    uint32_t a_registers;
} mma_subject;

static const mma_subject f16_k16 = {"m16n8k16 f16", DW_MMA_M16N8K16_F32_F16, DW_ELEMENT_F16, 4};
static const mma_subject bf16_k16 = {"m16n8k16 bf16", DW_MMA_M16N8K16_F32_BF16, DW_ELEMENT_BF16, 4};
static const mma_subject e4m3_k16 = {"m16n8k16 e4m3", DW_MMA_M16N8K16_F32_E4M3, DW_ELEMENT_E4M3, 2};
static const mma_subject e4m3_k32 = {"m16n8k32 e4m3", DW_MMA_M16N8K32_F32_E4M3, DW_ELEMENT_E4M3, 4};
static const mma_subject e4m3_two_k16 = {"m16n8k32 e4m3 as two k16",
                                         DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, DW_ELEMENT_E4M3, 4};

static void run_mma(case_context *test, const mma_subject *subject, uint32_t warps, uint32_t rounds)
{
    case_launch launch = case_shape(&mma_kernel, warps * DW_WARP_SIZE / MMA_THREADS, MMA_THREADS,
                                    mma_input_words(subject->a_registers), 4 * rounds);
    launch.inputs = mma_inputs(test, subject->type, subject->a_registers, warps);
    launch.variant = subject->form;
    launch.show_warp_inputs = true;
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
