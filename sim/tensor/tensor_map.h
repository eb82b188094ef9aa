/* The emulator's tensor maps: a description, and a checksum that tells a map from other bytes. */
#ifndef DRYWARP_TENSOR_TENSOR_MAP_H
#define DRYWARP_TENSOR_TENSOR_MAP_H

#include <drywarp/tensor_map.h>

/* A dw_tensor_map_config, made small enough to fit. It has no padding. */
typedef struct dw_tensor {
    uint64_t base;
    uint64_t dims[DW_TENSOR_MAX_RANK];
    uint64_t strides[DW_TENSOR_MAX_RANK - 1];
    uint16_t box[DW_TENSOR_MAX_RANK];
    uint16_t element_strides[DW_TENSOR_MAX_RANK];
    uint16_t type;
    uint16_t rank;
    uint16_t interleave;
    uint16_t swizzle;
    uint16_t l2_promotion;
    uint16_t oob_fill;
} dw_tensor;

/* The config must be valid, with its defaults filled in. */
void dw_tensor_pack(dw_tensor_map *map, const dw_tensor_map_config *config);

/* False if dw_tensor_pack did not make these bytes. */
bool dw_tensor_unpack(const dw_tensor_map *map, dw_tensor *tensor);

#endif
