/* How findings reach stderr: folded, once, and in colour where that is wanted. */
#include "../cli/shell.h"

#include <string.h>

#define RED_LABEL "\033[1msrc/k.c:18: \033[1;31merror[race]:\033[0m"

/* `script` gives its command a terminal. */
#define ON_A_TERMINAL(command) "unset NO_COLOR; TERM=xterm script -qc '" command "' /dev/null"

/* Four pairs of stores race, two with line 11 first and two with line 13 first. */
static void one_pair_of_lines_is_one_finding(void **state)
{
    (void)state;
    const shell_output *output = shell(66, "SHOW_DATA=1 drywarp run report_subject racy");
    assert_contains(output->out, "status 1, verdict 1, 1 findings");
    assert_contains(output->err, "src/k.c:11: ");
    assert_contains(output->err, "src/k.c:13: ");
    assert_contains(output->err, "  note: this happened 4 times\n");
    assert_contains(shell(66, "drywarp run report_subject racy racy_too")->err, " 2 errors,");
}

static void a_launch_loop_prints_its_finding_once(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "SHOW_DATA=1 drywarp run report_subject loop 2>log | grep -c 'error.race'\n"
                 "grep -c 'error.race' log; sed '1,/replay:/d' log");
    assert_string_equal(output->out,
                        "10000\n1\n"
                        "drywarp: not shown: 1 repeat of the `race` at src/k.c:18\n"
                        "drywarp: not shown: 10 repeats of the `race` at src/k.c:18\n"
                        "drywarp: not shown: 100 repeats of the `race` at src/k.c:18\n"
                        "drywarp: not shown: 1000 repeats of the `race` at src/k.c:18\n"
                        "drywarp: failed: 10000 launches, 1 error, 0 warnings; 10000 schedules\n");
}

static void a_changing_headline_is_printed_ten_times(void **state)
{
    (void)state;
    assert_string_equal(shell(0, "report_subject growing 2>&1 | grep -c 'error.invalid'")->out,
                        "10\n");
}

static void a_terminal_gets_colour_unless_told_otherwise(void **state)
{
    (void)state;
    assert_contains(shell(0, ON_A_TERMINAL("report_subject racy_too"))->out, RED_LABEL);
    assert_contains(
        shell(0, ON_A_TERMINAL("NO_COLOR=1 DRYWARP_COLOR=always report_subject racy_too"))->out,
        RED_LABEL);
    const char *const plain[] = {
        ON_A_TERMINAL("NO_COLOR=1 report_subject racy_too"),
        ON_A_TERMINAL("TERM=dumb report_subject racy_too"),
        ON_A_TERMINAL("drywarp run --color never report_subject racy_too"),
        ON_A_TERMINAL("report_subject racy_too 2>&1 | cat"),
    };
    for (size_t i = 0; i < sizeof plain / sizeof plain[0]; i++)
        assert_contains(shell(0, plain[i])->out, "src/k.c:18: error[race]: ");
}

static void colour_changes_no_word_and_no_data(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "export SHOW_DATA=1; report_subject racy_too >/dev/null 2>plain\n"
                 "DRYWARP_COLOR=always report_subject racy_too 2>painted; cat painted >&2\n"
                 "sed 's/\033[[][0-9;]*m//g' painted | cmp - plain");
    assert_contains(output->err, RED_LABEL);
    assert_contains(output->err, "\033[1;36mnote:");
    assert_contains(output->out, "src/k.c:18: error[race]: ");
    assert_null(strchr(output->out, '\033'));
}

static void the_schedules_are_counted_as_data(void **state)
{
    (void)state;
    assert_contains(shell(0, "SHOW_DATA=1 DRYWARP_SCHEDULES=9 report_subject clean")->out,
                    "status 0, verdict 3, 0 findings, 9 schedules");
    assert_contains(shell(0, "SHOW_DATA=1 report_subject clean growing | sed -n 2p")->out,
                    "status 2, verdict 1, 1 findings, 0 schedules");
}

static void a_later_schedule_is_replayed_from_its_file(void **state)
{
    (void)state;
    const shell_output *output =
        shell(66, "mkdir out; drywarp run --schedules 900 --shard 2/3 --replay-dir out "
                  "report_subject leave rare 2>log\n"
                  "replay=$(sed -n 's/.*replay: //p' log); echo \"$replay\"; eval \"$replay\"");
    assert_contains(output->out, "drywarp run --seed 1 --replay /");
    assert_contains(output->out, ".replay report_subject leave rare\n");
    assert_contains(output->err, "src/k.c:25: error[assert]: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pair_of_lines_is_one_finding),
        cmocka_unit_test(a_launch_loop_prints_its_finding_once),
        cmocka_unit_test(a_changing_headline_is_printed_ten_times),
        cmocka_unit_test(a_terminal_gets_colour_unless_told_otherwise),
        cmocka_unit_test(colour_changes_no_word_and_no_data),
        cmocka_unit_test(the_schedules_are_counted_as_data),
        cmocka_unit_test(a_later_schedule_is_replayed_from_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
