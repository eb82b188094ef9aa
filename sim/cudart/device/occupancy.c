/* The occupancy of kernels.h. */
#include "cudart/device/kernels.h"
#include "cudart/device/properties.h"

enum {
    SCHEDULERS = 4, /* each has its share of the registers */
    SCHEDULER_REGISTERS = 16384,
    REGISTER_GRANULE = 256,
    SHARED_GRANULE = 128,
    BARRIERS_PER_BLOCK_SLOT = 2,
    MOST_CLUSTERED_BLOCKS = 8, /* on one multiprocessor */
    LARGEST_GROUP = 18
};

/* A cluster lies within one of these groups of multiprocessors. Which ones are fused off differs
 * from chip to chip; these fit one H100's answers. */
static const uint32_t groups[] = {LARGEST_GROUP, LARGEST_GROUP, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2};

/* The sizes that a multiprocessor's shared memory can be set to, short of all of it. */
static const uint32_t carveouts_kib[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t warps_by_registers(uint32_t registers)
{
    return SCHEDULER_REGISTERS / round_up((uint64_t)registers * DW_WARP_SIZE, REGISTER_GRANULE) *
           SCHEDULERS;
}

uint32_t dw_cuda_most_threads(uint32_t registers)
{
    return (uint32_t)least(warps_by_registers(registers) * DW_WARP_SIZE, DW_MAX_CTA_THREADS);
}

static uint64_t footprint_of(const dw_cuda_kernel *kernel, size_t dynamic_bytes)
{
    return round_up(kernel->info->static_shared_bytes + dynamic_bytes +
                        dw_cuda_target()->shared_reserved,
                    SHARED_GRANULE);
}

/* The kernel's preferred carve-out, raised to what one block needs. */
static uint64_t shared_capacity(const dw_cuda_kernel *kernel, size_t dynamic_bytes)
{
    const uint64_t all = dw_cuda_target()->shared_per_sm;
    const int32_t percent = kernel->attributes[DW_CUDA_CARVEOUT];
    for (size_t i = 0; percent >= 0 && i < sizeof carveouts_kib / sizeof *carveouts_kib; i++) {
        const uint64_t bytes = (uint64_t)carveouts_kib[i] * 1024;
        if (bytes >= all * (uint64_t)percent / 100 &&
            bytes >= footprint_of(kernel, dynamic_bytes)) {
            return least(bytes, all);
        }
    }
    return all;
}

static uint64_t blocks_by_shared(const dw_cuda_kernel *kernel, size_t dynamic_bytes)
{
    const uint64_t footprint = footprint_of(kernel, dynamic_bytes);
    return footprint > 0 ? shared_capacity(kernel, dynamic_bytes) / footprint : UINT32_MAX;
}

uint32_t dw_cuda_resident_blocks(const dw_cuda_kernel *kernel, uint64_t threads,
                                 size_t dynamic_bytes)
{
    const dw_target *target = dw_cuda_target();
    if (threads == 0 || threads > DW_MAX_CTA_THREADS ||
        dynamic_bytes > (size_t)kernel->attributes[DW_CUDA_MAX_DYNAMIC_SHARED_BYTES]) {
        return 0;
    }
    const uint64_t warps =
        least(warps_by_registers(kernel->usage.registers), target->threads_per_sm / DW_WARP_SIZE);
    uint64_t blocks = least(warps * DW_WARP_SIZE / round_up(threads, DW_WARP_SIZE),
                            least(target->ctas_per_sm, blocks_by_shared(kernel, dynamic_bytes)));
    if (target->sm >= 90 && kernel->usage.barriers > 0) {
        blocks =
            least(blocks, target->ctas_per_sm * BARRIERS_PER_BLOCK_SLOT / kernel->usage.barriers);
    }
    return (uint32_t)blocks;
}

dw_cuda_error dw_cuda_occupancy(int32_t *blocks, const void *key, int32_t threads,
                                size_t dynamic_bytes)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = dw_cuda_find_kernel(key, &kernel);
    if (error != DW_CUDA_SUCCESS || threads <= 0) {
        return error != DW_CUDA_SUCCESS ? error : DW_CUDA_INVALID_VALUE;
    }
    return DW_CUDA_ANSWER(
        blocks, (int32_t)dw_cuda_resident_blocks(kernel, (uint64_t)threads, dynamic_bytes));
}

