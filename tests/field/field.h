/* Bugs from public reports, each reduced to a pair. docs/field-bugs.md credits the reports. */
#ifndef TESTS_FIELD_H
#define TESTS_FIELD_H

#include "pairs/scratch.h"

typedef struct field_bug {
    const char *name; /* of its row in the manual */
    pair pair;
    const char *strict;           /* the faulty form's findings under --strict, if they differ */
    uint32_t wrong[PAIR_RESULTS]; /* what a faulty form with no findings leaves, if it is wrong */
} field_bug;

/* Each ends with a row that has no name. */
extern const field_bug mbarrier_bugs[], ring_bugs[], cluster_bugs[], barrier_bugs[], memory_bugs[],
    matrix_bugs[], false_alarms[];

/* What else may be found once a thread has lost step with an mbarrier's phases. */
#define OUT_OF_STEP "?mbarrier-lapped; ?mbarrier-phase; ?deadlock"

/* The sum of the first `count` inputs. */
#define SUM_TO(count) ((count) * ((count) + 1) / 2)

DW_DEVICE uint32_t sum_of(const uint32_t *words, uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += words[i]; /* @sum */
    }
    return sum;
}

/* Starts to copy the `chunk`th 16 bytes of `from` to the same place in `to`. */
DW_DEVICE void copy_chunk(uint32_t *to, const uint32_t *from, size_t chunk)
{
    dw_cp_async_cg(&to[4 * chunk], &from[4 * chunk]); /* @copy */
}

#endif
