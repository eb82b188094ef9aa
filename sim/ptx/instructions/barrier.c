/* PTX ISA: bar, barrier, barrier.cluster, griddepcontrol, pmevent. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

static dw_alignment take_alignment(dw_emitter *e)
{
    return dw_take(e, "aligned") ? DW_ALIGNED : DW_UNALIGNED;
}

static dw_barrier_form take_form(dw_emitter *e)
{
    static const char *const forms[] = {"sync", "arrive", "red", NULL};
    static const char *const reductions[] = {"popc", "and", "or", NULL};
    const uint32_t form = dw_require_choice(e, forms);
    return (dw_barrier_form)(form +
                             (form == DW_BARRIER_POPC ? dw_require_choice(e, reductions) : 0));
}

static void emit_barrier(dw_emitter *e, const void *is_always_aligned)
{
    (void)dw_take(e, "cta");
    const dw_alignment alignment = is_always_aligned != NULL ? DW_ALIGNED : take_alignment(e);
    const dw_barrier_form form = take_form(e);
    const bool reduces = form >= DW_BARRIER_POPC;
    const uint32_t most = reduces ? 4 : 2;
    const dw_ptx_operand *operands =
        dw_operands_between(e, form == DW_BARRIER_ARRIVE ? most : most - 1, most);
    const uint32_t count = e->statement->operands.count;
    const dw_ptx_operand *id = &operands[reduces];
    const char *call =
        dw_format(e, "dw_op_barrier(%s, %u, %u, %s, %s, %s)", dw_site_here(e), form, alignment,
                  dw_read_u32(e, id), count == most ? dw_read_u32(e, id + 1) : "0",
                  reduces ? dw_read(e, &operands[count - 1], DW_PTX_PRED) : "0");
    if (reduces) {
        const uint32_t type = form == DW_BARRIER_POPC ? DW_PTX_SET(U32) : DW_PTX_SET(PRED);
        dw_write(e, operands, dw_take_type(e, type), "%s", call);
    } else {
        dw_emit(e, "%s;", call);
    }
}

static void emit_cluster_arrive(dw_emitter *e, const void *data)
{
    (void)data;
    (void)dw_operands(e, 0);
    const dw_order order = dw_take_relaxed_or(e, DW_RELEASE);
    dw_emit(e, "dw_op_cluster_arrive(%s, %u, %u);", dw_site_here(e), order, take_alignment(e));
}

static void emit_cluster_wait(dw_emitter *e, const void *data)
{
    (void)data;
    (void)dw_operands(e, 0);
    (void)dw_take(e, "acquire");
    dw_emit(e, "dw_op_cluster_wait(%s, %u);", dw_site_here(e), take_alignment(e));
}

/* A launch begins only when those before it have ended. */
static void emit_griddepcontrol(dw_emitter *e, const void *data)
{
    static const char *const actions[] = {"wait", "launch_dependents", NULL};
    (void)data;
    (void)dw_require_choice(e, actions);
    (void)dw_operands(e, 0);
    dw_require_target(e, 90);
}

/* Only a profiler sees it. */
static void emit_pmevent(dw_emitter *e, const void *data)
{
    (void)data;
    (void)dw_immediate(e, dw_operands(e, 1), dw_take(e, "mask") ? UINT16_MAX : 15);
}

const dw_instruction dw_barrier_instructions[] = {
    {"bar", emit_barrier, "", 0},
    {"barrier", emit_barrier, NULL, 0},
    {"barrier.cluster.arrive", emit_cluster_arrive, NULL, 0},
    {"barrier.cluster.wait", emit_cluster_wait, NULL, 0},
    {"griddepcontrol", emit_griddepcontrol, NULL, 0},
    {"pmevent", emit_pmevent, NULL, 0},
    {0},
};
