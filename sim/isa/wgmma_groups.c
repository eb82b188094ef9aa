/* wgmma.fence, wgmma.commit_group and wgmma.wait_group. On an H100 none of them waits for the
 * other warps of the warpgroup. */
#include "isa/wgmma_registers.h"

enum { FENCE = 1, COMMIT = 2, WAIT = 3 };

/* The next wgmma, or with --strict the last exit, compares the four warps' histories. */
static dw_wgmma_warp *note_meeting(const dw_warp *warp, const dw_meeting *meeting, uint64_t what)
{
    dw_require_full_warp(warp, meeting);
    dw_wgmma_warp *state = dw_wgmma_state_of(warp);
    state->history = state->history * 1000003 + what;
    state->latest = meeting->where;
    return state;
}

static void complete_fence(dw_warp *warp, const dw_meeting *meeting)
{
    (void)note_meeting(warp, meeting, FENCE);
    dw_wgmma_part(warp, meeting);
}

void dw_op_wgmma_fence(const dw_site *site)
{
    static const dw_collective fence = {"wgmma.fence", complete_fence, false};
    dw_thread *self = dw_enter_sm90a(site, fence.name);
    if (self != NULL) {
        dw_meet(self, &fence, 0, DW_FULL_MASK, DW_CALLERS(self), NULL);
        dw_fence_registers(self);
    }
}

static void complete_commit(dw_warp *warp, const dw_meeting *meeting)
{
    note_meeting(warp, meeting, COMMIT)->commits++;
    dw_wgmma_part(warp, meeting);
}

void dw_op_wgmma_commit_group(const dw_site *site)
{
    static const dw_collective commit = {"wgmma.commit_group", complete_commit, false};
    dw_thread *self = dw_enter_sm90a(site, commit.name);
    if (self != NULL) {
        dw_meet(self, &commit, 0, DW_FULL_MASK, DW_CALLERS(self), NULL);
    }
}

static void complete_wait(dw_warp *warp, const dw_meeting *meeting)
{
    const dw_wgmma_warp *state = note_meeting(warp, meeting, WAIT + meeting->qualifiers);
    dw_wgmma_part(warp, meeting);
    if (dw_wgmma_complete(warp, (uint32_t)meeting->qualifiers)) {
        DW_ANNOUNCE(warp->cta->cluster, wgmma_completed, warp, state->completed);
    }
}

void dw_op_wgmma_wait_group(const dw_site *site, uint32_t newest)
{
    static const dw_collective wait = {"wgmma.wait_group", complete_wait, false};
    dw_thread *self = dw_enter_sm90a(site, wait.name);
    if (self != NULL) {
        dw_meet(self, &wait, newest, DW_FULL_MASK, DW_CALLERS(self), NULL);
        dw_return_registers(self, __builtin_dwarf_cfa());
    }
}
