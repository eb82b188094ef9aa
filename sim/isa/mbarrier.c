/* The mbarrier instructions that change a barrier. */
#include "isa/instruction.h"
#include "isa/mbarrier_object.h"
#include "isa/mbarrier_token.h"

static void require_count(const dw_thread *self, uint32_t count, const char *what)
{
    if (count < 1 || count > DW_MBARRIER_MAX) {
        dw_fail(self, DW_KIND_MBARRIER_COUNT, "%s takes a count of 1 to %u, not %u", what,
                DW_MBARRIER_MAX, count);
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
        const dw_place place = dw_mbarrier_locate(self, bar, false, "`mbarrier.inval`");
        dw_mbarrier_end(self, &place);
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
    dw_require_mbarrier(self, "mbarrier.arrive", order, scope);
    if ((form & (DW_ARRIVE_EXPECT_TX | DW_ARRIVE_REMOTE)) != 0) {
        dw_require_sm(self, 90,
                      (form & DW_ARRIVE_EXPECT_TX) != 0 ? "mbarrier.arrive.expect_tx"
                                                        : "mbarrier.arrive.shared::cluster");
    }
    const bool remote = (form & DW_ARRIVE_REMOTE) != 0;
    const bool no_complete = (form & DW_ARRIVE_NO_COMPLETE) != 0;
    dw_mbarrier_state *state = dw_mbarrier_to_signal(
        self, bar, remote, no_complete ? DW_EFFECT_WRITES : DW_EFFECT_SIGNALS, "`mbarrier.arrive`");
    require_count(self, count, "`mbarrier.arrive`");
    const dw_signal signal = {.order = order,
                              .scope = scope,
                              .arrives = true,
                              .announces = bytes > 0,
                              .must_not_complete = no_complete};
    DW_ANNOUNCE(self->cluster, signal, self, &state->seal, &signal);

    /* With a count, expect_tx is an instruction of its own, and the token shows its bytes. */
    dw_token token = dw_token_of(state, no_complete);
    if ((form & DW_ARRIVE_EXPECT_TX) != 0) {
        /* Else its bytes could end one phase, and its arrival fall unseen into the next. */
        dw_mbarrier_require_pending(dw_actor_of(self), state, count);
        dw_mbarrier_count_bytes(dw_actor_of(self), state, DW_SIGNAL_EXPECT, bytes);
        token = count > 1 ? dw_token_of(state, no_complete) : token;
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
    dw_mbarrier_state *state =
        dw_mbarrier_to_signal(self, bar, true, DW_EFFECT_SIGNALS,
                              expects ? "`mbarrier.expect_tx`" : "`mbarrier.complete_tx`");
    if (bytes > 0) {
        DW_ANNOUNCE(self->cluster, signal, self, &state->seal,
                    &(dw_signal){.order = DW_RELAXED, .holds = expects});
    }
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

uint32_t dw_op_mbarrier_pending_count(const dw_site *site, dw_token token)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_sm(self, 80, "mbarrier.pending_count");
    if (!dw_token_is_no_complete(token)) {
        dw_fail(self, DW_KIND_MBARRIER_TOKEN,
                "`mbarrier.pending_count` needs the token of a noComplete arrival");
    }
    dw_depends_on_schedule(self->cluster, DW_DEPENDS_ON_MOVES);
    return dw_mbarrier_pending_in(token);
}

bool dw_op_mbarrier_is_local(const dw_site *site, dw_address bar)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL &&
           dw_shared_address(self, bar, "dw_mbarrier_is_local") >> DW_RANK_SHIFT == self->cta->rank;
}
