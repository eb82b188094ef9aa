/* Tensor copies, in tiled mode (sm_90). PTX ISA: cp.async.bulk.tensor, cp.reduce.async.bulk.tensor.
 *
 * Each moves one box of the tensor that `map`, a dw_tensor_map pointer, describes. The last
 * arguments are the coordinates of the box's first element, innermost first: one signed integer
 * for each of the map's dimensions. The innermost is a multiple of 16 bytes. In shared memory the
 * box is aligned to 128 bytes, and a swizzled one should be aligned to dw_swizzle_period. Rows
 * are packed, except that a swizzled row always takes the swizzle's whole width.
 * Completion and proxy fences are as in bulk.h. */
#ifndef DRYWARP_TENSOR_COPY_H
#define DRYWARP_TENSOR_COPY_H

#include <drywarp/detail/backend.h>
#include <drywarp/detail/bulk.h>

/* Loads a box into the shared memory of the caller's CTA, or of a peer. What lies outside the
 * tensor is filled, and counts towards the bytes on `bar` like the rest. */
#define dw_cp_async_bulk_tensor_to_shared(to, map, bar, ...)                                       \
    DW_TENSOR_OP(tensor_load, (DW_RANK(__VA_ARGS__), false),                                       \
                 (DW_ADDRESS(to), map, DW_ADDRESS(bar), 0), __VA_ARGS__)

/* The same to each CTA in `mask`, as dw_cp_async_bulk_multicast. */
#define dw_cp_async_bulk_tensor_multicast(to, map, bar, mask, ...)                                 \
    DW_TENSOR_OP(tensor_load, (DW_RANK(__VA_ARGS__), true),                                        \
                 (DW_ADDRESS(to), map, DW_ADDRESS(bar), (uint16_t)(mask)), __VA_ARGS__)

/* Stores a box from the CTA's shared memory, in the caller's next bulk group. No coordinate may be
 * negative. What lies beyond the tensor's end is left out, but in whole 16-byte chunks: the chunk
 * that a row ends in is written in full. */
#define dw_cp_async_bulk_tensor_to_global(map, from, ...)                                          \
    DW_TENSOR_OP(tensor_store, (DW_RANK(__VA_ARGS__)), (map, DW_ADDRESS(from)), __VA_ARGS__)

/* The same, but each element is combined atomically with what is there. `operation` is a constant
 * that suits the map's type, as in dw_cp_reduce_async_bulk_to_global; but S64 has no bitwise
 * operations, and the TF32 and FTZ types add as F32 does. */
#define dw_cp_reduce_async_bulk_tensor(operation, map, from, ...)                                  \
    (DW_REQUIRE(DW_IS_BETWEEN(operation, DW_ADD, DW_XOR),                                          \
                "cp.reduce.async.bulk.tensor has no such operation"),                              \
     DW_TENSOR_OP(tensor_reduce, (DW_RANK(__VA_ARGS__), operation), (map, DW_ADDRESS(from)),       \
                  __VA_ARGS__))

/* Hints to bring a box into L2, and to fetch a map before its first use. */
#define dw_cp_async_bulk_prefetch_tensor(map, ...)                                                 \
    DW_TENSOR_OP(tensor_prefetch, (DW_RANK(__VA_ARGS__)), (map), __VA_ARGS__)
#define dw_prefetch_tensormap(map) DW_OP(prefetch_tensormap, map)

/* The rest of this file is not for direct use. */

#define DW_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define DW_RANK(...) DW_NINTH(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0)

/* A call with one to five coordinates, which become a rank and five operands. */
#define DW_TENSOR_OP(name, qualifiers, operands, ...)                                              \
    (DW_REQUIRE(DW_RANK(__VA_ARGS__) <= DW_TENSOR_MAX_RANK, "a tensor has at most 5 coordinates"), \
     DW_OPQ(name, qualifiers, DW_LIST operands, DW_FIRST_FIVE(__VA_ARGS__, 0, 0, 0, 0, 0)))
#define DW_FIRST_FIVE(a, b, c, d, e, ...)                                                          \
    (int32_t)(a), (int32_t)(b), (int32_t)(c), (int32_t)(d), (int32_t)(e)

#endif
