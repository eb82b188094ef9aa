/* Ctrl-C in a run that is stuck. */
#include "../cli/shell.h"

#define INTERRUPT(command)                                                                         \
    command " & until test -e started; do sleep 0.05; done; sleep 0.2; kill -INT $!; wait $!"

static void it_shows_where_every_warp_is(void **state)
{
    (void)state;
    const char *said = shell(130, INTERRUPT("drywarp run stuck_subject 1"))->err;
    assert_contains(said, "error[limit]: kernel `stuck` was interrupted in launch 1\n");
    assert_contains(said, "stuck_subject.c:27: note: warp 0 of block (0,0,0) waits here\n"
                          "  arrivals: 0 of 1; bytes: 0 of 0; waiting for parity 0\n");
    assert_contains(said, "stuck_subject.c:33: note: warp 1 of block (0,0,0) was last here\n");
    assert_contains(said, "drywarp: incomplete: ");
    assert_contains(said, "; the program was killed by signal 2");
}

static void the_warps_of_many_blocks_are_counted(void **state)
{
    (void)state;
    const shell_output *output = shell(
        0, INTERRUPT("stuck_subject 7 2>log") "\n"
                                              "grep -o 'of block ([0-9]' log | sort -u | wc -l\n"
                                              "sed -En 's/.*note: ([0-9]+) warps? of other blocks "
                                              "here/\\1/p' log | paste -sd+ >sum\n"
                                              "echo $(($(cat sum)))");
    assert_string_equal(output->out, "4\n6\n");
}

static void a_loop_without_a_step_is_stopped_too(void **state)
{
    (void)state;
    expect_stderr(130, INTERRUPT("DRYWARP_SPIN_SECONDS=1000 stuck_subject 1 silent"),
                  "kernel `stuck` was interrupted");
}

static void a_handler_of_the_programs_own_is_left_alone(void **state)
{
    (void)state;
    assert_string_equal(shell(3, INTERRUPT("stuck_subject 1 handled"))->err, "");
}

static void its_files_are_whole(void **state)
{
    (void)state;
#ifndef HAS_JSON
    skip();
#endif
    const shell_output *output =
        shell(0, INTERRUPT("drywarp run --json report --trace trace stuck_subject "
                           "1") "\n"
                                "drywarp merge report 2>&1 | grep -c 'was "
                                "interrupted'; tail -n 1 trace | tail -c 2; ls");
    assert_string_equal(output->out, "1\n}\nreport\nstarted\ntrace\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_shows_where_every_warp_is),
        cmocka_unit_test(the_warps_of_many_blocks_are_counted),
        cmocka_unit_test(a_loop_without_a_step_is_stopped_too),
        cmocka_unit_test(a_handler_of_the_programs_own_is_left_alone),
        cmocka_unit_test(its_files_are_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
