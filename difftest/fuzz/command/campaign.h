/* Trying a range of programs, in several processes that each have a judge. */
#ifndef FUZZ_CAMPAIGN_H
#define FUZZ_CAMPAIGN_H

#include "runner/common.h"

typedef struct campaign {
    uint64_t seed, first, programs;
    uint64_t jobs;
    uint64_t schedules;
    uint64_t most_failures;
    const char *judge; /* NULL to run only the emulator */
    const char *keep_in;
} campaign;

/* Prints each failure, shrunk, and then how often each operation ran. */
outcome run_campaign(const campaign *plan);

#endif
