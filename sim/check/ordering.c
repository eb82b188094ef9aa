/* A flag is a location whose current value carries releases. It keeps them apart by reach, since a
 * release and an acquire synchronize only if each one's scope holds the other thread. An atomic
 * adds to them; a store by another thread ends them.
 *
 * fence.sc counts as fence.acq_rel. The ISA also orders two such fences as they happened to run,
 * and a race that this hides appears in the schedule where they run the other way. */
#include "check/ordering.h"

#include "engine/cluster.h"

/* Who has written since the last store: nobody, one thread, or several. */
#define NOBODY UINT64_C(0)
#define SEVERAL UINT64_MAX

/* What has been released through a location as far as any scope goes. Among PEs, each has one more
 * of these for what reaches only its own GPU. */
typedef struct global_flag {
    uint64_t stores; /* that ended the releases before them */
    uint64_t writer;
    dw_tidings tidings;
} global_flag;

/* What one cluster has released through a location. Each view is a share. */
typedef struct local_flag {
    uint64_t stores; /* of the global flag, when these views were current */
    uint64_t writer; /* in shared memory */
    dw_view *in_cta[DW_MAX_CLUSTER_CTAS];
    dw_view *in_cluster;
    dw_view *from_gpu; /* the global flags' tidings, as views */
    dw_view *from_system;
} local_flag;

static bool acquires(dw_order order)
{
    return order == DW_ACQUIRE || order >= DW_ACQ_REL;
}

static bool releases(dw_order order)
{
    return order >= DW_RELEASE;
}

static dw_fence_watch *fences_of(const dw_thread *thread)
{
    dw_thread_watch *own = dw_thread_watch_of(thread);
    if (own->fences == NULL) {
        own->fences = dw_cluster_take(thread->cluster, sizeof *own->fences);
    }
    return own->fences;
}

dw_moment dw_fenced_moment(const dw_thread *thread, dw_reach reach)
{
    const dw_fence_watch *fences = dw_thread_watch_of(thread)->fences;
    return fences != NULL ? fences->released[reach] : (dw_moment){0};
}

void dw_order_observe(const dw_thread *thread, const dw_view *released, dw_reach reach,
                      bool acquired)
{
    if (released == NULL) {
        return;
    }
    dw_view_join(thread->cluster, &dw_thread_watch_of(thread)->view, released,
                 acquired ? DW_FLOW_MEMORY : DW_FLOW_EXECUTION);
    if (!acquired) {
        dw_view_join(thread->cluster, &fences_of(thread)->read[reach], released, DW_FLOW_MEMORY);
    }
}

/* Even a signal that another thread sends will tell of all that this one knows now. */
static void settle_knowledge(const dw_thread *thread)
{
    dw_tidings tidings = {0};
    dw_gather now = {0};
    dw_gather_moment(&now, thread, dw_release_now(thread), DW_FLOW_MEMORY);
    dw_export_memory(thread->cluster, &tidings.settled, &now.knows);
    dw_gather_clear(&now);
    dw_view_learn(thread->cluster, &dw_thread_watch_of(thread)->view, &tidings);
    dw_tidings_clear(&tidings);
}

void dw_order_fence(const dw_thread *thread, dw_order order, dw_scope scope)
{
    dw_fence_watch *fences = fences_of(thread);
    for (dw_reach reach = DW_REACH_CTA; acquires(order) && reach <= dw_reach_of(thread, scope);
         reach++) {
        dw_order_observe(thread, fences->read[reach], reach, true);
        dw_view_assign(&fences->read[reach], NULL);
    }
    if (!releases(order)) {
        return;
    }
    if (dw_reach_of(thread, scope) == DW_REACH_SYSTEM) {
        settle_knowledge(thread);
    }
    const dw_moment now = dw_release_now(thread);
    for (dw_reach reach = DW_REACH_CTA; reach <= dw_reach_of(thread, scope); reach++) {
        dw_view_release(fences->released[reach].view);
        fences->released[reach] = (dw_moment){dw_view_share(now.view), now.time, now.copies};
    }
}

void dw_amend_fence(const dw_thread *thread, const dw_tidings *tidings)
{
    for (dw_reach reach = DW_REACH_CTA; reach < DW_REACHES; reach++) {
        if (dw_fenced_moment(thread, reach).time > 0) {
            dw_view_learn(thread->cluster, &fences_of(thread)->released[reach].view, tidings);
        }
    }
}

static void clear_local(void *record)
{
    local_flag *flag = record;
    for (uint32_t rank = 0; rank < DW_MAX_CLUSTER_CTAS; rank++) {
        dw_view_assign(&flag->in_cta[rank], NULL);
    }
    dw_view_assign(&flag->in_cluster, NULL);
    dw_view_assign(&flag->from_gpu, NULL);
    dw_view_assign(&flag->from_system, NULL);
}

static void clear_global(void *record)
{
    dw_tidings_clear(&((global_flag *)record)->tidings);
}

