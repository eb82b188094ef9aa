/* Bulk copies (sm_90). PTX ISA: cp.async.bulk, cp.reduce.async.bulk, cp.async.bulk.prefetch.
 *
 * Sizes and both ends are multiples of 16 bytes. A shared end is a pointer or a 32-bit shared
 * address. A copy to shared memory completes its bytes on `bar`, which must be in the destination's
 * CTA; a copy to global memory joins the caller's next bulk group. Until then nobody may touch the
 * destination or change the source. These copies use the async proxy: ordinary writes to either
 * end need dw_fence_proxy_async before the copy. */
#ifndef DRYWARP_BULK_H
#define DRYWARP_BULK_H

#include <drywarp/detail/backend.h>
#include <drywarp/detail/bulk.h>

/* From global memory to the shared memory of the caller's CTA, or of a peer. */
#define dw_cp_async_bulk_to_shared(to, from, bytes, bar)                                           \
    DW_OPQ(bulk_load, (false), DW_ADDRESS(to), from, bytes, DW_ADDRESS(bar), 0)

/* The same to each CTA whose rank has its bit set in `mask`. Each gets the data at the offset of
 * `to`, and all the bytes on its own barrier at the offset of `bar`. */
#define dw_cp_async_bulk_multicast(to, from, bytes, bar, mask)                                     \
    DW_OPQ(bulk_load, (true), DW_ADDRESS(to), from, bytes, DW_ADDRESS(bar), (uint16_t)(mask))

/* From the CTA's shared memory to global memory, or to another CTA of the cluster. */
#define dw_cp_async_bulk_to_global(to, from, bytes) DW_OP(bulk_store, to, DW_ADDRESS(from), bytes)
#define dw_cp_async_bulk_to_peer(to, from, bytes, bar)                                             \
    DW_OP(bulk_send, DW_ADDRESS(to), DW_ADDRESS(from), bytes, DW_ADDRESS(bar))

/* As the last two, but each element is combined atomically with what is there. `operation` and
 * `type`, a dw_data_type, are constants:
 *
 *                              to global memory                        to a peer
 *     DW_ADD                   U32, S32, U64, F16, BF16, F32, F64      U32, S32, U64
 *     DW_MIN, DW_MAX           U32, S32, U64, S64, F16, BF16           U32, S32
 *     DW_INC, DW_DEC           U32                                     U32
 *     DW_AND, DW_OR, DW_XOR    U32, S32, U64, S64                      U32, S32
 */
#define dw_cp_reduce_async_bulk_to_global(operation, type, to, from, bytes)                        \
    (DW_REQUIRE(DW_REDUCES_IN_GLOBAL(operation, type),                                             \
                "cp.reduce.async.bulk has no such operation on this type in global memory"),       \
     DW_OPQ(bulk_reduce_store, (operation, type), to, DW_ADDRESS(from), bytes))
#define dw_cp_reduce_async_bulk_to_peer(operation, type, to, from, bytes, bar)                     \
    (DW_REQUIRE(DW_REDUCES_IN_SHARED(operation, type),                                             \
                "cp.reduce.async.bulk has no such operation on this type in shared memory"),       \
     DW_OPQ(bulk_reduce_send, (operation, type), DW_ADDRESS(to), DW_ADDRESS(from), bytes,          \
            DW_ADDRESS(bar)))

/* Closes a group, possibly empty, of the caller's uncommitted bulk and tensor copies to global
 * memory. These groups are separate from those of cp_async.h. */
#define dw_cp_async_bulk_commit_group() DW_OP0(bulk_commit_group)

/* Completes the caller's bulk groups but for the `newest` last ones, a constant. After the read
 * form their sources may be reused, but their destinations may not have been written. */
#define dw_cp_async_bulk_wait_group(newest) DW_BULK_WAIT(newest, false)
#define dw_cp_async_bulk_wait_group_read(newest) DW_BULK_WAIT(newest, true)

/* A hint to bring global memory into L2. */
#define dw_cp_async_bulk_prefetch(from, bytes) DW_OP(bulk_prefetch, from, bytes)

/* The rest of this file is not for direct use. */

#define DW_BULK_WAIT(newest, only_reads)                                                           \
    (DW_REQUIRE((int)(newest) >= 0, "cp.async.bulk.wait_group takes a constant of 0 or more"),     \
     DW_OPQ0(bulk_wait_group, (newest, only_reads)))

#endif
