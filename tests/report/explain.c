/* `drywarp explain`, and that its examples do what it says. */
#include "../cli/shell.h"
#include "options/words.h"

#include <stdio.h>

/* Runs a script in which $kind is the kind. */
static const shell_output *shell_for(dw_kind kind, const char *script)
{
    char line[512];
    snprintf(line, sizeof line, "kind=%s; %s", dw_kind_name(kind), script);
    return shell(0, line);
}

static void every_kind_is_explained_and_nothing_else(void **state)
{
    (void)state;
    for (dw_kind kind = 0; kind < DW_KIND_COUNT; kind++)
        shell_for(kind, "drywarp explain $kind >text && grep -q \"^$kind: [[:alpha:]]\" text && "
                        "grep -q '^>' text && drywarp explain | grep -q \"^$kind  *[[:alpha:]]\"");
    char count[16];
    snprintf(count, sizeof count, "%d\n", DW_KIND_COUNT);
    assert_string_equal(shell(0, "drywarp explain | wc -l")->out, count);
}

static void each_faulty_example_gives_its_kind_alone(void **state)
{
    (void)state;
    for (dw_kind kind = 0; kind < DW_KIND_COUNT; kind++)
        shell_for(kind, "drywarp run report_examples $kind faulty 2>log; cat log >&2\n"
                        "found=$(sed -En 's/.*: (error|warning)\\[([a-z-]*)\\]: .*/\\2/p' log)\n"
                        "test \"$(echo \"$found\" | sort -u)\" = $kind");
}

/* One that waits for other PEs is proved by trying all schedules, which --schedules forgoes. */
static void each_fixed_example_is_proved(void **state)
{
    (void)state;
    for (dw_kind kind = 0; kind < DW_KIND_COUNT; kind++)
        shell_for(kind, "test $kind = collective-mismatch || export DRYWARP_SCHEDULES=20\n"
                        "drywarp run --strict report_examples $kind fixed 2>log\n"
                        "cat log >&2; grep -q '^drywarp: proved: 1 launch, 0 errors, 0 warn' log");
}

static void an_explanation_points_at_what_differs(void **state)
{
    (void)state;
    assert_contains(shell(0, "drywarp explain Barrier_ID")->out,
                    "Faulty:\n\n"
                    "    /* On the host, before the launch */\n"
                    "    config.block.x = 512;\n\n"
                    "    /* In the kernel */\n"
                    ">   dw_bar_sync(1 + dw_warpid(), 32);\n\n"
                    "Fixed:\n");
}

static void a_near_miss_is_answered_with_suggestions(void **state)
{
    (void)state;
    assert_contains(shell(2, "drywarp explain dedlock")->err,
                    "there is no kind of finding 'dedlock'; did you mean 'deadlock'?\n");
    assert_contains(shell(2, "drywarp explain uninitialised-read")->err, "'uninitialized-read'?");
    assert_contains(shell(2, "drywarp explain lapped")->err, "mean 'mbarrier-lapped'?");
    assert_contains(shell(2, "drywarp explain copy")->err, "'copy-size' or 'copy-overlap'?");
    assert_contains(shell(2, "drywarp explain $(seq -s x 99)")->err, "`drywarp explain` lists");
    assert_contains(shell(2, "drywarp explain race trap")->err, "did not expect 'trap'");
    assert_contains(shell(2, "drywarp explain --fixed")->err, "give a kind");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_explained_and_nothing_else),
        cmocka_unit_test(each_faulty_example_gives_its_kind_alone),
        cmocka_unit_test(each_fixed_example_is_proved),
        cmocka_unit_test(an_explanation_points_at_what_differs),
        cmocka_unit_test(a_near_miss_is_answered_with_suggestions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
