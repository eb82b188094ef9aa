#include "check/mbarrier_life.h"

#include "check/peers.h"
#include "check/phase_watch.h"
#include "engine/cluster.h"

static void forget_clocks(phase_watch *bar)
{
    dw_gather_clear(&bar->released);
    dw_gather_clear(&bar->from_peers);
    dw_gather_clear(&bar->arrivals);
    dw_view_assign(&bar->passed[DW_REACH_CTA], NULL);
    dw_view_assign(&bar->passed[DW_REACH_CLUSTER], NULL);
}

void dw_check_mbarrier_init(const dw_thread *thread, dw_seal *bar, const dw_place *place)
{
    dw_cluster_watch *cluster = dw_watch_of(thread->cluster);
    cluster->tracks_execution = true;
    phase_watch *watch = watch_of(bar);
    if (watch == NULL) {
        dw_cta_watch *cta = dw_cta_watch_of(place->cta);
        watch = dw_cluster_take(thread->cluster, sizeof *watch);
        *watch = (phase_watch){.next = cta->mbarriers,
                               .cta = place->cta,
                               .offset = dw_shared_offset(place),
                               .actor = DW_MBARRIER_ACTORS + cluster->numbered_actors++};
        cta->mbarriers = watch;
        bar->listener_state = watch;
    }
    forget_clocks(watch);
    watch->first_phase = watch->phase;
    watch->init = use_now(thread, watch->phase, USE_ARRIVAL);
    watch->init_fenced_at = 0;
    watch->use_count = 0;
    watch->has_holds = watch->has_guarded_bytes = false;
}

void dw_check_init_fence(const dw_thread *thread)
{
    for (phase_watch *bar = dw_cta_watch_of(thread->cta)->mbarriers; bar != NULL; bar = bar->next) {
        if (bar->init.actor.thread == thread && bar->init_fenced_at == 0) {
            bar->init_fenced_at = dw_time_of(thread);
        }
    }
}

__attribute__((cold, noinline)) static void report_early_use(const dw_thread *thread,
                                                             const phase_watch *bar)
{
    const dw_thread *initializer = bar->init.actor.thread;
    dw_diagnosis *diagnosis = dw_blame_once(
        dw_actor_of(thread), bar->init.actor.where, DW_KIND_MBARRIER_UNINITIALIZED,
        "this use of %s is not ordered after its initialization", name_of(bar, thread).text);
    dw_note(diagnosis, bar->init.actor.where, "%s initialized it here",
            dw_name_thread(initializer, thread->cta).text);
    if (dw_runs_after(thread, initializer, bar->init.time)) {
        dw_help(diagnosis, "only relaxed operations lie between them: that thread needs "
                           "dw_fence_mbarrier_init or a release");
    }
}

/* Knowledge only grows, so one look at the clock serves for a whole pipeline's barriers. */
__attribute__((noinline)) static bool follows_init(const dw_thread *thread, const phase_watch *bar)
{
    const dw_thread *initializer = bar->init.actor.thread;
    dw_thread_watch *own = dw_thread_watch_of(thread);
    own->initializer = dw_actor_id(initializer);
    own->initialized_at = thread == initializer ? UINT32_MAX
                                                : dw_clock_get(dw_known_to(thread)->memory,
                                                               DW_LOCAL_LEVELS, own->initializer);
    return own->initialized_at >= bar->init.time ||
           (bar->init_fenced_at != 0 && dw_runs_after(thread, initializer, bar->init_fenced_at));
}

void dw_check_initialized(const dw_thread *thread, const phase_watch *bar)
{
    const dw_thread_watch *own = dw_thread_watch_of(thread);
    const bool is_known = own->initializer == dw_actor_id(bar->init.actor.thread) &&
                          own->initialized_at >= bar->init.time;
    if (!is_known && !follows_init(thread, bar)) {
        report_early_use(thread, bar);
    } else if (bar->cta != thread->cta) {
        dw_check_visit(thread, bar->cta, bar->offset);
    }
}

void dw_check_mbarrier_inval(const dw_thread *thread, dw_seal *bar)
{
    const phase_watch *watch = watch_of(bar);
    dw_check_initialized(thread, watch);
    const use *late = has_seen(thread, watch, watch->last_async.phase) ? NULL : &watch->last_async;
    for (uint32_t i = 0; late == NULL && i < watch->use_count; i++) {
        late = dw_runs_after(thread, watch->uses[i].actor.thread, watch->uses[i].time)
                   ? NULL
                   : &watch->uses[i];
    }
    if (late != NULL) {
        dw_diagnosis *diagnosis =
            dw_blame_once(late->actor, thread->where, DW_KIND_MBARRIER_UNINITIALIZED,
                          "this use of %s is not ordered before its invalidation",
                          name_of(watch, late->actor.thread).text);
        dw_note(diagnosis, thread->where, "%s invalidated it here",
                dw_name_thread(thread, late->actor.thread->cta).text);
        dw_help(diagnosis, "invalidate it only after every thread has finished with it");
    }
}

void dw_check_deliveries_seen(const dw_cta *cta, const dw_clock *executed)
{
    for (const phase_watch *bar = dw_cta_watch_of(cta)->mbarriers; bar != NULL; bar = bar->next) {
        const use *delivery = &bar->last_delivery;
        if (dw_clock_get(executed, DW_LOCAL_LEVELS, bar->actor) < delivery->phase) {
            dw_diagnosis *diagnosis = dw_blame_once(
                delivery->actor, DW_NOWHERE, DW_KIND_PEER_LIFETIME,
                "this may still be in flight when its target, %s, exits", dw_name_block(cta).text);
            dw_help(diagnosis, "the target must wait on %s before it exits",
                    dw_name_shared(cta, bar->offset, cta).text);
        }
    }
}

void dw_phases_forget_cta(dw_cta_watch *cta)
{
    for (phase_watch *bar = cta->mbarriers; bar != NULL; bar = bar->next) {
        forget_clocks(bar);
    }
}
