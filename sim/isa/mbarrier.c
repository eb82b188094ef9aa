/* The mbarrier instructions.
 *
 * A token's high word is the hardware's. Its low word, which the hardware leaves undefined, says
 * where the token came from, so that misuse can be reported. */
#include "engine/polling.h"
#include "isa/instruction.h"
#include "isa/mbarrier_object.h"

enum {
    TOKEN_NO_COMPLETE = 1,
    TOKEN_PHASE_SHIFT = 1,
    TOKEN_PHASE_MASK = (1 << 12) - 1,
    TOKEN_BARRIER_SHIFT = 13, /* 4 bits of rank, 15 of offset / 8 */
    /* A try_wait sleeps through at most this many lulls. */
    MOST_NAPS = 64,
    /* With a hint this long, a try_wait on the GPU outlasts any short delay. */
    PATIENT_HINT_NS = 100000
};

static uint32_t identity(const dw_mbarrier_state *bar)
{
    return bar->cta->rank << 15 | bar->offset / DW_SEAL_BYTES;
}

static uint32_t phase_tag(const dw_mbarrier_state *bar)
{
    return (bar->earlier_phases + bar->phase) & TOKEN_PHASE_MASK;
}

static dw_token make_token(const dw_mbarrier_state *bar, bool no_complete)
{
    return (dw_mbarrier_bits(bar) >> 32 << 32) | identity(bar) << TOKEN_BARRIER_SHIFT |
           phase_tag(bar) << TOKEN_PHASE_SHIFT | no_complete;
}

static void require_count(const dw_thread *self, uint32_t count, const char *what)
{
    if (count < 1 || count > DW_MBARRIER_MAX) {
        dw_fail(self, DW_KIND_MBARRIER_COUNT, "%s takes a count of 1 to %u, not %u", what,
                DW_MBARRIER_MAX, count);
    }
}

static void require_qualifiers(const dw_thread *self, const char *instruction, dw_order order,
                               dw_scope scope)
{
    dw_require_sm(self, 80, instruction);
    dw_require_scope(self, scope);
    if (order == DW_RELAXED) {
        dw_require_sm(self, 90, "mbarrier.relaxed");
    }
}

void dw_op_mbarrier_init(const dw_site *site, dw_address bar, uint32_t count)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_sm(self, 80, "mbarrier.init");
    dw_maybe_yield(self);
    const dw_place place = dw_mbarrier_locate(self, bar, false, "`mbarrier.init`");
    require_count(self, count, "`mbarrier.init`");
    dw_mbarrier_begin(self, &place, count);
}

void dw_op_mbarrier_inval(const dw_site *site, dw_address bar)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 80, "mbarrier.inval");
        dw_mbarrier_end(self, dw_mbarrier_find(self, bar, false, "`mbarrier.inval`"));
    }
}

static void require_incomplete(const dw_thread *self, const dw_mbarrier_state *bar, uint32_t count)
{
    if (count == bar->pending && bar->tx == 0) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_NO_COMPLETE,
                     "a noComplete arrival completes phase %llu of %s",
                     (unsigned long long)bar->phase, dw_mbarrier_name(bar, self->cta).text);
        dw_mbarrier_show_counts(diagnosis, bar);
        dw_mbarrier_show_history(diagnosis, bar, self->cta);
        dw_cluster_abort(self->cluster);
    }
}

/* The last participant may drop out too: on an H200 the phase completes, and only a further
 * arrival faults. */
static void drop(const dw_thread *self, dw_mbarrier_state *bar, uint32_t count)
{
    if (count > bar->expected) {
        dw_fail(self, DW_KIND_MBARRIER_COUNT, "%u arrival%s dropped from %s, which expects %u",
                count, count == 1 ? " is" : "s are", dw_mbarrier_name(bar, self->cta).text,
                bar->expected);
    }
    bar->expected -= count;
}

dw_token dw_op_mbarrier_arrive(const dw_site *site, uint32_t form, dw_order order, dw_scope scope,
                               dw_address bar, uint32_t count, uint32_t bytes)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    require_qualifiers(self, "mbarrier.arrive", order, scope);
    if ((form & (DW_ARRIVE_EXPECT_TX | DW_ARRIVE_REMOTE)) != 0) {
        dw_require_sm(self, 90,
                      (form & DW_ARRIVE_EXPECT_TX) != 0 ? "mbarrier.arrive.expect_tx"
                                                        : "mbarrier.arrive.shared::cluster");
    }
    dw_maybe_yield(self);
    const bool remote = (form & DW_ARRIVE_REMOTE) != 0;
    dw_mbarrier_state *state = dw_mbarrier_find(self, bar, remote, "`mbarrier.arrive`");
    require_count(self, count, "`mbarrier.arrive`");

    /* With a count, expect_tx is an instruction of its own, and the token shows its bytes. */
    const bool no_complete = (form & DW_ARRIVE_NO_COMPLETE) != 0;
    dw_token token = make_token(state, no_complete);
    if ((form & DW_ARRIVE_EXPECT_TX) != 0) {
        dw_mbarrier_count_bytes(dw_actor_of(self), state, DW_SIGNAL_EXPECT, bytes);
        token = count > 1 ? make_token(state, no_complete) : token;
    }
    if (no_complete) {
        require_incomplete(self, state, count);
    }
    if ((form & DW_ARRIVE_DROP) != 0) {
        drop(self, state, count);
    }
    dw_mbarrier_count_arrivals(dw_actor_of(self), state, count);
    return remote ? 0 : token;
}

