/* What a thread of the interpreter holds. */
#ifndef FUZZ_THREAD_H
#define FUZZ_THREAD_H

#include "fuzz/program.h"

/* A lane's share of a tile. */
typedef struct chunk {
    alignas(16) uint32_t words[4];
} chunk;

typedef struct fuzz_shared {
    alignas(1024) uint8_t tiles[FUZZ_SHARED_TILES * FUZZ_TILE_BYTES];
    dw_mbarrier mbarriers[FUZZ_MBARRIERS];
} fuzz_shared;

typedef struct thread {
    chunk fragment; /* what it last loaded or multiplied */
    dw_token tokens[FUZZ_MBARRIERS];
    fuzz_shared *shared;
    uint8_t *global;
    const dw_tensor_map *maps;
    uint32_t rank, lane;
    uint32_t digest;
    bool tame, polls;
} thread;

DW_DEVICE void absorb(thread *self, uint32_t word)
{
    self->digest = fuzz_scramble(self->digest + 1) ^ word;
}

DW_DEVICE void absorb_wide(thread *self, uint64_t value)
{
    absorb(self, (uint32_t)value);
    absorb(self, (uint32_t)(value >> 32));
}

DW_DEVICE void absorb_fragment(thread *self, chunk fragment)
{
    self->fragment = fragment;
    absorb_wide(self, (uint64_t)fragment.words[1] << 32 | fragment.words[0]);
    absorb_wide(self, (uint64_t)fragment.words[3] << 32 | fragment.words[2]);
}

/* Any bits, and data. */
DW_DEVICE uint32_t bits_of(const thread *self, uint32_t index)
{
    return fuzz_datum(self->digest, index, false);
}

DW_DEVICE uint64_t wide_bits_of(const thread *self)
{
    return (uint64_t)bits_of(self, 1) << 32 | bits_of(self, 0);
}

DW_DEVICE chunk data_of(const thread *self, uint32_t index)
{
    const uint32_t seed = self->digest + index;
    const bool tame = self->tame;
    const chunk data = {{fuzz_datum(seed, 0, tame), fuzz_datum(seed, 1, tame),
                         fuzz_datum(seed, 2, tame), fuzz_datum(seed, 3, tame)}};
    return data;
}

/* The last fragment as it is, or new data. */
DW_DEVICE chunk operand_of(const thread *self, uint32_t passes_on)
{
    return passes_on != 0 ? self->fragment : data_of(self, 0);
}

DW_DEVICE uint32_t offset_of(uint32_t place)
{
    return place % (1U << FUZZ_RANK_SHIFT);
}

DW_DEVICE uint8_t *global_at(const thread *self, uint32_t place)
{
    return self->global + offset_of(place);
}

/* The shared address of `own` in the CTA that `place` names. */
DW_DEVICE uint32_t address_in(const thread *self, const void *own, uint32_t place)
{
    const uint32_t rank = place >> FUZZ_RANK_SHIFT;
    return rank == self->rank ? dw_cvta_to_shared(own) : dw_mapa_shared(own, rank);
}

DW_DEVICE uint32_t shared_at(const thread *self, uint32_t place)
{
    return address_in(self, &self->shared->tiles[offset_of(place)], place);
}

DW_DEVICE uint32_t mbarrier_at(const thread *self, uint32_t place)
{
    return address_in(self, &self->shared->mbarriers[offset_of(place)], place);
}

/* The place of the lane's chunk of a tile. Each `order` is a permutation of the lanes. */
DW_DEVICE uint32_t chunk_in(const thread *self, uint32_t tile, uint32_t order)
{
    return tile + (self->lane * (order | 1) + (order >> 5)) % DW_WARP_SIZE * 16;
}

#endif
