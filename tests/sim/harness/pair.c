#include "harness/pair.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEEDS = 5 };

static pair_table *tables;

void add_pairs(pair_table *table)
{
    table->next = tables;
    tables = table;
}

static pair_args make_args(const pair *tested, bool faulty)
{
    uint32_t inputs[PAIR_WORDS];
    for (uint32_t i = 0; i < PAIR_WORDS; i++) {
        inputs[i] = i + 1;
    }
    uint32_t *in = dw_malloc(sizeof inputs); /* @in */
    assert_int_equal(dw_memcpy_to_device(in, inputs, sizeof inputs), DW_OK);
    return (pair_args){faulty, tested->variant, in, device_words(PAIR_WORDS)};
}

static dw_status launch(const pair *tested, uint64_t seed, pair_args args)
{
    dw_launch_config config = config_of_pair(tested);
    config.seed = seed;
    config.replay_dir = config.replay_dir != NULL ? config.replay_dir : REPLAY_DIRECTORY;
    return launch_pair(tested, config, args);
}

static void assert_outcome(const pair *tested, dw_status status)
{
    assert_report(tested->report);
    const bool warns = dw_finding_at(0)->severity == DW_SEVERITY_WARNING;
    const dw_status error = tested->status != DW_OK ? tested->status : DW_ERROR_KERNEL;
    assert_int_equal(status, warns ? DW_OK : error);
    if (warns || tested->on_host) {
        assert_int_not_equal(dw_last_verdict(), DW_VERDICT_FAILED);
    } else {
        const bool gave_up = error == DW_ERROR_LIMIT || error == DW_ERROR_OUT_OF_MEMORY;
        assert_int_equal(dw_last_verdict(), gave_up ? DW_VERDICT_INCOMPLETE : DW_VERDICT_FAILED);
    }
}

static void assert_outlined_outcome(const pair *tested, dw_status status)
{
    assert_findings(tested->findings);
    bool failed = false;
    for (size_t i = 0; i < dw_finding_count(); i++) {
        failed |= dw_finding_at(i)->severity == DW_SEVERITY_ERROR;
    }
    assert_int_equal(status, failed ? DW_ERROR_KERNEL : DW_OK);
    assert_int_equal(dw_last_verdict() == DW_VERDICT_FAILED, failed);
}

static void assert_twin(const pair *tested, dw_status status, const uint32_t results[PAIR_RESULTS])
{
    assert_clean(status);
    for (uint32_t i = 0; i < PAIR_RESULTS; i++) {
        assert_int_equal(results[i], tested->results[i]);
    }
    if (!tested->kernel->has_hooks) {
        assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
    } else if (tested->verdict != DW_VERDICT_INCOMPLETE) {
        assert_int_equal(dw_last_verdict(), tested->verdict);
    }
}

dw_status launch_form(const pair *tested, uint64_t seed, bool faulty,
                      uint32_t results[PAIR_RESULTS])
{
    const pair_args args = make_args(tested, faulty);
    const dw_status status = launch(tested, seed, args);
    for (uint32_t i = 0; i < PAIR_RESULTS; i++) {
        results[i] = read_word(&args.out[i]);
    }
    assert_int_equal(dw_free(args.in), DW_OK);
    assert_int_equal(dw_free(args.out), DW_OK);
    return status;
}

void assert_form(const pair *tested, uint64_t seed, bool faulty)
{
    uint32_t results[PAIR_RESULTS];
    const dw_status status = launch_form(tested, seed, faulty, results);
    if (!faulty) {
        assert_twin(tested, status, results);
    } else if (tested->report != NULL) {
        assert_outcome(tested, status);
    } else {
        assert_outlined_outcome(tested, status);
    }
}

uint32_t seed_count(const pair *tested)
{
    return tested->seeds != 0 ? tested->seeds : DEFAULT_SEEDS;
}

void skip_for(const char *reason)
{
    if (reason != NULL) {
        print_message("%s\n", reason);
        skip();
    }
}

/* The twin comes second, which also shows that a launch works after each kind of failure. */
static void test_pair(void **state)
{
    const pair *tested = *state;
    const bool twin_only = tested->findings != NULL && !tested->kernel->has_hooks;
    skip_for(tested->skip);
    for (uint64_t seed = 1; seed <= seed_count(tested); seed++) {
        if (tested->report != NULL || (tested->findings != NULL && !twin_only)) {
            assert_form(tested, seed, true);
        }
        assert_form(tested, seed, false);
    }
    skip_for(twin_only ? "this build has no hooks, so only the twin ran" : NULL);
}

static bool run_table(const pair_table *table)
{
    bool passed = false;
    struct CMUnitTest *tests = calloc(table->count, sizeof *tests);
    char(*names)[96] = calloc(table->count, sizeof *names);
    if (tests != NULL && names != NULL) {
        for (size_t i = 0; i < table->count; i++) {
            const pair *row = &table->pairs[i];
            snprintf(names[i], sizeof names[i], "%s, row %zu: %s", table->name, i + 1,
                     row->kernel->name);
            tests[i] = (struct CMUnitTest){names[i], test_pair, NULL, NULL, (void *)row};
        }
        passed = _cmocka_run_group_tests(table->name, tests, table->count, NULL, NULL) == 0;
    }
    free(tests);
    free(names);
    return passed;
}

bool run_pairs(const char *name)
{
    uint32_t run = 0;
    uint32_t passed = 0;
    for (const pair_table *table = tables; table != NULL; table = table->next) {
        if (name == NULL || strcmp(name, table->name) == 0) {
            run++;
            passed += run_table(table);
        }
    }
    if (run == 0) {
        print_error("there is no table of pairs named '%s'\n", name != NULL ? name : "");
    }
    return run > 0 && passed == run;
}

bool some_pair_reports(const char *kind)
{
    char tag[64];
    snprintf(tag, sizeof tag, "[%s]: ", kind);
    for (const pair_table *table = tables; table != NULL; table = table->next) {
        for (size_t i = 0; i < table->count; i++) {
            if (table->pairs[i].report != NULL && strstr(table->pairs[i].report, tag) != NULL) {
                return true;
            }
        }
    }
    return false;
}