/* The flag of the cluster's own GPU. */
static global_flag *gpu_flag(dw_cluster *cluster, const dw_place *place, global_flag *global)
{
    enum { UNUSED_ADDRESS_BITS = 48 };
    if (cluster->run->config.pes == 0) {
        return global;
    }
    const uintptr_t key = (uintptr_t)place->host | ((uintptr_t)cluster->pe + 1)
                                                       << UNUSED_ADDRESS_BITS;
    global_flag *flag =
        dw_map_obtain(cluster, &dw_checker_of(cluster)->flags, (const void *)key, sizeof *flag);
    if (flag->stores != global->stores) {
        clear_global(flag);
        flag->stores = global->stores;
    }
    return flag;
}

static local_flag *current_local(dw_cluster *cluster, const dw_place *place,
                                 const global_flag *global)
{
    local_flag *flag =
        dw_map_obtain(cluster, &dw_watch_of(cluster)->flags, place->host, sizeof *flag);
    if (global != NULL && flag->stores != global->stores) {
        clear_local(flag);
        flag->stores = global->stores;
    }
    return flag;
}

static void import(dw_cluster *cluster, dw_view **imported, const global_flag *global)
{
    if (!dw_is_view_of(*imported, &global->tidings)) {
        dw_view *view = dw_view_of_tidings(cluster, &global->tidings);
        dw_view_release(*imported);
        *imported = view;
    }
}

static void remember_flag(const dw_thread *thread, const dw_place *place, dw_reach reach,
                          const dw_view *released)
{
    dw_fence_watch *fences = fences_of(thread);
    for (dw_reach each = DW_REACH_CTA; fences->flag != place->host && each < DW_REACHES; each++) {
        dw_view_assign(&fences->read_of_flag[each], NULL);
    }
    fences->flag = place->host;
    dw_view_join(thread->cluster, &fences->read_of_flag[reach], released, DW_FLOW_MEMORY);
}

/* A strong read and a later acquire of one location are an acquire pattern too. */
static void acquire_earlier_reads(const dw_thread *thread, const dw_place *place, dw_scope scope)
{
    const dw_fence_watch *fences = dw_thread_watch_of(thread)->fences;
    for (dw_reach reach = DW_REACH_CTA;
         fences != NULL && fences->flag == place->host && reach <= dw_reach_of(thread, scope);
         reach++) {
        dw_order_observe(thread, fences->read_of_flag[reach], reach, true);
    }
}

void dw_order_read(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    dw_cluster *cluster = thread->cluster;
    const bool is_global = place->space == DW_SPACE_GLOBAL;
    if (acquires(access->order)) {
        acquire_earlier_reads(thread, place, access->scope);
    }
    void *known = dw_map_find(
        is_global ? &dw_checker_of(cluster)->flags : &dw_watch_of(cluster)->flags, place->host);
    if (known == NULL) {
        return;
    }
    global_flag *global = is_global ? known : NULL;
    local_flag *flag = current_local(cluster, place, global);
    if (global != NULL) {
        import(cluster, &flag->from_gpu, gpu_flag(cluster, place, global));
    }
    if (global != NULL && cluster->run->config.pes > 0) {
        import(cluster, &flag->from_system, global);
    }
    const dw_view *released[DW_REACHES] = {flag->in_cta[thread->cta->rank], flag->in_cluster,
                                           flag->from_gpu, flag->from_system};
    /* Beyond its scope, a read is not morally strong with the write, and learns nothing. */
    for (dw_reach reach = DW_REACH_CTA; reach <= dw_reach_of(thread, access->scope); reach++) {
        dw_order_observe(thread, released[reach], reach, acquires(access->order));
        if (released[reach] != NULL && !acquires(access->order)) {
            remember_flag(thread, place, reach, released[reach]);
        }
    }
}

static void add_to_view(const dw_thread *thread, dw_view **view, dw_moment moment, dw_flow flow)
{
    if (moment.time == 0) {
        return;
    }
    dw_gather gather = {0};
    dw_gather_view(thread->cluster, &gather, *view, DW_FLOW_MEMORY);
    dw_gather_moment(&gather, thread, moment, flow);
    dw_view *wider = dw_gather_snapshot(thread->cluster, &gather);
    dw_view_release(*view);
    *view = wider;
    dw_gather_clear(&gather);
}

static void publish(const dw_thread *thread, global_flag *flag, dw_moment moment)
{
    if (moment.time == 0) {
        return;
    }
    dw_cluster *cluster = thread->cluster;
    dw_legacy *legacy = &dw_watch_of(cluster)->legacy;
    dw_gather gather = {0};
    dw_gather_moment(&gather, thread, moment, DW_FLOW_MEMORY);
    dw_tidings_add(cluster, &flag->tidings, &gather.knows);
    dw_clock_join(cluster, &legacy->published, gather.knows.memory, DW_LOCAL_LEVELS);
    legacy->releases++;
    dw_gather_clear(&gather);
}

/* Whatever is released to another PE is complete. */
static void settle_flag(global_flag *flag)
{
    dw_clock_release(flag->tidings.settled);
    flag->tidings.settled = dw_clock_share(flag->tidings.released);
}

