#include "check/phases.h"

#include <string.h>

#include "check/mbarrier_life.h"
#include "check/ordering.h"
#include "check/phase_watch.h"
#include "engine/cluster.h"

bool dw_knows_phase(const dw_thread *thread, const dw_seal *bar)
{
    return has_seen(thread, watch_of(bar), watch_of(bar)->phase);
}

DW_INLINE void remember(phase_watch *bar, use entry)
{
    use *last = bar->uses != NULL && bar->use_count > 0 ? &bar->uses[bar->use_count - 1] : NULL;
    if (last != NULL && last->actor.thread == entry.actor.thread && last->kind == entry.kind &&
        last->phase == entry.phase) {
        *last = entry;
        return;
    }
    if (bar->uses == NULL || bar->use_count == bar->use_capacity) {
        bar->use_capacity = 2 * bar->use_capacity + 8;
        use *grown = dw_cluster_take(bar->cta->cluster, bar->use_capacity * sizeof *grown);
        bar->uses = last != NULL ? memcpy(grown, bar->uses, bar->use_count * sizeof *grown) : grown;
    }
    bar->uses[bar->use_count++] = entry;
}

/* Whether the barrier has reached `phase`, this one or the last, in every schedule. Knowing all the
 * signals of the phase before is as good as a wait, if none of them was async. */
static bool has_reached(const dw_thread *thread, const phase_watch *bar, uint32_t phase)
{
    if (has_seen(thread, bar, phase)) {
        return true;
    }
    for (uint32_t i = 0; i < bar->use_count; i++) {
        const use *each = &bar->uses[i];
        if (each->kind <= USE_HOLD && each->phase + 1 == phase &&
            !dw_runs_after(thread, each->actor.thread, each->time)) {
            return false;
        }
    }
    return (bar->async_phases >> (bar->phase - phase) & 1) == 0;
}

bool dw_phase_is_reached(const dw_thread *thread, const dw_seal *bar, uint32_t within)
{
    const phase_watch *watch = watch_of(bar);
    return phase_number(watch) <= within || has_reached(thread, watch, watch->phase - within);
}

static void check_phase_is_fixed(const dw_thread *thread, phase_watch *bar, const dw_signal *signal)
{
    if (has_seen(thread, bar, bar->phase)) {
        return;
    }
    const uint32_t phase = phase_number(bar);
    if (signal->arrives) {
        bar->overrun = true;
        dw_diagnosis *diagnosis =
            dw_blame_once(dw_actor_of(thread), bar->init.actor.where, DW_KIND_MBARRIER_OVERRUN,
                          "%s gets an arrival in phase %u that can come before any wait has seen "
                          "phase %u complete",
                          name_of(bar, thread).text, phase, phase - 1);
        dw_note(diagnosis, bar->init.actor.where, "it was initialized here");
    } else if (!has_reached(thread, bar, bar->phase)) {
        dw_diagnosis *diagnosis =
            dw_blame_once(dw_actor_of(thread), bar->init.actor.where, DW_KIND_MBARRIER_PHASE,
                          "these bytes can count toward phase %u or phase %u of %s", phase - 1,
                          phase, name_of(bar, thread).text);
        dw_note(diagnosis, bar->init.actor.where, "it was initialized here");
        dw_help(diagnosis, "order this after a wait that has seen phase %u complete", phase - 1);
    }
}

/* A release from a peer reaches a waiter only if both have cluster scope. Production code leaves
 * the arrival and the wait at CTA scope, so that counts too, as an idiom. */
static void publish(const dw_thread *thread, phase_watch *bar, dw_moment released, dw_scope scope)
{
    const bool local = thread->cta == bar->cta;
    const dw_moment fenced = dw_fenced_moment(thread, local ? DW_REACH_CTA : DW_REACH_CLUSTER);
    dw_gather_moment(&bar->released, thread, released.time > 0 ? released : fenced,
                     local ? DW_FLOW_MEMORY : DW_FLOW_IDIOM);
    if (!local) {
        dw_gather_moment(&bar->from_peers, thread,
                         released.time > 0 && scope == DW_SCOPE_CLUSTER ? released : fenced,
                         DW_FLOW_MEMORY);
    }
}

static use_kind kind_of(const dw_signal *signal)
{
    if (signal->holds) {
        return USE_HOLD;
    }
    return signal->must_not_complete ? USE_PARTIAL : signal->arrives ? USE_ARRIVAL : USE_DELIVERY;
}

