/* --suppress and --suppressions. The kernel `racy` races at lines 11 and 13 of src/k.c, and
 * `racy_too` at line 18. */
#include "../cli/shell.h"

#include <stdio.h>
#include <string.h>

#define BOTH_RACES " report_subject leave racy racy_too"
#define WITH_FILE(text) "printf '" text "' >rules; drywarp run --suppressions rules" BOTH_RACES

static void expect_rule(const char *rule, int status, const char *message)
{
    char script[256];
    snprintf(script, sizeof script, "drywarp run --suppress '%s' report_subject racy", rule);
    assert_contains(shell(status, script)->err, message);
}

static void a_suppressed_error_is_only_counted(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "SHOW_DATA=1 drywarp run --suppress race report_subject racy");
    assert_contains(output->out, "status 0, verdict 0, 0 findings");
    assert_contains(output->err,
                    "drywarp: incomplete: 1 launch, 0 errors, 0 warnings, 1 suppressed;");
    assert_contains(output->err, "; unchecked: what a suppressed error may lead to\n");
    assert_null(strstr(output->err, "race"));
}

static void either_place_matches_by_the_end_of_its_path(void **state)
{
    (void)state;
    const char *const rules[] = {"src/k.c:11",   "src/k.c:13",          "k.c:11",
                                 "./src/k.c:11", "/home/me/src/k.c:11", "race:k.c:13",
                                 "RACE k.c:13",  " race : k.c : 13 ",   "trap,k.c:11,"};
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++)
        expect_rule(rules[i], 0, "0 errors, 0 warnings, 1 suppressed");
}

static void all_of_a_rule_must_match(void **state)
{
    (void)state;
    const char *const rules[] = {"async-race", "k.c:12",      "rc/k.c:11", "lib/k.c:11",
                                 "my k.c:11",  "trap:k.c:11", "race:k.c:1"};
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++)
        expect_rule(rules[i], 66, "1 error, 0 warnings;");
}

static void flags_add_up_and_replace_the_variable(void **state)
{
    (void)state;
    shell(0, "drywarp run --suppress k.c:11 --suppress=k.c:18" BOTH_RACES);
    shell(0, "echo k.c:11 >rules; drywarp run --suppressions rules --suppress k.c:18" BOTH_RACES);
    const shell_output *output =
        shell(66, "DRYWARP_SUPPRESS=race drywarp run --suppress k.c:11" BOTH_RACES);
    assert_contains(output->err, "src/k.c:18: error[race]");
    assert_contains(output->err, "replay: drywarp run --seed 1 --suppress k.c:11 report_subject");
    assert_contains(output->err, "1 error, 0 warnings, 1 suppressed");
}

static void what_ends_a_launch_is_still_reported(void **state)
{
    (void)state;
    assert_contains(shell(66, "drywarp run --suppress assert report_subject awkward")->err,
                    "  note: this cannot be suppressed, because it ends the launch\n");
    assert_null(
        strstr(shell(66, "drywarp run --suppress race report_subject awkward")->err, "suppressed"));
}

static void the_kept_sample_still_works(void **state)
{
    (void)state;
    assert_contains(
        shell(0, "drywarp run --suppressions '" HERE "/samples/suppressions.txt'" BOTH_RACES)->err,
        "2 suppressed");
}

static void a_file_may_come_from_any_editor(void **state)
{
    (void)state;
    shell(0, WITH_FILE("\\357\\273\\277race:k.c:11\\r\\n\\r\\n\\t k.c:18 \\t# known\\r\\n"));
    shell(0, WITH_FILE("# old line ends\\rk.c:11\\rk.c:18"));
    shell(0, WITH_FILE("\\302\\240race\\302\\240k.c:11\\nsrc\\\\k.c:18\\302\\240"));
    shell(66, WITH_FILE("#race\\n"));
    shell(66, WITH_FILE(""));
}

static void a_bad_rule_is_named_before_the_program_starts(void **state)
{
    (void)state;
    expect_rule("rase", 2, "--suppress: there is no kind of finding 'rase'; did you mean 'race'?");
    expect_rule("rase:k.c:11", 2, "did you mean 'race'?");
    expect_rule("rase k.c:11", 2, "did you mean 'race'?");
    expect_rule("k.c", 2, "'k.c' is no rule; write KIND, FILE:LINE or KIND:FILE:LINE");
    expect_rule("race:k.c", 2, "'race:k.c' must end in FILE:LINE");
    expect_rule("race:11", 2, "'race:11' must end in FILE:LINE");
    expect_rule("k.c:11:5", 2, "'k.c:11:5' is no rule");
    expect_rule("k.c:0", 2, "a line number from 1");
    expect_rule("k.c:4294967307", 2, "a line number from 1");
    expect_rule(":11", 2, "':11' must end in FILE:LINE");
}

static void a_bad_file_is_named_with_its_line(void **state)
{
    (void)state;
    assert_contains(shell(2, WITH_FILE("# fine\\nrace\\n\\nnarow-scope\\n"))->err,
                    "rules:4: there is no kind of finding 'narow-scope'; did you mean");
    assert_contains(shell(2, WITH_FILE("\\377\\376r\\0a\\0c\\0e\\0"))->err,
                    "rules:1: this is not UTF-8 text");
    assert_contains(shell(2, "drywarp run --suppressions absent true")->err, "'absent': No such");
    assert_contains(shell(2, "drywarp run --suppressions . true")->err, "Is a directory");
    assert_contains(shell(2, "mkfifo pipe; drywarp run --suppressions pipe true")->err,
                    "not a pipe");
    assert_contains(shell(0, "SHOW_DATA=1 DRYWARP_SUPPRESS=rase report_subject clean")->out,
                    "status 3,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suppressed_error_is_only_counted),
        cmocka_unit_test(either_place_matches_by_the_end_of_its_path),
        cmocka_unit_test(all_of_a_rule_must_match),
        cmocka_unit_test(flags_add_up_and_replace_the_variable),
        cmocka_unit_test(what_ends_a_launch_is_still_reported),
        cmocka_unit_test(the_kept_sample_still_works),
        cmocka_unit_test(a_file_may_come_from_any_editor),
        cmocka_unit_test(a_bad_rule_is_named_before_the_program_starts),
        cmocka_unit_test(a_bad_file_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
