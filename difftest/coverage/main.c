/* Replays the named cases, or all, and fails unless they call every public device function. */
#include "coverage.h"
#include "runner/registry.h"
#include "runner/stages.h"

#include <stdatomic.h>
#include <stdio.h>

static const char *const names[API_FUNCTION_COUNT] = {
#define API_FUNCTION(name) #name,
#include "api_functions.h"
};

static atomic_bool called[API_FUNCTION_COUNT];

void coverage_note(api_function function)
{
    atomic_store_explicit(&called[function], true, memory_order_relaxed);
}

static bool replay(const case_entry *entry)
{
    stage_options options = stage_defaults();
    options.schedules = 1;
    return entry != NULL && stage_replay(entry, &options) == OUTCOME_PASSED;
}

int main(int argc, char **argv)
{
    bool replayed = true;
    for (int i = 1; i < argc; i++) {
        replayed &= replay(registry_find(argv[i]));
    }
    for (const case_entry *entry = registry_first(); argc == 1 && entry; entry = entry->next) {
        replayed &= replay(entry);
    }

    int covered = 0;
    for (int function = 0; function < API_FUNCTION_COUNT; function++) {
        if (called[function]) {
            covered++;
        } else {
            printf("no recorded case calls %s\n", names[function]);
        }
    }
    printf("%d of %d device functions are called\n", covered, API_FUNCTION_COUNT);
    return replayed && covered == API_FUNCTION_COUNT ? OUTCOME_PASSED : OUTCOME_FAILED;
}
