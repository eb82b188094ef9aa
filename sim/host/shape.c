#include "host/shape.h"

#include <drywarp/shmem.h>

#include "options/options.h"

enum { DYNAMIC_ALIGNMENT = 16 };

static const dw_dim3 most_block = {DW_MAX_CTA_THREADS, DW_MAX_CTA_THREADS, 64};
static const dw_dim3 most_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX};
static const dw_dim3 most_cluster = {DW_MAX_CLUSTER_CTAS, DW_MAX_CLUSTER_CTAS, DW_MAX_CLUSTER_CTAS};

dw_dim3 dw_dim_with_defaults(dw_dim3 dim)
{
    return dw_dim(dim.x + (dim.x == 0), dim.y + (dim.y == 0), dim.z + (dim.z == 0));
}

uint64_t dw_volume(dw_dim3 dim)
{
    return (uint64_t)dim.x * dim.y * dim.z;
}

dw_phrase dw_name_dim(dw_dim3 dim)
{
    return dw_phrase_of("%ux%ux%u", dim.x, dim.y, dim.z);
}

static bool fits(const char *what, dw_dim3 dim, dw_dim3 most, uint64_t most_volume,
                 dw_phrase *problem)
{
    if (dim.x > most.x || dim.y > most.y || dim.z > most.z) {
        *problem = dw_phrase_of("a %s of %s exceeds the limit of %s", what, dw_name_dim(dim).text,
                                dw_name_dim(most).text);
        return false;
    }
    if (dw_volume(dim) > most_volume) {
        *problem = dw_phrase_of("a %s of %s makes %llu, and the limit is %llu", what,
                                dw_name_dim(dim).text, (unsigned long long)dw_volume(dim),
                                (unsigned long long)most_volume);
        return false;
    }
    return true;
}

static bool shape_threads(dw_run *run, dw_phrase *problem)
{
    dw_launch_config *config = &run->config;
    if (config->grid.x == 0 || config->block.x == 0) {
        *problem = dw_phrase_of("%s.x is 0", config->grid.x == 0 ? "grid" : "block");
        return false;
    }
    const dw_dim3 grid = config->grid = dw_dim_with_defaults(config->grid);
    const dw_dim3 cluster = config->cluster = dw_dim_with_defaults(config->cluster);
    config->block = dw_dim_with_defaults(config->block);
    if (!fits("block", config->block, most_block, DW_MAX_CTA_THREADS, problem) ||
        !fits("grid", grid, most_grid, UINT64_MAX, problem) ||
        !fits("cluster", cluster, most_cluster, DW_MAX_CLUSTER_CTAS, problem)) {
        return false;
    }
    config->explicit_cluster |= dw_volume(cluster) > 1;
    if (config->explicit_cluster && run->target->sm < 90) {
        *problem = dw_phrase_of("clusters need sm_90, and the target is sm_%u", run->target->sm);
        return false;
    }
    if (grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0) {
        *problem = dw_phrase_of("a cluster of %s does not divide a grid of %s",
                                dw_name_dim(cluster).text, dw_name_dim(grid).text);
        return false;
    }
    run->cluster_grid = dw_dim(grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z);
    run->cluster_count = run->pe_clusters = dw_volume(run->cluster_grid);
    run->cluster_ctas = (uint32_t)dw_volume(cluster);
    run->cta_threads = (uint32_t)dw_volume(config->block);
    run->cta_warps = (run->cta_threads + DW_WARP_SIZE - 1) / DW_WARP_SIZE;
    return true;
}

static bool shape_shared_memory(dw_run *run, dw_phrase *problem)
{
    const dw_target *target = run->target;
    const char *arch = dw_arch_name(target->arch);
    const size_t fixed = run->kernel->shared_bytes;
    const size_t padded = (fixed + DYNAMIC_ALIGNMENT - 1) / DYNAMIC_ALIGNMENT * DYNAMIC_ALIGNMENT;
    const uint32_t dynamic = run->config.dynamic_shared_bytes;
    if (fixed > target->max_static_shared) {
        *problem = dw_phrase_of("it has %zu bytes of static shared memory, and %s allows %u", fixed,
                                arch, target->max_static_shared);
        return false;
    }
    if (padded + dynamic > dw_target_max_shared(target)) {
        *problem = dw_phrase_of(
            "it has %zu static and %u dynamic bytes of shared memory, and %s allows %u in all",
            padded, dynamic, arch, dw_target_max_shared(target));
        return false;
    }
    /* As on the GPU, whatever alignment the struct asks for. */
    run->shared_begin = target->shared_origin;
    if (dw_kernel_needs(run->kernel, DW_NEEDS_RESERVED_SHARED)) {
        run->reserved_end = DW_RESERVED_SHARED_END;
        run->shared_begin = DW_RESERVED_SHARED_CAP;
    }
    run->dynamic_begin = run->shared_begin + (uint32_t)padded;
    run->shared_end =
        dynamic > 0 ? run->dynamic_begin + dynamic : run->shared_begin + (uint32_t)fixed;
    return true;
}

/* Each PE is a GPU of its own. */
static bool shape_pes(dw_run *run, dw_phrase *problem)
{
    const uint64_t pes = run->config.pes;
    if (dw_translation_of(run->kernel) != NULL) {
        *problem = dw_phrase_of("`pes` is set, and only a kernel on the C API can run on PEs");
        return false;
    }
    if (pes > DW_MAX_PES) {
        *problem = dw_phrase_of("it asks for %llu PEs, and the limit is %d",
                                (unsigned long long)pes, DW_MAX_PES);
        return false;
    }
    run->cluster_count *= pes;
    run->resident_limit = (uint32_t)run->cluster_count;
    return true;
}

bool dw_shape_run(dw_run *run, dw_phrase *problem)
{
    if (!shape_threads(run, problem) || !shape_shared_memory(run, problem)) {
        return false;
    }
    run->resident_limit = dw_target_resident_ctas(run->target, run->cta_threads,
                                                  run->shared_end - run->shared_begin) /
                          run->cluster_ctas;
    if ((run->config.cooperative || run->config.pes > 0) &&
        run->cluster_count > run->resident_limit) {
        *problem = dw_phrase_of("%s grid must be resident: it has %llu CTAs, and one %s "
                                "holds %u of them",
                                run->config.pes > 0 ? "a PE's" : "a cooperative",
                                (unsigned long long)dw_volume(run->config.grid), run->target->gpu,
                                run->resident_limit * run->cluster_ctas);
        return false;
    }
    return run->config.pes == 0 || shape_pes(run, problem);
}
