/* What wgmma and setmaxnreg share. PTX ISA: Warpgroup. */
#ifndef DW_ISA_WARPGROUP_H
#define DW_ISA_WARPGROUP_H

#include "engine/meeting.h"
#include "isa/instruction.h"
#include "isa/matrix.h"
#include "isa/state.h"

enum { DW_MAX_WARPGROUPS = DW_MAX_WARPS / DW_GROUP_WARPS };

/* Of one CTA. Each is NULL until its first use. */
typedef struct dw_warpgroups {
    struct dw_wgmma_unit *units[DW_MAX_WARPGROUPS];
    struct dw_register_pool *pool;
} dw_warpgroups;

dw_warpgroups *dw_warpgroups_of(dw_cta *cta);

static inline uint32_t dw_group_index(const dw_warp *warp)
{
    return warp->index / DW_GROUP_WARPS;
}

static inline uint32_t dw_rank_in_group(const dw_warp *warp)
{
    return warp->index % DW_GROUP_WARPS;
}

/* The warp's warpgroup, as a set of the CTA's warps. */
static inline uint32_t dw_group_warps(const dw_warp *warp)
{
    return ((1U << DW_GROUP_WARPS) - 1) << dw_group_index(warp) * DW_GROUP_WARPS;
}

static inline dw_warp *dw_group_member(const dw_warp *warp, uint32_t rank)
{
    return &warp->cta->warps[dw_group_index(warp) * DW_GROUP_WARPS + rank];
}

/* dw_enter, for an instruction that only sm_90a has. */
dw_thread *dw_enter_sm90a(const dw_site *site, const char *instruction);

/* Ends the launch because some warps of the actor's warpgroup will never execute its instruction.
 */
_Noreturn void dw_warpgroup_lacks(dw_actor actor, dw_kind kind, const char *instruction,
                                  uint32_t warps);

/* Makes lanes that stay blocked after their meeting show in a deadlock report as `wait`. */
void dw_hold_warp(dw_warp *warp, dw_wait wait);

void dw_wgmma_after_exit(const struct dw_wgmma_unit *unit, const dw_warp *warp);
void dw_setmaxnreg_after_exit(const struct dw_register_pool *pool, const dw_warp *warp);

#endif
