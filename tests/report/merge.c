/* `drywarp merge`. */
#include "../cli/shell.h"

/* `shard I WORD...` writes I.json. */
#define SHARD                                                                                      \
    "shard() { i=$1; shift; drywarp run --schedules 10 --shard $i/3 --json $i.json \"$@\" "        \
    "2>/dev/null; }\n"
#define ALL_SHARDS(words) SHARD "for n in 1 2 3; do shard $n " words "; done\n"
#define CLEAN ALL_SHARDS("report_subject clean")

/* The command is the same in each shard, and $DO says what it does. */
#define VARIABLE "sh -c 'eval \"${DO:-report_subject clean}\"'"
#define THIRD_DOES(action)                                                                         \
    ALL_SHARDS(VARIABLE) "export DO='" action "'; shard 3 " VARIABLE "; drywarp merge ?.json"

/* Each shard runs the first schedule, and a third of the other nine. */
static void all_shards_make_one_run(void **state)
{
    (void)state;
    expect_stderr(0, SHARD "shard 2 report_subject clean; grep summary 2.json >&2",
                  "; 4 schedules; shard 2 of 3");
    expect_stderr(0, CLEAN "drywarp merge 3.json 1.json -- 2.json",
                  "drywarp: proved: 1 launch, 0 errors, 0 warnings; 12 schedules; all 3 shards\n");
}

static void a_finding_of_every_shard_is_shown_once(void **state)
{
    (void)state;
    const shell_output *output = shell(
        0, ALL_SHARDS(
               "--suppress k.c:18 report_subject racy racy_too") "drywarp merge --json all --sarif "
                                                                 "sarif ?.json 2>log; echo $?\n"
                                                                 "grep -c 'error.race' log; grep "
                                                                 "-c ruleId sarif; grep -m 1 "
                                                                 "occurrences all\n"
                                                                 "tail -n 1 log >&2");
    assert_string_equal(output->out, "66\n1\n1\n      \"occurrences\": 12,\n");
    assert_contains(output->err, "failed: 2 launches, 1 error, 0 warnings, 1 suppressed;");
}

static void the_worst_shard_decides(void **state)
{
    (void)state;
    expect_stderr(66, THIRD_DOES("report_subject racy"), "src/k.c:1");
    expect_stderr(134, THIRD_DOES("exec report_subject abort"), "drywarp: incomplete: 1 launch");
    expect_stderr(3, THIRD_DOES("exit 3"), "drywarp: incomplete: 1 launch");
    expect_stderr(67, THIRD_DOES("DRYWARP_MAX_STEPS=1000 cli_subject long"), "error[limit]");
}

static void a_missing_shard_is_named(void **state)
{
    (void)state;
    expect_stderr(
        67, CLEAN "drywarp merge 1.json 3.json",
        "drywarp: incomplete: 1 launch, 0 errors, 0 warnings; 8 schedules; missing shard 2 of 3");
    expect_stderr(67, "drywarp run --shard 3/9 --json a report_subject clean; drywarp merge a",
                  "; missing shards 1-2, 4-9 of 9\n");
    expect_stderr(66, SHARD "shard 1 report_subject racy; drywarp merge 1.json",
                  "missing shards 2-3");
}

static void a_repeated_shard_counts_once(void **state)
{
    (void)state;
    expect_stderr(0, CLEAN "cp 2.json again; drywarp merge ?.json again",
                  "drywarp: 'again' repeats shard 2 of 3, which counts once\n"
                  "drywarp: proved: 1 launch, 0 errors, 0 warnings; 12 schedules");
    expect_stderr(67, CLEAN "drywarp merge 1.json 2.json 2.json", "missing shard 3 of 3");
    expect_stderr(66,
                  THIRD_DOES("true") "; unset DO; shard 3 " VARIABLE "; mv 3.json first\n"
                                     "export DO='report_subject racy'; shard 3 " VARIABLE
                                     "; drywarp merge first ?.json",
                  "drywarp: failed");
}

static void a_report_of_another_run_fills_no_gap(void **state)
{
    (void)state;
    expect_stderr(
        2, CLEAN "shard 3 --seed 2 report_subject clean; drywarp merge ?.json",
        "drywarp: '3.json' is of another run than '1.json': its options have '--seed=2' in "
        "place of '--seed=1'\n"
        "drywarp: incomplete: 1 launch, 0 errors, 0 warnings; 8 schedules; missing shard 3 of 3; "
        "1 report could not be merged\n");
    expect_stderr(2, CLEAN "shard 3 report_subject clean more; drywarp merge ?.json",
                  "its command has 'more' in place of nothing");
    expect_stderr(2, CLEAN "shard 3 --shard 3/4 report_subject clean; drywarp merge ?.json",
                  "its count of shards is 4, not 3");
    expect_stderr(2, CLEAN "sed -i 's/\"release\": \"/&9/' 3.json; drywarp merge ?.json",
                  "it is from drywarp 9");
    expect_stderr(2, THIRD_DOES("report_subject clean clean"), "its program made other launches");
    expect_stderr(66, CLEAN "shard 3 report_subject racy; drywarp merge ?.json", "[race]");
}

static void merged_reports_merge_again(void **state)
{
    (void)state;
    expect_stderr(0,
                  CLEAN "drywarp merge --json both 1.json 2.json 2>&-; drywarp merge 3.json both",
                  "proved: 1 launch, 0 errors, 0 warnings; 12 schedules; all 3 shards");
    expect_stderr(2, CLEAN "drywarp merge --json all ?.json absent 2>/dev/null; drywarp merge all",
                  "cannot read 'absent'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_shards_make_one_run),
        cmocka_unit_test(a_finding_of_every_shard_is_shown_once),
        cmocka_unit_test(the_worst_shard_decides),
        cmocka_unit_test(a_missing_shard_is_named),
        cmocka_unit_test(a_repeated_shard_counts_once),
        cmocka_unit_test(a_report_of_another_run_fills_no_gap),
        cmocka_unit_test(merged_reports_merge_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
