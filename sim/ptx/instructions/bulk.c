/* PTX ISA: cp.async.bulk, cp.reduce.async.bulk and cp.async.bulk.prefetch, each also with .tensor;
 * prefetch.tensormap. */
#include <drywarp/detail/bulk.h>

#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

/* A load goes from global to shared memory, a store back, and a send from shared memory to a peer.
 */
typedef enum direction { LOAD, STORE, SEND } direction;

typedef struct route {
    direction direction;
    dw_ptx_space to;
    bool multicast;
} route;

static route take_route(dw_emitter *e)
{
    static const char *const unmodelled[] = {"ignore_oob", "cp_mask", "cta_group::1",
                                             "cta_group::2", NULL};
    dw_refuse_unmodelled(e, unmodelled);
    const dw_ptx_space to = dw_take_space(e);
    const dw_ptx_space from = dw_take_space(e);
    if (to == DW_PTX_GLOBAL && from == DW_PTX_SHARED) {
        dw_require(e, "bulk_group");
        return (route){STORE, to, false};
    }
    const bool loads =
        from == DW_PTX_GLOBAL && (to == DW_PTX_SHARED || to == DW_PTX_SHARED_CLUSTER);
    if (!loads && (from != DW_PTX_SHARED || to != DW_PTX_SHARED_CLUSTER)) {
        dw_refuse(e, "it cannot copy between those state spaces");
    }
    dw_require(e, DW_ON_MBARRIER);
    return (route){loads ? LOAD : SEND, to,
                   loads && to == DW_PTX_SHARED_CLUSTER && dw_take(e, "multicast::cluster")};
}

static const dw_ptx_operand *operands_before_policy(dw_emitter *e, uint32_t count)
{
    return dw_operands_before_policy(e, count, count).items;
}

/* The C for a load's barrier and for the mask that may follow it. */
static const char *barrier_and_mask(dw_emitter *e, route path, const dw_ptx_operand *bar)
{
    return dw_format(e, "%s, %s", dw_lone_address(e, bar, path.to),
                     path.multicast ? dw_read(e, bar + 1, DW_PTX_B16) : "0");
}

/* `call` ends where the addresses begin. */
static void emit_from_shared(dw_emitter *e, route path, const char *call)
{
    const bool stores = path.direction == STORE;
    const dw_ptx_operand *operands = stores ? operands_before_policy(e, 3) : dw_operands(e, 4);
    dw_emit(e, "%s, %s%s, %s, %s", call, stores ? "(void *)" : "",
            dw_lone_address(e, &operands[0], path.to),
            dw_lone_address(e, &operands[1], DW_PTX_SHARED), dw_read_u32(e, &operands[2]));
    if (!stores) {
        dw_emit(e, ", %s", dw_lone_address(e, &operands[3], path.to));
    }
    dw_emit(e, ");");
}

static const char *name_of(route path)
{
    return path.direction == STORE ? "store" : "send";
}

static void emit_copy(dw_emitter *e, const void *data)
{
    (void)data;
    const route path = take_route(e);
    if (path.direction != LOAD) {
        emit_from_shared(e, path, dw_format(e, "dw_op_bulk_%s(%s", name_of(path), dw_site_here(e)));
        return;
    }
    const dw_ptx_operand *operands = operands_before_policy(e, 4 + path.multicast);
    dw_emit(e, "dw_op_bulk_load(%s, %d, %s, %s, %s, %s);", dw_site_here(e), path.multicast,
            dw_copy_destination(e, &operands[0], path.to),
            dw_pointer_in(e, &operands[1], DW_PTX_GLOBAL), dw_read_u32(e, &operands[2]),
            barrier_and_mask(e, path, &operands[3]));
}

/* DW_DATA_U8 for a type that no reduction has. */
static dw_data_type data_type_of(dw_ptx_type type)
{
    static const dw_data_type types[DW_PTX_NO_TYPE] = {
        [DW_PTX_B32] = DW_DATA_U32, [DW_PTX_U32] = DW_DATA_U32,   [DW_PTX_S32] = DW_DATA_S32,
        [DW_PTX_B64] = DW_DATA_U64, [DW_PTX_U64] = DW_DATA_U64,   [DW_PTX_S64] = DW_DATA_S64,
        [DW_PTX_F16] = DW_DATA_F16, [DW_PTX_BF16] = DW_DATA_BF16, [DW_PTX_F32] = DW_DATA_F32,
        [DW_PTX_F64] = DW_DATA_F64};
    return types[type];
}

static bool reduction_exists(direction towards, dw_operation operation, dw_data_type type)
{
    return towards == STORE ? DW_REDUCES_IN_GLOBAL(operation, type)
                            : towards == SEND && DW_REDUCES_IN_SHARED(operation, type);
}

static void emit_reduce(dw_emitter *e, const void *data)
{
    (void)data;
    const route path = take_route(e);
    const dw_operation operation = dw_take_reduction(e);
    const dw_ptx_type type = dw_take_type(e, UINT32_MAX);
    dw_require_fitting_type(e, operation, type);
    if (!reduction_exists(path.direction, operation, data_type_of(type))) {
        dw_refuse(e, "there is no such reduction between those state spaces");
    }
    if (operation == DW_ADD && (type == DW_PTX_F16 || type == DW_PTX_BF16)) {
        dw_require(e, "noftz");
    }
    emit_from_shared(e, path,
                     dw_format(e, "dw_op_bulk_reduce_%s(%s, %u, %u", name_of(path), dw_site_here(e),
                               operation, data_type_of(type)));
}

static void require_prefetch_route(dw_emitter *e)
{
    dw_require(e, "L2");
    dw_require(e, "global");
}

