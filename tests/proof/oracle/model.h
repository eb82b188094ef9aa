/* The abstract machine. Memory is sequentially consistent, and each step is one operation.
 *
 * Programs have no loops but their spins, so an operation's place in the list names both the event
 * and its time. Threads that are no actors can only delay a barrier, and are left out. */
#ifndef PROOF_ORACLE_MODEL_H
#define PROOF_ORACLE_MODEL_H

#include "oracle.h"

typedef uint64_t op_set;
typedef uint32_t actor_set;

#define ONLY(index) (UINT64_C(1) << (index))
#define FOR_EACH(index, set)                                                                       \
    for (uint64_t rest_##index = (set), (index) = 0;                                               \
         rest_##index && ((index) = (uint64_t)__builtin_ctzll(rest_##index), true);                \
         rest_##index &= rest_##index - 1)

/* It has a component for each actor, and one for each asynchronous operation. */
typedef struct vector_clock {
    uint8_t times[MAX_ACTORS + MAX_ASYNC_OPS];
} vector_clock;

enum { LOCATIONS = MAX_WORDS + MAX_MBARRIERS };

typedef struct actor_state {
    vector_clock clock;
    op_set observed[LOCATIONS]; /* the releases behind what it has read, for a later acquire */
    op_set cluster_releases[2]; /* of its last two cluster arrivals, by parity */
    uint32_t result;
    uint8_t next; /* its next operation, or the protocol's length */
    uint8_t cluster_arrivals, cluster_waits;
    uint8_t tokens[MAX_MBARRIERS]; /* the phase plus one; 0 is no token of the present object */
    bool predicate, started, exited;
    bool parked; /* has arrived at the CTA barrier that is its next operation */
} actor_state;

typedef struct word_state {
    op_set reads, writes; /* from the last weak write on */
    op_set releases;      /* of the last write, and of those that lead to it through atomics */
    uint32_t value;
    uint8_t last_write;
    bool written;
} word_state;

typedef struct mbarrier_state {
    op_set releases;  /* of all phases */
    op_set completed; /* of the completed ones */
    int32_t expected, pending, bytes;
    uint8_t phase, init;
    bool live;
    bool fenced; /* its init has been followed by fence.mbarrier_init */
    bool unseen; /* no wait has passed since the last phase completed */
} mbarrier_state;

typedef struct barrier_state {
    vector_clock clock;
    op_set arrivals;
    uint32_t warps, expected_warps;
} barrier_state;

typedef struct state {
    op_set done, in_flight;
    actor_state actors[MAX_ACTORS];
    word_state words[MAX_WORDS];
    mbarrier_state mbarriers[MAX_MBARRIERS];
    barrier_state barriers[MAX_ACTORS][BARRIER_IDS]; /* by the first actor of the CTA */
    vector_clock stamps[MAX_OPS]; /* what a release passes on; in flight, the issuer's clock */
    op_set sources[MAX_OPS];      /* the writes that came before a strong read */
} state;

/* One enumeration: the state in hand, and what lasts from state to state. */
typedef struct model {
    const protocol *protocol;
    const op *ops;
    uint8_t components[MAX_OPS];
    state *now;
    fault fault;
    op_set noted;
    uint64_t circumstances[MAX_OPS];
    bool depends_on_timing;
} model;

typedef enum step_result {
    BLOCKED, /* nothing happened, and the state is to be thrown away */
    POLLED,  /* a spin went round in vain */
    MOVED
} step_result;

/* step.c */
void start_model(model *m, const protocol *p, state *first);
step_result step_actor(model *m, uint32_t actor);
void begin_op(model *m, uint64_t index);
void finish_op(model *m, uint64_t index);
void fail_if(model *m, bool condition, fault kind);
void note_circumstance(model *m, uint64_t index, uint64_t circumstance);
actor_state *actor_of(const model *m, uint64_t index);
actor_set actors_within(const model *m, uint32_t actor, distance limit);
void check_lifetime(model *m, uint64_t index, uint32_t owner);

/* ordering.c */
void join(vector_clock *into, const vector_clock *from);
void learn(const model *m, vector_clock *clock, uint64_t index);
bool knows(const model *m, const vector_clock *clock, uint64_t index);
bool in_scope_of_each_other(const model *m, uint64_t a, uint64_t b);
void acquire(model *m, uint64_t index, op_set releases);
void observe(model *m, uint64_t index, op_set releases);
op_set release(model *m, uint64_t index);
void run_fence(model *m, uint64_t index);

/* words.c */
uint32_t read_weakly(model *m, uint64_t index, const vector_clock *clock, uint32_t word);
void write_weakly(model *m, uint64_t index, const vector_clock *clock, uint32_t value);
step_result run_access(model *m, uint64_t index);

/* mbarriers.c */
step_result run_on_mbarrier(model *m, uint64_t index);
mbarrier_state *use_mbarrier(model *m, uint64_t index, const vector_clock *clock);
void arrive_on(model *m, mbarrier_state *bar, uint32_t count);
void add_bytes(mbarrier_state *bar, int32_t bytes);
void fence_inits(model *m, uint32_t actor);

/* async.c */
void issue(model *m, uint64_t index);
bool can_land(const model *m, uint64_t index);
void land(model *m, uint64_t index);
step_result wait_for_copies(model *m, uint64_t index);

/* barriers.c */
step_result run_collective(model *m, uint64_t index);
void complete_barrier_if_full(model *m, uint32_t actor, uint32_t id);

#endif
