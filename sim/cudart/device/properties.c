#include "cudart/device/properties.h"

#include <stdio.h>
#include <string.h>

#include "cudart/device/memory.h"
#include "cudart/device/programs.h"
#include "cudart/device/streams.h"
#include "engine/device_heap.h"

enum {
    MULTIPROCESSORS = 16,
    THREADS_PER_SM = 39,
    MAJOR = 75,
    MINOR = 76,
    SHARED_PER_SM = 81,
    SHARED_OPT_IN = 97,
    BLOCKS_PER_SM = 106,
    SHARED_RESERVED = 111,
    CLUSTER_LAUNCH = 120,
    TENSOR_MAPS = 127,
    ATTRIBUTE_COUNT = 148
};
enum { LIMIT_HEAP = 2, LIMIT_SYNC_DEPTH = 3, LIMIT_COUNT = 8 };

/* By cudaDeviceAttr, ten to a line, as an H100 80GB HBM3 answers. The card's place in the machine
 * is left out. */
/* clang-format off */
static const int32_t attributes[ATTRIBUTE_COUNT] = {
    0, 1024, 1024, 1024, 64, 2147483647, 65535, 65535, 49152, 65536,
    32, 2147483647, 65536, 1980000, 512, 1, 132, 0, 0, 1,
    0, 131072, 131072, 65536, 16384, 16384, 16384, 32768, 32768, 2048,
    512, 1, 1, 0, 0, 0, 2619000, 5120, 52428800, 2048,
    3, 1, 32768, 2048, 1, 32768, 32768, 8192, 8192, 32768,
    0, 32, 32768, 32768, 2046, 32768, 131072, 65536, 16384, 16384,
    16384, 32768, 2048, 32768, 32768, 2048, 32768, 32768, 2046, 268435456,
    131072, 65000, 2097120, 32768, 32768, 9, 0, 32768, 1, 1,
    1, 233472, 65536, 1, 0, 0, 0, 2, 0, 1,
    1, 1, 0, 0, 0, 1, 1, 232448, 0, 1,
    0, 0, 1, 1, 0, 0, 32, 1, 32768000, 134217728,
    1, 1024, 1, 1, 1, 1, 1, 1, 100, 9,
    1, 1, 1, 1, 1, 1, 4, 1, 1, 1,
    0, -1, 0, 0, -1, 0, 0, 0, 0, 590352606,
    0, 1, 1, 0, 1, 1, 0, 0,
};
/* clang-format on */

static const size_t default_limits[LIMIT_COUNT] = {1024, 8650752, 8388608, 0,
                                                   2048, 64,      9830400, 232448};
static size_t limits[LIMIT_COUNT];
static bool is_limit_set[LIMIT_COUNT];

const dw_target *dw_cuda_target(void)
{
    static const dw_target *target;
    if (target == NULL) {
        target = dw_stand_in_target();
    }
    return target;
}

static int32_t attribute_of(const dw_target *target, int32_t which)
{
    switch (which) {
    case MULTIPROCESSORS: return (int32_t)target->multiprocessors;
    case THREADS_PER_SM: return (int32_t)target->threads_per_sm;
    case MAJOR: return (int32_t)target->sm / 10;
    case MINOR: return (int32_t)target->sm % 10;
    case SHARED_PER_SM: return (int32_t)target->shared_per_sm;
    case SHARED_OPT_IN: return (int32_t)dw_target_max_shared(target);
    case BLOCKS_PER_SM: return (int32_t)target->ctas_per_sm;
    case SHARED_RESERVED: return (int32_t)target->shared_reserved;
    case CLUSTER_LAUNCH:
    case TENSOR_MAPS: return target->sm >= 90;
    default: return attributes[which];
    }
}

dw_cuda_error dw_cuda_device_attribute(int32_t *value, int32_t which)
{
    return which > 0 && which < ATTRIBUTE_COUNT
               ? DW_CUDA_ANSWER(value, attribute_of(dw_cuda_target(), which))
               : DW_CUDA_INVALID_VALUE;
}

dw_cuda_error dw_cuda_device_name(char *name, int32_t room)
{
    if (name == NULL || room <= 0) {
        return DW_CUDA_INVALID_VALUE;
    }
    (void)snprintf(name, (size_t)room, "NVIDIA %s (drywarp)", dw_cuda_target()->gpu);
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_device_uuid(char uuid[DW_CUDA_UUID_BYTES])
{
    static const char own[DW_CUDA_UUID_BYTES] = "drywarp";
    if (uuid != NULL) {
        memcpy(uuid, own, sizeof own);
    }
    return dw_cuda_require(uuid != NULL);
}

dw_cuda_error dw_cuda_bus_id(char *id, int32_t room)
{
    return dw_cuda_require(id != NULL && room > 0 &&
                           snprintf(id, (size_t)room, "0000:00:00.0") < room);
}

dw_cuda_error dw_cuda_limit(size_t *value, uint32_t which)
{
    if (which >= LIMIT_COUNT || which == LIMIT_SYNC_DEPTH) {
        return which == LIMIT_SYNC_DEPTH ? DW_CUDA_UNSUPPORTED_LIMIT : DW_CUDA_INVALID_VALUE;
    }
    return DW_CUDA_ANSWER(value, is_limit_set[which] ? limits[which] : default_limits[which]);
}

dw_cuda_error dw_cuda_set_limit(uint32_t which, size_t value)
{
    size_t before = 0;
    const dw_cuda_error error = dw_cuda_limit(&before, which);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    if (which == LIMIT_HEAP && value != before) {
        dw_device_heap_reset(value);
    }
    limits[which] = value;
    is_limit_set[which] = true;
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_reset(void)
{
    dw_cuda_free_all();
    dw_cuda_destroy_all();
    dw_cuda_reset_programs();
    dw_device_heap_reset(0);
    if (dw_cuda_has_faulted()) {
        dw_cuda_set_fault(DW_CUDA_DEVICES_UNAVAILABLE);
        (void)dw_cuda_wait();
    }
    memset(is_limit_set, 0, sizeof is_limit_set);
    return DW_CUDA_SUCCESS;
}