dw_cuda_error dw_cuda_spare_shared(size_t *bytes, const void *key, int32_t blocks, int32_t threads)
{
    int32_t most = 0;
    const dw_cuda_error error = dw_cuda_occupancy(&most, key, threads, 0);
    if (error != DW_CUDA_SUCCESS || blocks <= 0 || blocks > most) {
        return error != DW_CUDA_SUCCESS ? error : DW_CUDA_INVALID_VALUE;
    }
    const dw_cuda_kernel *kernel = dw_cuda_kernel_handle(key);
    const uint64_t allowed = (uint64_t)kernel->attributes[DW_CUDA_MAX_DYNAMIC_SHARED_BYTES];
    /* As in CUDA 12.9 and 13.0, this overlooks the bytes that the system reserves. */
    const uint64_t share = shared_capacity(kernel, blocks == 1 ? allowed : 0) / (uint32_t)blocks /
                           SHARED_GRANULE * SHARED_GRANULE;
    return DW_CUDA_ANSWER(bytes, least(share - kernel->info->static_shared_bytes, allowed));
}

uint32_t dw_cuda_most_cluster_blocks(const dw_cuda_kernel *kernel)
{
    return kernel->attributes[DW_CUDA_ALLOWS_LARGE_CLUSTERS] ? DW_MAX_CLUSTER_CTAS
                                                             : DW_CUDA_PORTABLE_CLUSTER;
}

static uint64_t clustered_blocks(const dw_cuda_kernel *kernel, const dw_cuda_launch_config *config)
{
    /* Callers that ask only for the cluster's size may leave the block out. */
    const uint64_t threads = dw_cuda_volume(config->block);
    return least(
        dw_cuda_resident_blocks(kernel, threads + (threads == 0), config->dynamic_shared_bytes),
        MOST_CLUSTERED_BLOCKS);
}

static dw_cuda_error find_to_launch(const void *key, const dw_cuda_launch_config *config,
                                    dw_cuda_kernel **kernel)
{
    return config != NULL ? dw_cuda_find_kernel(key, kernel) : DW_CUDA_INVALID_VALUE;
}

dw_cuda_error dw_cuda_active_clusters(int32_t *clusters, const void *key,
                                      const dw_cuda_launch_config *config)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = find_to_launch(key, config, &kernel);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    const uint64_t size = dw_cuda_volume(dw_cuda_shape(kernel, config).cluster);
    const bool may_be_large = kernel->attributes[DW_CUDA_ALLOWS_LARGE_CLUSTERS] != 0;
    if (size == 0 || size > (may_be_large ? LARGEST_GROUP : DW_CUDA_PORTABLE_CLUSTER)) {
        return DW_CUDA_INVALID_CLUSTER_SIZE;
    }
    const uint64_t blocks = clustered_blocks(kernel, config);
    uint64_t count = 0;
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        count += groups[i] >= size ? groups[i] * blocks / size : 0;
    }
    return DW_CUDA_ANSWER(clusters, (int32_t)count);
}

dw_cuda_error dw_cuda_largest_cluster(int32_t *blocks, const void *key,
                                      const dw_cuda_launch_config *config)
{
    dw_cuda_kernel *kernel = NULL;
    const dw_cuda_error error = find_to_launch(key, config, &kernel);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    const bool fits = clustered_blocks(kernel, config) > 0;
    return DW_CUDA_ANSWER(blocks, fits ? (int32_t)dw_cuda_most_cluster_blocks(kernel) : 0);
}
