/* The layouts of every form of mma.sync, as layout_probe.h finds them. A batch is a form. */
#include "layout_probe.h"
#include "mma_fragments.h"

DW_DECLARE_KERNEL(mma_forms_kernel);

/* These come first, for replays: one of each width and order. */
static const dw_mma_form replayed[] = {DW_MMA_M8N8K4_ROW_COL_F32_F16,
                                       DW_MMA_M8N8K4_COL_ROW_F32_F16_C_F16,
                                       DW_MMA_M16N8K16_F32_F16,
                                       DW_MMA_M16N8K8_F32_TF32,
                                       DW_MMA_M16N8K16_F16_E5M2,
                                       DW_MMA_M8N8K32_S32_U4,
                                       DW_MMA_M16N8K8_F64};

enum { REPLAYED = CASE_LENGTH(replayed) };

CASE_BULK(layout_mma, REPLAYED + DW_MMA_FORM_COUNT, REPLAYED)
{
    const dw_mma_form form = batch < REPLAYED ? replayed[batch] : (dw_mma_form)(batch - REPLAYED);
    if (form != DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16) {
        probe_layouts(test, &mma_forms_kernel, form, mma_form_name(form), "A", "B");
    }
}
