/* A protocol in the making, and the pieces that templates share.
 *
 * No expression may draw two random numbers, since compilers differ in which they draw first. */
#ifndef PROOF_GENERATOR_DRAFT_H
#define PROOF_GENERATOR_DRAFT_H

#include "../protocol.h"

typedef struct draft {
    protocol protocol;
    uint64_t *random;
    bool overflowed;
    distance span;  /* between the farthest actors */
    dw_scope scope; /* covers them all */
    guard guard;    /* of the operations that are being added */
    bool tries_once;
    uint32_t last_value;
} draft;

uint32_t below(draft *d, uint32_t limit);
uint32_t between(draft *d, uint32_t least, uint32_t most);
bool chance(draft *d, uint32_t percent);

/* Places each actor at a distance from the one before: either the same for all, or each its own. */
void place_actors(draft *d, uint32_t count, distance nearest, distance farthest);
void place_one_more(draft *d, distance from_last);

uint32_t new_word(draft *d, uint32_t owner, uint32_t initial);
uint32_t new_source(draft *d);

/* In global memory, or at `owner` if all actors can reach that. A flag starts as 0. */
uint32_t new_data(draft *d, uint32_t owner);
uint32_t new_flag(draft *d, uint32_t owner);
uint32_t new_mbarrier(draft *d, uint32_t owner, uint32_t count);

/* Adds an operation. Unless given, its order is relaxed and its scope the draft's. */
#define EMIT(d, who, ...) emit(d, who, (op){.kind = __VA_ARGS__})
void emit(draft *d, uint32_t actor, op o);
void emit_for_all(draft *d, op o);

/* Writes a value that no other operation writes, and returns it. */
uint32_t emit_write(draft *d, uint32_t actor, uint32_t word);

/* Reads, and at times asserts the value. */
void emit_read(draft *d, uint32_t actor, uint32_t word, uint32_t expected);

/* Adds `o` with the order given, or relaxed and with the fences that come to the same. */
void emit_ordered(draft *d, uint32_t actor, dw_order order, op o);

/* Guards what follows by `r == value`, until end_branch. */
void begin_branch(draft *d, uint32_t actor, uint32_t value);
void end_branch(draft *d);

/* A wait that has passed when the actor goes on, in any style. */
void emit_wait(draft *d, uint32_t actor, op wait);
void emit_arrival(draft *d, uint32_t actor, uint32_t bar);

/* A barrier over all actors, which must share a cluster. */
void sync_all(draft *d);

/* The barriers, if any are needed, that publish the set-up and that keep peers alive. */
void end_setup(draft *d);
void end_protocol(draft *d);

/* barrier_templates.c */
void draft_exchange(draft *d);
void draft_pairs(draft *d);
void draft_named_hand_over(draft *d);
void draft_copy_groups(draft *d);

/* mbarrier_templates.c */
void draft_ring(draft *d);
void draft_mbarrier_rounds(draft *d);
void draft_peek(draft *d);

/* flag_templates.c */
void draft_relay(draft *d);
void draft_lock(draft *d);
void draft_counter_barrier(draft *d);
void draft_tickets(draft *d);

/* chaos.c */
void draft_at_random(draft *d);
op random_op(draft *d, op_kind kind); /* may be ill formed */

/* mutate.c: one small change, after which the protocol is still well formed. */
void mutate(draft *d);

/* Adds two conflicting accesses to a new word, which tests whether any two places are ordered. */
void add_probe(draft *d);

#endif
