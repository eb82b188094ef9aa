/* Checking part of a big program. The subject prints how often each of its 40 blocks has run. */
#include "shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define NONE "0000000000000000000000000000000000000000\n"
#define ONCE "1111111111111111111111111111111111111111\n"
#define TWICE "2222222222222222222222222222222222222222\n"
#define ENDS "1000000000000000000000000000000000000001\n"

#define RUN "drywarp run --poll-budget 20000 "

static void expect_run(int status, const char *script, const char *visits, const char *part)
{
    const shell_output *output = shell(status, script);
    assert_contains(output->err, part);
    assert_string_equal(output->out, visits);
}

static void a_kernel_that_is_not_chosen_runs_unchecked(void **state)
{
    (void)state;
    expect_run(
        0, RUN "--kernel visit big_subject visit race", TWICE,
        "incomplete: 2 launches, 0 errors, 0 warnings; 2 schedules; 1 launch ran unchecked\n");
    expect_run(66, RUN "--kernel visit --kernel '*raci?y' big_subject visit race", TWICE,
               "failed: 2 launches, 1 error, 0 warnings; 2 schedules\n");
    expect_run(0, RUN "--kernel 'vis*' --exclude-kernel visit_racily big_subject visit race", TWICE,
               "1 launch ran unchecked");
    expect_run(0, RUN "--kernel visit big_subject visit", ONCE, "proved: 1 launch");
}

static void skip_rest_does_not_run_it(void **state)
{
    (void)state;
    expect_run(0, RUN "--kernel visit --skip-rest big_subject visit race", ONCE,
               "incomplete: 2 launches, 0 errors, 0 warnings; 1 schedule; 1 launch did not run\n");
    expect_run(66, RUN "--exclude-kernel visit --skip-rest big_subject visit race", ONCE,
               "note: --skip-rest has left out all or part of 1 earlier launch");
    expect_run(0, RUN "--skip-rest big_subject visit", ONCE, "proved: 1 launch");
}

static void launches_are_counted_for_each_kernel(void **state)
{
    (void)state;
    expect_run(66, RUN "--max-launches 1 --skip-rest big_subject visit visit visit race", TWICE,
               "2 launches did not run");
    expect_run(0,
               RUN "--first-launch 2 --max-launches 2 --skip-rest big_subject race visit visit "
                   "visit visit",
               TWICE, "3 launches did not run");
}

static void a_choice_of_nothing_cannot_pass(void **state)
{
    (void)state;
    expect_run(67, RUN "--kernel racily big_subject visit race", TWICE,
               "drywarp: --kernel 'racily' matches no kernel that was launched\n");
    expect_run(67, RUN "--kernel racily --skip-rest big_subject visit race", NONE,
               "these were seen:\n    visit\n    visit_racily\n");
    expect_run(67, RUN "--first-launch 2 big_subject visit", ONCE, "; no launch was chosen\n");
    expect_run(0, RUN "--kernel visit,vist big_subject visit", ONCE, "1 pattern matched no kernel");
    expect_run(0, RUN "--exclude-kernel x big_subject visit", ONCE, "--exclude-kernel 'x' matches");
}

static size_t count_ones(const char *visits)
{
    size_t ones = 0;
    for (; *visits != '\0'; visits++)
        ones += *visits == '1';
    return ones;
}

static void a_sample_has_both_ends_and_follows_the_seed(void **state)
{
    (void)state;
    expect_run(0, RUN "--sample-clusters 2 --skip-rest big_subject visit", ENDS,
               "; checked 2 of 40 clusters in 1 launch, and did not run 38; unchecked: clusters");
    expect_run(0, RUN "--sample-clusters 40 big_subject visit", ONCE, "proved: 1 launch");
    const char *runs = shell(0, "for options in '--workers 1' '--workers 3' '--seed 2'; do " RUN
                                "--sample-clusters 9 --skip-rest $options big_subject visit; done")
                           ->out;
    const size_t line = strlen(ONCE);
    assert_int_equal(count_ones(runs), 3 * 9);
    assert_memory_equal(runs, runs + line, line);
    assert_memory_not_equal(runs, runs + 2 * line, line);
}

/* With the same seed, the block is checked among the others exactly if it runs without them. */
static void only_the_sample_is_checked(void **state)
{
    (void)state;
    expect_run(66, RUN "--sample-clusters 2 big_subject race-in-last", ONCE, "error[race]");
    expect_run(0, RUN "--sample-clusters 2 big_subject race", ONCE, "incomplete: 1 launch");
    const char *pairs =
        shell(0, "for seed in 1 2 3 4 5 6 7 8; do options=\"--seed $seed --sample-clusters 17\"\n"
                 "ran=$(" RUN "$options --skip-rest big_subject visit | cut -c18)\n" RUN
                 "$options big_subject race >/dev/null; echo $ran $?; done | sort -u")
            ->out;
    assert_string_equal(pairs, "0 0\n1 66\n");
}

static void clusters_that_communicate_raise_no_false_alarm(void **state)
{
    (void)state;
    expect_run(0, RUN "--sample-clusters 2 big_subject look-back", ONCE,
               "checked 40 of 40 clusters in 1 launch; 1 launch needed more than the sample");
    expect_run(0, RUN "--sample-clusters 5 --skip-rest big_subject look-back", ONCE,
               "checked 40 of 40 clusters");
    expect_run(0, RUN "--sample-clusters 4 big_subject meet", ONCE,
               "checked 4 of 40 clusters in 1 launch; unchecked: clusters outside the sample, and "
               "other schedules (the clusters communicate");
    expect_run(0, RUN "--sample-clusters 4 --skip-rest big_subject meet", ONCE,
               "checked 4 of 40 clusters in 1 launch; 1 launch needed more than the sample");
    expect_run(0, RUN "--sample-clusters 4 --skip-rest --no-check big_subject meet", ONCE,
               "0 errors");
    expect_run(66, RUN "--sample-clusters 4 --skip-rest big_subject meet-in-vain", ONCE,
               "40 stuck, 0 finished");
}

