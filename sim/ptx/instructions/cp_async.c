/* PTX ISA: cp.async, and the groups of both kinds of copy. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

/* From src-size, or from the predicate ignore-src. */
static const char *source_bytes(dw_emitter *e, const dw_ptx_operand *operand, uint32_t bytes)
{
    return dw_ptx_is_register(operand) && operand->symbol->type == DW_PTX_PRED
               ? dw_format(e, "%s ? 0 : %u", dw_read(e, operand, DW_PTX_PRED), bytes)
               : dw_read_u32(e, operand);
}

static void emit_copy(dw_emitter *e, const void *data)
{
    static const char *const levels[] = {"ca", "cg", NULL};
    static const char *const prefetches[] = {"L2::64B", "L2::128B", "L2::256B", NULL};
    (void)data;
    const uint32_t level = dw_require_choice(e, levels);
    (void)dw_take_choice(e, prefetches, 0);
    const dw_ptx_space to = dw_take_space(e);
    if (to != DW_PTX_SHARED || dw_take_space(e) != DW_PTX_GLOBAL) {
        dw_refuse(e, "it copies only from `.global` to `.shared::cta`");
    }
    const dw_ptx_operand operands = dw_operands_before_policy(e, 3, 4);
    const uint32_t bytes = (uint32_t)dw_immediate(e, &operands.items[2], 16);
    if (bytes != 16 && (level == DW_CACHE_GLOBAL || (bytes != 4 && bytes != 8))) {
        dw_refuse(e, "it copies %s bytes", level == DW_CACHE_GLOBAL ? "16" : "4, 8 or 16");
    }
    dw_emit(e, "dw_op_cp_async(%s, %u, %u, %s, %s, %s);", dw_site_here(e), level, bytes,
            dw_lone_address(e, &operands.items[0], to),
            dw_pointer_in(e, &operands.items[1], DW_PTX_GLOBAL),
            operands.count == 4 ? source_bytes(e, &operands.items[3], bytes)
                                : dw_format(e, "%u", bytes));
}

static void emit_bare(dw_emitter *e, const void *name)
{
    (void)dw_operands(e, 0);
    dw_emit(e, "dw_op_%s(%s);", (const char *)name, dw_site_here(e));
}

static uint32_t newest_groups(dw_emitter *e)
{
    return (uint32_t)dw_immediate(e, dw_operands(e, 1), INT32_MAX);
}

static void emit_wait_group(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_op_cp_async_wait_group(%s, %u);", dw_site_here(e), newest_groups(e));
}

static void emit_bulk_wait_group(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_op_bulk_wait_group(%s, %u, %d);", dw_site_here(e), newest_groups(e),
            dw_take(e, "read"));
}

const dw_instruction dw_cp_async_instructions[] = {
    {"cp.async", emit_copy, NULL, 0},
    {"cp.async.commit_group", emit_bare, "cp_async_commit_group", 0},
    {"cp.async.wait_all", emit_bare, "cp_async_wait_all", 0},
    {"cp.async.wait_group", emit_wait_group, NULL, 0},
    {"cp.async.bulk.commit_group", emit_bare, "bulk_commit_group", 0},
    {"cp.async.bulk.wait_group", emit_bulk_wait_group, NULL, 0},
    {0},
};
