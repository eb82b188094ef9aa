/* Both algorithms are clean under --strict, back to back on one pSync, for each size and stride.
 * With --whole, the large teams get as many schedules as the small ones; a pattern after it, such
 * as '64 members*', picks some tests. */
#include "relay.h"

#include <stdio.h>
#include <string.h>

enum { EXHAUSTIVE_SIZE = 3, QUICK_SCHEDULES = 2, STRIDES = 3, NAME_SIZE = 64 };

static const int32_t sizes[] = {2, EXHAUSTIVE_SIZE, 63, 64, 65, MOST_MEMBERS};
static bool whole;

DW_KERNEL(back_to_back, relay_args, args)
{
    int64_t *psync = args->heap->psync;
    RELAY(args, dw_shmem_team_barrier_explicit(args->team, psync, args->algorithm),
          dw_shmem_team_sync_explicit(args->team, psync, args->algorithm))
}

static void test_team(void **state)
{
    const relay_args *args = *state;
    dw_launch_config config = dw_config(1, 1);
    config.strict = 1;
    if (args->team.size == EXHAUSTIVE_SIZE) {
        config.exhaustive = 1000000;
    } else {
        config.schedules = whole || args->team.size == 2 ? SAMPLED_SCHEDULES : QUICK_SCHEDULES;
    }
    assert_clean(launch_relay(&back_to_back, config, *args));
    skip_unless_hooked();
    print_message("%llu schedules\n", (unsigned long long)dw_last_schedule_count());
    if (config.exhaustive != 0) {
        assert_int_equal(dw_last_verdict(), DW_VERDICT_PROVED);
    } else {
        assert_true(dw_last_schedule_count() >= config.schedules);
    }
}

int main(int argc, char **argv)
{
    whole = argc > 1 && strcmp(argv[1], "--whole") == 0;
    if (argc > 3 || (argc > 1 && !whole)) {
        fputs("usage: shmem_barriers [--whole [PATTERN]]\n", stderr);
        return 2;
    }
    if (argc == 3) {
        cmocka_set_test_filter(argv[2]);
    }
    enum { TESTS = COUNT(sizes) * STRIDES * 2 };
    static struct CMUnitTest tests[TESTS];
    static relay_args teams[TESTS];
    static char names[TESTS][NAME_SIZE];
    for (int32_t i = 0; i < TESTS; i++) {
        const int32_t stride = i / 2 % STRIDES + 1;
        const int32_t size = sizes[i / 2 / STRIDES];
        teams[i] = (relay_args){.team = dw_team_of(stride - 1, stride, size),
                                .algorithm = i % 2 == 0 ? DW_TEAM_DIRECT : DW_TEAM_ATOMIC,
                                .rounds = size == EXHAUSTIVE_SIZE || size == MOST_MEMBERS ? 1 : 2};
        snprintf(names[i], NAME_SIZE, "%d members, stride %d, %s", size, stride,
                 i % 2 == 0 ? "direct" : "atomic");
        tests[i] = (struct CMUnitTest){names[i], test_team, NULL, NULL, &teams[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
