/* Runs the ring in kernel.c and checks what every PE holds in the end. */
#include "ring.h"

#include <inttypes.h>
#include <stdio.h>

static uint32_t input_word(int32_t pe, uint32_t index)
{
    return ((uint32_t)pe * RING_THREADS + index) * 0x9E3779B1U;
}

/* Follows a word from the PE where it started. */
static uint32_t expected_word(int32_t pes, int32_t pe, uint32_t index)
{
    const int32_t origin = (pe + RING_ROUNDS * (pes - 1)) % pes;
    uint32_t word = input_word(origin, index);
    for (int32_t hop = 1; hop <= RING_ROUNDS; hop++)
        word = ring_stir(word, (origin + hop) % pes);
    return word;
}

static bool upload(ring_station *station, int32_t pe)
{
    ring_block block;
    for (uint32_t i = 0; i < RING_THREADS; i++)
        block.words[i] = input_word(pe, i);
    return dw_memcpy_to_device(dw_shmem_copy_of(&station->held, pe), &block, sizeof block) == DW_OK;
}

static bool check(const ring_station *station, int32_t pes, int32_t pe)
{
    ring_block block;
    if (dw_memcpy_to_host(&block, dw_shmem_copy_of(&station->held, pe), sizeof block) != DW_OK)
        return false;
    for (uint32_t i = 0; i < RING_THREADS; i++) {
        if (block.words[i] != expected_word(pes, pe, i)) {
            fprintf(stderr,
                    "team_barrier: word %" PRIu32 " of PE %" PRId32 " is %" PRIu32
                    ", but should be %" PRIu32 "\n",
                    i, pe, block.words[i], expected_word(pes, pe, i));
            return false;
        }
    }
    return true;
}

bool ring_run(dw_launch_config config, bool no_quiet)
{
    const uint32_t pes = (uint32_t)config.pes;
    const ring_args args = {dw_shmem_malloc(pes, sizeof(ring_station)), no_quiet};
    bool passed = args.station != NULL;
    for (int32_t pe = 0; passed && pe < (int32_t)pes; pe++)
        passed = upload(args.station, pe);
    passed = passed && dw_launch(&team_barrier, &config, &args) == DW_OK;
    for (int32_t pe = 0; passed && pe < (int32_t)pes; pe++)
        passed = check(args.station, (int32_t)pes, pe);
    dw_shmem_free(args.station);
    return passed;
}

dw_launch_config ring_config(uint32_t pes)
{
    dw_launch_config config = dw_config(1, RING_THREADS);
    config.pes = pes;
    return config;
}
