/* PTX ISA: mapa, getctarank, st.async, red.async. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

/* Whether the address is a shared one, and not generic. */
static bool take_cluster_space(dw_emitter *e)
{
    return dw_take(e, "shared::cluster");
}

static dw_ptx_type take_address_type(dw_emitter *e, bool shared)
{
    return dw_take_type(e, DW_PTX_SET(U64) | (shared ? DW_PTX_SET(U32) : 0));
}

static const char *read_address(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type,
                                bool shared)
{
    const char *address = dw_read(e, operand, type);
    return dw_format(e, shared ? "dw_address_of_integer((dw_b32)%s)" : "(void *)%s", address);
}

static void emit_mapa(dw_emitter *e, const void *data)
{
    (void)data;
    const bool shared = take_cluster_space(e);
    const dw_ptx_type type = take_address_type(e, shared);
    const dw_ptx_operand *operands = dw_operands(e, 3);
    dw_write(e, operands, type, "dw_op_mapa%s(%s, %s, %s)", shared ? "_shared" : "",
             dw_site_here(e), read_address(e, &operands[1], type, shared),
             dw_read_u32(e, &operands[2]));
}

static void emit_getctarank(dw_emitter *e, const void *data)
{
    (void)data;
    const bool shared = take_cluster_space(e);
    const dw_ptx_type type = take_address_type(e, shared);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, operands, DW_PTX_U32, "dw_op_getctarank%s(%s, %s)", shared ? "_shared" : "",
             dw_site_here(e), read_address(e, &operands[1], type, shared));
}

/* The C for the destination and the barrier, which are the first and the last operand. */
static const char *take_targets(dw_emitter *e)
{
    if (!dw_take(e, DW_ON_MBARRIER)) {
        dw_refuse(e, "without `." DW_ON_MBARRIER "` it needs sm_100");
    }
    const dw_ptx_space space = take_cluster_space(e) ? DW_PTX_SHARED_CLUSTER : DW_PTX_GENERIC;
    const dw_ptx_operand *operands = dw_operands(e, 3);
    return dw_format(e, "%s, %s", dw_lone_address(e, &operands[0], space),
                     dw_lone_address(e, &operands[2], space));
}

static void emit_st_async(dw_emitter *e, const void *data)
{
    static const char *const promises[] = {"weak", "cluster", NULL};
    static const char *const vectors[] = {"v1", "v2", "v4", NULL};
    (void)data;
    (void)dw_take_choice(e, promises, 0);
    const char *targets = take_targets(e);
    const uint32_t count = 1U << dw_take_choice(e, vectors, 0);
    const dw_ptx_type type = dw_take_type(
        e, DW_PTX_SET(B32) | DW_PTX_SET(U32) | DW_PTX_SET(S32) | DW_PTX_SET(F32) | DW_PTX_SET(B64) |
               DW_PTX_SET(U64) | DW_PTX_SET(S64) | DW_PTX_SET(F64) | DW_PTX_SET(B128));
    const uint32_t bytes = dw_ptx_bytes(type);
    if (count * bytes > 16) {
        dw_refuse(e, "it can store at most 16 bytes");
    }
    const dw_ptx_operand *items = dw_vector_items(e, &e->statement->operands.items[1], count);
    const char *values[] = {"0", "0", "0", "0"};
    for (uint32_t i = 0; i < count; i++) {
        values[i] = dw_read(e, &items[i], type);
    }
    if (type == DW_PTX_B128) {
        values[1] = dw_format(e, "%s >> 64", values[0]);
    }
    dw_emit(e, "dw_op_st_async(%s, %u, %u, %s, (dw_b64)%s, %s, %s, %s);", dw_site_here(e),
            bytes == sizeof(uint32_t) ? DW_TYPE_U32 : DW_TYPE_U64, type == DW_PTX_B128 ? 2 : count,
            targets, values[0], values[1], values[2], values[3]);
}

static void emit_red_async(dw_emitter *e, const void *data)
{
    (void)data;
    const char *targets = take_targets(e);
    dw_require(e, "relaxed");
    dw_require(e, "cluster");
    const dw_operation operation = dw_take_reduction(e);
    const uint32_t types = operation >= DW_AND   ? DW_PTX_SET(B32)
                           : operation >= DW_INC ? DW_PTX_SET(U32)
                                                 : DW_PTX_SET(U32) | DW_PTX_SET(S32);
    const dw_ptx_type type = dw_take_type(e, types | (operation == DW_ADD ? DW_PTX_SET(U64) : 0));
    dw_emit(e, "dw_op_red_async(%s, %u, %u, %s, %s);", dw_site_here(e), operation,
            type == DW_PTX_U64   ? DW_TYPE_U64
            : type == DW_PTX_S32 ? DW_TYPE_S32
                                 : DW_TYPE_U32,
            targets, dw_read(e, &e->statement->operands.items[1], type));
}

const dw_instruction dw_cluster_instructions[] = {
    {"mapa", emit_mapa, NULL, 0},
    {"getctarank", emit_getctarank, NULL, 0},
    {"st.async", emit_st_async, NULL, 0},
    {"red.async", emit_red_async, NULL, 0},
    {0},
};
