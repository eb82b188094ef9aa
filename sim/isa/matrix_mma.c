/* PTX ISA: mma. sim/tensor has the forms and the arithmetic. */
#include "isa/instruction.h"
#include "isa/matrix.h"

/* Of the widest form of every input type, with 32-bit sums. */
static const uint32_t usual_words[DW_MMA_OPERANDS] = {4, 4, 2, 4};

static void complete_mma(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    dw_cluster *cluster = warp->cta->cluster;
    dw_isa_cluster *state = dw_cluster_state(cluster);
    if (state->mma_workspace == NULL) {
        state->mma_workspace = dw_cluster_take_lines(cluster, sizeof *state->mma_workspace);
    }
    dw_mma_compute_in(state->mma_workspace, (dw_mma_form)meeting->qualifiers,
                      cluster->run->target->sm, &warp->isa->registers);
    const dw_tray *tray = warp->isa;
    const dw_thread *lanes = warp->lanes;
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        if (lanes[lane].operands != NULL) {
            dw_fetch_result(tray, lane, lanes[lane].operands, usual_words[DW_MMA_D]);
        }
    }
    dw_part(warp, meeting, false);
}

__attribute__((noinline)) static void adopt_form(const dw_thread *self, dw_tray *tray,
                                                 dw_mma_form form)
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
    tray->form = form;
    for (dw_mma_operand operand = DW_MMA_D; operand <= DW_MMA_C; operand++) {
        tray->words[operand] = dw_mma_words(info, operand);
    }
    tray->has_usual_words = memcmp(tray->words, usual_words, sizeof usual_words) == 0;
}

static const dw_collective mma = {"mma.sync", complete_mma, false};

__attribute__((noinline)) static void take_part(dw_thread *self, dw_mma_form form, uint64_t callers,
                                                void *d, const void *a, const void *b,
                                                const void *c)
{
    const void *inputs[] = {[DW_MMA_A] = a, [DW_MMA_B] = b, [DW_MMA_C] = c};
    dw_tray *tray = dw_tray_of(self);
    if (tray->form != form || tray->words[DW_MMA_D] == 0) {
        adopt_form(self, tray, form);
    }
    const size_t d_words = tray->words[DW_MMA_D]; /* a quicker lane may change the tray's form */
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        const void *from = inputs[operand];
        dw_access_registers(self, from, tray->words[operand] * sizeof(uint32_t), DW_READ);
        dw_leave_operand(tray, self->lane, operand, from, tray->words[operand]);
    }
    dw_meet(self, &mma, form, DW_FULL_MASK, callers, NULL);
    dw_access_registers(self, d, d_words * sizeof(uint32_t), DW_WRITE);
    dw_fetch_result(tray, self->lane, d, d_words);
}

/* Inlined, so that DW_CALLERS sees the kernel's call. The usual case is take_part with constant
 * sizes and nothing to check, which takes half the time. */
__attribute__((always_inline)) static inline void
execute(const dw_site *site, dw_mma_form form, void *d, const void *a, const void *b, const void *c)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const uint64_t callers = DW_CALLERS(self);
    dw_tray *tray = self->warp->isa;
    if (tray == NULL || tray->form != form || !tray->has_usual_words || dw_watches_stack(self) ||
        !dw_fits_own_stack(self, a) || !dw_fits_own_stack(self, b) || !dw_fits_own_stack(self, c) ||
        !dw_fits_own_stack(self, d)) {
        take_part(self, form, callers, d, a, b, c);
        return;
    }
    const uint32_t lane = self->lane;
    dw_leave_operand(tray, lane, DW_MMA_A, a, usual_words[DW_MMA_A]);
    dw_leave_operand(tray, lane, DW_MMA_B, b, usual_words[DW_MMA_B]);
    dw_leave_operand(tray, lane, DW_MMA_C, c, usual_words[DW_MMA_C]);
    dw_meet(self, &mma, form, DW_FULL_MASK, callers, d);
}

void dw_op_mma_sync(const dw_site *site, dw_mma_form form, void *d, const void *a, const void *b,
                    const void *c)
{
    execute(site, form, d, a, b, c);
}

void dw_op_mma(const dw_site *site, dw_mma_form form, float *d, const uint32_t *a,
               const uint32_t *b, const float *c)
{
    execute(site, form, d, a, b, c);
}
