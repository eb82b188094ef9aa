/* Bulk copies. PTX ISA: cp.async.bulk, cp.reduce.async.bulk, cp.async.bulk.prefetch. */
#include <drywarp/detail/bulk.h>

#include "isa/bulk_copy.h"
#include "isa/instruction.h"

static const dw_bulk_name copying = DW_BULK_NAME("cp.async.bulk");
static const dw_bulk_name reducing = DW_BULK_NAME("cp.reduce.async.bulk");
static const dw_bulk_name prefetching = DW_BULK_NAME("cp.async.bulk.prefetch");

/* The caller, or NULL if it has nothing to do. A GPU takes any addresses with a size of 0. */
static dw_thread *enter_copy(const dw_site *site, const dw_bulk_name *name, uint32_t bytes)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return NULL;
    }
    dw_require_sm(self, 90, name->plain);
    if (bytes % DW_CHUNK_BYTES != 0) {
        dw_fail(self, DW_KIND_COPY_SIZE, "%s is given %u bytes, which is not a multiple of 16",
                name->quoted, bytes);
    }
    return bytes == 0 ? NULL : self;
}

static dw_bulk_copy describe(const dw_bulk_name *name, dw_place far, dw_operation reduction,
                             dw_data_type type)
{
    return (dw_bulk_copy){.name = name,
                          .origin = DW_ORIGIN_BULK_COPY,
                          .box = dw_box_of_bytes((uintptr_t)far.host, (uint32_t)far.bytes),
                          .far = far,
                          .reduction = reduction,
                          .type = type};
}

void dw_op_bulk_load(const dw_site *site, bool multicast, dw_address to, const void *from,
                     uint32_t bytes, dw_address bar, uint16_t mask)
{
    dw_thread *self = enter_copy(site, &copying, bytes);
    if (self == NULL) {
        return;
    }
    const dw_place source =
        dw_locate(self, dw_address_of_pointer(from),
                  (dw_demand){copying.read, bytes, DW_CHUNK_BYTES, DW_SPACE_GLOBAL});
    const dw_bulk_copy copy = describe(&copying, source, DW_NO_REDUCTION, DW_DATA_U8);
    dw_bulk_issue_inward(self, &copy, (dw_bulk_target){to, bar, multicast, mask});
}

void dw_op_bulk_reduce_store(const dw_site *site, dw_operation operation, dw_data_type type,
                             void *to, dw_address from, uint32_t bytes)
{
    const dw_bulk_name *name = operation == DW_NO_REDUCTION ? &copying : &reducing;
    dw_thread *self = enter_copy(site, name, bytes);
    if (self == NULL) {
        return;
    }
    const dw_place destination =
        dw_locate(self, dw_address_of_pointer(to),
                  (dw_demand){name->write, bytes, DW_CHUNK_BYTES, DW_SPACE_GLOBAL});
    const dw_bulk_copy copy = describe(name, destination, operation, type);
    dw_bulk_issue_outward(self, &copy, from);
}

void dw_op_bulk_store(const dw_site *site, void *to, dw_address from, uint32_t bytes)
{
    dw_op_bulk_reduce_store(site, DW_NO_REDUCTION, DW_DATA_U8, to, from, bytes);
}

void dw_op_bulk_reduce_send(const dw_site *site, dw_operation operation, dw_data_type type,
                            dw_address to, dw_address from, uint32_t bytes, dw_address bar)
{
    const dw_bulk_name *name = operation == DW_NO_REDUCTION ? &copying : &reducing;
    dw_thread *self = enter_copy(site, name, bytes);
    if (self == NULL) {
        return;
    }
    const dw_place source =
        dw_locate(self, from, (dw_demand){name->read, bytes, DW_CHUNK_BYTES, DW_SPACE_OWN_SHARED});
    const dw_bulk_copy copy = describe(name, source, operation, type);
    dw_bulk_issue_inward(self, &copy, (dw_bulk_target){.tile = to, .bar = bar});
}

void dw_op_bulk_send(const dw_site *site, dw_address to, dw_address from, uint32_t bytes,
                     dw_address bar)
{
    dw_op_bulk_reduce_send(site, DW_NO_REDUCTION, DW_DATA_U8, to, from, bytes, bar);
}

/* It reads nothing, so it may run past an allocation. */
void dw_op_bulk_prefetch(const dw_site *site, const void *from, uint32_t bytes)
{
    const dw_thread *self = enter_copy(site, &prefetching, bytes);
    if (self != NULL && (uintptr_t)from % DW_CHUNK_BYTES != 0) {
        dw_fail(self, DW_KIND_MISALIGNED, "%s is given an address that is not aligned to 16 bytes",
                prefetching.quoted);
    }
}
