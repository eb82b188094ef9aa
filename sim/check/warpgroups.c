#include "check/warpgroups.h"

void dw_order_wgmma_issue(const dw_warp *first, bool orders_memory)
{
    dw_cluster *cluster = first->cta->cluster;
    if (cluster->run->config.strict || !(orders_memory || dw_watch_of(cluster)->tracks_execution)) {
        return;
    }
    dw_gather met = {0};
    for (const dw_warp *warp = first; warp < first + DW_GROUP_WARPS; warp++) {
        dw_gather_view(cluster, &met, dw_thread_watch_of(warp->lanes)->view,
                       orders_memory ? DW_FLOW_MEMORY : DW_FLOW_EXECUTION);
    }
    for (const dw_warp *warp = first; warp < first + DW_GROUP_WARPS; warp++) {
        dw_gather_hand_out(&met, warp, warp->live);
    }
    dw_gather_clear(&met);
}

void dw_order_wgmma_completion(const dw_warp *warp, uint32_t serial)
{
    dw_cluster *cluster = warp->cta->cluster;
    const dw_warp *first = warp - warp->index % DW_GROUP_WARPS;
    dw_gather done = {0};
    for (const dw_warp *member = first; member < first + DW_GROUP_WARPS; member++) {
        if (member == warp || !cluster->run->config.strict) {
            dw_gather_time(cluster, &done, DW_WGMMA_ACTORS + dw_actor_id(member->lanes), serial,
                           DW_FLOW_MEMORY);
        }
    }
    dw_gather_hand_out(&done, warp, warp->live);
    dw_gather_clear(&done);
}
