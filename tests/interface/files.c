/* The files in files/ are as the first release wrote them, and are never written again. The kept
 * JSON report and suppressions are in tests/report. */
#include "../cli/shell.h"

#define KEPT "cp '" HERE "'/files/* .\n"
/* Under some seeds the first schedule fails by itself, and the file is never read. */
#define REPLAY                                                                                     \
    "for seed in $(seq 8); do drywarp run --seed $seed --replay claim.replay interface_subject; "  \
    "done"
#define RECORDING "difftest replay --recordings . debug_trap >&2"

static void a_kept_replay_file_repeats_its_failure(void **state)
{
    (void)state;
    expect_stderr(66, KEPT REPLAY, "note: the first schedule passed, and this one fails");
}

static void a_later_replay_file_is_refused(void **state)
{
    (void)state;
    expect_stderr(2, KEPT "sed -i 1s/1/2/ claim.replay\n" REPLAY, "is from a later release");
}

static void skip_without_difftest(void)
{
    if (!HAS_DIFFTEST)
        skip();
}

static void a_kept_recording_still_replays(void **state)
{
    (void)state;
    skip_without_difftest();
    expect_stderr(0, KEPT RECORDING, "debug_trap: passed");
}

static void a_later_recording_is_refused(void **state)
{
    (void)state;
    skip_without_difftest();
    expect_stderr(1, KEPT "sed -i 1s/1/2/ debug_trap.txt\n" RECORDING,
                  "a version that this release cannot read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_replay_file_repeats_its_failure),
        cmocka_unit_test(a_later_replay_file_is_refused),
        cmocka_unit_test(a_kept_recording_still_replays),
        cmocka_unit_test(a_later_recording_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
