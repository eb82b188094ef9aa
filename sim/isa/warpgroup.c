#include "isa/warpgroup.h"

#include <drywarp/wgmma.h>

dw_warpgroups *dw_warpgroups_of(dw_cta *cta)
{
    dw_isa_cta *state = dw_cta_state(cta);
    if (state->warpgroups == NULL) {
        state->warpgroups = dw_cluster_take(cta->cluster, sizeof *state->warpgroups);
    }
    return state->warpgroups;
}

static bool has_wgmma(const dw_thread *self)
{
    return self->cluster->run->target->arch == DW_SM_90A;
}

bool dw_op_target_has_wgmma(const dw_site *site)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL && has_wgmma(self);
}

dw_thread *dw_enter_sm90a(const dw_site *site, const char *instruction)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL && !has_wgmma(self)) {
        dw_diagnosis *diagnosis = dw_blame(dw_actor_of(self), DW_KIND_TARGET,
                                           "`%s` needs sm_90a, and the target is sm_%u",
                                           instruction, self->cluster->run->target->sm);
        dw_help(diagnosis, "choose --arch sm_90a, or branch on dw_target_has_wgmma()");
        dw_cluster_abort(self->cluster);
    }
    return self;
}

void dw_warpgroup_lacks(dw_actor actor, dw_kind kind, const char *instruction, uint32_t warps)
{
    const dw_subject missing = dw_name_bits("warp", warps);
    dw_diagnosis *diagnosis =
        dw_blame(actor, kind, "`%s` needs all four warps of warpgroup %u, and %s %s", instruction,
                 dw_group_index(actor.thread->warp), missing.phrase.text,
                 dw_verb(&missing, "has exited or does not exist", "have exited or do not exist"));
    dw_help(diagnosis, "a warpgroup is 128 threads, from a multiple of 128");
    dw_cluster_abort(actor.thread->cluster);
}

void dw_hold_warp(dw_warp *warp, dw_wait wait)
{
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        warp->lanes[lane].wait = wait;
    }
}

void dw_warpgroups_after_exit(const dw_warp *warp)
{
    const dw_warpgroups *groups = warp->cta->isa != NULL ? warp->cta->isa->warpgroups : NULL;
    if (groups == NULL) {
        return;
    }
    if (groups->units[dw_group_index(warp)] != NULL) {
        dw_wgmma_after_exit(groups->units[dw_group_index(warp)], warp);
    }
    if (groups->pool != NULL) {
        dw_setmaxnreg_after_exit(groups->pool, warp);
    }
}