static void independent_clusters_are_searched_as_a_sample(void **state)
{
    (void)state;
    expect_run(0, RUN "--sample-clusters 2 --schedules 5 big_subject race", ONCE,
               "0 errors, 0 warnings; 5 schedules; checked 2 of 40");
}

static void fields_and_variables_do_the_same(void **state)
{
    (void)state;
    expect_run(0, RUN "big_subject by-fields race-in-last visit", ENDS, "1 launch did not run");
    expect_run(0, "DRYWARP_MAX_LAUNCHES=1 DRYWARP_SKIP_REST=1 big_subject visit visit", ONCE, "");
    expect_stderr(2, "drywarp run --sample-clusters 1 big_subject", "a whole number from 2 to");
}

static void a_replay_command_keeps_the_choice(void **state)
{
    (void)state;
    const shell_output *output =
        shell(66, "drywarp run --kernel '*ly' --sample-clusters 3 --skip-rest --time-limit 99 "
                  "big_subject visit race-in-last 2>first >/dev/null\n"
                  "eval \"$(sed -n 's/^  replay: //p' first)\" 2>second; status=$?\n"
                  "cmp first second && cat first >&2 && exit $status");
    assert_contains(output->err, "--kernel '*ly' --sample-clusters 3 --skip-rest big_subject");
}

/* Neither program would ever end. They run side by side, since each takes a second or two. */
static void the_time_limit_says_where_the_program_was(void **state)
{
    (void)state;
    const char *err = shell(67, "DRYWARP_TIME_LIMIT=1 big_subject endless visit &\n"
                                "drywarp run --time-limit 1 big_subject hang; status=$?\n"
                                "wait; exit $status")
                          ->err;
    assert_contains(err, "error[limit]: the time limit of 1 s ran out in launch 1, with 0 of 3 "
                         "blocks done\n  kernel `endless`, block (");
    assert_contains(err, "in launch 2, with 0 of 40 blocks done");
    assert_contains(err, "the program was ended in host code, after 0 launches\n");
    assert_contains(err, "incomplete: 0 launches, 0 errors, 0 warnings; the time limit ran out\n");
    expect_run(0, RUN "--time-limit 999 big_subject visit", ONCE, "proved: 1 launch");
}

#define LONG_RUNNING "DRYWARP_STARTED_AT=1 TERM=xterm "

static void progress_goes_only_to_a_terminal(void **state)
{
    (void)state;
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_int_equal(ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = 44}), 0);
    assert_int_equal(setenv("TERMINAL", ptsname(terminal), 1), 0);
    shell(0, LONG_RUNNING "big_subject visit 2>$TERMINAL");
    char shown[4096] = "";
    assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    close(terminal);
    assert_contains(shown, "drywarp: launch 1, 0 of 40 blocks done: vis\r\033[K");
    assert_string_equal(shell(0, LONG_RUNNING "big_subject visit")->err, "");
}

#ifdef HAS_JSON
static void reports_say_what_was_skipped(void **state)
{
    (void)state;
    const shell_output *output = shell(
        0, "for i in 1 2; do drywarp run --shard $i/2 --json $i --kernel visit,x --max-launches 2 "
           "--sample-clusters 3 --skip-rest big_subject visit race visit visit >&- 2>&-; done\n"
           "drywarp merge --json all --sarif sarif 1 2 && cat all sarif | tr -d ' \n'");
    assert_contains(output->err, "; all 2 shards; 2 launches did not run; checked 6 of 80 clusters "
                                 "in 2 launches, and did not run 74; 1 pattern matched no kernel");
    static const char skipped[] =
        "\"skipped\":{\"unchecked_launches\":0,\"unrun_launches\":2,"
        "\"kernels\":[\"visit_racily\",\"visit\"],\"sampled_launches\":2,\"widened_launches\":0,"
        "\"clusters\":80,\"checked_clusters\":6,\"run_clusters\":6,"
        "\"unmatched_patterns\":[\"x\"],\"timed_out\":false}";
    assert_contains(output->out, skipped);
    assert_contains(strstr(output->out, "$schema"), skipped);
    expect_stderr(2,
                  "drywarp run --json a --max-launches 1 big_subject visit\n"
                  "drywarp run --json b big_subject visit; drywarp merge a b",
                  "its options have nothing in place of '--max-launches=1'");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_is_not_chosen_runs_unchecked),
        cmocka_unit_test(skip_rest_does_not_run_it),
        cmocka_unit_test(launches_are_counted_for_each_kernel),
        cmocka_unit_test(a_choice_of_nothing_cannot_pass),
        cmocka_unit_test(a_sample_has_both_ends_and_follows_the_seed),
        cmocka_unit_test(only_the_sample_is_checked),
        cmocka_unit_test(clusters_that_communicate_raise_no_false_alarm),
        cmocka_unit_test(independent_clusters_are_searched_as_a_sample),
        cmocka_unit_test(fields_and_variables_do_the_same),
        cmocka_unit_test(a_replay_command_keeps_the_choice),
        cmocka_unit_test(the_time_limit_says_where_the_program_was),
        cmocka_unit_test(progress_goes_only_to_a_terminal),
#ifdef HAS_JSON
        cmocka_unit_test(reports_say_what_was_skipped),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
