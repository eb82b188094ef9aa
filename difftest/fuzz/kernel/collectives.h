/* Warp collectives, and the barriers of CTAs and clusters. A predicate is true with a chance of
 * c in 256. */
#ifndef FUZZ_COLLECTIVES_H
#define FUZZ_COLLECTIVES_H

#include "thread.h"

DW_DEVICE bool predicate_of(const thread *self, const fuzz_instruction *in)
{
    return bits_of(self, 0) % 256 < in->c;
}

/* Operand b, such that the source lane is one of the mask or the caller's own. */
DW_DEVICE uint32_t shuffle_operand(const thread *self, uint32_t mode, uint32_t mask)
{
    uint32_t source = bits_of(self, 2) % DW_WARP_SIZE;
    while ((mask >> source & 1) == 0) {
        source = (source + 1) % DW_WARP_SIZE;
    }
    switch (mode) {
    case DW_SHFL_UP: return source < self->lane ? self->lane - source : 0;
    case DW_SHFL_DOWN: return source > self->lane ? source - self->lane : 0;
    case DW_SHFL_BFLY: return source ^ self->lane;
    default: return source;
    }
}

#define SHUFFLE(mode)                                                                              \
    case mode:                                                                                     \
        absorb_wide(self, in->form < 4                                                             \
                              ? dw_shfl_sync_explicit(mode, mask, word, b, c, &in_range)           \
                              : dw_shfl_sync_explicit(mode, mask, wide, b, c, &in_range));         \
        break;

/* form: the mode, plus 4 for 64 bits. a: PTX's operand c. */
DW_DEVICE void shuffle(thread *self, const fuzz_instruction *in, uint32_t mask)
{
    const uint32_t mode = DW_SHFL_IDX + in->form % 4;
    const bool is_full = mask == DW_FULL_MASK;
    const uint32_t b = is_full ? bits_of(self, 2) : shuffle_operand(self, mode, mask);
    const uint32_t c = is_full || mode != DW_SHFL_IDX ? in->a : in->a % DW_WARP_SIZE;
    const uint64_t wide = wide_bits_of(self);
    const uint32_t word = (uint32_t)wide;
    bool in_range = false;
    switch (mode) {
        SHUFFLE(DW_SHFL_IDX)
        SHUFFLE(DW_SHFL_UP)
        SHUFFLE(DW_SHFL_DOWN)
        SHUFFLE(DW_SHFL_BFLY)
    default: break;
    }
    absorb(self, in_range);
}

DW_DEVICE uint32_t vote(uint32_t form, uint32_t mask, bool predicate)
{
    switch (form) {
    case 0: return dw_vote_sync_all(mask, predicate);
    case 1: return dw_vote_sync_any(mask, predicate);
    case 2: return dw_vote_sync_uni(mask, predicate);
    default: return dw_vote_sync_ballot(mask, predicate);
    }
}

DW_DEVICE uint32_t match(uint32_t form, uint32_t mask, uint64_t value)
{
    switch (form) {
    case 0: return dw_match_any_sync(mask, (uint32_t)value);
    case 1: return dw_match_all_sync(mask, (uint32_t)value);
    case 2: return dw_match_any_sync(mask, value);
    default: return dw_match_all_sync(mask, value);
    }
}

DW_DEVICE uint32_t redux(uint32_t form, uint32_t mask, uint32_t value)
{
    switch (form) {
    case 0: return dw_redux_sync_add(mask, value);
    case 1: return dw_redux_sync_min(mask, value);
    case 2: return dw_redux_sync_max(mask, value);
    case 3: return (uint32_t)dw_redux_sync_min(mask, (int32_t)value);
    case 4: return (uint32_t)dw_redux_sync_max(mask, (int32_t)value);
    case 5: return dw_redux_sync_and(mask, value | 0x0F0F0F0FU);
    case 6: return dw_redux_sync_or(mask, value & 0x0F0F0F0FU);
    default: return dw_redux_sync_xor(mask, value);
    }
}

/* d: the other lanes make the same call, under their own mask. A match compares the bits that a and
 * b select. */
DW_DEVICE void run_collective(thread *self, const fuzz_instruction *in)
{
    const uint32_t mask = (in->lanes >> self->lane & 1) != 0 ? in->lanes : ~in->lanes;
    switch (in->op) {
    case FUZZ_SHFL: shuffle(self, in, mask); break;
    case FUZZ_VOTE: absorb(self, vote(in->form, mask, predicate_of(self, in))); break;
    case FUZZ_MATCH:
        absorb(self, match(in->form, mask, wide_bits_of(self) & ((uint64_t)in->b << 32 | in->a)));
        break;
    case FUZZ_REDUX: absorb(self, redux(in->form, mask, bits_of(self, 0))); break;
    default: absorb(self, in->form == 0 ? dw_elect_sync(mask) : dw_elect_sync_leader(mask)); break;
    }
}

DW_DEVICE uint32_t reduce_at_barrier(const fuzz_instruction *in, bool predicate)
{
    switch (in->form) {
    case 0: return dw_barrier_red_popc(in->a, in->b, predicate);
    case 1: return dw_bar_red_popc(in->a, in->b, predicate);
    case 2: return dw_barrier_red_and(in->a, in->b, predicate);
    case 3: return dw_bar_red_and(in->a, in->b, predicate);
    case 4: return dw_barrier_red_or(in->a, in->b, predicate);
    default: return dw_bar_red_or(in->a, in->b, predicate);
    }
}

DW_DEVICE void arrive_in_cluster(uint32_t form)
{
    switch (form) {
    case 0: dw_cluster_arrive(); break;
    case 1: dw_cluster_arrive_aligned(); break;
    case 2: dw_cluster_arrive_relaxed(); break;
    default: dw_cluster_arrive_relaxed_aligned(); break;
    }
}

/* Odd forms are aligned. a: the barrier's id. b: its count. */
DW_DEVICE void run_barrier(thread *self, const fuzz_instruction *in)
{
    const bool aligned = in->form % 2 != 0;
    switch (in->op) {
    case FUZZ_BAR_SYNC: aligned ? dw_bar_sync(in->a, in->b) : dw_barrier_sync(in->a, in->b); break;
    case FUZZ_BAR_ARRIVE:
        aligned ? dw_bar_arrive(in->a, in->b) : dw_barrier_arrive(in->a, in->b);
        break;
    case FUZZ_BAR_RED: absorb(self, reduce_at_barrier(in, predicate_of(self, in))); break;
    case FUZZ_CLUSTER_ARRIVE: arrive_in_cluster(in->form); break;
    default: aligned ? dw_cluster_wait_aligned() : dw_cluster_wait(); break;
    }
}

#endif
