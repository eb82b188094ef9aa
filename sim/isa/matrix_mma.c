/* PTX ISA: mma. sim/tensor has the forms and the arithmetic. */
#include <string.h>

#include "isa/instruction.h"
#include "isa/matrix.h"

void dw_collect_mma_inputs(const dw_warp *warp, const uint32_t *words, dw_mma_registers *registers)
{
    const dw_mma_call *calls[DW_WARP_SIZE];
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        calls[lane] = warp->lanes[lane].operands;
    }
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        for (uint32_t word = 0; word < words[operand]; word++) {
            for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
                registers->operands[operand][word][lane] = calls[lane]->words[operand][word];
            }
        }
    }
}

void dw_deal_mma_result(const dw_warp *warp, uint32_t words, const dw_mma_registers *registers)
{
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        dw_mma_call *call = warp->lanes[lane].operands;
        for (uint32_t word = 0; word < words; word++) {
            call->words[DW_MMA_D][word] = registers->operands[DW_MMA_D][word][lane];
        }
    }
}

static void complete_mma(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    const dw_mma_form form = (dw_mma_form)meeting->qualifiers;
    const dw_mma_info *info = dw_mma_describe(form);
    uint32_t words[DW_MMA_OPERANDS];
    for (dw_mma_operand operand = DW_MMA_D; operand <= DW_MMA_C; operand++) {
        words[operand] = dw_mma_words(info, operand);
    }
    dw_mma_registers registers;
    dw_collect_mma_inputs(warp, words, &registers);
    dw_mma_compute(form, warp->cta->cluster->run->target->sm, &registers);
    dw_deal_mma_result(warp, words[DW_MMA_D], &registers);
    dw_part(warp, meeting, false);
}

static const dw_mma_info *require_form(const dw_thread *self, dw_mma_form form)
{
    const dw_mma_info *info = dw_mma_describe(form);
    const uint32_t sm = self->cluster->run->target->sm;
    if (info == NULL) {
        dw_fail(self, DW_KIND_UNSUPPORTED, "this release has no `mma.sync` form number %u",
                (unsigned)form);
    }
    dw_require_sm(self, info->min_sm, info->name);
    if (!dw_mma_is_modelled(form, sm)) {
        dw_fail(self, DW_KIND_UNSUPPORTED,
                "`%s` is not modelled on sm_%u, for want of published rules for its rounding",
                info->name, sm);
    }
    return info;
}

static size_t bytes_of(const dw_mma_info *info, dw_mma_operand operand)
{
    return dw_mma_words(info, operand) * sizeof(uint32_t);
}

/* Inlined, so that DW_CALLERS sees the kernel's call. */
__attribute__((always_inline)) static inline void execute(const dw_site *site, dw_mma_form form,
                                                          void *d, const void *const *inputs)
{
    static const dw_collective mma = {"mma.sync", complete_mma, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const dw_mma_info *info = require_form(self, form);
    dw_mma_call call;
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        const void *from = inputs[operand - DW_MMA_A];
        dw_access_registers(self, from, bytes_of(info, operand), DW_READ);
        memcpy(call.words[operand], from, bytes_of(info, operand));
    }
    dw_meet(self, &mma, form, DW_FULL_MASK, DW_CALLERS(self), &call);
    dw_access_registers(self, d, bytes_of(info, DW_MMA_D), DW_WRITE);
    memcpy(d, call.words[DW_MMA_D], bytes_of(info, DW_MMA_D));
}

void dw_op_mma_sync(const dw_site *site, dw_mma_form form, void *d, const void *a, const void *b,
                    const void *c)
{
    execute(site, form, d, (const void *const[]){a, b, c});
}

void dw_op_mma(const dw_site *site, dw_mma_form form, float *d, const uint32_t *a,
               const uint32_t *b, const float *c)
{
    execute(site, form, d, (const void *const[]){a, b, c});
}