static void publish_signal(const dw_thread *thread, phase_watch *bar, const dw_signal *signal)
{
    const dw_moment now = dw_release_now(thread);
    if (signal->order == DW_RELEASE) {
        publish(thread, bar, now, signal->scope);
    } else {
        dw_gather_moment(&bar->released, thread, now, DW_FLOW_EXECUTION);
    }
    if (signal->order == DW_RELAXED && !signal->lands_later) {
        publish(thread, bar, (dw_moment){0}, signal->scope);
    }
    if (signal->copies > 0) {
        dw_gather_time(thread->cluster, &bar->released, DW_COPY_ACTORS + dw_actor_id(thread),
                       signal->copies, DW_FLOW_MEMORY);
    }
    if (signal->arrives && !signal->holds && bar->has_holds) {
        dw_gather_moment(&bar->arrivals, thread, now, DW_FLOW_EXECUTION);
    }
}

void dw_check_signal(const dw_thread *thread, dw_seal *bar, const dw_signal *signal)
{
    phase_watch *watch = watch_of(bar);
    dw_check_initialized(thread, watch);
    check_phase_is_fixed(thread, watch, signal);
    const use_kind kind = kind_of(signal);
    remember(watch, use_now(thread, watch->phase, kind));
    watch->has_holds |= kind != USE_ARRIVAL;
    watch->has_guarded_bytes |= signal->announces;
    if (signal->lands_later) {
        watch->last_async = use_now(thread, watch->phase + 1, USE_ARRIVAL);
        watch->last_delivery = thread->cta != watch->cta ? watch->last_async : watch->last_delivery;
    }
    publish_signal(thread, watch, signal);
    watch->uses[watch->use_count - 1].released = dw_thread_watch_of(thread)->released_at;
}

void dw_delivery_stamp(const dw_seal *bar, dw_deed *deed)
{
    deed->actor = watch_of(bar)->actor % (1U << DW_ACTOR_BITS);
    deed->time = watch_of(bar)->phase + 1;
}

static void check_holds(const phase_watch *bar)
{
    const use *loose = NULL;
    bool guarded = bar->has_guarded_bytes;
    for (uint32_t i = 0; i < bar->use_count; i++) {
        const use *each = &bar->uses[i];
        if (each->kind == USE_ARRIVAL || each->kind >= USE_WAIT || each->phase != bar->phase) {
            continue;
        }
        const uint32_t known = dw_clock_get(bar->arrivals.knows.executed, DW_LOCAL_LEVELS,
                                            dw_actor_id(each->actor.thread));
        if (each->kind == USE_PARTIAL) {
            /* It is among the arrivals itself, so another must know more than it told. */
            if (known <= each->released) {
                dw_depends_on_schedule(bar->cta->cluster, DW_DEPENDS_ON_MOVES);
            }
        } else if (known >= each->time) {
            guarded = true;
        } else if (each->kind == USE_HOLD) {
            loose = each;
        }
    }
    if (loose != NULL && guarded) {
        /* Bytes that were counted in time may or may not keep the phase open for it. */
        dw_depends_on_schedule(bar->cta->cluster, DW_DEPENDS_ON_SIGNALS);
    } else if (loose != NULL) {
        dw_diagnosis *diagnosis =
            dw_blame_once(loose->actor, bar->init.actor.where, DW_KIND_MBARRIER_PHASE,
                          "phase %u of %s can complete before this makes it wait for more",
                          phase_number(bar), name_of(bar, loose->actor.thread).text);
        dw_note(diagnosis, bar->init.actor.where, "it was initialized here");
        dw_help(diagnosis, "order this before one of the phase's arrivals");
    }
}

static void report_lapped(const phase_watch *bar, const use *wait, dw_actor last)
{
    const dw_thread *waiter = wait->actor.thread;
    dw_diagnosis *diagnosis = dw_blame_once(
        wait->actor, last.where, DW_KIND_MBARRIER_LAPPED,
        "%s can complete phase %u before this wait has passed, which then misses its turn",
        name_of(bar, waiter).text, phase_number(bar));
    dw_note(diagnosis, last.where,
            "%s completed that phase here; none of its signals is ordered after the wait",
            dw_name_thread(last.thread, waiter->cta).text);
}

/* Checks the waits of the phase that ends, and keeps what the next one needs. */
static void close_uses(phase_watch *bar, dw_actor last)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bar->use_count; i++) {
        const use each = bar->uses[i];
        const bool closes = each.kind >= USE_WAIT && each.phase == bar->phase;
        if (closes && !is_before(&each, bar->released.knows.executed)) {
            if (each.kind == USE_WAIT) {
                report_lapped(bar, &each, last);
            } else {
                dw_depends_on_schedule(bar->cta->cluster, DW_DEPENDS_ON_MOVES);
            }
        }
        if (!closes && each.phase + 1 >= bar->phase) {
            bar->uses[kept++] = each;
        }
    }
    bar->use_count = kept;
}

