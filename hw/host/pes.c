/* The PEs are the layers of one cooperative launch, so that each can wait for any other. */
#include "pes.h"

#include "shmem.h"

#include <drywarp/team.h>

#include <pthread.h>

/* Kernels of one file share their world. A launch that sets it writes; all others read. */
static pthread_rwlock_t worlds = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static dw_status require_residence(hw_call call, const hw_kernel *kernel,
                                   const dw_launch_config *config)
{
    const dim3 grid = dw_hw_extents(config->grid);
    const double each = (double)grid.x * grid.y * grid.z; /* may not fit 64 bits */
    int room = 0;
    const dw_status status =
        dw_hw_check(call, dw_hw_count_resident(kernel, config, &room), DW_ERROR_INVALID_LAUNCH,
                    "cannot launch `%s` with these CTAs", kernel->name);
    if (status != DW_OK || each * (double)config->pes <= room) {
        return status;
    }
    return dw_hw_fail(call, DW_ERROR_INVALID_LAUNCH,
                      "the PEs of `%s` cannot be co-resident: %u PEs have %.0f CTAs in all, and "
                      "this GPU holds %d such CTAs at once\n"
                      "  help: use fewer PEs, or fewer or smaller CTAs; the emulator gives each PE "
                      "a GPU of its own",
                      kernel->name, (uint32_t)config->pes, each * (double)config->pes, room);
}

/* Turns `config` into that of the one launch, and says in `world` how to take it apart. */
static dw_status stack_pes(hw_call call, const hw_kernel *kernel, dw_launch_config *config,
                           dw_hw_world *world)
{
    const uint32_t depth = dw_hw_extents(config->grid).z;
    const uint32_t cluster_z = dw_hw_extents(config->cluster).z;
    if (config->pes > DW_MAX_PES) {
        return dw_hw_fail(call, DW_ERROR_INVALID_LAUNCH, "a launch has at most %d PEs, not %llu",
                          DW_MAX_PES, (unsigned long long)config->pes);
    }
    if (depth % cluster_z != 0) {
        return dw_hw_fail(call, DW_ERROR_INVALID_LAUNCH,
                          "a cluster's z of %u does not divide the grid's, %u", cluster_z, depth);
    }
    const dw_status status = require_residence(call, kernel, config);
    world->pes = (uint32_t)config->pes;
    world->cta_depth = depth;
    world->cluster_depth = depth / cluster_z;
    config->grid.z = depth * world->pes;
    config->cooperative = 1;
    return status;
}

static cudaError_t set_world(const void *symbol, const dw_hw_world *world)
{
    return cudaMemcpyToSymbol(symbol, world, sizeof *world, 0, cudaMemcpyHostToDevice);
}

static cudaError_t open_world(const void *symbol, dw_hw_world *world)
{
    void *psync = NULL;
    cudaError_t error =
        dw_hw_make_symmetric(world->pes, DW_TEAM_PSYNC_WORDS * sizeof *world->psync, &psync);
    world->psync = psync;
    if (error == cudaSuccess) {
        error = dw_hw_upload_objects(world);
    }
    return error == cudaSuccess ? set_world(symbol, world) : error;
}

/* These fail only once CUDA refuses all work, which the launch has reported. */
static void close_world(const void *symbol, const dw_hw_world *world)
{
    bool closed = set_world(symbol, &(dw_hw_world){0}) == cudaSuccess;
    closed &= cudaFree((void *)world->objects) == cudaSuccess;
    closed &= world->psync == NULL || dw_hw_free_symmetric(world->psync) == cudaSuccess;
    if (!closed) {
        (void)cudaGetLastError();
    }
}

static dw_status run_in_world(hw_call call, const hw_kernel *kernel, const void *symbol,
                              dw_launch_config config, void *const *parameters)
{
    dw_hw_world world = {.pes = 1};
    dw_status status = config.pes > 1 ? stack_pes(call, kernel, &config, &world) : DW_OK;
    if (status != DW_OK) {
        return status;
    }
    pthread_rwlock_wrlock(&worlds);
    status = dw_hw_check(call, open_world(symbol, &world), DW_ERROR_INVALID_LAUNCH,
                         "cannot prepare the PEs of `%s`", kernel->name);
    if (status == DW_OK) {
        status = dw_hw_run(call, kernel, &config, parameters);
    }
    close_world(symbol, &world);
    pthread_rwlock_unlock(&worlds);
    return status;
}

dw_status dw_hw_run_on_pes(hw_call call, const hw_kernel *kernel, dw_hw_world_finder *finder,
                           const dw_launch_config *config, void *const *parameters)
{
    if (finder == NULL && config->pes != 0) {
        return dw_hw_fail(call, DW_ERROR_INVALID_LAUNCH,
                          "`%s` was compiled with a release that has no `pes`", kernel->name);
    }
    if (config->pes != 0) {
        return run_in_world(call, kernel, finder(), *config, parameters);
    }
    pthread_rwlock_rdlock(&worlds);
    const dw_status status = dw_hw_run(call, kernel, config, parameters);
    pthread_rwlock_unlock(&worlds);
    return status;
}
