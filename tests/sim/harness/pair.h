/* Faulty kernels and their correct twins. A pair is one kernel that takes `faulty` as an argument,
 * and one row of a table. Both forms run on several seeds. */
#ifndef TESTS_SIM_PAIR_H
#define TESTS_SIM_PAIR_H

#include "harness/testing.h"

enum { PAIR_WORDS = 4096, PAIR_RESULTS = 4 };

typedef struct pair_args {
    bool faulty;
    uint32_t variant;
    uint32_t *in;  /* PAIR_WORDS of them; in[i] is i + 1 */
    uint32_t *out; /* as many, all 0 */
} pair_args;

typedef struct pair {
    const dw_kernel *kernel;
    uint32_t variant;
    uint32_t ctas; /* 0 means 1, here and in the next two */
    uint32_t threads;
    uint32_t cluster;
    dw_launch_config options;

    /* Takes the place of dw_launch, where the fault is in host code. */
    dw_status (*launch)(const dw_kernel *kernel, dw_launch_config config, pair_args args);
    const char *skip;   /* why this build cannot run the pair */
    uint32_t seeds;     /* for a slow pair, fewer than the default */
    dw_verdict verdict; /* the twin's, if the test is about it */

    const char *report; /* for assert_report; NULL for a correct kernel with no faulty form */
    dw_status status;   /* of the faulty form, if not DW_ERROR_KERNEL */
    bool on_host;       /* the finding belongs to no launch, so it leaves the verdict alone */
    uint32_t results[PAIR_RESULTS]; /* what the twin leaves at the start of `out` */

    const char *findings; /* for assert_findings, in place of a report; "" if there are none */
} pair;

/* Values of `skip`. */
#define NEEDS_HOOKS (DW_HAS_HOOKS ? NULL : "this build has no hooks")
#define NEEDS_NO_SANITIZER (IS_SANITIZED ? "the sanitizer would report it first" : NULL)

/* Ends a test as skipped, after it has done what it can without hooks. */
#define skip_unless_hooked() skip_for(NEEDS_HOOKS)
void skip_for(const char *reason);

/* Launches one form, and gives what it left at the start of `out`. */
dw_status launch_form(const pair *tested, uint64_t seed, bool faulty,
                      uint32_t results[PAIR_RESULTS]);

/* That one form does what its row says. */
void assert_form(const pair *tested, uint64_t seed, bool faulty);

uint32_t seed_count(const pair *tested);

typedef struct pair_table {
    const char *name;
    const pair *pairs;
    size_t count;
    struct pair_table *next;
} pair_table;

void add_pairs(pair_table *table);

/* Adds a file's table to the program's tests. */
#define ADD_PAIRS(name, pairs)                                                                     \
    __attribute__((constructor)) static void add_own_pairs(void)                                   \
    {                                                                                              \
        static pair_table own_table = {name, pairs, COUNT(pairs), NULL};                           \
        add_pairs(&own_table);                                                                     \
    }

/* Runs the table of that name, or all for NULL. Returns whether all passed. */
bool run_pairs(const char *name);

bool some_pair_reports(const char *kind);

#endif
