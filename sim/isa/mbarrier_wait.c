/* PTX ISA: mbarrier.test_wait, mbarrier.try_wait; and the blocking loops of them. */
#include "engine/polling.h"
#include "isa/instruction.h"
#include "isa/mbarrier_token.h"

enum {
    /* A try_wait sleeps through at most this many lulls. */
    MOST_NAPS = 64,
    /* With a hint this long, a try_wait on the GPU outlasts any short delay. */
    PATIENT_HINT_NS = 100000
};

/* One wait instruction, or loop of them. */
typedef struct phase_query {
    dw_place place;
    dw_wait_operand by;
    uint64_t operand;
    dw_mbarrier_state *bar;
} phase_query;

static bool has_completed(const dw_thread *self, const phase_query *query)
{
    return dw_wait_passes(self, query->bar, query->by, query->operand);
}

static bool passes(dw_thread *self, phase_query *query)
{
    dw_mbarrier_state *bar = dw_mbarrier_live_at(self, &query->place, "a wait");
    if (has_completed(self, query)) {
        bar->previous_phase_seen = true;
        return true;
    }
    dw_async_await(self->cluster, &bar->signals);
    return false;
}

static dw_wait wait_of(const phase_query *query)
{
    return (dw_wait){&dw_waits_for_mbarrier, query->bar,
                     query->by == DW_BY_TOKEN ? DW_WAITS_BY_TOKEN : query->operand};
}

/* Sleeps while the rest of the cluster may still complete the phase. */
static bool passes_after_nap(dw_thread *self, phase_query *query)
{
    const dw_cluster *cluster = self->cluster;
    for (uint32_t naps = 0; naps < MOST_NAPS; naps++) {
        const uint64_t progress = cluster->polls.progress;
        dw_park_poller(self, wait_of(query));
        if (passes(self, query)) {
            return true;
        }
        if (cluster->polls.progress == progress && query->bar->signals.head == NULL &&
            cluster->started_ctas == cluster->run->cluster_ctas) {
            break;
        }
    }
    return false;
}

static bool poll_phase(dw_thread *self, phase_query *query, dw_wait_form form, uint32_t hint_ns)
{
    bool passed = passes(self, query);
    const uint64_t phase = query->bar->phase;
    const bool repeated = dw_sees_again(self, query->place.host, phase);
    if (passed) {
        return true;
    }
    if (form != DW_WAIT_TEST &&
        (repeated || hint_ns >= PATIENT_HINT_NS || dw_choose(self->cluster, 2) == 0)) {
        passed = passes_after_nap(self, query);
    } else if (repeated) {
        dw_park_poller(self, wait_of(query));
        passed = passes(self, query);
    }
    if (query->bar->phase != phase) {
        (void)dw_sees_again(self, query->place.host, query->bar->phase);
    }
    return passed;
}

/* A woken waiter tests again, and can find that it was lapped, as on the GPU. */
static void block(dw_thread *self, phase_query *query, dw_phase_wait *event)
{
    event->blocks = event->insists = true;
    for (;; event->resumed = true) {
        event->passed = passes(self, query);
        DW_ANNOUNCE(self->cluster, phase_wait, self, &query->bar->seal, event);
        if (event->passed) {
            return;
        }
        dw_block_on(self, &query->bar->waiters, wait_of(query));
    }
}

static bool test_once(dw_thread *self, phase_query *query, dw_phase_wait event, dw_wait_form form,
                      uint32_t hint_ns, const void *frame)
{
    dw_before_move(self, &(dw_intent){query->place.host, DW_SEAL_BYTES, DW_EFFECT_READS,
                                      &query->bar->phase, frame, wait_of(query)});
    event.passed = self->cluster->stepper != NULL ? passes(self, query)
                                                  : poll_phase(self, query, form, hint_ns);
    event.insists &= event.passed;
    DW_ANNOUNCE(self->cluster, phase_wait, self, &query->bar->seal, &event);
    return event.passed;
}

/* A test that cannot fail needs no probe, and must not be shown a failure. */
static bool is_worth_probing(const dw_thread *self, const phase_query *query)
{
    const dw_listener *listener = self->cluster->run->listener;
    return listener != NULL &&
           !(has_completed(self, query) && listener->knows_phase(self, &query->bar->seal));
}

static void check_operands(const dw_thread *self, dw_wait_form form, dw_wait_operand by,
                           uint64_t operand)
{
    if (form == DW_WAIT_TRY || form == DW_WAIT_TRY_HINT) {
        dw_require_sm(self, 90, "mbarrier.try_wait");
    }
    if (by == DW_BY_PARITY && operand > 1) {
        dw_fail(self, DW_KIND_MBARRIER_PARITY, "a parity is 0 or 1, not %llu",
                (unsigned long long)operand);
    }
}

/* In PTX a loop may have been unrolled, so that its test has several sites. */
static uint64_t question_of(const dw_site *site, dw_address bar, uint64_t operand)
{
    const dw_where where =
        dw_current != NULL && dw_current->is_unoptimised ? dw_where_site(site) : 0;
    return dw_mix(dw_mix(where + bar) + operand) | 1;
}

bool dw_op_mbarrier_wait(const dw_site *site, dw_wait_form form, dw_wait_operand by, dw_order order,
                         dw_scope scope, dw_address bar, uint64_t operand, uint32_t hint_ns)
{
    const uint64_t question = question_of(site, bar, operand);
    if (dw_is_probing(dw_current) && form != DW_WAIT_BLOCK) {
        dw_probe_meets_test(dw_current, __builtin_dwarf_cfa(), question);
        return false;
    }
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return true;
    }
    dw_require_mbarrier(self, "mbarrier.test_wait", order, scope);
    check_operands(self, form, by, operand);
    dw_maybe_yield(self);
    phase_query query = {dw_mbarrier_locate(self, bar, false, "a wait"), by, operand, NULL};
    query.bar = dw_mbarrier_live_at(self, &query.place, "a wait");
    dw_phase_wait event = {.order = order, .scope = scope, .by_parity = by == DW_BY_PARITY};
    dw_probe_result loop = DW_RETRIED_SIMPLY;
    if (form != DW_WAIT_BLOCK) {
        loop = is_worth_probing(self, &query)
                   ? dw_probe_retry(self, __builtin_dwarf_cfa(), question)
                   : DW_NOT_RETRIED;
    }
    if (loop >= DW_RETRIED_WITH_STATE) {
        event.insists = loop == DW_RETRIED_WITH_STATE;
        const bool passed = test_once(self, &query, event, form, hint_ns, DW_KERNEL_FRAMES(self));
        self->retried = event.insists && !passed ? question : 0;
        return passed;
    }
    if (loop == DW_RETRIED_SIMPLY) {
        block(self, &query, &event);
    }
    return loop != DW_PRETEND_FALSE;
}
