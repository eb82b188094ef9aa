#include "context.h"

#include "common.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *next;
    alignas(max_align_t) uint32_t words[];
} allocation;

struct case_context {
    const case_plan *plan;
    uint32_t batch;
    uint64_t random_state;
    allocation *allocations;
    size_t outputs;
    bool failed;
};

/* SplitMix64 (Steele, Lea and Flood, 2014). Recordings depend on this very sequence. */
uint32_t case_random(case_context *test)
{
    uint64_t bits = test->random_state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

uint32_t *case_words(case_context *test, size_t count)
{
    allocation *block = allocate(count + sizeof(allocation) / sizeof(uint32_t), sizeof(uint32_t));
    block->next = test->allocations;
    test->allocations = block;
    return block->words;
}

const char *case_text(case_context *test, const char *format, ...)
{
    enum { LONGEST = 200 };
    char *text = (char *)case_words(test, LONGEST / sizeof(uint32_t));
    va_list values;
    va_start(values, format);
    vsnprintf(text, LONGEST, format, values);
    va_end(values);
    return text;
}

dw_launch_config case_config(const case_context *test, uint32_t ctas, uint32_t threads)
{
    dw_launch_config config = dw_config(ctas, threads);
    config.seed = test->plan->schedule_seed;
    return config;
}

const case_entry *case_entry_of(const case_context *test)
{
    return test->plan->entry;
}

bool case_has_failed(const case_context *test)
{
    return test->failed;
}

void case_fail(case_context *test, const char *what, const char *why)
{
    if (!test->failed) {
        fprintf(stderr, "%s: on %s, with schedule seed %" PRIu64 ": \"%s\": %s\n",
                test->plan->entry->name, dw_backend(), test->plan->schedule_seed, what, why);
    }
    test->failed = true;
}

void case_require_ok(case_context *test, const char *what, dw_status status)
{
    if (status != DW_OK) {
        case_fail(test, what, dw_status_string(status));
    } else if (dw_finding_count() != 0) {
        case_fail(test, what, "the launch made a finding");
    }
}

void case_report(case_context *test, const case_table *table)
{
    if (table->label[0] == '\0' || strchr(table->label, '\n') != NULL) {
        case_fail(test, table->label, "a label must be one line of text");
    }
    if (test->failed || table->rows == 0 || table->output_words == 0) {
        return;
    }
    test->outputs += table->rows * table->output_words;
    test->failed = !test->plan->receive(test->plan->receiver, test->batch, table);
}

static void run_batch(case_context *test)
{
    const case_entry *entry = test->plan->entry;
    const uint64_t origin[] = {test->plan->input_seed, test->batch};
    const uint64_t named = digest_more(DIGEST_OF_NOTHING, entry->name, strlen(entry->name));
    test->random_state = digest_more(named, origin, sizeof origin);

    entry->body(test, test->batch);

    while (test->allocations != NULL) {
        allocation *next = test->allocations->next;
        free(test->allocations);
        test->allocations = next;
    }
}

bool case_execute(const case_plan *plan)
{
    const case_entry *entry = plan->entry;
    const uint32_t bulk_batches = plan->all_batches ? entry->batches : entry->replayed;
    const uint32_t batches = entry->batches == 0 ? 1 : bulk_batches;
    case_context test = {.plan = plan};
    for (; test.batch < batches && !test.failed; test.batch++) {
        run_batch(&test);
    }
    if (test.outputs == 0) {
        case_fail(&test, entry->name, "the case reports no output");
    }
    return !test.failed;
}
