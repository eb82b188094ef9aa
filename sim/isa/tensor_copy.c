/* Tensor copies in tiled mode. PTX ISA: cp.async.bulk.tensor, cp.reduce.async.bulk.tensor,
 * cp.async.bulk.prefetch.tensor, prefetch. A GPU faults on each of the mistakes found here. */
#include <drywarp/detail/bulk.h>

#include "isa/bulk_copy.h"
#include "isa/instruction.h"

static const dw_bulk_name copying = DW_BULK_NAME("cp.async.bulk.tensor");
static const dw_bulk_name reducing = DW_BULK_NAME("cp.reduce.async.bulk.tensor");
static const dw_bulk_name prefetching = DW_BULK_NAME("cp.async.bulk.prefetch.tensor");

typedef struct request {
    const dw_bulk_name *name;
    const dw_tensor_map *map;
    uint32_t rank;
    int32_t corner[DW_TENSOR_MAX_RANK];
} request;

static void require_usable(const dw_thread *self, const request *wanted, const dw_tensor *tensor)
{
    const char *what = wanted->name->quoted;
    if (tensor->interleave != DW_INTERLEAVE_NONE) {
        dw_fail(self, DW_KIND_UNSUPPORTED, "%s is given an interleaved map, which is not modelled",
                what);
    }
    if (tensor->rank != wanted->rank) {
        dw_fail(self, DW_KIND_TENSOR_MAP, "%s is given %u coordinate%s for a map of rank %u", what,
                wanted->rank, wanted->rank == 1 ? "" : "s", tensor->rank);
    }
    for (uint32_t i = 0; i < tensor->rank; i++) {
        if (tensor->dims[i] > UINT64_C(1) << 31) {
            dw_fail(
                self, DW_KIND_TENSOR_MAP,
                "%s is given a map whose `dims[%u]` is above 2^31, which only the builder takes",
                what, i);
        }
    }
    const int64_t start = (int64_t)wanted->corner[0] * dw_data_type_bytes(tensor->type);
    if (start % DW_CHUNK_BYTES != 0) {
        dw_fail(self, DW_KIND_MISALIGNED,
                "%s has the innermost coordinate %d, or %lld bytes, which is not a multiple of 16",
                what, wanted->corner[0], (long long)start);
    }
}

/* The copy, but for its two ends. */
static dw_bulk_copy describe(const dw_thread *self, const request *wanted)
{
    dw_require_sm(self, 90, wanted->name->plain);
    const dw_place place =
        dw_locate(self, dw_address_of_pointer(wanted->map),
                  (dw_demand){"a tensor map", sizeof(dw_tensor_map), alignof(dw_tensor_map),
                              DW_SPACE_CONSTANT | DW_SPACE_GLOBAL});
    dw_tensor tensor;
    if (!dw_tensor_unpack(wanted->map, &tensor)) {
        dw_fail(self, DW_KIND_TENSOR_MAP,
                "%s is given a map that dw_tensor_map_encode_tiled did not make",
                wanted->name->quoted);
    }
    require_usable(self, wanted, &tensor);
    return (dw_bulk_copy){.name = wanted->name,
                          .origin = DW_ORIGIN_TENSOR_COPY,
                          .box = dw_box_at(&tensor, wanted->corner),
                          .map = place.space == DW_SPACE_GLOBAL ? place : (dw_place){0},
                          .type = tensor.type,
                          .fill = tensor.oob_fill};
}

/* Only what the box covers need exist, whatever size the map declares. */
static void locate_box(const dw_thread *self, dw_bulk_copy *copy, const char *what)
{
    const uint64_t span = dw_box_far_span(&copy->box);
    if (span != 0) {
        copy->far = dw_locate(self, dw_address_of_pointer((void *)(uintptr_t)copy->box.origin),
                              (dw_demand){what, span, 1, DW_SPACE_GLOBAL});
        copy->box.origin = (uintptr_t)copy->far.host;
    }
}

void dw_op_tensor_load(const dw_site *site, uint32_t rank, bool multicast, dw_address to,
                       const dw_tensor_map *map, dw_address bar, uint16_t mask, int32_t c0,
                       int32_t c1, int32_t c2, int32_t c3, int32_t c4)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_bulk_copy copy = describe(self, &(request){&copying, map, rank, {c0, c1, c2, c3, c4}});
    locate_box(self, &copy, copying.read);
    dw_bulk_issue_inward(self, &copy, (dw_bulk_target){to, bar, multicast, mask});
}

/* A bitwise bulk reduction has no type, but a tensor has one, and for that s64 will not do. */
static bool can_reduce(dw_operation operation, dw_data_type type)
{
    if (type >= DW_DATA_F32_FTZ) {
        return operation == DW_ADD;
    }
    return DW_REDUCES_IN_GLOBAL(operation, type) && (type != DW_DATA_S64 || operation < DW_AND);
}

static void require_reduction(const dw_thread *self, dw_operation operation, dw_data_type type)
{
    static const char *const operations[] = {"add", "min", "max", "inc", "dec", "and", "or", "xor"};
    static const char *const types[] = {"u8",  "u16", "u32",  "s32",     "u64",  "s64",     "f16",
                                        "f32", "f64", "bf16", "f32_ftz", "tf32", "tf32_ftz"};
    if (!can_reduce(operation, type)) {
        dw_fail(self, DW_KIND_TENSOR_MAP, "%s has no `%s` for a map of type %s", reducing.quoted,
                operations[operation - DW_ADD], types[type]);
    }
}

static void store(dw_thread *self, const request *wanted, dw_operation reduction, dw_address from)
{
    dw_bulk_copy copy = describe(self, wanted);
    for (uint32_t i = 0; i < wanted->rank; i++) {
        if (wanted->corner[i] < 0) {
            dw_fail(self, DW_KIND_OUT_OF_BOUNDS,
                    "%s stores at coordinate %d of dimension %u; only a load may start below 0",
                    wanted->name->quoted, wanted->corner[i], i);
        }
    }
    if (reduction != DW_NO_REDUCTION) {
        require_reduction(self, reduction, copy.type);
    }
    copy.reduction = reduction;
    locate_box(self, &copy, wanted->name->write);
    dw_bulk_issue_outward(self, &copy, from);
}

void dw_op_tensor_store(const dw_site *site, uint32_t rank, const dw_tensor_map *map,
                        dw_address from, int32_t c0, int32_t c1, int32_t c2, int32_t c3, int32_t c4)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        store(self, &(request){&copying, map, rank, {c0, c1, c2, c3, c4}}, DW_NO_REDUCTION, from);
    }
}

void dw_op_tensor_reduce(const dw_site *site, uint32_t rank, dw_operation operation,
                         const dw_tensor_map *map, dw_address from, int32_t c0, int32_t c1,
                         int32_t c2, int32_t c3, int32_t c4)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        store(self, &(request){&reducing, map, rank, {c0, c1, c2, c3, c4}}, operation, from);
    }
}

void dw_op_tensor_prefetch(const dw_site *site, uint32_t rank, const dw_tensor_map *map, int32_t c0,
                           int32_t c1, int32_t c2, int32_t c3, int32_t c4)
{
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        (void)describe(self, &(request){&prefetching, map, rank, {c0, c1, c2, c3, c4}});
    }
}

/* A mere hint, for which the ISA takes any address. */
void dw_op_prefetch_tensormap(const dw_site *site, const dw_tensor_map *map)
{
    (void)map;
    const dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, "prefetch.tensormap");
    }
}
