/* Tensor maps, which describe a tensor in global memory and the box that one tensor copy moves.
 * Host code builds them. CUDA: cuTensorMapEncodeTiled.
 *
 *     dw_tensor_map_config config = dw_tensor_map_2d(DW_DATA_F16, a, columns, rows, 64, 128);
 *     config.swizzle = DW_SWIZZLE_128;
 *     dw_tensor_map_encode_tiled(&args.a, &config);
 */
#ifndef DRYWARP_TENSOR_MAP_H
#define DRYWARP_TENSOR_MAP_H

#include <drywarp/host.h>
#include <drywarp/swizzle.h>

#define DW_TENSOR_MAX_RANK 5

/* Its bytes differ between the back ends. Put it in a kernel's arguments, or copy it to global
 * memory before the launch. */
typedef struct dw_tensor_map {
    alignas(64) uint64_t opaque[16];
} dw_tensor_map;

/* The elements of a tensor, or of a bulk reduction. This and the enums below have CUDA's numbers.
 * The last three types are for tensors only: they are f32, but a load rounds TF32 to nearest even,
 * and a sum of FTZ flushes subnormals. */
typedef enum dw_data_type {
    DW_DATA_U8 = 0,
    DW_DATA_U16 = 1,
    DW_DATA_U32 = 2,
    DW_DATA_S32 = 3,
    DW_DATA_U64 = 4,
    DW_DATA_S64 = 5,
    DW_DATA_F16 = 6,
    DW_DATA_F32 = 7,
    DW_DATA_F64 = 8,
    DW_DATA_BF16 = 9,
    DW_DATA_F32_FTZ = 10,
    DW_DATA_TF32 = 11,
    DW_DATA_TF32_FTZ = 12
} dw_data_type;

/* The emulator builds an interleaved map, but refuses to copy with it. */
typedef enum dw_interleave {
    DW_INTERLEAVE_NONE = 0,
    DW_INTERLEAVE_16 = 1,
    DW_INTERLEAVE_32 = 2
} dw_interleave;

/* A hint: the bytes that L2 fetches at a time. */
typedef enum dw_l2_promotion {
    DW_L2_PROMOTION_NONE = 0,
    DW_L2_PROMOTION_64 = 1,
    DW_L2_PROMOTION_128 = 2,
    DW_L2_PROMOTION_256 = 3
} dw_l2_promotion;

/* What a load gives outside the tensor. NaN is for floating-point types. */
typedef enum dw_oob_fill { DW_OOB_FILL_ZERO = 0, DW_OOB_FILL_NAN = 1 } dw_oob_fill;

/* Start from dw_tensor_map_2d() or from zeros. Dimension 0 is the innermost, and is contiguous.
 * Entries beyond the rank are ignored. */
typedef struct dw_tensor_map_config {
    dw_data_type type;
    uint32_t rank;                     /* 1 to 5 */
    const void *base;                  /* in global memory, aligned to 16 bytes */
    uint64_t dims[DW_TENSOR_MAX_RANK]; /* in elements, 1 to 2^32; a copy takes 2^31 */
    /* Of dimensions 1 and up, in bytes: multiples of 16, below 2^40. Zero is a stride of zero. */
    uint64_t strides[DW_TENSOR_MAX_RANK - 1];
    /* In elements, 1 to 256. box[0] spans a multiple of 16 bytes, and at most a swizzle's width. */
    uint32_t box[DW_TENSOR_MAX_RANK];
    /* Take every nth row of the box, up to 8; zero means 1. Dimension 0's has no effect. */
    uint32_t element_strides[DW_TENSOR_MAX_RANK];
    dw_interleave interleave;
    dw_swizzle swizzle;
    dw_l2_promotion l2_promotion;
    dw_oob_fill oob_fill;
} dw_tensor_map_config;

/* Builds `*map` from `*config` and returns a dw_status. What the driver would refuse is
 * DW_ERROR_INVALID_ARGUMENT, with a message that names the field. */
#define dw_tensor_map_encode_tiled(map, config)                                                    \
    dw_host_tensor_map_encode_tiled(__FILE__, __LINE__, map, config, sizeof(dw_tensor_map_config))

/* The size of one element. */
DW_INLINE uint32_t dw_data_type_bytes(dw_data_type type)
{
    switch (type) {
    case DW_DATA_U8: return 1;
    case DW_DATA_U16:
    case DW_DATA_F16:
    case DW_DATA_BF16: return 2;
    case DW_DATA_U64:
    case DW_DATA_S64:
    case DW_DATA_F64: return 8;
    default: return 4;
    }
}

/* A dense row-major matrix, with all other defaults. */
static inline dw_tensor_map_config dw_tensor_map_2d(dw_data_type type, const void *base,
                                                    uint64_t columns, uint64_t rows,
                                                    uint32_t box_columns, uint32_t box_rows)
{
#ifdef __cplusplus
    dw_tensor_map_config config = {};
#else
    dw_tensor_map_config config = {0};
#endif
    config.type = type;
    config.rank = 2;
    config.base = base;
    config.dims[0] = columns;
    config.dims[1] = rows;
    config.strides[0] = columns * dw_data_type_bytes(type);
    config.box[0] = box_columns;
    config.box[1] = box_rows;
    return config;
}

/* The rest of this file is not for direct use. */

DW_API dw_status dw_host_tensor_map_encode_tiled(const char *file, uint32_t line,
                                                 dw_tensor_map *map,
                                                 const dw_tensor_map_config *config,
                                                 size_t config_bytes);

#endif
