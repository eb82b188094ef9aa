/* Scripted gdb sessions, on the kernels in subject.c and subject.ptx. */
#include "../cli/shell.h"

#include <stdarg.h>
#include <string.h>

/* `at WORDS` is the place of the line with the comment "the WORDS". */
#define SETUP                                                                                      \
    "export DRYWARP_CACHE_DIR='" CACHE_DIRECTORY "' HOME=$PWD DEBUGINFOD_URLS=; exec 2>&1\n"       \
    "at() { echo subject.c:$(grep -n \"the $1 [*]\" '" HERE "/subject.c' | cut -d: -f1); }\n"
#define DEBUG SETUP "drywarp debug --batch "

/* Runs a script, whose output must hold all the parts in order. They end with NULL. */
static const char *expect(const char *script, ...)
{
    const char *whole = shell(0, script)->out;
    const char *rest = whole;
    va_list parts;
    va_start(parts, script);
    for (const char *part = va_arg(parts, const char *); part; part = va_arg(parts, const char *)) {
        const char *found = strstr(rest, part);
        if (!found)
            fail_msg("expected \"%s\" after byte %td of:\n%s", part, rest - whole, whole);
        else
            rest = found + strlen(part);
    }
    va_end(parts);
    assert_null(strstr(whole, "Python Exception"));
    return whole;
}

#define AT_DEADLOCK                                                                                \
    "-ex run -ex bt -ex up -ex 'p mine' -ex 'dw threads' -ex 'dw thread 50' -ex up -ex 'p mine' "  \
    "-ex 'dw mbarrier full[1]' -ex continue --args debug_subject deadlock"

static void expect_deadlock(const char *script)
{
    expect(script, "error[deadlock]: `stages.full[1]` cannot complete phase 0",
           "[GPU thread 32 of block (0,0,0), in await_stage at ", "/* the wait */\n#",
           " in await_stage (", "stage=1", " in deadlock (", "/* the call */\n$1 = 132\n",
           "block (0,0,0):\n  exited     threads 0-31\n* blocked    threads 32-63  in await_stage",
           ", on `stages.full[1]` with parity 0\n[GPU thread 50 of ", "$2 = 150\n",
           "  phase 0: a wait with parity 0 blocks, and with 1 passes\n"
           "  arrivals: 1 made, 1 pending; each phase expects 2\n"
           "  tx-count: 32 (48 bytes announced, 16 delivered)\n"
           "  waiting with parity 0: threads 32-63\n",
           "exited with code 01", NULL);
}

static void plain_gdb_stops_at_a_deadlock_in_the_waiting_thread(void **state)
{
    (void)state;
    expect_deadlock(SETUP "gdb -batch -x \"$(drywarp debug --script)\" " AT_DEADLOCK);
}

static void the_library_may_be_stripped(void **state)
{
    (void)state;
    expect_deadlock(SETUP "strip -o $(basename '" LIBRARY "') '" LIBRARY "'\n"
                          "export LD_LIBRARY_PATH=$PWD\n"
                          "ldd \"$(command -v debug_subject)\" | grep -q \"$PWD\" &&\n"
                          "gdb -batch -x \"$(drywarp debug --script)\" " AT_DEADLOCK);
}

/* The thread has exited before the checker can know that the values differ. */
static void a_race_stops_at_the_later_store(void **state)
{
    (void)state;
    const char *output =
        expect(DEBUG "--ex run --ex 'p mine - $dw_tid()' --ex continue debug_subject race",
               "error[race]: a store at `stages.value`", "note: thread ", ", in race at ",
               "/* the race */\n$1 = 100\n", "exited with code 01", NULL);
    assert_null(strstr(output, "gone on"));
}

static void findings_can_be_passed_over(void **state)
{
    (void)state;
    assert_null(strstr(expect(DEBUG "--suppress race debug_subject race", "exited normally", NULL),
                       "[GPU"));
    assert_null(strstr(expect(DEBUG "--ex 'dw catch none' --ex run debug_subject race",
                              "exited with code 01", NULL),
                       "[GPU"));
}

static void only_a_kernels_signal_becomes_a_finding(void **state)
{
    (void)state;
    expect(DEBUG "--ex run --ex 'p mine' debug_subject fault", "error[crash]", "[GPU thread 7 of ",
           "/* the crash */\n$1 = 107\n", NULL);
    expect(DEBUG "debug_subject host-crash", "(signal SIGABRT)", NULL);
}

static void a_later_schedule_stops_too(void **state)
{
    (void)state;
    expect(DEBUG "--ex run --ex 'p seen' --ex continue debug_subject late", "error[out-of-bounds]",
           "[GPU thread 32 of ", "/* the overrun */\n[The first schedule passed.", "$1 = 0\n",
           "exited with code 01", NULL);
}

