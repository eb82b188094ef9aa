/* PTX ISA: mbarrier. */
#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

static void take_object_type(dw_emitter *e)
{
    (void)dw_take_type(e, DW_PTX_SET(B64));
}

static const char *own_barrier(dw_emitter *e, const dw_ptx_operand *brackets)
{
    take_object_type(e);
    return dw_lone_address(e, brackets, dw_take_shared_space(e, false));
}

static void emit_init(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_emit(e, "dw_op_mbarrier_init(%s, %s, %s);", dw_site_here(e), own_barrier(e, operands),
            dw_read_u32(e, &operands[1]));
}

static void emit_inval(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_op_mbarrier_inval(%s, %s);", dw_site_here(e), own_barrier(e, dw_operands(e, 1)));
}

static void emit_tx(dw_emitter *e, const void *name)
{
    (void)dw_take(e, "relaxed");
    take_object_type(e);
    const dw_ptx_space space = dw_take_shared_space(e, true);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    const char *bar = dw_lone_address(e, operands, space);
    if (space == DW_PTX_SHARED) {
        bar = dw_format(e, "dw_rt_own_mbarrier(%s, %s)", dw_site_here(e), bar);
    }
    dw_emit(e, "dw_op_mbarrier_%s(%s, %u, %s, %s);", (const char *)name, dw_site_here(e),
            dw_take_mbarrier_scope(e), bar, dw_read_u32(e, &operands[1]));
}

/* Only an arrival that wants no token can be at another CTA's barrier. */
static bool may_be_remote(dw_emitter *e, dw_ptx_space space, uint32_t form)
{
    const bool could =
        e->statement->operands.items->kind == DW_PTX_SINK && (form & DW_ARRIVE_NO_COMPLETE) == 0;
    if (space == DW_PTX_SHARED_CLUSTER && !could) {
        dw_refuse(e, "in `.shared::cluster` it has no token and no `.noComplete`");
    }
    return space == DW_PTX_SHARED_CLUSTER ||
           (space == DW_PTX_GENERIC && could && e->translation->module->sm >= 90);
}

static void emit_arrive(dw_emitter *e, const void *drops)
{
    static const char *const variants[] = {"noComplete", "expect_tx", NULL};
    static const uint32_t forms[] = {DW_ARRIVE_NO_COMPLETE, DW_ARRIVE_EXPECT_TX, DW_ARRIVE_PLAIN};
    const uint32_t variant = forms[dw_take_choice(e, variants, 2)];
    const dw_ptx_operand *operands = dw_operands_between(e, variant == DW_ARRIVE_PLAIN ? 2 : 3, 3);
    const dw_ptx_space space = dw_take_shared_space(e, true);
    const uint32_t form = variant | (drops != NULL ? DW_ARRIVE_DROP : 0) |
                          (may_be_remote(e, space, variant) ? DW_ARRIVE_REMOTE : 0);
    const char *amount = e->statement->operands.count == 3 ? dw_read_u32(e, &operands[2]) : "1";
    const bool expects = variant == DW_ARRIVE_EXPECT_TX;
    take_object_type(e);
    dw_write(e, operands, DW_PTX_B64, "dw_op_mbarrier_arrive(%s, %u, %u, %u, %s, %s, %s)",
             dw_site_here(e), form, dw_take_relaxed_or(e, DW_RELEASE), dw_take_mbarrier_scope(e),
             dw_lone_address(e, &operands[1], space), expects ? "1" : amount,
             expects ? amount : "0");
}

/* The C for all operands from `by` to the token or parity. */
static const char *take_question(dw_emitter *e, const dw_ptx_operand *operands)
{
    const bool by_parity = dw_take(e, "parity");
    const dw_order order = dw_take_relaxed_or(e, DW_ACQUIRE);
    const dw_scope scope = dw_take_mbarrier_scope(e);
    const char *bar = own_barrier(e, &operands[1]);
    return dw_format(e, "%u, %u, %u, %s, %s", by_parity ? DW_BY_PARITY : DW_BY_TOKEN, order, scope,
                     bar, dw_read(e, &operands[2], by_parity ? DW_PTX_U32 : DW_PTX_B64));
}

static void emit_blocking_wait(dw_emitter *e, const char *question, uint32_t evidence)
{
    if (evidence != 0) {
        dw_emit(e, "dw_rt_wait_after_try(%s, %s, tried[%u]);", dw_site_here(e), question, evidence);
    } else {
        dw_emit(e, "dw_op_mbarrier_wait(%s, DW_WAIT_BLOCK, %s, 0);", dw_site_here(e), question);
    }
    dw_write(e, e->statement->operands.items, DW_PTX_PRED, "1");
}

static void emit_wait(dw_emitter *e, const void *may_sleep)
{
    const dw_wait_plan plan = dw_plan_of(e);
    const dw_ptx_operand *operands = dw_operands_between(e, 3, may_sleep != NULL ? 4 : 3);
    const char *question = take_question(e, operands);
    const bool hinted = e->statement->operands.count == 4;
    const char *hint = hinted ? dw_read_u32(e, &operands[3]) : "0";
    const dw_wait_form form = hinted              ? DW_WAIT_TRY_HINT
                              : may_sleep != NULL ? DW_WAIT_TRY
                                                  : DW_WAIT_TEST;
    dw_require_target(e, may_sleep != NULL ? 90 : 80);
    if (plan.blocks) {
        emit_blocking_wait(e, question, plan.evidence);
        return;
    }
    dw_emit(e, "dw_rt_before_test(c);");
    if (plan.evidence != 0) {
        dw_write(e, operands, DW_PTX_PRED, "dw_rt_try_early(%s, %u, %s, %s, &tried[%u])",
                 dw_site_here(e), form, question, hint, plan.evidence);
    } else {
        dw_write(e, operands, DW_PTX_PRED, "dw_op_mbarrier_wait(%s, %u, %s, %s)", dw_site_here(e),
                 form, question, hint);
    }
}

static void emit_pending_count(dw_emitter *e, const void *data)
{
    (void)data;
    take_object_type(e);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, operands, DW_PTX_U32, "dw_op_mbarrier_pending_count(%s, %s)", dw_site_here(e),
             dw_read(e, &operands[1], DW_PTX_B64));
}

static void emit_copy_arrive(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_op_cp_async_mbarrier_arrive(%s, %d, %s);", dw_site_here(e), dw_take(e, "noinc"),
            own_barrier(e, dw_operands(e, 1)));
}

const dw_instruction dw_mbarrier_instructions[] = {
    {"mbarrier.init", emit_init, NULL, 0},
    {"mbarrier.inval", emit_inval, NULL, 0},
    {"mbarrier.expect_tx", emit_tx, "expect_tx", 0},
    {"mbarrier.complete_tx", emit_tx, "complete_tx", 0},
    {"mbarrier.arrive", emit_arrive, NULL, 0},
    {"mbarrier.arrive_drop", emit_arrive, "", 0},
    {"mbarrier.test_wait", emit_wait, NULL, 0},
    {"mbarrier.try_wait", emit_wait, "", 0},
    {"mbarrier.pending_count", emit_pending_count, NULL, 0},
    {"cp.async.mbarrier.arrive", emit_copy_arrive, NULL, 0},
    {0},
};
