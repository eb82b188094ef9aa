/* The exit status and the summary line. */
#include "shell.h"

static void a_clean_run_keeps_the_programs_status(void **state)
{
    (void)state;
    expect_stderr(0, "drywarp run cli_subject clean", ": 1 launch, 0 errors, 0 warnings");
    expect_stderr(3, "drywarp run cli_subject clean clean exit-3",
                  ": 2 launches, 0 errors, 0 warnings");
    expect_stderr(3, "drywarp run cli_subject clean exit-3",
                  "; the program exited with status 3\n");
}

static void an_error_gives_66_whatever_the_program_does(void **state)
{
    (void)state;
    expect_stderr(66, "drywarp run cli_subject trap",
                  "drywarp: failed: 1 launch, 1 error, 0 warnings; 1 schedule\n");
    expect_stderr(66, "drywarp run cli_subject trap clean", "failed: 2 launches, 1 error");
    expect_stderr(66, "drywarp run cli_subject trap exit-3", "exited with status 3");
    expect_stderr(66, "drywarp run cli_subject trap abort", "killed by signal 6");
    expect_stderr(66, "drywarp run cli_subject bad-free", "failed: 0 launches, 1 error");
    expect_stderr(66, "drywarp run --max-steps 1000 cli_subject long trap", "the emulator gave up");
}

static void an_unfinished_job_gives_67(void **state)
{
    (void)state;
    expect_stderr(67, "drywarp run true",
                  "drywarp: incomplete: 0 launches, 0 errors, 0 warnings; "
                  "no kernel ran on the emulator\n");
    expect_stderr(67, "drywarp run cli_subject exit-3",
                  "emulator; the program exited with status 3");
    expect_stderr(67, "drywarp run --max-steps 1000 cli_subject long clean",
                  "drywarp: incomplete: 2");
    expect_stderr(67, "TMPDIR=absent drywarp run cli_subject clean",
                  "cannot create a file in absent");
}

static void a_crash_gives_128_plus_the_signal(void **state)
{
    (void)state;
    expect_stderr(134, "drywarp run cli_subject clean abort", "drywarp: incomplete: 1 launch");
    expect_stderr(134, "drywarp run cli_subject abort",
                  "0 warnings; the program was killed by signal 6");
}

static void a_bad_variable_inside_a_script_gives_2(void **state)
{
    (void)state;
    expect_stderr(2, "drywarp run env DRYWARP_WORKERS=many cli_subject clean",
                  "DRYWARP_WORKERS is 'many'");
}

static void all_programs_of_a_script_count(void **state)
{
    (void)state;
    expect_stderr(66, "TMPDIR=. drywarp run sh -c 'cd /; cli_subject trap 2>&-; cli_subject clean'",
                  "failed: 2 launches, 1 error");
    expect_stderr(0,
                  "drywarp run sh -c 'for i in 1 2 3 4 5 6 7 8; do "
                  "cli_subject $(yes clean | head -n 25) & done; wait'",
                  ": 200 launches, 0 errors");
    expect_stderr(66, "drywarp run sh -c 'drywarp run cli_subject trap 2>/dev/null; true'",
                  "failed: 1 launch, 1 error");
}

/* Writes the journal directly, as a library of another release might. */
#define WITH_JOURNAL(lines) "drywarp run sh -c 'printf \"" lines "\" >>\"$DRYWARP_JOURNAL\"'"

static void the_worst_verdict_stands_for_the_run(void **state)
{
    (void)state;
    expect_stderr(0, WITH_JOURNAL("proved\\nproved\\n"), "drywarp: proved: 2 launches");
    expect_stderr(0, WITH_JOURNAL("proved\\nsampled\\nwarning\\n"),
                  "drywarp: sampled: 2 launches, 0 errors, 1 warning\n");
    expect_stderr(
        0,
        WITH_JOURNAL("proved\\nincomplete\\tunchecked=data races\\nincomplete\\tunchecked=more\\n"),
        "drywarp: incomplete: 3 launches, 0 errors, 0 warnings; unchecked: data races\n");
    expect_stderr(67, WITH_JOURNAL("proved\\ngave-up\\n"), "drywarp: incomplete: 1 launch");
    expect_stderr(0, WITH_JOURNAL("from-the-future 1\\n\\nproved"), "drywarp: proved: 1 launch,");
}

static void the_summary_says_how_far_the_search_went(void **state)
{
    (void)state;
    expect_stderr(0, WITH_JOURNAL("proved\\tschedules=1\\tleader=1\\tnew=field\\n"),
                  "0 warnings; 1 schedule; assumes that the lowest lane is elected\n");
    expect_stderr(0, WITH_JOURNAL("proved\\tschedules=12\\texhaustive=1\\tleader=0\\n"),
                  "0 warnings; 12 schedules, exhaustive\n");
    expect_stderr(
        0, WITH_JOURNAL("proved\\tschedules=12\\texhaustive=1\\nsampled\\tschedules=30\\n"),
        "sampled: 2 launches, 0 errors, 0 warnings; 42 schedules, exhaustive for 1 launch\n");
    expect_stderr(0, "drywarp run --schedules 7 cli_subject clean clean", "; 14 schedules");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_run_keeps_the_programs_status),
        cmocka_unit_test(an_error_gives_66_whatever_the_program_does),
        cmocka_unit_test(an_unfinished_job_gives_67),
        cmocka_unit_test(a_crash_gives_128_plus_the_signal),
        cmocka_unit_test(a_bad_variable_inside_a_script_gives_2),
        cmocka_unit_test(all_programs_of_a_script_count),
        cmocka_unit_test(the_worst_verdict_stands_for_the_run),
        cmocka_unit_test(the_summary_says_how_far_the_search_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
