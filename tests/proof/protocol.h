/* A protocol: two to four threads of one launch, the actors, each with a short straight-line
 * program. The launch's other threads exit at once.
 *
 * All programs lie in one list, and an actor runs its own entries in order. An actor has a result
 * register `r`, a predicate `p` that guards operations, and a token for each mbarrier. */
#ifndef PROOF_PROTOCOL_H
#define PROOF_PROTOCOL_H

#include <drywarp/types.h>

#include <stdio.h>

enum {
    MAX_ACTORS = 4,
    MAX_OPS = 64,
    MAX_ASYNC_OPS = 8,
    MAX_WORDS = 8,
    MAX_MBARRIERS = 4,
    BARRIER_IDS = 3,    /* 0 is for the whole CTA, and the others have a count */
    GLOBAL = MAX_ACTORS /* the owner of a word in global memory */
};

typedef enum op_kind {
    OP_READ,     /* r = word */
    OP_WRITE,    /* word = value */
    OP_LOAD,     /* the strong forms of those two */
    OP_STORE,    /* relaxed at system scope, both are C's volatile accesses */
    OP_SPIN,     /* loads until `r relation value` */
    OP_ADD,      /* atomics, which leave the old value in r */
    OP_EXCHANGE, /* word = value */
    OP_CAS,      /* from 0 to value */
    OP_LOCK,     /* the same, repeated until it succeeds */
    OP_RED,      /* adds value */
    OP_FENCE,
    OP_TEST,   /* p = r relation value */
    OP_ASSERT, /* r relation value */
    OP_COPY,   /* cp.async from source to word */
    OP_COMMIT,
    OP_WAIT_GROUP, /* leaves `value` groups pending */
    OP_WAIT_ALL,
    OP_COPY_ARRIVE, /* cp.async.mbarrier.arrive, with noinc if value is 1 */
    OP_ST_ASYNC,    /* word = value, then completes 4 bytes */
    OP_INIT,        /* expects `value` arrivals */
    OP_INVAL,
    OP_FENCE_INIT,
    OP_ARRIVE,        /* `value` times */
    OP_ARRIVE_EXPECT, /* once, announcing `value` bytes */
    OP_ARRIVE_DROP,
    OP_EXPECT_TX,
    OP_COMPLETE_TX,
    OP_WAIT_PARITY,
    OP_WAIT_TOKEN,
    OP_BAR_SYNC, /* on barrier `bar`, with `value` warps, or 0 for the whole CTA */
    OP_BAR_ARRIVE,
    OP_SYNCWARP, /* `value` is the mask */
    OP_CLUSTER_ARRIVE,
    OP_CLUSTER_WAIT,
    OP_KIND_COUNT
} op_kind;

typedef enum guard { ALWAYS, IF_TRUE, IF_FALSE } guard;
typedef enum relation { EQUAL, NOT_EQUAL, AT_LEAST, RELATION_COUNT } relation;

/* The last two leave in r whether the wait passed. */
typedef enum wait_style {
    BLOCKING,
    RETRY_TEST,
    RETRY_TRY,
    TEST_ONCE,
    TRY_ONCE,
    WAIT_STYLE_COUNT
} wait_style;

typedef struct op {
    op_kind kind;
    uint32_t actor;
    guard guard;
    uint32_t word, source, bar, value;
    dw_order order;
    dw_scope scope;
    relation relation;
    wait_style style;
} op;

typedef struct place {
    uint32_t cluster, rank, thread;
} place;

/* The smallest group of threads that holds two actors. */
typedef enum distance { SAME_WARP, SAME_CTA, SAME_CLUSTER, SAME_GRID } distance;

/* Whatever an actor owns lies in the shared memory of its CTA. */
typedef struct protocol {
    uint32_t actors, words, mbarriers, length;
    place places[MAX_ACTORS];
    uint32_t word_owners[MAX_WORDS];
    uint32_t initial[MAX_WORDS]; /* of global words */
    uint32_t mbarrier_owners[MAX_MBARRIERS];
    op ops[MAX_OPS];
} protocol;

typedef enum trait {
    HAS_WORD = 1 << 0,
    HAS_MBARRIER = 1 << 1,
    HAS_VALUE = 1 << 2,
    HAS_RELATION = 1 << 3,
    HAS_SCOPE = 1 << 4,
    HAS_STYLE = 1 << 5,
    HAS_BARRIER_ID = 1 << 6,
    MAY_ACQUIRE = 1 << 7,
    MAY_RELEASE = 1 << 8,
    IS_STRONG = 1 << 9, /* a strong access to a word */
    IS_ASYNC = 1 << 10,
    IS_COLLECTIVE = 1 << 11,
    IS_LOCAL = 1 << 12 /* its word or mbarrier must be in the actor's CTA */
} trait;

const char *op_name(const op *o);
bool op_has(const op *o, trait wanted);
bool is_tried_once(const op *o);
bool holds(const op *o, uint32_t result);

distance distance_between(const protocol *p, uint32_t a, uint32_t b);

/* The fewest clusters, ranks and threads that give each actor its place. */
place launch_size(const protocol *p);

/* Whether the protocol has neither strong accesses nor waits that are tried once. */
bool uses_only_barriers(const protocol *p);

/* Whether the API can express it, with no mistake so plain that every run would stop at it. */
bool is_well_formed(const protocol *p);

void print_op(FILE *out, const op *o);
void print_protocol(FILE *out, const protocol *p);

#endif
