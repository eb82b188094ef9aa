/* Issuing wgmma.mma_async. wgmma_unit.h says what becomes of it.
 *
 * On an H100 a warp gets past the instruction only when all four have come to it, and the first
 * warp's descriptors serve them all. The ISA promises no such meeting, so it orders memory
 * only where issue() says. */
#include "isa/wgmma.h"

#include "isa/wgmma_shared.h"

static const char instruction[] = "wgmma.mma_async";

/* When to multiply, as a meeting's qualifiers. */
enum { AT_THE_WAIT, AT_ONCE };

static dw_phrase issue_problem(const dw_thread *waiter)
{
    const dw_wgmma_unit *unit = waiter->wait.object;
    const dw_subject missing = dw_name_bits("warp", dw_group_warps(waiter->warp) & ~unit->arrived);
    return dw_phrase_of("%s never %s this `%s`", missing.phrase.text,
                        dw_verb(&missing, "joins", "join"), instruction);
}

static void explain_issue(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_wgmma_unit *unit = waiter->wait.object;
    dw_detail(diagnosis, "warpgroup %u has issued %u before it", dw_group_index(waiter->warp),
              unit->issued);
    if (leading) {
        dw_help(diagnosis, "all four warps of a warpgroup must issue each wgmma");
    }
}

/* After a wait on an mbarrier, which may hold up the missing warp; before one on a barrier. */
static const dw_wait_kind waits_for_warpgroup = {
    .rank = 2, .problem = issue_problem, .explain = explain_issue, .awaits = DW_AWAITS_WARPGROUP};

/* The first warp whose fences, commits and waits are not those of warp 0, or else 0. */
static uint32_t odd_rank(const dw_wgmma_unit *unit)
{
    for (uint32_t rank = 1; rank < DW_GROUP_WARPS; rank++) {
        if (unit->warps[rank].history != unit->warps[0].history) {
            return rank;
        }
    }
    return 0;
}

static void report_odd_ending(const dw_wgmma_unit *unit, const dw_warp *warp, uint32_t rank)
{
    const dw_warp *first = dw_group_member(warp, 0);
    const dw_warp *odd = dw_group_member(warp, rank);
    dw_diagnosis *diagnosis = dw_blame_once(
        (dw_actor){odd->lanes, unit->warps[rank].latest}, unit->warps[0].latest, DW_KIND_DIVERGENCE,
        "warps %u and %u exit after different `wgmma` fences, commits and waits", odd->index,
        first->index);
    dw_detail(diagnosis, "this is the last `wgmma` instruction of warp %u", odd->index);
    dw_note(diagnosis, unit->warps[0].latest, "this is the last of warp %u", first->index);
    dw_help(diagnosis, "all four warps of a warpgroup must make the same calls");
    dw_findings_ready(warp->cta->cluster);
}

void dw_wgmma_after_exit(const dw_wgmma_unit *unit, const dw_warp *warp)
{
    if (unit->arrived != 0) {
        const dw_thread *waiter = warp->cta->warps[dw_lowest_bit(unit->arrived)].lanes;
        dw_warpgroup_lacks(dw_actor_of(waiter), DW_KIND_DIVERGENCE, instruction, 1U << warp->index);
    }
    /* The ISA forbids this, but on an H100 these instructions do not wait for other warps. */
    const bool strict = warp->cta->cluster->run->config.strict != 0;
    const bool is_last = (dw_group_warps(warp) & warp->cta->live_warps) == 0;
    if (strict && is_last && unit->issued != 0 && odd_rank(unit) != 0) {
        report_odd_ending(unit, warp, odd_rank(unit));
    }
}

/* What differs, or NULL. */
static const char *difference(const dw_wgmma_operands *one, const dw_wgmma_operands *other)
{
    if (one->variant.form != other->variant.form || one->variant.n != other->variant.n ||
        one->variant.modifiers != other->variant.modifiers ||
        one->a_in_registers != other->a_in_registers) {
        return "its form";
    }
    if (one->a != other->a || one->b != other->b) {
        return one->a != other->a ? "the descriptor of A" : "the descriptor of B";
    }
    if (one->scale_d != other->scale_d) {
        return "scale_d";
    }
    return one->accumulators != other->accumulators ? "the accumulators" : NULL;
}

static _Noreturn void disagree(const dw_thread *first, const dw_thread *thread, const char *what)
{
    dw_diagnosis *diagnosis = dw_blame(dw_actor_of(thread), DW_KIND_DIVERGENCE,
                                       "the threads of warpgroup %u disagree on %s at this `%s`",
                                       dw_group_index(thread->warp), what, instruction);
    dw_note(diagnosis, first->where, "%s issues it here", dw_name_thread(first, first->cta).text);
    dw_help(diagnosis, "all 128 threads must make the same calls, with the same descriptors");
    dw_cluster_abort(thread->cluster);
}

static void require_agreement(const dw_wgmma_unit *unit, const dw_thread *threads)
{
    const size_t odd = odd_rank(unit);
    if (odd != 0) {
        disagree(threads, &threads[odd * DW_WARP_SIZE], "the fences, commits and waits so far");
    }
    const dw_wgmma_call *first = threads->operands;
    for (uint32_t i = 1; i < DW_WARPGROUP_SIZE; i++) {
        const dw_wgmma_call *call = threads[i].operands;
        const char *what = difference(&first->operands, &call->operands);
        if (what != NULL) {
            disagree(threads, &threads[i], what);
        }
    }
}

