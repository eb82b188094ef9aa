/* Only compiled. difftest's cases use conversions and mma from sm_89 on, where all forms exist;
 * these are the forms that older targets have. */
#include <drywarp/drywarp.h>

typedef struct operands {
    uint32_t *words;
    float *reals;
} operands;

DW_KERNEL(forms_of_sm75, operands, args)
{
    args->words[0] = dw_cvt_f16_f32(args->reals[0]);
    args->words[1] = dw_cvt_f16_f32_explicit(args->reals[1], DW_CVT_RZ | DW_CVT_SATFINITE);
    args->reals[2] = dw_cvt_f32_f16(args->words[2]);
}

DW_KERNEL(forms_of_sm80, operands, args)
{
    if (dw_target_sm() < 80) {
        return;
    }
    enum { ALL = DW_CVT_RZ | DW_CVT_RELU | DW_CVT_SATFINITE };
    uint32_t *words = args->words;
    float *reals = args->reals;
    dw_mma_m16n8k16_f32_f16(reals, words, words + 4, reals);
    dw_mma_m16n8k16_f32_bf16(reals, words, words + 4, reals);
    words[0] = dw_cvt_f16_f32_explicit(reals[0], ALL);
    words[1] = dw_cvt_bf16_f32(reals[0]);
    words[2] = dw_cvt_bf16_f32_explicit(reals[0], ALL);
    words[3] = dw_cvt_f16x2_f32(reals[0], reals[1]);
    words[4] = dw_cvt_f16x2_f32_explicit(reals[0], reals[1], ALL);
    words[5] = dw_cvt_bf16x2_f32(reals[0], reals[1]);
    words[6] = dw_cvt_bf16x2_f32_explicit(reals[0], reals[1], ALL);
    reals[4] = dw_cvt_f32_bf16(words[7]);
}
