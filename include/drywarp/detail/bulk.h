/* Bulk and tensor copies: which reductions exist, and the emulator's operations. Not for direct
 * use. */
#ifndef DRYWARP_DETAIL_BULK_H
#define DRYWARP_DETAIL_BULK_H

#include <drywarp/detail/backend.h>
#include <drywarp/tensor_map.h>

#define DW_REDUCES_IN_SHARED(operation, type)                                                      \
    (DW_IS_BETWEEN(operation, DW_ADD, DW_XOR) &&                                                   \
     (DW_IS(type, DW_DATA_U32) ||                                                                  \
      (DW_IS(type, DW_DATA_S32) && !DW_IS_BETWEEN(operation, DW_INC, DW_DEC)) ||                   \
      (DW_IS(type, DW_DATA_U64) && DW_IS(operation, DW_ADD))))

#define DW_REDUCES_IN_GLOBAL(operation, type)                                                      \
    (DW_REDUCES_IN_SHARED(operation, type) ||                                                      \
     (DW_IS_BETWEEN(type, DW_DATA_U64, DW_DATA_S64) &&                                             \
      (DW_IS_BETWEEN(operation, DW_MIN, DW_MAX) || DW_IS_BETWEEN(operation, DW_AND, DW_XOR))) ||   \
     (DW_IS_BETWEEN(type, DW_DATA_F16, DW_DATA_BF16) && DW_IS(operation, DW_ADD)) ||               \
     ((DW_IS(type, DW_DATA_F16) || DW_IS(type, DW_DATA_BF16)) &&                                   \
      DW_IS_BETWEEN(operation, DW_MIN, DW_MAX)))

/* These exist only to say what is missing. */
#define dw_tensor_map_encode_im2col(...) DW_REQUIRE(0, "im2col mode is not modelled")
#define dw_cp_async_bulk_tensor_im2col(...) dw_tensor_map_encode_im2col(__VA_ARGS__)

#ifndef __CUDACC__

/* A load goes from global to shared memory, a store back, and a send from shared memory to a peer.
 * `mask` counts only for a multicast. */
DW_API void dw_op_bulk_load(const dw_site *site, bool multicast, dw_address to, const void *from,
                            uint32_t bytes, dw_address bar, uint16_t mask);
DW_API void dw_op_bulk_store(const dw_site *site, void *to, dw_address from, uint32_t bytes);
DW_API void dw_op_bulk_send(const dw_site *site, dw_address to, dw_address from, uint32_t bytes,
                            dw_address bar);
DW_API void dw_op_bulk_reduce_store(const dw_site *site, dw_operation operation, dw_data_type type,
                                    void *to, dw_address from, uint32_t bytes);
DW_API void dw_op_bulk_reduce_send(const dw_site *site, dw_operation operation, dw_data_type type,
                                   dw_address to, dw_address from, uint32_t bytes, dw_address bar);
DW_API void dw_op_bulk_commit_group(const dw_site *site);
DW_API void dw_op_bulk_wait_group(const dw_site *site, uint32_t newest, bool only_reads);
DW_API void dw_op_bulk_prefetch(const dw_site *site, const void *from, uint32_t bytes);

/* Only the first `rank` coordinates count. */
DW_API void dw_op_tensor_load(const dw_site *site, uint32_t rank, bool multicast, dw_address to,
                              const dw_tensor_map *map, dw_address bar, uint16_t mask, int32_t c0,
                              int32_t c1, int32_t c2, int32_t c3, int32_t c4);
DW_API void dw_op_tensor_store(const dw_site *site, uint32_t rank, const dw_tensor_map *map,
                               dw_address from, int32_t c0, int32_t c1, int32_t c2, int32_t c3,
                               int32_t c4);
DW_API void dw_op_tensor_reduce(const dw_site *site, uint32_t rank, dw_operation operation,
                                const dw_tensor_map *map, dw_address from, int32_t c0, int32_t c1,
                                int32_t c2, int32_t c3, int32_t c4);
DW_API void dw_op_tensor_prefetch(const dw_site *site, uint32_t rank, const dw_tensor_map *map,
                                  int32_t c0, int32_t c1, int32_t c2, int32_t c3, int32_t c4);
DW_API void dw_op_prefetch_tensormap(const dw_site *site, const dw_tensor_map *map);

#endif

#endif
