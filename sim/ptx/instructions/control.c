/* PTX ISA: bra, brx.idx, ret, exit, trap, brkpt. */
#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"

static const char *jump_to(dw_emitter *e, const dw_ptx_operand *label)
{
    if (label->kind != DW_PTX_SYMBOL || label->symbol->kind != DW_PTX_LABEL || label->bits != 0) {
        dw_refuse(e, "its target must be a label");
    }
    dw_emitted *emitted = e->emitted;
    emitted->jumps =
        dw_ptx_grown(e->work, (void *)emitted->jumps, emitted->jump_count, sizeof(void *));
    emitted->jumps[emitted->jump_count++] = label->symbol;
    emitted->leaves = true;
    return dw_format(e, "goto l%u;", label->symbol->number);
}

/* Lanes run apart, so a promise that they go the same way changes nothing. */
static void accept_uniform(dw_emitter *e)
{
    (void)dw_take(e, "uni");
}

static void emit_bra(dw_emitter *e, const void *data)
{
    (void)data;
    accept_uniform(e);
    if (dw_plan_of(e).is_endless) {
        dw_emit(e, "dw_rt_loop_forever(%s);", dw_site_here(e));
    }
    dw_emit(e, "%s", jump_to(e, dw_operands(e, 1)));
}

static void emit_brx(dw_emitter *e, const void *data)
{
    (void)data;
    accept_uniform(e);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    if (operands[1].kind != DW_PTX_SYMBOL || operands[1].symbol->kind != DW_PTX_TARGETS) {
        dw_refuse(e, "it needs a list of `.branchtargets`");
    }
    const dw_ptx_operand *targets = operands[1].symbol->targets;
    dw_emit(e, "switch (%s) {", dw_read(e, &operands[0], DW_PTX_U32));
    for (uint32_t i = 0; i < targets->count; i++) {
        dw_emit(e, "case %u: %s", i, jump_to(e, &targets->items[i]));
    }
    dw_emit(e, "} dw_rt_crash(%s, \"`brx.idx` has an index beyond its targets\");",
            dw_site_here(e));
}

static void emit_leave(dw_emitter *e, const void *before)
{
    accept_uniform(e);
    (void)dw_operands(e, 0);
    e->emitted->leaves = e->emitted->has_effect = true;
    dw_emit(e, "%sgoto done;", (const char *)before);
}

static void emit_trap(dw_emitter *e, const void *data)
{
    (void)data;
    (void)dw_operands(e, 0);
    e->emitted->leaves = true;
    dw_emit(e, "dw_op_trap(%s);", dw_site_here(e));
}

const dw_instruction dw_control_instructions[] = {
    {"bra", emit_bra, NULL, 0},
    {"brx.idx", emit_brx, NULL, 0},
    {"ret", emit_leave, "", 0},
    {"exit", emit_leave, "c->has_exited = 1;", 0},
    {"trap", emit_trap, NULL, 0},
    {"brkpt", emit_trap, NULL, 0},
    {0},
};
