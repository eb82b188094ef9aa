/* Tensor maps. The driver is the judge of a config; the shared rules only explain its refusals. */
#include "failure.h"

#include <cuda.h>

#include <drywarp/detail/tensor_map_rules.h>

enum { FIRST_CUDA_WITH_TENSOR_MAPS = 12000 };

typedef __typeof__(&cuTensorMapEncodeTiled) encoder;

/* Through the runtime, so that programs need no link to libcuda. */
static dw_status find_encoder(hw_call call, encoder *found)
{
    void *function = NULL;
    cudaError_t error = cudaFree(NULL); /* the encoder needs a current context */
    if (error == cudaSuccess) {
        error =
            cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function,
                                             FIRST_CUDA_WITH_TENSOR_MAPS, cudaEnableDefault, NULL);
    }
    if (error == cudaSuccess && function == NULL) {
        error = cudaErrorInsufficientDriver;
    }
    memcpy((void *)found, (const void *)&function, sizeof function);
    return dw_hw_check(call, error, DW_ERROR_NO_DEVICE, "cannot reach cuTensorMapEncodeTiled");
}

static CUresult ask_driver(encoder encode, dw_tensor_map *map, const dw_tensor_map_config *config)
{
    CUtensorMap built; /* its alignment is stricter */
    const CUresult result = encode(
        &built, (CUtensorMapDataType)config->type, config->rank, (void *)config->base, config->dims,
        config->strides, config->box, config->element_strides,
        (CUtensorMapInterleave)config->interleave, (CUtensorMapSwizzle)config->swizzle,
        (CUtensorMapL2promotion)config->l2_promotion, (CUtensorMapFloatOOBfill)config->oob_fill);
    if (result == CUDA_SUCCESS) {
        memcpy(map, &built, sizeof *map);
    }
    return result;
}

static dw_status refuse(hw_call call, const dw_map_problem *problem)
{
    return dw_hw_fail(call, DW_ERROR_INVALID_ARGUMENT, "cannot build this tensor map: %s",
                      problem->text);
}

dw_status dw_host_tensor_map_encode_tiled(const char *file, uint32_t line, dw_tensor_map *map,
                                          const dw_tensor_map_config *config, size_t config_bytes)
{
    const hw_call call = {file, line};
    dw_tensor_map_config known;
    dw_map_problem problem;
    if (!dw_map_read_config(map, config, config_bytes, &known, &problem)) {
        return refuse(call, &problem);
    }
    encoder encode = NULL;
    const dw_status status = find_encoder(call, &encode);
    if (status != DW_OK) {
        return status;
    }
    const CUresult result = ask_driver(encode, map, &known);
    if (result == CUDA_SUCCESS) {
        return DW_OK;
    }
    if (dw_map_is_valid(&known, &problem)) {
        (void)dw_map_rule(false, &problem, "the driver refuses it with error %d", (int)result);
    }
    return refuse(call, &problem);
}
