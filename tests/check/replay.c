/* Replay files, through the command. */
#include "../cli/shell.h"
#include "late_bugs.h"

#include <stdio.h>

enum { EXIT_WRONG_USAGE = 2, EXIT_FINDING = 66, EXIT_GAVE_UP = 67, SCRIPT_SIZE = 512 };

/* Leaves the first row's report in `found`, and its schedule in `saved`. */
#define FIND_BUG "drywarp run check_subject 0 2>found; mv ./*.replay saved || exit 1\n"

static void skip_unless_subject_is_hooked(void)
{
    skip_for(late_bugs[0].kernel->has_hooks ? NULL : "this build has no hooks");
}

static void the_printed_command_repeats_the_finding(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    for (size_t row = 0; late_bugs[row].kernel != NULL; row++) {
        char script[SCRIPT_SIZE];
        snprintf(script, sizeof script,
                 "report() { grep -v '^  replay: ' \"$1\" | sed 's/[0-9]* schedules//'; }\n"
                 "drywarp run --seed 3 check_subject %zu 2>found\n"
                 "eval \"$(sed -n 's/^  replay: //p' found)\" 2>replayed\n"
                 "status=$?\n"
                 "report found >expected && report replayed | diff expected - >&2 || exit 1\n"
                 "cat found && exit $status",
                 row);
        const char *report = shell(EXIT_FINDING, script)->out;
        assert_contains(report, "note: the first schedule passed, and this one fails");
        assert_contains(report, "  replay: drywarp run --seed 3 --replay ");
    }
}

/* No bug here needs more than two threads to run out of turn, however many there are. */
static void schedules_are_shrunk(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    for (size_t row = 0; late_bugs[row].kernel != NULL; row++) {
        char script[SCRIPT_SIZE];
        snprintf(script, sizeof script,
                 "for options in '' '--exhaustive 1' '--schedules 300'; do\n"
                 "    drywarp run $options check_subject %zu 2>found\n"
                 "    mv ./*.replay saved && cat saved >&2 || exit 1\n"
                 "    test \"$(grep -c '^thread \\|^landing ' saved)\" -le 2 || exit 1\n"
                 "done",
                 row);
        shell(0, script);
    }
}

static void a_fixed_kernel_passes_its_replay(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    assert_contains(shell(0, FIND_BUG "drywarp run --replay saved check_subject 0 twin")->err,
                    "0 errors");
}

static void a_file_of_version_1_still_replays(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    const shell_output *output =
        shell(EXIT_FINDING, "printf '%s\\n' 'drywarp-replay 1' 'kernel wait_tried_once' "
                            "'shape 1 1 1 256 1 1 1 1 1' 'seed 1' 'split-warps 0' 'vary-leader 0' "
                            "'thread 0 32 2' end >kept\n"
                            "drywarp run --replay kept check_subject 0");
    assert_contains(output->err, "error[race]");
    assert_contains(output->err, "turn 1: thread 32 runs from here");
}

static void damaged_files_are_refused(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    static const char *const damages[][2] = {
        {": >damaged", "is cut short"},
        {"sed '$d' saved >damaged", "is cut short"},
        {"cat saved saved >damaged", "expected nothing after `end`"},
        {"cp found damaged", "this is not a replay file"},
        {"printf '\\177\\0\\377\\n' >damaged", "this is not a replay file"},
        {"sed '1s/1/999/' saved >damaged", "from a later release"},
        {"sed 's/^thread 0/thread x/' saved >damaged", "and three numbers"},
        {"sed 's/^thread .*/&99999999999999999999/' saved >damaged", "and three numbers"},
        {"sed 's/^thread 0 /thread 1 /' saved >damaged", "a thread of this launch"},
        {"sed 's/^thread 0 [0-9]*/thread 0 256/' saved >damaged", "a thread of this launch"},
        {"mkdir damaged", "Is a directory"},
        {"true", "No such file"},
    };
    for (size_t i = 0; i < COUNT(damages); i++) {
        char script[SCRIPT_SIZE];
        snprintf(script, sizeof script, FIND_BUG "%s\ndrywarp run --replay damaged check_subject 0",
                 damages[i][0]);
        const char *message = shell(EXIT_WRONG_USAGE, script)->err;
        assert_contains(message, "damaged");
        assert_contains(message, damages[i][1]);
    }
}

/* A replay that fits no launch has shown nothing, so it must not pass. */
static void foreign_files_do_not_pass(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    const char *cause = "another kernel or launch shape";
    assert_contains(shell(EXIT_GAVE_UP, FIND_BUG "drywarp run --replay saved check_subject 2")->err,
                    cause);
    assert_contains(
        shell(EXIT_GAVE_UP, FIND_BUG "drywarp run --replay saved check_subject 0 wider")->err,
        cause);
}

static void the_file_goes_to_the_chosen_directory(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    shell(EXIT_FINDING, "mkdir 'my replays'\n"
                        "drywarp run --replay-dir 'my replays' check_subject 0 2>found\n"
                        "test -f 'my replays'/*.replay && ! test -f ./*.replay || exit 1\n"
                        "eval \"$(sed -n 's/^  replay: //p' found)\"");
}

static void a_file_that_cannot_be_written_loses_no_finding(void **state)
{
    (void)state;
    skip_unless_subject_is_hooked();
    const shell_output *output =
        shell(EXIT_FINDING, ": >file; drywarp run --replay-dir file/x check_subject 0 2>found\n"
                            "cat found\n"
                            "eval \"$(sed -n 's/^  replay: //p' found)\"");
    assert_contains(output->out, "note: cannot write ");
    assert_contains(output->err, "error[race]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_printed_command_repeats_the_finding),
        cmocka_unit_test(schedules_are_shrunk),
        cmocka_unit_test(a_fixed_kernel_passes_its_replay),
        cmocka_unit_test(a_file_of_version_1_still_replays),
        cmocka_unit_test(damaged_files_are_refused),
        cmocka_unit_test(foreign_files_do_not_pass),
        cmocka_unit_test(the_file_goes_to_the_chosen_directory),
        cmocka_unit_test(a_file_that_cannot_be_written_loses_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
