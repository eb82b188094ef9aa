#include "launches.h"

enum { WORDS = 64, PES = 3 };

typedef struct mixed_args {
    ending wanted;
    uint32_t *words;
} mixed_args;

typedef struct stage {
    alignas(16) uint32_t words[WORDS];
    dw_mbarrier full;
} stage;

/* Leaves the copy in flight if the wait is for the wrong count. */
DW_DEVICE void copy_in(const mixed_args *args, stage *own)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&own->full, args->wanted == DEADLOCKS ? 2 : 1);
    }
    dw_cluster_sync();
    if (dw_linear_tid() == 0) {
        dw_mbarrier_arrive_expect_tx(&own->full, 16);
        dw_cp_async_bulk_to_shared(own->words, &args->words[WORDS / 2], 16, &own->full);
    }
    dw_mbarrier_wait_parity(&own->full, 0);
    dw_cp_async_ca(&own->words[4 + dw_linear_tid()], &args->words[WORDS / 2], 4);
}

DW_DEVICE void end_as_wanted(const mixed_args *args)
{
    const uint32_t block = dw_ctaid().x;
    switch (args->wanted) {
    case IS_SEARCHED: dw_atom_explicit(DW_ADD, args->words, 1U, DW_ACQ_REL, DW_SCOPE_GPU); break;
    case RACES: dw_st_relaxed(args->words, block, DW_SCOPE_CTA); break;
    case FAILS_LATER: dw_assert(dw_atom_add(args->words, 1U << block) != 0xD); break;
    case TRAPS: dw_trap(); break;
    case GOES_OUT_OF_BOUNDS: dw_st_relaxed(&args->words[WORDS], 1U, DW_SCOPE_GPU); break;
    case MEETS_LIMIT:
        for (;;) {
            dw_atom_add(args->words, 1U);
        }
    default: dw_printf("%s", "");
    }
}

DW_KERNEL_WITH_SHARED(mixed, mixed_args, args, stage, own)
{
    copy_in(args, own);
    if (dw_linear_tid() == 0) {
        end_as_wanted(args);
    }
    dw_cp_async_wait_all();
}

DW_KERNEL(among_pes, mixed_args, args)
{
    const int32_t next = (dw_shmem_my_pe() + 1) % PES;
    dw_shmem_put_nbi(&args->words[4], args->words, 4, next);
    dw_shmem_fence();
    dw_shmem_atomic_add(&args->words[8], 1U, next);
    dw_shmem_wait_until(&args->words[8], DW_CMP_EQ, args->wanted == DEADLOCKS_ON_PES ? 2U : 1U);
    dw_shmem_barrier_all();
}

static dw_status launch_on_pes(ending wanted, dw_launch_config config)
{
    const mixed_args args = {wanted, dw_shmem_malloc(PES, WORDS * sizeof(uint32_t))};
    config.grid.x = config.block.x = config.cluster.x = 1;
    config.pes = PES;
    config.schedules = 2;
    const dw_status status =
        args.words != NULL ? dw_launch(&among_pes, &config, &args) : DW_ERROR_OUT_OF_MEMORY;
    dw_shmem_free(args.words);
    return status;
}

dw_status launch_to(ending wanted, uint64_t seed, uint32_t workers)
{
    dw_launch_config config = dw_config(4, wanted == IS_REFUSED ? 2000 : 2);
    config.cluster.x = 2;
    config.seed = seed;
    config.workers = workers;
    config.max_steps = 1000;
    config.schedules = wanted == IS_SEARCHED ? 3 : 0;
    if (wanted == FAILS_LATER && !DW_HAS_HOOKS) {
        config.schedules = 200; /* without hooks, there is no search unless it is asked for */
    }
    config.replay_dir = REPLAY_DIRECTORY;
    if (wanted == RUNS_ON_PES || wanted == DEADLOCKS_ON_PES) {
        return launch_on_pes(wanted, config);
    }
    const mixed_args args = {wanted, dw_malloc(WORDS * sizeof(uint32_t))};
    if (args.words == NULL) {
        return DW_ERROR_OUT_OF_MEMORY;
    }
    dw_memset(args.words, 0, WORDS * sizeof(uint32_t));
    const dw_status status = dw_launch(&mixed, &config, &args);
    dw_free(args.words);
    return status;
}

dw_status status_of(ending wanted)
{
    switch (wanted) {
    case IS_PROVED:
    case IS_SEARCHED:
    case RUNS_ON_PES: return DW_OK;
    case MEETS_LIMIT: return DW_ERROR_LIMIT;
    case IS_REFUSED: return DW_ERROR_INVALID_LAUNCH;
    default: return DW_ERROR_KERNEL;
    }
}
