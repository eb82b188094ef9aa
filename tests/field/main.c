/* Runs each field bug, and holds its row of docs/field-bugs.md to what happened. */
#include "field.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/kinds.h"
#include "harness/pair.h"

enum { FIXED_SCHEDULES = 200, MOST_BUGS = 128, CELL_SIZE = 128, ROW_SIZE = 512 };

#define MANUAL SOURCE_ROOT "/docs/field-bugs.md"

#define KIND_NAME(identifier, name, status, help) name,
static const char *const kinds[] = {DW_KINDS(KIND_NAME)};

/* For each kind, how the manual marks its severity; NULL if it was not reported. */
typedef struct outcome {
    const char *marks[COUNT(kinds)];
} outcome;

/* The clauses that an outline merely allows come last. The manual leaves their findings out. */
static void add_findings(outcome *seen, const char *outline)
{
    for (size_t i = 0; i < dw_finding_count(); i++) {
        const dw_finding *finding = dw_finding_at(i);
        for (size_t kind = 0; kind < COUNT(kinds); kind++) {
            if (strcmp(kinds[kind], finding->kind) == 0 &&
                strstr(outline, finding->kind) < strchrnul(outline, '?')) {
                seen->marks[kind] = finding->severity == DW_SEVERITY_WARNING ? "warning " : "";
            }
        }
    }
}

static void describe(const outcome *seen, char cell[CELL_SIZE])
{
    size_t length = 0;
    cell[0] = '\0';
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        if (seen->marks[kind] != NULL) {
            length += (size_t)snprintf(cell + length, CELL_SIZE - length, "%s%s`%s`",
                                       length > 0 ? " or " : "", seen->marks[kind], kinds[kind]);
        }
    }
}

/* With no error to report, the faulty form gives the twin's values unless the row has others. */
static void assert_values(const field_bug *bug, const pair *form, char cell[CELL_SIZE])
{
    const bool wrong = bug->wrong[0] != 0;
    uint32_t results[PAIR_RESULTS];
    assert_int_equal(launch_form(form, 1, true, results), DW_OK);
    assert_memory_equal(results, wrong ? bug->wrong : form->results, sizeof results);
    const size_t length = strlen(cell);
    if (length == 0) {
        snprintf(cell, CELL_SIZE, "%s", wrong ? "wrong values" : "silent");
    } else if (wrong) {
        snprintf(cell + length, CELL_SIZE - length, " and wrong values");
    }
}

/* The finding of a refused host call joins those of the last launch, so the twin clears them. */
static void assert_refused(const pair *form, uint64_t seed)
{
    uint32_t results[PAIR_RESULTS];
    assert_form(form, seed, false);
    assert_int_equal(launch_form(form, seed, true, results), form->status);
    assert_findings(form->findings);
}

static void run_faulty_form(const field_bug *bug, bool strict, char cell[CELL_SIZE])
{
    pair form = bug->pair;
    form.options.strict = strict;
    form.findings = strict && bug->strict != NULL ? bug->strict : form.findings;
    if (form.findings == NULL) {
        snprintf(cell, CELL_SIZE, "-");
        return;
    }
    outcome seen = {{NULL}};
    for (uint64_t seed = 1; seed <= seed_count(&form); seed++) {
        form.on_host ? assert_refused(&form, seed) : assert_form(&form, seed, true);
        add_findings(&seen, form.findings);
    }
    describe(&seen, cell);
    if (!form.on_host && dw_last_verdict() != DW_VERDICT_FAILED) {
        assert_values(bug, &form, cell);
    }
}

/* Returns its verdict with default options. */
static const char *run_fixed_form(const field_bug *bug)
{
    pair form = bug->pair;
    form.options.strict = 1;
    assert_form(&form, 2, false);
    form.options.strict = 0;
    form.options.schedules = FIXED_SCHEDULES;
    assert_form(&form, 3, false);
    assert_true(!DW_HAS_HOOKS || dw_last_schedule_count() >= FIXED_SCHEDULES);
    assert_form(&bug->pair, 1, false);
    return dw_last_verdict() == DW_VERDICT_PROVED ? "proved" : "sampled";
}

static void assert_row(const char *name, const char *outcomes)
{
    char start[ROW_SIZE];
    snprintf(start, sizeof start, "\n| `%s` |", name);
    char *manual = read_file(MANUAL);
    const char *row = strstr(manual, start);
    const char *found = row != NULL ? strstr(row, outcomes) : NULL;
    const bool agrees = found != NULL && found < strchrnul(row + 1, '\n');
    free(manual);
    if (!agrees) {
        fail_msg("%s needs a row for `%s` that ends: %s", MANUAL, name, outcomes);
    }
}

static void test_bug(void **state)
{
    const field_bug *bug = *state;
    const char *verdict = run_fixed_form(bug);
    skip_unless_hooked();
    char by_default[CELL_SIZE];
    char under_strict[CELL_SIZE];
    run_faulty_form(bug, false, by_default);
    run_faulty_form(bug, true, under_strict);
    char outcomes[ROW_SIZE];
    snprintf(outcomes, sizeof outcomes, "| %s | %s | %s |\n", by_default, under_strict, verdict);
    assert_row(bug->name, outcomes);
}

static void manual_has_no_other_rows(void **state)
{
    char *manual = read_file(MANUAL);
    size_t rows = 0;
    for (const char *row = strstr(manual, "\n| `"); row != NULL; row = strstr(row + 1, "\n| `")) {
        rows++;
    }
    free(manual);
    assert_int_equal(rows, *(const size_t *)*state);
}

int main(void)
{
    static struct CMUnitTest tests[MOST_BUGS + 1];
    static size_t count;
    for (; field_bug_at(count) != NULL && count < MOST_BUGS; count++) {
        const field_bug *bug = field_bug_at(count);
        tests[count] = (struct CMUnitTest){bug->name, test_bug, NULL, NULL, (void *)bug};
    }
    tests[count] = (struct CMUnitTest)cmocka_unit_test_prestate(manual_has_no_other_rows, &count);
    return _cmocka_run_group_tests("field", tests, count + 1, NULL, NULL) != 0;
}
