/* Team barriers and syncs, with each algorithm and several strides. */
#include "pes.h"

enum { TEAM_ROUNDS = 2, TEAM_THREADS = 2 };

typedef struct team_heap {
    int64_t psync[DW_TEAM_PSYNC_WORDS];
    uint32_t inbox[TEAM_THREADS];
    uint32_t posted[TEAM_THREADS];
} team_heap;

/* The PEs fall into as many teams as the stride, which share no PE and so can share a pSync. */
DW_DEVICE dw_team team_by_stride(int32_t stride)
{
    const int32_t step = stride < 0 ? -stride : stride;
    const int32_t lowest = dw_shmem_my_pe() % step;
    const int32_t size = (dw_shmem_n_pes() - 1 - lowest) / step + 1;
    const int32_t start = stride < 0 ? lowest + (size - 1) * step : lowest;
    return dw_team_split_strided(dw_team_world(), start, stride, size);
}

/* A barrier completes the put, and a sync publishes the plain store. */
DW_KERNEL(pass_within_teams, pes_args, args)
{
    team_heap *own = dw_shmem_local((team_heap *)args->heap);
    const dw_team team = team_by_stride((int8_t)args->variant);
    const dw_team_algorithm algorithm = (dw_team_algorithm)(args->variant >> 8);
    const int32_t following = dw_team_member(team, dw_team_my_pe(team) + 1);
    const int32_t next = following >= 0 ? following : team.start;
    const uint32_t thread = dw_tid().x;
    uint32_t value = *pes_in(args);
    for (uint32_t round = 0; round < TEAM_ROUNDS; round++) {
        dw_shmem_p(&own->inbox[TEAM_THREADS - 1 - thread], value, next);
        if (algorithm == DW_TEAM_AUTOMATIC) {
            dw_shmem_team_barrier(team, own->psync);
        } else {
            dw_shmem_team_barrier_explicit(team, own->psync, algorithm);
        }
        own->posted[thread] = 3 * value + own->inbox[thread];
        if (algorithm == DW_TEAM_AUTOMATIC) {
            dw_shmem_team_sync(team, own->psync);
        } else {
            dw_shmem_team_sync_explicit(team, own->psync, algorithm);
        }
        value += dw_shmem_g(&own->posted[thread], team.start);
    }
    *pes_out(args) = value + (uint32_t)dw_team_translate_pe(team, 1, team_by_stride(-2));
}

CASE(shmem_teams)
{
    static const int8_t strides[] = {1, 2, 3, -1};
    case_launch launch = case_shape(&pass_within_teams, 1, TEAM_THREADS, 1, 1);
    launch.scratch_words = sizeof(team_heap) / sizeof(uint32_t);
    for (uint32_t algorithm = DW_TEAM_AUTOMATIC; algorithm <= DW_TEAM_ATOMIC; algorithm++) {
        for (size_t i = 0; i < (algorithm == DW_TEAM_AUTOMATIC ? 1 : CASE_LENGTH(strides)); i++) {
            launch.variant = algorithm << 8 | (uint8_t)strides[i];
            case_run_on_pes(test, case_text(test, "algorithm %u, stride %d", algorithm, strides[i]),
                            &launch);
        }
    }
}
