/* Reading stored reports, whole or damaged. */
#include "../cli/shell.h"

#define SAMPLE "'" HERE "/samples/report-v1'"

#define REPORT "drywarp run --json a cli_subject clean 2>/dev/null\n"
#define EDITED(edit) REPORT "sed -i '" edit "' a; drywarp merge a"

static void a_damaged_report_is_never_clean(void **state)
{
    (void)state;
    expect_stderr(2, EDITED("$d"), "cannot read 'a': it is not JSON");
    expect_stderr(2, EDITED("d"), "cannot read 'a': it is not JSON");
    expect_stderr(2, EDITED("s/drywarp-report/other/"), "it is not a report that --json wrote");
    expect_stderr(2, EDITED("s/\"version\": 1/\"version\": 2/"), "its format has version 2");
    expect_stderr(2, EDITED("/\"findings\"/d"), "its member 'findings' is missing or wrong");
    expect_stderr(2, EDITED("s/\"findings\": ./&7/"), "its member '");
    expect_stderr(2, EDITED("s/\"count\": 1/\"count\": -1/"), "its member 'count'");
    expect_stderr(2, EDITED("s/^      1$/2/"), "its member 'present'");
    expect_stderr(66, EDITED("s/\"verdict\": \"[a-z]*/\"verdict\": \"failed/"), "drywarp: failed");
    expect_stderr(2, "drywarp merge .", "cannot read '.': Is a directory");
}

static void new_members_and_other_line_ends_do_no_harm(void **state)
{
    (void)state;
    expect_stderr(0, EDITED("1s/.*/\\xef\\xbb\\xbf{\"later\": 1,/; s/$/\\r/"),
                  "1 launch, 0 errors");
}

static void wrong_usage_overwrites_nothing(void **state)
{
    (void)state;
    expect_stderr(2, "drywarp merge", "give the reports to merge");
    expect_stderr(2, "drywarp merge --seed 1 a", "'--seed' is an option of `drywarp run`");
    expect_stderr(2, REPORT "cp a b; drywarp merge --json ?", "'a' is a shard's report");
    assert_string_equal(shell(0, "echo old >all; drywarp merge --json all absent; cat all")->out,
                        "old\n");
}

/* The samples are as the first release wrote them. A later one may add lines and reword a rule's
 * text, but loses nothing. */
static void the_kept_samples_still_open(void **state)
{
    (void)state;
    const shell_output *output =
        shell(66, "lost() { tr -d , <\"$1\" >old; tr -d , <$2 | diff old - | grep '^<'; }\n"
                  "drywarp merge --json json --sarif sarif " SAMPLE ".json; status=$?\n"
                  "lost " SAMPLE ".json json; lost " SAMPLE ".sarif sarif | grep -v '\"text\"'\n"
                  "exit $status");
    assert_string_equal(output->out, "<     \"merged\": false\n");
    assert_contains(output->err, "src/k.c:13: error[race]: ");
    assert_contains(output->err, "drywarp: failed: 3 launches, 1 error, 0 warnings, 1 suppressed; "
                                 "67 schedules; the emulator gave up\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_report_is_never_clean),
        cmocka_unit_test(new_members_and_other_line_ends_do_no_harm),
        cmocka_unit_test(wrong_usage_overwrites_nothing),
        cmocka_unit_test(the_kept_samples_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
