/* cuTensorMapEncodeTiled. */
#include <drywarp/tensor_map.h>

#include "cudart/device/call.h"

static dw_cuda_error encode(dw_tensor_map *map, dw_tensor_map_config config, const uint64_t *dims,
                            const uint64_t *strides, const uint32_t *box,
                            const uint32_t *element_strides)
{
    const dw_cuda_refusal refusal = dw_cuda_misuse(DW_CUDA_INVALID_VALUE);
    if (dims == NULL || box == NULL || element_strides == NULL || strides == NULL) {
        return dw_cuda_refuse(refusal, "is given NULL for an array, which even rank 1 needs");
    }
    for (uint32_t i = 0; i < config.rank && config.rank <= DW_TENSOR_MAX_RANK; i++) {
        if (element_strides[i] == 0) {
            return dw_cuda_refuse(refusal, "is given 0 as elementStrides[%u], which must be 1 to 8",
                                  i);
        }
        config.dims[i] = dims[i];
        config.box[i] = box[i];
        config.element_strides[i] = element_strides[i];
        if (i > 0) {
            config.strides[i - 1] = strides[i - 1];
        }
    }
    const dw_site site = dw_cuda_site();
    return dw_cuda_require(dw_host_tensor_map_encode_tiled(site.file, site.line, map, &config,
                                                           sizeof config) == DW_OK);
}

DW_API dw_cuda_error cuTensorMapEncodeTiled(dw_tensor_map *map, dw_data_type type, uint32_t rank,
                                            const void *base, const uint64_t *dims,
                                            const uint64_t *strides, const uint32_t *box,
                                            const uint32_t *element_strides,
                                            dw_interleave interleave, dw_swizzle swizzle,
                                            dw_l2_promotion l2_promotion, dw_oob_fill oob_fill)
{
    const dw_tensor_map_config config = {.type = type,
                                         .rank = rank,
                                         .base = base,
                                         .interleave = interleave,
                                         .swizzle = swizzle,
                                         .l2_promotion = l2_promotion,
                                         .oob_fill = oob_fill};
    return DW_CUDA_CALL_ALWAYS(encode(map, config, dims, strides, box, element_strides));
}
