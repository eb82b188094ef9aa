#include "mma_kernel.h"

#include <string.h>

DW_KERNEL(compute_records, mma_args, args)
{
    mma_record *record = &args->records[dw_ctaid().x];
    const uint32_t lane = dw_laneid();
    const uint32_t *a = record->in.a[lane];
    const uint32_t *b = record->in.b[lane];
    float sum[4];
    memcpy(sum, record->in.c[lane], sizeof sum);
    if (args->form == DW_MMA_M16N8K16_F32_F16) {
        dw_mma_m16n8k16_f32_f16(sum, a, b, sum);
    } else if (args->form == DW_MMA_M16N8K16_F32_BF16) {
        dw_mma_m16n8k16_f32_bf16(sum, a, b, sum);
    } else if (args->form == DW_MMA_M16N8K16_F32_E4M3) {
        dw_mma_m16n8k16_f32_e4m3(sum, a, b, sum);
    } else if (args->form == DW_MMA_M16N8K32_F32_E4M3) {
        dw_mma_m16n8k32_f32_e4m3(sum, a, b, sum);
    } else {
        dw_mma_m16n8k32_f32_e4m3_as_two_k16(sum, a, b, sum);
    }
    memcpy(record->d[lane], sum, sizeof sum);
}
