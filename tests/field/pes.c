/* Several PEs, and what their puts and signals do not promise. */
#include "field.h"

enum { CHUNK_WORDS = 4, SIGNAL_ROUNDS = 2 };

typedef struct exchange {
    uint64_t signals[2];
    uint32_t chunks[2][CHUNK_WORDS];
    uint32_t word;
} exchange;

typedef struct pe_args {
    bool faulty;
    const uint32_t *in;
    uint32_t *out;
    exchange *symmetric;
} pe_args;

static dw_status launch_on_pes(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    void *symmetric = dw_shmem_malloc((uint32_t)config.pes, sizeof(exchange));
    const pe_args given = {args.faulty, args.in, args.out, (exchange *)symmetric};
    const dw_status status = dw_launch(kernel, &config, &given);
    const dw_status freed = dw_shmem_free(symmetric);
    return freed == DW_OK ? status : freed;
}

DW_KERNEL(update_lands_after_reset, pe_args, args)
{
    uint32_t *credit = dw_shmem_local(&args->symmetric->word);
    if (dw_shmem_my_pe() == 1) {
        dw_shmem_atomic_add(credit, 1, 0); /* @update */
        if (!args->faulty) {
            dw_shmem_quiet();
        }
    }
    dw_shmem_sync_all();
    if (dw_shmem_my_pe() == 0) {
        *credit = 0; /* @reset */
    }
    dw_shmem_sync_all();
    if (dw_shmem_my_pe() == 0) {
        args->out[0] = 1 + dw_shmem_atomic_fetch(credit, 0);
    }
}

DW_KERNEL(signals_overtake, pe_args, args)
{
    uint32_t *reached = &args->symmetric->word;
    const int32_t me = dw_shmem_my_pe();
    for (uint32_t round = 1; round <= SIGNAL_ROUNDS; round++) {
        if (!args->faulty) {
            dw_shmem_fence();
        }
        dw_shmem_atomic_set(reached, round, 1 - me);
        (void)dw_shmem_wait_until(reached, DW_CMP_GE, round); /* @await_round */
    }
    args->out[me] = SIGNAL_ROUNDS;
}

DW_KERNEL(one_counter_for_chunks, pe_args, args)
{
    exchange *own = dw_shmem_local(args->symmetric);
    for (size_t chunk = 0; chunk < 2; chunk++) {
        uint64_t *signal = &own->signals[args->faulty ? 0 : chunk];
        const uint32_t *from = &args->in[chunk * CHUNK_WORDS];
        uint32_t *to = own->chunks[chunk];
        if (dw_shmem_my_pe() == 0) {
            dw_shmem_put_signal_nbi(to, from, CHUNK_WORDS, signal, 1, DW_ADD, 1); /* @send */
        } else {
            (void)dw_shmem_wait_until(signal, DW_CMP_GE, args->faulty ? chunk + 1 : 1);
            args->out[0] += sum_of(to, CHUNK_WORDS);
        }
    }
}

/* A dissemination barrier of four PEs. */
DW_KERNEL(quiet_after_barrier, pe_args, args)
{
    exchange *own = dw_shmem_local(args->symmetric);
    const int32_t me = dw_shmem_my_pe();
    if (me == 0) {
        dw_shmem_put(own->chunks[0], args->in, CHUNK_WORDS, 3); /* @put */
    }
    if (!args->faulty) {
        dw_shmem_quiet();
    }
    for (int32_t round = 0; round < 2; round++) {
        dw_shmem_atomic_add(&own->signals[round], 1, (me + (1 << round)) % 4);
        (void)dw_shmem_wait_until(&own->signals[round], DW_CMP_NE, 0);
    }
    if (args->faulty) {
        dw_shmem_quiet();
    }
    if (me == 3) {
        args->out[0] = sum_of(own->chunks[0], CHUNK_WORDS);
    }
}

#define ON_PES(count) .options = {.pes = (count)}, .launch = launch_on_pes

/* clang-format off */
const field_bug pe_bugs[] = {
    {"update-lands-after-reset", .pair = {&update_lands_after_reset, ON_PES(2), .results = {1},
     .findings = "async-race @update @reset"}, .not_on_gpu = NEEDS_NETWORK},
    {"signals-overtake", .pair = {&signals_overtake, ON_PES(2),
     .results = {SIGNAL_ROUNDS, SIGNAL_ROUNDS}, .findings = "deadlock @await_round"},
     .not_on_gpu = NEEDS_NETWORK},
    {"one-counter-for-chunks", .pair = {&one_counter_for_chunks, ON_PES(2),
     .results = {SUM_TO(2 * CHUNK_WORDS)}, .findings = "async-race @send @sum"}, .not_on_gpu = NEEDS_NETWORK},
    {"quiet-after-barrier", .pair = {&quiet_after_barrier, ON_PES(4),
     .results = {SUM_TO(CHUNK_WORDS)}, .findings = "async-race @put @sum"}, .not_on_gpu = NEEDS_NETWORK},
    {0},
};
/* clang-format on */
