/* PTX ISA: bar.warp.sync, shfl.sync, vote.sync, match.sync, redux.sync, elect.sync, activemask,
 * nanosleep. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

static void require_sync(dw_emitter *e)
{
    if (!dw_take(e, "sync")) {
        dw_refuse(e, "without `.sync` it relies on lanes in lockstep, which sm_70 ended");
    }
}

/* Of `d|p`, or of a lone `d`. */
static const dw_ptx_operand *value_of(const dw_ptx_operand *destination)
{
    return destination->kind == DW_PTX_PAIR ? destination->items : destination;
}

static void write_predicate_of(dw_emitter *e, const dw_ptx_operand *destination, const char *value)
{
    if (destination->kind == DW_PTX_PAIR) {
        dw_write(e, &destination->items[1], DW_PTX_PRED, "%s", value);
    }
}

static void emit_syncwarp(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_op_syncwarp(%s, %s);", dw_site_here(e), dw_read_u32(e, dw_operands(e, 1)));
}

static void emit_shfl(dw_emitter *e, const void *data)
{
    static const char *const modes[] = {"idx", "up", "down", "bfly", NULL};
    (void)data;
    require_sync(e);
    const uint32_t mode = DW_SHFL_IDX + dw_require_choice(e, modes);
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(B32));
    const dw_ptx_operand *operands = dw_operands(e, 5);
    const bool paired = operands->kind == DW_PTX_PAIR;
    dw_emit(e, "%s", paired ? "_Bool in_range;" : "");
    dw_write(e, value_of(operands), type, "dw_op_shfl(%s, %u, DW_TYPE_U32, %s, %s, %s, %s, %s)",
             dw_site_here(e), mode, dw_read_u32(e, &operands[4]), dw_read(e, &operands[1], type),
             dw_read_u32(e, &operands[2]), dw_read_u32(e, &operands[3]),
             paired ? "&in_range" : "0");
    write_predicate_of(e, operands, "in_range");
}

static void emit_vote(dw_emitter *e, const void *data)
{
    static const char *const modes[] = {"all", "any", "uni", "ballot", NULL};
    (void)data;
    require_sync(e);
    const uint32_t mode = dw_require_choice(e, modes);
    const dw_ptx_type type =
        dw_take_type(e, mode == DW_VOTE_BALLOT ? DW_PTX_SET(B32) : DW_PTX_SET(PRED));
    const dw_ptx_operand *operands = dw_operands(e, 3);
    dw_write(e, operands, type, "dw_op_vote(%s, %u, %s, %s)", dw_site_here(e), mode,
             dw_read_u32(e, &operands[2]), dw_read(e, &operands[1], DW_PTX_PRED));
}

static void emit_match(dw_emitter *e, const void *data)
{
    static const char *const modes[] = {"any", "all", NULL};
    (void)data;
    dw_require(e, "sync");
    const uint32_t mode = dw_require_choice(e, modes);
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(B32) | DW_PTX_SET(B64));
    const dw_ptx_operand *operands = dw_operands(e, 3);
    dw_emit(e, "dw_b32 lanes = dw_op_match(%s, %u, %u, %s, %s);", dw_site_here(e), mode,
            type == DW_PTX_B32 ? DW_TYPE_U32 : DW_TYPE_U64, dw_read_u32(e, &operands[2]),
            dw_read(e, &operands[1], type));
    dw_write(e, mode == DW_MATCH_ALL ? value_of(operands) : operands, DW_PTX_B32, "lanes");
    write_predicate_of(e, operands, "lanes != 0");
}

static void emit_redux(dw_emitter *e, const void *data)
{
    (void)data;
    dw_require(e, "sync");
    const dw_operation operation = dw_take_reduction(e);
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(U32) | DW_PTX_SET(S32) | DW_PTX_SET(B32));
    if (operation == DW_INC || operation == DW_DEC) {
        dw_refuse(e, "a warp has no such reduction");
    }
    dw_require_fitting_type(e, operation, type);
    const dw_ptx_operand *operands = dw_operands(e, 3);
    dw_write(e, operands, type, "dw_op_redux(%s, %u, %u, %s, %s)", dw_site_here(e), operation,
             type == DW_PTX_S32 ? DW_TYPE_S32 : DW_TYPE_U32, dw_read_u32(e, &operands[2]),
             dw_read(e, &operands[1], type));
}

static void emit_elect(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands(e, 2);
    if (operands->kind != DW_PTX_PAIR) {
        dw_refuse(e, "its destination must be a pair, as in `d|p`");
    }
    dw_emit(e, "dw_b32 leader = dw_op_elect(%s, DW_ELECT_LEADER, %s);", dw_site_here(e),
            dw_read_u32(e, &operands[1]));
    dw_write(e, value_of(operands), DW_PTX_U32, "leader");
    write_predicate_of(e, operands, "leader == c->scalars[DW_REGISTER_LANEID]");
}

static void emit_activemask(dw_emitter *e, const void *data)
{
    (void)data;
    dw_write(e, dw_operands(e, 1), dw_take_type(e, DW_PTX_SET(B32)), "dw_op_activemask(%s)",
             dw_site_here(e));
}

static void emit_nanosleep(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(U32));
    dw_emit(e, "dw_op_nanosleep(%s, %s);", dw_site_here(e), dw_read(e, dw_operands(e, 1), type));
}

const dw_instruction dw_warp_instructions[] = {
    {"bar.warp.sync", emit_syncwarp, NULL, 0},
    {"shfl", emit_shfl, NULL, 0},
    {"vote", emit_vote, NULL, 0},
    {"match", emit_match, NULL, 0},
    {"redux", emit_redux, NULL, 0},
    {"elect.sync", emit_elect, NULL, 0},
    {"activemask", emit_activemask, NULL, 0},
    {"nanosleep", emit_nanosleep, NULL, 0},
    {0},
};
