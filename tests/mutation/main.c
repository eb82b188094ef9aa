/* Runs one example's program, which checks its own output, once for each of its mutants. The linker
 * starts here in place of the example's main. */
#include "harness/testing.h"
#include "mutants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int example_main(int argc, char **argv) __asm__("__real_main");
int mutation_main(void) __asm__("__wrap_main");

enum { EXIT_SKIPPED = 77, MOST_MUTANTS = 1024, TEXT_SIZE = 256 };

#define MUTATION_DESCRIPTION(identifier, description) description,
static const char *const descriptions[] = {MUTATIONS(MUTATION_DESCRIPTION)};
static const char *const seeds[] = {"1", "2", "3"};

typedef struct mutant {
    const call *changed;
    mutation change;
    const survivor *listed; /* NULL if it must be caught */
    char name[TEXT_SIZE];
} mutant;

static mutant mutants[MOST_MUTANTS];
static size_t mutant_count;

static int run_example(const char *seed, bool strict, bool small)
{
    char *argv[COUNT(mutated_example.arguments) + 1] = {NULL};
    int argc = 0;
    for (; mutated_example.arguments[argc] != NULL && (small || argc == 0); argc++) {
        argv[argc] = (char *)mutated_example.arguments[argc];
    }
    setenv("DRYWARP_SEED", seed, true);
    setenv("DRYWARP_STRICT", strict ? "1" : "0", true);
    return example_main(argc, argv);
}

static void assert_proved(int exit_status)
{
    assert_clean(DW_OK);
    assert_int_equal(exit_status, EXIT_SUCCESS);
    if (!mutated_example.is_searched || dw_last_verdict() != DW_VERDICT_SAMPLED) {
        assert_int_equal(dw_last_verdict(), DW_VERDICT_PROVED);
    }
}

static void assert_warned(int exit_status)
{
    assert_int_equal(exit_status, EXIT_SUCCESS);
    assert_int_not_equal(dw_finding_count(), 0);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
}

/* A wrong result alone does not count: the checker must say why. Two faults are only warnings:
 * ptxas puts in a missing wgmma fence, and the GPU lets a store outlive its CTA. */
static void assert_caught(void)
{
    assert_int_not_equal(dw_finding_count(), 0);
    const dw_finding *first = dw_finding_at(0);
    if (strcmp(first->kind, "wgmma-fence") != 0 && !strstr(first->message, "the block exits")) {
        assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
    }
    print_message("caught as %s\n", dw_finding_at(0)->kind);
}

static void test_mutant(void **state)
{
    const mutant *tested = *state;
    select_mutant(tested->changed, tested->change);
    for (size_t i = 0; i < COUNT(seeds); i++) {
        const int exit_status = run_example(seeds[i], false, true);
        if (tested->listed == NULL) {
            assert_caught();
        } else {
            tested->listed->warns ? assert_warned(exit_status) : assert_proved(exit_status);
        }
    }
    if (tested->listed != NULL) {
        print_message("correct: %s\n", tested->listed->reason);
        const int exit_status = run_example(seeds[0], true, true);
        tested->listed->fails_strict ? assert_caught() : assert_proved(exit_status);
    }
}

static void read_line(const call *at, char text[TEXT_SIZE])
{
    char path[1024];
    snprintf(path, sizeof path, "%s%s", at->file[0] == '/' ? "" : SOURCE_ROOT "/", at->file);
    char *source = read_file(path);
    char *rest = source;
    const char *line = "";
    for (uint32_t i = 0; i < at->line && rest != NULL; i++) {
        line = strsep(&rest, "\n");
    }
    snprintf(text, TEXT_SIZE, "%s", line);
    free(source);
}

static void add_mutant(const call *changed, mutation change)
{
    assert_in_range(mutant_count, 0, MOST_MUTANTS - 1);
    mutant *added = &mutants[mutant_count++];
    *added = (mutant){.changed = changed, .change = change};
    snprintf(added->name, sizeof added->name, "%s:%u %s", changed->file, changed->line,
             descriptions[change]);
    char line[TEXT_SIZE];
    read_line(changed, line);
    for (size_t i = 0; i < mutated_example.survivor_count; i++) {
        const survivor *each = &mutated_example.survivors[i];
        if (each->change == change && strstr(line, each->source) != NULL) {
            added->listed = each;
        }
    }
}

static void example_is_proved(void **state)
{
    (void)state;
    assert_proved(run_example(seeds[0], true, true));
}

/* An example marks the line that only its flag for showing a bug reaches. */
static bool is_planted_bug(const call *at)
{
    char line[TEXT_SIZE];
    read_line(at, line);
    return strstr(line, "/* the bug: ") != NULL;
}

static void every_call_has_mutants(void **state)
{
    (void)state;
    for (call *const *each = first_call; each != end_of_calls; each++) {
        const call *line = call_on_line((*each)->file, (*each)->line);
        if (line->offers == 0 && !is_planted_bug(line)) {
            fail_msg("%s:%u never ran with the arguments given", line->file, line->line);
        }
        for (mutation change = 0; change < MUTATION_COUNT && line == *each; change++) {
            if ((line->offers >> change & 1) != 0) {
                add_mutant(line, change);
            }
        }
    }
}

static void every_survivor_names_one_mutant(void **state)
{
    (void)state;
    for (size_t i = 0; i < mutated_example.survivor_count; i++) {
        size_t named = 0;
        for (size_t j = 0; j < mutant_count; j++) {
            named += mutants[j].listed == &mutated_example.survivors[i];
        }
        if (named != 1) {
            fail_msg("\"%s\" names %zu mutants", mutated_example.survivors[i].source, named);
        }
    }
}

static void example_is_proved_at_its_default_size(void **state)
{
    (void)state;
    assert_proved(run_example(seeds[0], false, mutated_example.is_searched));
}

int mutation_main(void)
{
    if (!mutated_example.has_hooks) {
        puts("skipped: this build has no hooks");
        return EXIT_SKIPPED;
    }
    setenv("DRYWARP_REPLAY_DIR", REPLAY_DIRECTORY, true);
    /* The first makes the offers that the second lists. */
    const struct CMUnitTest preparation[] = {
        cmocka_unit_test(example_is_proved),
        cmocka_unit_test(every_call_has_mutants),
        cmocka_unit_test(every_survivor_names_one_mutant),
        cmocka_unit_test(example_is_proved_at_its_default_size),
    };
    int failures = cmocka_run_group_tests(preparation, NULL, NULL);
    static struct CMUnitTest tests[MOST_MUTANTS];
    for (size_t i = 0; i < mutant_count; i++) {
        tests[i] = (struct CMUnitTest){mutants[i].name, test_mutant, NULL, NULL, &mutants[i]};
    }
    failures += _cmocka_run_group_tests("mutants", tests, mutant_count, NULL, NULL);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