static void emit_prefetch(dw_emitter *e, const void *data)
{
    (void)data;
    require_prefetch_route(e);
    const dw_ptx_operand *operands = operands_before_policy(e, 2);
    dw_emit(e, "dw_op_bulk_prefetch(%s, %s, %s);", dw_site_here(e),
            dw_pointer_in(e, &operands[0], DW_PTX_GLOBAL), dw_read_u32(e, &operands[1]));
}

static uint32_t take_tiled_rank(dw_emitter *e)
{
    static const char *const ranks[] = {"1d", "2d", "3d", "4d", "5d", NULL};
    static const char *const unmodelled[] = {
        "im2col",        "im2col_no_offs", "im2col::w", "im2col::w::128",
        "tile::gather4", "tile::scatter4", NULL};
    dw_refuse_unmodelled(e, unmodelled);
    (void)dw_take(e, "tile");
    return 1 + dw_require_choice(e, ranks);
}

/* The C for the two parts of [map, {coordinates}]. */
typedef struct box {
    const char *map;
    const char *corner;
} box;

static box box_in(dw_emitter *e, const dw_ptx_operand *brackets, uint32_t rank)
{
    if (brackets->kind != DW_PTX_ADDRESS || brackets->count != 2) {
        dw_refuse(e, "it needs a map and coordinates, as in `[map, {x, y}]`");
    }
    const dw_ptx_operand *coordinates = dw_vector_items(e, &brackets->items[1], rank);
    const char *corner = dw_read_u32(e, coordinates);
    for (uint32_t i = 1; i < DW_TENSOR_MAX_RANK; i++) {
        corner = dw_format(e, "%s, %s", corner, i < rank ? dw_read_u32(e, &coordinates[i]) : "0");
    }
    return (box){dw_format(e, "(void *)%s", dw_address_in(e, brackets, DW_PTX_GENERIC)), corner};
}

/* `call` ends where the map begins. */
static void emit_tensor_outward(dw_emitter *e, route path, uint32_t rank, const char *call)
{
    if (path.direction != STORE) {
        dw_refuse(e, "it cannot copy between those state spaces");
    }
    const dw_ptx_operand *operands = operands_before_policy(e, 2);
    const box to = box_in(e, &operands[0], rank);
    dw_emit(e, "%s, %s, %s, %s);", call, to.map, dw_lone_address(e, &operands[1], DW_PTX_SHARED),
            to.corner);
}

static void emit_tensor_copy(dw_emitter *e, const void *data)
{
    (void)data;
    const uint32_t rank = take_tiled_rank(e);
    const route path = take_route(e);
    if (path.direction != LOAD) {
        emit_tensor_outward(e, path, rank,
                            dw_format(e, "dw_op_tensor_store(%s, %u", dw_site_here(e), rank));
        return;
    }
    const dw_ptx_operand *operands = operands_before_policy(e, 3 + path.multicast);
    const box from = box_in(e, &operands[1], rank);
    dw_emit(e, "dw_op_tensor_load(%s, %u, %d, %s, %s, %s, %s);", dw_site_here(e), rank,
            path.multicast, dw_copy_destination(e, &operands[0], path.to), from.map,
            barrier_and_mask(e, path, &operands[2]), from.corner);
}

static void emit_tensor_reduce(dw_emitter *e, const void *data)
{
    (void)data;
    const uint32_t rank = take_tiled_rank(e);
    const route path = take_route(e);
    emit_tensor_outward(e, path, rank,
                        dw_format(e, "dw_op_tensor_reduce(%s, %u, %u", dw_site_here(e), rank,
                                  dw_take_reduction(e)));
}

static void emit_tensor_prefetch(dw_emitter *e, const void *data)
{
    (void)data;
    const uint32_t rank = take_tiled_rank(e);
    require_prefetch_route(e);
    const box from = box_in(e, operands_before_policy(e, 1), rank);
    dw_emit(e, "dw_op_tensor_prefetch(%s, %u, %s, %s);", dw_site_here(e), rank, from.map,
            from.corner);
}

static void emit_prefetch_map(dw_emitter *e, const void *space)
{
    dw_emit(e, "dw_op_prefetch_tensormap(%s, %s);", dw_site_here(e),
            dw_pointer_in(e, dw_operands(e, 1), *(const dw_ptx_space *)space));
}

static void emit_unmodelled(dw_emitter *e, const void *what)
{
    dw_refuse(e, "%s is not modelled", (const char *)what);
}

const dw_instruction dw_bulk_instructions[] = {
    {"cp.async.bulk", emit_copy, NULL, 0},
    {"cp.reduce.async.bulk", emit_reduce, NULL, 0},
    {"cp.async.bulk.prefetch", emit_prefetch, NULL, 0},
    {"cp.async.bulk.tensor", emit_tensor_copy, NULL, 0},
    {"cp.reduce.async.bulk.tensor", emit_tensor_reduce, NULL, 0},
    {"cp.async.bulk.prefetch.tensor", emit_tensor_prefetch, NULL, 0},
    {"prefetch.tensormap", emit_prefetch_map, &(const dw_ptx_space){DW_PTX_GENERIC}, 0},
    {"prefetch.const.tensormap", emit_prefetch_map, &(const dw_ptx_space){DW_PTX_CONST}, 0},
    {"prefetch.param.tensormap", emit_prefetch_map, &(const dw_ptx_space){DW_PTX_PARAM}, 0},
    {"tensormap", emit_unmodelled, "changing a tensor map in a kernel", 0},
    {"multimem", emit_unmodelled, "memory that spans several GPUs", 0},
    {0},
};
