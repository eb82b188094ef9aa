/* Faulty kernels and their correct twins. A pair is one kernel that takes `faulty` as an argument,
 * and one row of a table. Both forms run on several seeds. */
#ifndef TESTS_SIM_PAIR_H
#define TESTS_SIM_PAIR_H

#include "harness/row.h"
#include "harness/testing.h"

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
