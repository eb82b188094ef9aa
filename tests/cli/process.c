/* The program keeps its streams and gets its signals, and nothing is left behind. */
#include "shell.h"

static void the_program_owns_stdin_and_stdout(void **state)
{
    (void)state;
    const shell_output *output = shell(0, "echo in | drywarp run sh -c 'cat; cli_subject target'");
    assert_string_equal(output->out, "in\nsm_90\n");
    assert_string_equal(shell(0, "drywarp run cli_subject clean 2>&1 | wc -l")->out, "1\n");
}

static void a_signal_is_passed_on(void **state)
{
    (void)state;
    assert_contains(shell(143, "drywarp run sh -c 'kill -TERM $PPID; exec sleep 60'")->err,
                    "killed by signal 15");
    assert_contains(shell(129, "env --default-signal=HUP "
                               "drywarp run sh -c 'kill -HUP $PPID; exec sleep 60'")
                        ->err,
                    "killed by signal 1 ");
}

static void the_program_may_handle_a_signal(void **state)
{
    (void)state;
    shell(5, "drywarp run sh -c 'cli_subject clean; trap \"exit 5\" TERM; kill -TERM $PPID; "
             "for i in $(seq 600); do sleep 0.1; done'");
}

/* The pipe closes only when the program is gone; were it left alive, it would write. */
static void the_program_does_not_outlive_the_command(void **state)
{
    (void)state;
    const shell_output *output =
        shell(0, "drywarp run sh -c 'rm \"$DRYWARP_JOURNAL\"; kill -KILL $PPID; "
                 "for i in $(seq 100); do sleep 0.1; done; echo alive' | cat");
    assert_string_equal(output->out, "");
}

static void the_status_survives_an_ignored_sigchld(void **state)
{
    (void)state;
    shell(3, "env --ignore-signal=CHLD drywarp run cli_subject clean exit-3");
}

static void the_journal_is_private_and_removed(void **state)
{
    (void)state;
    const shell_output *output = shell(0, "export TMPDIR=.\n"
                                          "drywarp run sh -c 'stat -c %a \"$DRYWARP_JOURNAL\"'\n"
                                          "drywarp run cli_subject trap abort\n"
                                          "drywarp run ./absent\n"
                                          "drywarp run sh -c 'kill -TERM $PPID; exec sleep 60'\n"
                                          "ls -A");
    assert_string_equal(output->out, "600\n");
}

static void a_lost_journal_is_mentioned_once(void **state)
{
    (void)state;
    assert_string_equal(
        shell(0, "DRYWARP_JOURNAL=gone cli_subject clean clean 2>&1 | grep -c 'append to gone'; ls")
            ->out,
        "1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_owns_stdin_and_stdout),
        cmocka_unit_test(a_signal_is_passed_on),
        cmocka_unit_test(the_program_may_handle_a_signal),
        cmocka_unit_test(the_program_does_not_outlive_the_command),
        cmocka_unit_test(the_status_survives_an_ignored_sigchld),
        cmocka_unit_test(the_journal_is_private_and_removed),
        cmocka_unit_test(a_lost_journal_is_mentioned_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