static void a_hosts_mistake_stops_at_its_call(void **state)
{
    (void)state;
    expect(DEBUG "debug_subject too-large", "error[invalid-launch]", " in main ",
           "/* the bad launch */", NULL);
}

/* The search and the retried test pass that line many more times. */
static void a_breakpoint_stops_once_for_its_thread(void **state)
{
    (void)state;
    expect(DEBUG "--ex \"dw break $(at increment) thread 37 block 2\" --ex run --ex 'p mine' "
                 "--ex 'dw next' --ex 'p mine' --ex continue --schedules 3 debug_subject correct",
           "[GPU thread 37 of block (2,0,0)]\n$1 = 237\n", "$2 = 238\n", "exited normally", NULL);
}

static void next_follows_one_thread_through_a_barrier(void **state)
{
    (void)state;
    expect(DEBUG "--ex \"dw break $(at set-up) thread 3 block 1\" --ex run --ex next --ex 'p mine' "
                 "debug_subject correct",
           "/* the choice */\n$1 = 103\n", NULL);
    expect(DEBUG "--ex \"dw break $(at choice) block 1\" --ex run --ex delete --ex 'dw thread 9' "
                 "--ex 'dw next' --ex 'dw thread' debug_subject correct",
           "[GPU thread 9 of block (1,0,0), in set_up", "/* the barrier */",
           "[GPU thread 9 of block (1,0,0), in set_up", "\t}\n", NULL);
}

static void an_mbarrier_shows_what_is_in_flight(void **state)
{
    (void)state;
    expect(DEBUG
           "--ex \"dw break $(at end) thread 0\" --ex run --ex 'dw mbarrier &stages->full[1]' "
           "debug_subject deadlock",
           "  tx-count: 48 (48 bytes announced, 0 delivered)\n"
           "  in flight: cp.async.bulk of 16 bytes, from thread 0 of block (0,0,0)\n",
           NULL);
}

/* The clock is set back, so that the limit has run out from the start. */
static void there_is_no_time_limit(void **state)
{
    (void)state;
    expect(SETUP "export DRYWARP_STARTED_AT=1 DRYWARP_TIME_LIMIT=1 DRYWARP_SCHEDULES=1\n"
                 "debug_subject correct; drywarp debug --batch debug_subject correct",
           "error[limit]", "exited normally", NULL);
}

static void a_translated_kernel_has_the_users_lines(void **state)
{
    (void)state;
    expect(DEBUG "--ex 'dw break app.cu:12 thread 40' --ex run --ex delete --ex continue --ex bt "
                 "--ex 'dw mbarrier full[1]' --ex 'p *(int *)$dw_shared(\"value\")' "
                 "'" HERE "/subject.ptx' --block 64",
           "app.cu:12", "[GPU thread 40 of block (0,0,0)]", "error[deadlock]",
           "[GPU thread 32 of block (0,0,0), in relay at ", "app.cu:12]\n#",
           " in wait () at /usr/local/cuda/include/barrier.h:80\n", " in relay () at app.cu:12\n",
           "`full + 8` of block (0,0,0)", "1 made, 1 pending", "$1 = 42\n", NULL);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    expect(DEBUG "--ex 'dw threads' --ex run --ex 'dw thread 64' --ex 'dw bt 1 block 4' "
                 "--ex 'dw threads asleep' --ex 'dw mbarrier stages->value' --ex 'dw bt 1' "
                 "debug_subject deadlock",
           "No kernel is running", "There is no thread 64 in a block of (64,1,1)",
           "Block (4,0,0) is not resident", "not `asleep`",
           "No mbarrier is initialized at `stages->value`", "thread 1 of block (0,0,0) has left",
           NULL);
    expect_stderr(2, "drywarp debug", "give a program");
    expect_stderr(2, "drywarp debug ./absent", "'./absent' is missing");
    expect_stderr(2, "drywarp debug --json x debug_subject", "there is no option '--json'");
    expect_stderr(67, "drywarp debug --gdb ./absent debug_subject", "cannot start './absent'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_gdb_stops_at_a_deadlock_in_the_waiting_thread),
        cmocka_unit_test(the_library_may_be_stripped),
        cmocka_unit_test(a_race_stops_at_the_later_store),
        cmocka_unit_test(findings_can_be_passed_over),
        cmocka_unit_test(only_a_kernels_signal_becomes_a_finding),
        cmocka_unit_test(a_later_schedule_stops_too),
        cmocka_unit_test(a_hosts_mistake_stops_at_its_call),
        cmocka_unit_test(a_breakpoint_stops_once_for_its_thread),
        cmocka_unit_test(next_follows_one_thread_through_a_barrier),
        cmocka_unit_test(an_mbarrier_shows_what_is_in_flight),
        cmocka_unit_test(there_is_no_time_limit),
        cmocka_unit_test(a_translated_kernel_has_the_users_lines),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