static void change_tx(const dw_site *site, dw_signal_kind kind, dw_address bar, uint32_t bytes)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const bool expects = kind == DW_SIGNAL_EXPECT;
    dw_require_sm(self, 90, expects ? "mbarrier.expect_tx" : "mbarrier.complete_tx");
    dw_maybe_yield(self);
    dw_mbarrier_state *state = dw_mbarrier_find(
        self, bar, true, expects ? "`mbarrier.expect_tx`" : "`mbarrier.complete_tx`");
    dw_mbarrier_count_bytes(dw_actor_of(self), state, kind, bytes);
}

void dw_op_mbarrier_expect_tx(const dw_site *site, dw_scope scope, dw_address bar, uint32_t bytes)
{
    (void)scope;
    change_tx(site, DW_SIGNAL_EXPECT, bar, bytes);
}

void dw_op_mbarrier_complete_tx(const dw_site *site, dw_scope scope, dw_address bar, uint32_t bytes)
{
    (void)scope;
    change_tx(site, DW_SIGNAL_COMPLETE, bar, bytes);
}

/* One wait instruction, or loop of them. */
typedef struct phase_query {
    dw_place place;
    dw_wait_operand by;
    uint64_t operand;
    dw_mbarrier_state *bar;
} phase_query;

static bool token_passes(const dw_thread *self, const dw_mbarrier_state *bar, dw_token token)
{
    const uint32_t age =
        (phase_tag(bar) - ((uint32_t)token >> TOKEN_PHASE_SHIFT)) & TOKEN_PHASE_MASK;
    if ((uint32_t)token >> TOKEN_BARRIER_SHIFT != identity(bar) || token == 0 || age > bar->phase) {
        dw_fail(self, DW_KIND_MBARRIER_TOKEN,
                "this token did not come from an arrival on %s since it was initialized",
                dw_mbarrier_name(bar, self->cta).text);
    }
    if (age > 1) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_TOKEN,
                     "this token is of phase %llu, and %s is already in phase %llu",
                     (unsigned long long)(bar->phase - age), dw_mbarrier_name(bar, self->cta).text,
                     (unsigned long long)bar->phase);
        dw_mbarrier_show_history(diagnosis, bar, self->cta);
        dw_help(diagnosis, "a token is good only in its own phase and the next");
        dw_cluster_abort(self->cluster);
    }
    return age == 1;
}

static bool passes(dw_thread *self, phase_query *query)
{
    dw_mbarrier_state *bar = dw_mbarrier_live_at(self, &query->place, "a wait");
    query->bar = bar;
    if (query->by == DW_BY_TOKEN ? token_passes(self, bar, query->operand)
                                 : query->operand != bar->phase % 2) {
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

bool dw_op_mbarrier_wait(const dw_site *site, dw_wait_form form, dw_wait_operand by, dw_order order,
                         dw_scope scope, dw_address bar, uint64_t operand, uint32_t hint_ns)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return true;
    }
    require_qualifiers(self, "mbarrier.test_wait", order, scope);
    if (form == DW_WAIT_TRY || form == DW_WAIT_TRY_HINT) {
        dw_require_sm(self, 90, "mbarrier.try_wait");
    }
    if (by == DW_BY_PARITY && operand > 1) {
        dw_fail(self, DW_KIND_MBARRIER_PARITY, "a parity is 0 or 1, not %llu",
                (unsigned long long)operand);
    }
    dw_maybe_yield(self);
    phase_query query = {dw_mbarrier_locate(self, bar, false, "a wait"), by, operand, NULL};
    if (form != DW_WAIT_BLOCK) {
        return poll_phase(self, &query, form, hint_ns);
    }
    /* A woken waiter tests again, and can find that it was lapped, as on the GPU. */
    while (!passes(self, &query)) {
        dw_block_on(self, &query.bar->waiters, wait_of(&query));
    }
    return true;
}

uint32_t dw_op_mbarrier_pending_count(const dw_site *site, dw_token token)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_sm(self, 80, "mbarrier.pending_count");
    if ((token & TOKEN_NO_COMPLETE) == 0) {
        dw_fail(self, DW_KIND_MBARRIER_TOKEN,
                "`mbarrier.pending_count` needs the token of a noComplete arrival");
    }
    return dw_mbarrier_pending_in(token);
}

bool dw_op_mbarrier_is_local(const dw_site *site, dw_address bar)
{
    const dw_thread *self = dw_enter(site);
    return self != NULL &&
           dw_shared_address(self, bar, "dw_mbarrier_is_local") >> DW_RANK_SHIFT == self->cta->rank;
}
