#include "check/peers.h"

#include "check/mbarrier_life.h"
#include "engine/cluster.h"

/* A thread's latest visit to one CTA. */
typedef struct dw_visit {
    dw_where where;
    uint32_t time;
    uint32_t offset;
} visit;

/* The latest copy that one actor stands for. */
typedef struct dw_tenant {
    struct dw_tenant *next;
    dw_actor issuer;
    uint32_t actor;
    uint32_t time;
    dw_tenancy tenancy;
} tenant;

void dw_check_visit(const dw_thread *thread, const dw_cta *owner, uint32_t offset)
{
    dw_cluster *cluster = thread->cluster;
    if (owner == thread->cta) {
        return;
    }
    /* To know of anything that a CTA did is to know that it has started. */
    if (dw_clock_part(dw_known_to(thread)->executed, 2, owner->rank) == NULL) {
        dw_diagnosis *diagnosis =
            dw_blame_once(dw_actor_of(thread), DW_NOWHERE, DW_KIND_PEER_LIFETIME,
                          "this reaches %s, which may not have started",
                          dw_name_shared(owner, offset, thread->cta).text);
        dw_help(diagnosis, "pass a cluster barrier before the first access to a peer");
    }
    dw_cta_watch *watch = dw_cta_watch_of(owner);
    if (watch->visits == NULL) {
        watch->visits = dw_cluster_take(cluster, dw_cluster_threads(cluster->run) * sizeof(visit));
    }
    watch->visits[thread - cluster->threads] = (visit){thread->where, dw_time_of(thread), offset};
}

void dw_note_tenant(const dw_thread *thread, uint32_t actor, uint32_t time, dw_tenancy tenancy)
{
    dw_watch_of(thread->cluster)->tracks_execution = true;
    tenant **link = &dw_cta_watch_of(thread->cta)->tenants;
    while (*link != NULL && (*link)->actor != actor) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = dw_cluster_take(thread->cluster, sizeof **link);
    }
    **link = (tenant){(*link)->next, dw_actor_of(thread), actor, time, tenancy};
}

static void report_tenant(const tenant *late)
{
    static const char *const advice[] = {
        [DW_TENANT_LOAD] = "first wait for the phase that counts its bytes",
        [DW_TENANT_STORE] = "wait for its group first; the .read form is enough",
        [DW_TENANT_TO_PEER] = "let the receiver wait for it, and then pass a cluster barrier",
        [DW_TENANT_NBI] = "call dw_shmem_quiet first"};
    dw_diagnosis *diagnosis = dw_blame_once(
        late->issuer, DW_NOWHERE, DW_KIND_ASYNC_RACE,
        "this copy may still be using the block's shared memory when the block exits");
    dw_help(diagnosis, "%s", advice[late->tenancy]);
    if (diagnosis != NULL && late->tenancy <= DW_TENANT_STORE &&
        !late->issuer.thread->cluster->run->config.strict) {
        diagnosis->severity = DW_SEVERITY_WARNING;
    }
}

static void check_tenants(const dw_cta *cta, const dw_clock *executed)
{
    for (const tenant *each = dw_cta_watch_of(cta)->tenants; each != NULL; each = each->next) {
        if (dw_clock_get(executed, DW_LOCAL_LEVELS, each->actor) < each->time) {
            report_tenant(each);
        }
    }
}

static void check_visitors(const dw_cta *cta, const visit *visits, const dw_clock *executed)
{
    const dw_cluster *cluster = cta->cluster;
    for (uint32_t i = 0; i < dw_cluster_threads(cluster->run); i++) {
        const dw_thread *visitor = &cluster->threads[i];
        if (dw_clock_get(executed, DW_LOCAL_LEVELS, dw_actor_id(visitor)) < visits[i].time) {
            dw_diagnosis *diagnosis =
                dw_blame_once((dw_actor){visitor, visits[i].where}, DW_NOWHERE,
                              DW_KIND_PEER_LIFETIME, "this reaches %s, which may have exited",
                              dw_name_shared(cta, visits[i].offset, visitor->cta).text);
            dw_help(diagnosis,
                    "pass a cluster barrier after the last access to a peer, before any CTA exits");
        }
    }
    dw_check_deliveries_seen(cta, executed);
}

void dw_check_cta_exit(const dw_cta *cta)
{
    dw_cluster *cluster = cta->cluster;
    const dw_cta_watch *watch = dw_cta_watch_of(cta);
    if (watch->visits == NULL && watch->tenants == NULL) {
        return;
    }
    dw_gather last = {0};
    for (uint32_t tid = 0; tid < cluster->run->cta_threads; tid++) {
        dw_gather_view(cluster, &last, dw_thread_watch_of(&cta->threads[tid])->view,
                       DW_FLOW_EXECUTION);
    }
    if (watch->visits != NULL) {
        check_visitors(cta, watch->visits, last.knows.executed);
    }
    check_tenants(cta, last.knows.executed);
    dw_gather_clear(&last);
}
