#include "check/warpgroups.h"

#include "engine/cluster.h"

enum { GROUP_WARPS = 4, MOST_GROUPS = DW_MAX_WARPS / GROUP_WARPS };

/* A wgmma that some warp has yet to wait for. */
typedef struct issue {
    struct issue *next;
    uint32_t serial;
    uint32_t waited; /* a bit for each warp */
    dw_view *views[GROUP_WARPS];
} issue;

typedef struct dw_warpgroup_watch {
    issue *oldest;
    issue *latest[GROUP_WARPS]; /* each warp's, unless all have waited for it */
    issue *spares;
} group_watch;

static group_watch *group_of(const dw_warp *warp)
{
    dw_cta_watch *cta = dw_cta_watch_of(warp->cta);
    if (cta->warpgroups == NULL) {
        cta->warpgroups = dw_cluster_take(warp->cta->cluster, MOST_GROUPS * sizeof(group_watch));
    }
    return &cta->warpgroups[warp->index / GROUP_WARPS];
}

void dw_order_wgmma_issue(const dw_warp *warp, uint32_t serial)
{
    group_watch *group = group_of(warp);
    issue **latest = &group->latest[warp->index % GROUP_WARPS];
    issue **link = *latest != NULL ? &(*latest)->next : &group->oldest;
    if (*link == NULL) {
        issue *fresh = group->spares != NULL ? group->spares
                                             : dw_cluster_take(warp->cta->cluster, sizeof *fresh);
        group->spares = fresh->next;
        *fresh = (issue){.serial = serial};
        *link = fresh;
    }
    *latest = *link;
    dw_view_assign(&(*link)->views[warp->index % GROUP_WARPS],
                   dw_thread_watch_of(warp->lanes)->view);
}

static void retire_oldest(group_watch *group)
{
    issue *done = group->oldest;
    for (uint32_t member = 0; member < GROUP_WARPS; member++) {
        dw_view_release(done->views[member]);
        group->latest[member] = group->latest[member] == done ? NULL : group->latest[member];
    }
    group->oldest = done->next;
    done->next = group->spares;
    group->spares = done;
}

static void learn_issue(const dw_warp *warp, const issue *awaited)
{
    dw_cluster *cluster = warp->cta->cluster;
    const dw_warp *first = warp - warp->index % GROUP_WARPS;
    dw_gather done = {0};
    for (uint32_t member = 0; member < GROUP_WARPS; member++) {
        dw_gather_view(cluster, &done, awaited->views[member], DW_FLOW_EXECUTION);
        if (&first[member] == warp || !cluster->run->config.strict) {
            dw_gather_time(cluster, &done, DW_WGMMA_ACTORS + dw_actor_id(first[member].lanes),
                           awaited->serial, DW_FLOW_MEMORY);
        }
    }
    dw_gather_hand_out(&done, warp, warp->live);
}

void dw_order_wgmma_completion(const dw_warp *warp, uint32_t serial)
{
    group_watch *group = group_of(warp);
    for (issue *each = group->oldest; each != NULL && each->serial <= serial; each = each->next) {
        each->waited |= 1U << warp->index % GROUP_WARPS;
        if (each->serial == serial) {
            learn_issue(warp, each);
        }
    }
    while (group->oldest != NULL && group->oldest->waited == (1U << GROUP_WARPS) - 1) {
        retire_oldest(group);
    }
}

void dw_warpgroups_forget_cta(dw_cta_watch *cta)
{
    for (uint32_t index = 0; cta->warpgroups != NULL && index < MOST_GROUPS; index++) {
        while (cta->warpgroups[index].oldest != NULL) {
            retire_oldest(&cta->warpgroups[index]);
        }
    }
}
