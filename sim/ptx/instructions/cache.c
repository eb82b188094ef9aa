/* PTX ISA: prefetch, prefetchu, applypriority, createpolicy, discard. There is no cache, so all but
 * the last only have their form checked. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

enum { LINE_BYTES = 128 };

static dw_ptx_space take_global(dw_emitter *e)
{
    return dw_take(e, "global") ? DW_PTX_GLOBAL : DW_PTX_GENERIC;
}

static void emit_prefetch(dw_emitter *e, const void *data)
{
    (void)data;
    static const char *const targets[] = {"L1", "L2", "L2::evict_last", "L2::evict_normal", NULL};
    (void)dw_require_choice(e, targets);
    (void)dw_lone_address(e, dw_operands(e, 1), dw_take_space(e));
}

static const char *line_address(dw_emitter *e, const char *level)
{
    dw_require(e, level);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    if (operands[1].kind != DW_PTX_INTEGER || operands[1].bits != LINE_BYTES) {
        dw_refuse(e, "its size must be %d", LINE_BYTES);
    }
    return dw_lone_address(e, &operands[0], take_global(e));
}

static void emit_applypriority(dw_emitter *e, const void *data)
{
    (void)data;
    (void)line_address(e, "L2::evict_normal");
}

static void emit_discard(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_rt_discard(%s, %s);", dw_site_here(e), line_address(e, "L2"));
}

static void take_priorities(dw_emitter *e)
{
    static const char *const priorities[] = {"L2::evict_last", "L2::evict_normal",
                                             "L2::evict_first", "L2::evict_unchanged", NULL};
    (void)dw_require_choice(e, priorities);
    (void)dw_take_choice(e, &priorities[2], 0);
}

/* A policy is opaque, so any value will do. */
static void emit_createpolicy(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = NULL;
    if (dw_take(e, "cvt")) {
        dw_require(e, "L2");
        operands = dw_operands(e, 2);
        (void)dw_read(e, &operands[1], DW_PTX_B64);
    } else if (dw_take(e, "range")) {
        take_priorities(e);
        operands = dw_operands(e, 4);
        (void)dw_lone_address(e, &operands[1], take_global(e));
        (void)dw_read_u32(e, &operands[2]);
        (void)dw_read_u32(e, &operands[3]);
    } else {
        (void)dw_take(e, "fractional");
        take_priorities(e);
        operands = dw_operands_between(e, 1, 2);
        (void)dw_read(e, &operands[e->statement->operands.count - 1], DW_PTX_F32);
    }
    dw_write(e, operands, dw_take_type(e, DW_PTX_SET(B64)), "0");
}

const dw_instruction dw_cache_instructions[] = {
    {"prefetch", emit_prefetch, NULL, 0},           {"prefetchu", emit_prefetch, NULL, 0},
    {"applypriority", emit_applypriority, NULL, 0}, {"discard", emit_discard, NULL, 0},
    {"createpolicy", emit_createpolicy, NULL, 0},   {0},
};
