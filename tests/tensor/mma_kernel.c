#include "mma_kernel.h"

enum { WORDS = 4 };

typedef union fragment {
    uint32_t words[WORDS];
    float floats[WORDS];
} fragment;

DW_DEVICE void multiply(dw_mma_form form, fragment *sum, const uint32_t *a, const uint32_t *b)
{
    float *d = sum->floats;
    switch (form) {
    case DW_MMA_M16N8K16_F32_F16: dw_mma_m16n8k16_f32_f16(d, a, b, d); break;
    case DW_MMA_M16N8K16_F32_BF16: dw_mma_m16n8k16_f32_bf16(d, a, b, d); break;
    case DW_MMA_M16N8K16_F32_E4M3: dw_mma_m16n8k16_f32_e4m3(d, a, b, d); break;
    case DW_MMA_M16N8K32_F32_E4M3: dw_mma_m16n8k32_f32_e4m3(d, a, b, d); break;
    case DW_MMA_M16N8K32_F32_E5M2: dw_mma_m16n8k32_f32_e5m2(d, a, b, d); break;
    case DW_MMA_M16N8K8_F32_F16: dw_mma_m16n8k8_f32_f16(d, a, b, d); break;
    case DW_MMA_M16N8K8_F32_TF32: dw_mma_m16n8k8_f32_tf32(d, a, b, d); break;
    case DW_MMA_M16N8K16_F16_F16: dw_mma_m16n8k16_f16_f16(sum->words, a, b, sum->words); break;
    default: dw_mma_m16n8k32_f32_e4m3_as_two_k16(d, a, b, d); break;
    }
}

DW_KERNEL(compute_records, mma_args, args)
{
    dw_mma_registers *record = &args->records[dw_ctaid().x];
    const uint32_t lane = dw_laneid();
    uint32_t a[WORDS];
    uint32_t b[WORDS];
    fragment sum;
    for (uint32_t i = 0; i < WORDS; i++) {
        a[i] = record->operands[DW_MMA_A][i][lane];
        b[i] = record->operands[DW_MMA_B][i][lane];
        sum.words[i] = record->operands[DW_MMA_C][i][lane];
    }
    multiply(args->form, &sum, a, b);
    for (uint32_t i = 0; i < WORDS; i++) {
        record->operands[DW_MMA_D][i][lane] = sum.words[i];
    }
}
