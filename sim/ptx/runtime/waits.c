#include "ptx/runtime/waits.h"

#include "isa/instruction.h"
#include "isa/mbarrier_token.h"

void dw_rt_before_test(const dw_rt_thread *c)
{
    dw_thread *self = dw_current;
    const dw_rt_frame *top = c->frame;
    if (!dw_is_probing(self)) {
        self->local_bytes =
            top != NULL ? (size_t)(top->bytes - self->stack->bottom) + top->size + 1 : 0;
    }
}

static dw_mbarrier_state *barrier_at(dw_thread *self, dw_address bar)
{
    const dw_place place = dw_mbarrier_locate(self, bar, false, "a wait");
    return dw_mbarrier_live_at(self, &place, "a wait");
}

/* `phase` is the one in which the wait passes. */
static uint64_t evidence_of(const dw_mbarrier_state *bar, uint64_t phase, dw_order order,
                            dw_scope scope)
{
    const uint64_t which = (uint64_t)bar->signals.number << 16 | order << 8 | scope;
    return dw_mix(dw_mix(which) + bar->earlier_phases + phase) | 1;
}

bool dw_rt_try_early(const dw_site *site, dw_wait_form form, dw_wait_operand by, dw_order order,
                     dw_scope scope, dw_address bar, uint64_t operand, uint32_t hint_ns,
                     uint64_t *evidence)
{
    dw_thread *self = dw_enter(site);
    const dw_listener *checker = self->cluster->run->listener;
    *evidence = 0;
    /* A search may have begun because the evidence did not match, and must see both answers. */
    if (checker == NULL || self->cluster->stepper != NULL) {
        return dw_op_mbarrier_wait(site, form, by, order, scope, bar, operand, hint_ns);
    }
    dw_mbarrier_state *state = barrier_at(self, bar);
    const bool passes = dw_wait_passes(self, state, by, operand);
    if (passes && checker->phase_is_reached(self, &state->seal, 0)) {
        return dw_op_mbarrier_wait(site, DW_WAIT_BLOCK, by, order, scope, bar, operand, 0);
    }
    /* Here its parity could pass for an earlier phase, even if that of the wait cannot. */
    if (by == DW_BY_PARITY && !checker->phase_is_reached(self, &state->seal, passes)) {
        dw_depends_on_schedule(self->cluster, DW_DEPENDS_ON_MOVES);
    }
    DW_ANNOUNCE(self->cluster, phase_wait, self, &state->seal, &(dw_phase_wait){.blocks = true});
    *evidence = evidence_of(state, state->phase + !passes, order, scope);
    return false;
}

void dw_rt_wait_after_try(const dw_site *site, dw_wait_operand by, dw_order order, dw_scope scope,
                          dw_address bar, uint64_t operand, uint64_t evidence)
{
    (void)dw_op_mbarrier_wait(site, DW_WAIT_BLOCK, by, order, scope, bar, operand, 0);
    dw_thread *self = dw_current;
    const dw_mbarrier_state *state = barrier_at(self, bar);
    if (evidence != 0 && evidence != evidence_of(state, state->phase, order, scope)) {
        dw_depends_on_schedule(self->cluster, DW_DEPENDS_ON_MOVES);
    }
}

static dw_phrase endless_problem(const dw_thread *waiter)
{
    (void)waiter;
    return (dw_phrase){"a loop has no way out"};
}

static void explain_endless(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    (void)waiter;
    dw_detail(diagnosis, "in the PTX it reads no memory, and its condition never changes");
    if (leading) {
        dw_help(diagnosis, "if it is to poll a flag, use a volatile or atomic load: the compiler "
                           "moves a plain one out of the loop");
    }
}

static const dw_wait_kind loops_forever = {
    .rank = 0, .problem = endless_problem, .explain = explain_endless};

void dw_rt_loop_forever(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    for (;;) {
        dw_thread *waiters = NULL;
        dw_block_on(self, &waiters, (dw_wait){&loops_forever, NULL, 0});
    }
}