void dw_order_delivery(dw_cluster *cluster, const dw_place *word, const dw_tidings *tidings,
                       bool stores)
{
    global_flag *flag =
        dw_map_obtain(cluster, &dw_checker_of(cluster)->flags, word->host, sizeof *flag);
    if (stores) {
        clear_global(flag);
        flag->stores++;
    }
    flag->writer = SEVERAL;
    dw_tidings_join(cluster, &flag->tidings, tidings);
    settle_flag(flag);
}

/* A store ends the releases that a location carries, unless they are all its own thread's. */
static void note_writer(const dw_thread *thread, bool stores, local_flag *flag, global_flag *global)
{
    const uint64_t own = (thread->cluster->index << DW_ACTOR_BITS | dw_actor_id(thread)) + 1;
    uint64_t *writer = global != NULL ? &global->writer : &flag->writer;
    if (stores && *writer != own) {
        clear_local(flag);
        if (global != NULL) {
            clear_global(global);
            flag->stores = ++global->stores;
        }
    }
    *writer = stores || *writer == own || *writer == NOBODY ? own : SEVERAL;
}

/* What a write that is made `now` publishes that far. */
static dw_moment published(const dw_thread *thread, const dw_access *access, dw_moment now,
                           dw_reach reach)
{
    return releases(access->order) ? now : dw_fenced_moment(thread, reach);
}

static void write_beyond_cluster(const dw_thread *thread, const dw_place *place,
                                 const dw_access *access, dw_moment now, global_flag *global)
{
    const dw_run *run = thread->cluster->run;
    const dw_reach reach = dw_reach_of(thread, access->scope);
    global_flag *on_gpu = gpu_flag(thread->cluster, place, global);
    if (reach < DW_REACH_GPU) {
        clear_global(on_gpu);
    } else if (run->pe_clusters > 1) {
        publish(thread, on_gpu, published(thread, access, now, DW_REACH_GPU));
    }
    if (reach == DW_REACH_SYSTEM) {
        publish(thread, global, published(thread, access, now, DW_REACH_SYSTEM));
        settle_flag(global);
    } else if (on_gpu != global) {
        clear_global(global);
    }
}

void dw_order_write(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    dw_cluster *cluster = thread->cluster;
    const bool is_global = place->space == DW_SPACE_GLOBAL;
    const bool stores = access->kind == DW_WRITE;
    dw_address_map *flags =
        is_global ? &dw_checker_of(cluster)->flags : &dw_watch_of(cluster)->flags;
    /* Sums into a large array are too many to follow, and signal nothing. */
    const bool signals =
        dw_watch_of(cluster)->tracks_execution && !(is_global && access->accumulates);
    const bool publishes =
        releases(access->order) || dw_fenced_moment(thread, DW_REACH_CTA).time > 0;
    const bool ends_releases =
        stores || dw_reach_of(thread, access->scope) < dw_widest_reach(cluster->run);
    if (!signals && !publishes && !(ends_releases && dw_map_find(flags, place->host) != NULL)) {
        return;
    }
    global_flag *global =
        is_global ? dw_map_obtain(cluster, flags, place->host, sizeof *global) : NULL;
    local_flag *flag = current_local(cluster, place, global);
    note_writer(thread, stores, flag, global);

    const dw_reach reach = dw_reach_of(thread, access->scope);
    const dw_moment now = dw_release_now(thread);
    dw_view **in_cta = &flag->in_cta[thread->cta->rank];
    add_to_view(thread, in_cta, published(thread, access, now, DW_REACH_CTA), DW_FLOW_MEMORY);
    /* Whatever the write's scope does not reach, its chain of releases does not either. */
    if (reach < DW_REACH_CLUSTER) {
        dw_view_assign(&flag->in_cluster, NULL);
    } else if (cluster->run->cluster_ctas > 1) {
        add_to_view(thread, &flag->in_cluster, published(thread, access, now, DW_REACH_CLUSTER),
                    DW_FLOW_MEMORY);
    }
    if (signals) {
        add_to_view(thread, in_cta, now, DW_FLOW_EXECUTION);
    }
    if (signals && reach >= DW_REACH_CLUSTER && cluster->run->cluster_ctas > 1) {
        add_to_view(thread, &flag->in_cluster, now, DW_FLOW_EXECUTION);
    }
    if (global != NULL) {
        write_beyond_cluster(thread, place, access, now, global);
    }
}

void dw_ordering_forget_cluster(dw_cluster *cluster)
{
    dw_cluster_watch *watch = dw_watch_of(cluster);
    dw_map_clear(&watch->flags, clear_local);
    for (uint32_t i = 0; i < dw_cluster_threads(cluster->run); i++) {
        const dw_fence_watch *fences = watch->threads[i].fences;
        for (dw_reach reach = DW_REACH_CTA; fences != NULL && reach < DW_REACHES; reach++) {
            dw_view_release(fences->released[reach].view);
            dw_view_release(fences->read[reach]);
            dw_view_release(fences->read_of_flag[reach]);
        }
    }
}

void dw_ordering_forget_run(dw_checker_state *checker)
{
    dw_map_clear(&checker->flags, clear_global);
}
