#include "shmem/world.h"

#include <drywarp/team.h>
#include <stdlib.h>

#include "engine/cluster.h"
#include "shmem/network.h"

bool dw_world_begin(dw_run *run)
{
    run->world = calloc(1, sizeof *run->world);
    if (run->world == NULL) {
        return false;
    }
    run->before_last_exit = dw_network_flush;
    run->before_strong_write = dw_network_yield_to_fenced;
    run->world->psync = dw_heap_allocate_symmetric(
        (uint32_t)run->config.pes, DW_TEAM_PSYNC_WORDS * sizeof(int64_t), (dw_site){NULL, 0, 0});
    return run->world->psync != NULL;
}

void dw_world_end(dw_run *run)
{
    if (run->world != NULL) {
        (void)dw_heap_free(run->world->psync, (dw_site){__FILE__, __LINE__, 0});
        dw_arena_release(&run->world->arena);
        free(run->world);
        run->world = NULL;
    }
}

void *dw_world_take(dw_cluster *cluster, size_t bytes)
{
    void *memory = dw_arena_take(&cluster->run->world->arena, bytes);
    if (memory == NULL) {
        dw_cluster_out_of_memory(cluster);
    }
    return memory;
}

dw_world *dw_world_of(dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    dw_world *world = run->world;
    if (world->schedule != run->schedules_begun) {
        dw_arena_reset(&world->arena);
        world->gatherings = world->spare_gatherings = NULL;
        world->pes = dw_world_take(cluster, run->config.pes * sizeof *world->pes);
        world->schedule = run->schedules_begun;
    }
    return world;
}