static void report_in_flight(const phase_watch *bar, const dw_async *late)
{
    dw_diagnosis *diagnosis = dw_blame_once(
        late->issuer, bar->init.actor.where, DW_KIND_MBARRIER_PHASE,
        "phase %u of %s completes without this `%s`, which can count toward either it or the next",
        phase_number(bar), name_of(bar, late->issuer.thread).text, late->name);
    dw_note(diagnosis, bar->init.actor.where, "it was initialized here");
    dw_help(diagnosis, "make the phase expect all that is issued for it");
}

void dw_check_phase_completion(dw_seal *bar, dw_actor last, const dw_async *in_flight)
{
    phase_watch *watch = watch_of(bar);
    dw_cluster *cluster = watch->cta->cluster;
    if (in_flight != NULL) {
        report_in_flight(watch, in_flight);
    }
    if (watch->has_holds) {
        check_holds(watch);
        dw_gather_clear(&watch->arrivals);
    }
    close_uses(watch, last);
    watch->has_holds = watch->has_guarded_bytes = false;
    watch->phase++;
    watch->async_phases =
        (uint8_t)(watch->async_phases << 1 | (watch->last_async.phase == watch->phase));

    const bool delivered = watch->last_delivery.phase == watch->phase;
    dw_gather_time(cluster, &watch->released, watch->actor, watch->phase,
                   delivered ? DW_FLOW_IDIOM : DW_FLOW_MEMORY);
    if (delivered) {
        dw_gather_time(cluster, &watch->from_peers, watch->actor, watch->phase, DW_FLOW_MEMORY);
    }
    dw_view_assign(&watch->passed[DW_REACH_CTA], NULL);
    watch->passed[DW_REACH_CTA] = dw_gather_snapshot(cluster, &watch->released);
    dw_view_assign(&watch->passed[DW_REACH_CLUSTER], watch->passed[DW_REACH_CTA]);
    if (watch->from_peers.knows.memory != NULL) {
        dw_view *wider = dw_gather_snapshot(cluster, &watch->from_peers);
        dw_view_join(cluster, &watch->passed[DW_REACH_CLUSTER], wider, DW_FLOW_MEMORY);
        dw_view_release(wider);
    }
}

/* A parity names every other phase, so a wait that can begin two phases early passes too soon. */
static void check_not_early(const dw_thread *thread, const phase_watch *bar, uint32_t passes_in)
{
    if (!bar->overrun && passes_in >= bar->first_phase + 2 &&
        !has_reached(thread, bar, passes_in - 1)) {
        const uint32_t awaited = passes_in - 1 - bar->first_phase;
        dw_diagnosis *diagnosis =
            dw_blame_once(dw_actor_of(thread), bar->init.actor.where, DW_KIND_MBARRIER_PHASE,
                          "this wait for phase %u of %s can begin during phase %u, where its "
                          "parity passes at once",
                          awaited, name_of(bar, thread).text, awaited - 1);
        dw_note(diagnosis, bar->init.actor.where, "it was initialized here");
        dw_help(diagnosis, "order it after a wait that has seen phase %u complete", awaited - 1);
    }
}

static void observe_phase(const dw_thread *thread, const phase_watch *bar,
                          const dw_phase_wait *wait)
{
    const dw_view *near = bar->passed[DW_REACH_CTA];
    if (wait->order == DW_ACQUIRE) {
        dw_order_observe(thread, near, DW_REACH_CTA, true);
    } else if (near != NULL) {
        /* The idiom is for a wait at CTA scope, not for a fence. */
        dw_gather strictly = {.knows = near->knows};
        strictly.knows.memory = near->knows.strict;
        dw_view *view = dw_gather_snapshot(thread->cluster, &strictly);
        dw_order_observe(thread, view, DW_REACH_CTA, false);
        dw_view_release(view);
    }
    if (bar->passed[DW_REACH_CLUSTER] != near || wait->order != DW_ACQUIRE) {
        dw_order_observe(thread, bar->passed[DW_REACH_CLUSTER], DW_REACH_CLUSTER,
                         wait->order == DW_ACQUIRE && wait->scope == DW_SCOPE_CLUSTER);
    }
}

void dw_check_phase_wait(const dw_thread *thread, dw_seal *bar, const dw_phase_wait *wait)
{
    phase_watch *watch = watch_of(bar);
    const uint32_t passes_in = watch->phase + !wait->passed;
    if (!wait->resumed) {
        dw_check_initialized(thread, watch);
        if (wait->insists && wait->by_parity) {
            check_not_early(thread, watch, passes_in);
        }
        if (wait->insists || wait->passed) {
            remember(watch, use_now(thread, passes_in, wait->insists ? USE_WAIT : USE_TEST));
        }
    }
    if (!wait->blocks && !(wait->passed && has_seen(thread, watch, watch->phase))) {
        dw_depends_on_schedule(thread->cluster, DW_DEPENDS_ON_MOVES);
    }
    if (wait->passed) {
        observe_phase(thread, watch, wait);
    }
}
