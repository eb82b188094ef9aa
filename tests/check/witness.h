/* A record that outlives a schedule. Its file has no hooks, so the emulator does not see it. */
#ifndef TESTS_CHECK_WITNESS_H
#define TESTS_CHECK_WITNESS_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_TESTIMONIES = 4096 };

typedef struct testimony {
    size_t count;
    uint64_t values[MOST_TESTIMONIES];
} testimony;

/* For one thread of each schedule. */
void testify(uint64_t value);

/* Appends what was recorded since the last call. */
void take_testimony(testimony *into);

#endif
