#include "check/proxies.h"

#include "check/race_report.h"

/* A bit for each leading digit of the `fenced` clock. */
static uint32_t memories_in(const dw_thread *thread, dw_proxy_space space)
{
    const uint32_t global = 1U << DW_FENCED_GLOBAL;
    const uint32_t cluster = (1U << thread->cluster->run->cluster_ctas) - 1;
    switch (space) {
    case DW_PROXY_GLOBAL: return global;
    case DW_PROXY_SHARED_CTA: return 1U << thread->cta->rank;
    case DW_PROXY_SHARED_CLUSTER: return cluster;
    default: return global | cluster;
    }
}

void dw_order_proxy_fence(const dw_thread *thread, dw_proxy_space space)
{
    dw_cluster *cluster = thread->cluster;
    dw_gather before = {0};
    dw_gather_moment(&before, thread, dw_release_now(thread), DW_FLOW_MEMORY);
    dw_gather fenced = {0};
    dw_gather_view(cluster, &fenced, dw_thread_watch_of(thread)->view, DW_FLOW_MEMORY);
    const uint32_t memories = memories_in(thread, space);
    for (uint32_t rest = memories; rest != 0; rest &= rest - 1) {
        dw_clock_graft(cluster, &fenced.knows.fenced, 1, dw_lowest_bit(rest), before.knows.memory);
    }
    if (memories >> DW_FENCED_GLOBAL != 0) {
        dw_clock_join(cluster, &fenced.knows.foreign_fenced, before.knows.foreign,
                      dw_foreign_levels(cluster));
    }
    dw_gather_clear(&before);
    dw_gather_hand_out(&fenced, thread->warp, 1U << thread->lane);
    dw_gather_clear(&fenced);
}

bool dw_is_fenced(const dw_accessor *now, const dw_deed *past, uint16_t thread)
{
    const dw_knowledge *knows = dw_knowledge_of(now->own->view);
    const uint32_t actor = dw_actor_of_deed(past, thread);
    const bool global = now->place->space == DW_SPACE_GLOBAL;
    const uint32_t memory = global ? DW_FENCED_GLOBAL : now->place->cta->rank;
    if (past->cluster == now->party.deed.cluster &&
        dw_clock_get(knows->fenced, DW_LOCAL_LEVELS + 1, memory << DW_ACTOR_BITS | actor) >=
            past->time) {
        return true;
    }
    return global && dw_clock_has(now, knows->foreign_fenced, past, actor);
}

/* Production code feeds wgmma from cp.async, and stores over what it has loaded, with no fence. */
static bool is_accepted_idiom(const dw_accessor *now, const dw_deed *past)
{
    return !now->thread->cluster->run->config.strict &&
           (past->origin == DW_ORIGIN_CP_ASYNC ||
            (past->kind == DW_READ && now->place->space == DW_SPACE_GLOBAL));
}

static void refuse_written_map(const dw_accessor *now, const dw_deed *write)
{
    dw_diagnosis *diagnosis =
        dw_blame_once(dw_actor_of(now->thread), write->where, DW_KIND_UNSUPPORTED,
                      "this tensor map was written by the running kernel, and "
                      "`fence.proxy.tensormap` is not modelled");
    dw_note(diagnosis, write->where, "it was written here");
    dw_help(diagnosis, "pass the map as an argument, or write it before the launch");
}

void dw_check_proxies(const dw_accessor *now, size_t offset, const dw_deed *past, uint16_t thread)
{
    if (now->party.deed.origin == DW_ORIGIN_TENSOR_MAP) {
        refuse_written_map(now, past);
    } else if (dw_is_generic(past) && !is_accepted_idiom(now, past) &&
               !dw_is_fenced(now, past, thread)) {
        dw_report_unfenced(now, offset, &(dw_party){*past, thread});
    }
}