static void take_registers(const dw_thread *threads, dw_wgmma *wgmma)
{
    dw_accumulators *accumulators = wgmma->operands.accumulators;
    for (uint32_t i = 0; i < DW_WARPGROUP_SIZE; i++) {
        dw_wgmma_call *call = threads[i].operands;
        if (call->operands.a_in_registers) {
            dw_wgmma_take_a(i, call->a, wgmma->a);
        }
        if (call->operands.accumulators == NULL && call->operands.scale_d) {
            dw_wgmma_take_d(&call->operands.variant, i, call->d, accumulators->strips);
        }
        call->operands.accumulators = accumulators;
    }
}

static void issue(dw_wgmma_unit *unit, const dw_warp *warp, const dw_meeting *meeting)
{
    const dw_thread *threads = dw_group_member(warp, 0)->lanes;
    require_agreement(unit, threads);
    const dw_wgmma_call *first = threads->operands;
    dw_wgmma *wgmma = dw_wgmma_enqueue(warp, &first->operands);
    take_registers(threads, wgmma);
    /* The other warps' meetings were just like this one. */
    for (dw_shuffle order = dw_shuffle_of(warp->cta->cluster, dw_group_warps(warp));
         order.left != 0;) {
        dw_wgmma_part(&warp->cta->warps[dw_shuffle_next(&order)], meeting);
    }
    dw_wgmma_announce(warp, wgmma);
    if (meeting->qualifiers == AT_ONCE) {
        dw_wgmma_compute(unit, wgmma, warp->cta->window);
    }
}

static void warp_arrives(dw_warp *warp, const dw_meeting *meeting)
{
    dw_require_full_warp(warp, meeting);
    const uint32_t absent = dw_group_warps(warp) & ~warp->cta->live_warps;
    if (absent != 0) {
        dw_warpgroup_lacks(dw_actor_of(warp->lanes), DW_KIND_DIVERGENCE, instruction, absent);
    }
    dw_wgmma_unit *unit = dw_unit_of(warp);
    dw_wgmma_state_of(warp)->latest = meeting->where;
    unit->arrived |= 1U << warp->index;
    if (unit->arrived == dw_group_warps(warp)) {
        unit->arrived = 0;
        issue(unit, warp, meeting);
    } else {
        dw_hold_warp(warp, (dw_wait){&waits_for_warpgroup, unit, 0});
    }
}

/* The macros refuse all this at compile time, but other front ends do not use them. */
static void require_variant(const dw_thread *self, const dw_wgmma_operands *operands)
{
    const dw_wgmma_variant *variant = &operands->variant;
    if ((variant->modifiers & DW_WGMMA_SPARSE) != 0) {
        dw_fail(self, DW_KIND_UNSUPPORTED, "`wgmma.mma_async.sp` is not supported");
    }
    const uint32_t allowed = (uint32_t)(DW_WGMMA_MODIFIERS(variant->form) &
                                        ~(operands->a_in_registers * DW_WGMMA_TRANSPOSE_A));
    if (!DW_WGMMA_IS_FORM(variant->form) || !DW_WGMMA_HAS_N(variant->form, variant->n) ||
        (variant->modifiers & ~allowed) != 0) {
        dw_fail(self, DW_KIND_INVALID_ARGUMENT, "`%s` has no form %u with n = %u and modifiers %u",
                instruction, variant->form, variant->n, variant->modifiers);
    }
}

static const dw_collective mma_async = {instruction, warp_arrives, false};

void dw_wgmma_at_once(dw_thread *self, dw_wgmma_call *call)
{
    dw_meet(self, &mma_async, AT_ONCE, DW_FULL_MASK, DW_CALLERS(self), call);
    dw_accumulators *result = call->operands.accumulators;
    dw_wgmma_give_d(&call->operands.variant, self->tid % DW_WARPGROUP_SIZE, result->strips,
                    call->d);
    dw_accumulators_release(self->warp, result);
}

static void execute(dw_thread *self, dw_wgmma_call *call, uint64_t callers)
{
    require_variant(self, &call->operands);
    dw_check_registers(self, call);
    dw_meet(self, &mma_async, AT_THE_WAIT, DW_FULL_MASK, callers, call);
    dw_lend_registers(self, call);
}

void dw_op_wgmma_ss(const dw_site *site, dw_wgmma_form form, uint32_t n, uint32_t modifiers,
                    void *d, uint64_t a, uint64_t b, bool scale_d)
{
    dw_thread *self = dw_enter_sm90a(site, instruction);
    if (self != NULL) {
        dw_wgmma_call call = {{{form, n, modifiers}, a, b, false, scale_d, NULL}, d, NULL};
        execute(self, &call, DW_CALLERS(self));
    }
}

void dw_op_wgmma_rs(const dw_site *site, dw_wgmma_form form, uint32_t n, uint32_t modifiers,
                    void *d, const uint32_t *a, uint64_t b, bool scale_d)
{
    dw_thread *self = dw_enter_sm90a(site, instruction);
    if (self != NULL) {
        dw_wgmma_call call = {{{form, n, modifiers}, 0, b, true, scale_d, NULL}, d, a};
        execute(self, &call, DW_CALLERS(self));
    }
}
