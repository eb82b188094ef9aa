/* The second opinion: it tries every interleaving of a protocol's operations, and every moment at
 * which an asynchronous one can land. It follows the PTX ISA, and shares no code with the emulator.
 * It skips states that it has seen, and makes no other reduction. */
#ifndef PROOF_ORACLE_ORACLE_H
#define PROOF_ORACLE_ORACLE_H

#include "../protocol.h"

typedef enum fault {
    FAULT_NONE,
    FAULT_DEADLOCK,
    FAULT_RACE,
    FAULT_SAME_VALUE, /* a race on a word to which two weak writes may bring one value */
    FAULT_ASSERT,
    FAULT_UNWRITTEN_READ,
    FAULT_MBARRIER_LIFE, /* a use that is not between init and inval, or a second init */
    FAULT_MBARRIER_USE,  /* too many arrivals, a phase that nobody saw, or a stale token */
    FAULT_BARRIER_USE,
    FAULT_PEER_LIFETIME,
    FAULT_COUNT
} fault;

enum { MAX_MOVES = 256 };

typedef enum move_kind { MOVE_RUN, MOVE_LAND, MOVE_EXIT } move_kind;

typedef struct move {
    move_kind kind;
    uint32_t index; /* of the operation; for an exit, of the actor */
} move;

typedef struct opinion {
    bool gave_up; /* too many states; then nothing below holds */
    fault fault;  /* the first that was found */
    uint32_t moves;
    move schedule[MAX_MOVES]; /* leads to the fault */

    /* Without a fault: whether some operation meets different phases of its mbarrier, or different
     * partners at its barrier, in different schedules. */
    bool depends_on_timing;
    uint64_t states;
} opinion;

opinion enumerate_schedules(const protocol *p);

#endif
