/* A user's own barriers, in the manner of rocSHMEM's: a flag is an nbi put of one word from a local
 * variable, a reset is a plain store, and system fences order the two. */
#include "relay.h"

DW_DEVICE void raise_flag(int64_t *flag, int32_t pe)
{
    const int64_t raised = 1;
    dw_shmem_put_nbi(flag, &raised, 1, pe); /* @raise */
}

DW_DEVICE void take(int64_t *flag, int64_t awaited)
{
    (void)dw_shmem_wait_until(flag, DW_CMP_EQ, awaited); /* @take */
    *flag = 0;
    dw_fence(DW_SCOPE_SYS);
}

DW_DEVICE void lead(dw_team team, int64_t *psync, bool direct)
{
    for (int32_t member = 1; direct && member < team.size; member++) {
        take(&psync[member], 1);
    }
    if (!direct) {
        take(psync, team.size - 1);
    }
    for (int32_t member = 1; member < team.size; member++) {
        raise_flag(psync, dw_team_member(team, member));
    }
}

DW_DEVICE void sync_by_hand(const relay_args *args)
{
    const bool direct = args->algorithm == DW_TEAM_DIRECT;
    const int32_t index = dw_team_my_pe(args->team);
    int64_t *psync = dw_shmem_local(args->heap->psync);
    dw_fence(DW_SCOPE_SYS);
    if (index == 0) {
        lead(args->team, psync, direct);
        return;
    }
    if (direct) {
        raise_flag(&psync[index], args->team.start);
    } else {
        dw_shmem_atomic_add(psync, 1, args->team.start);
    }
    take(psync, 1);
}

DW_KERNEL(handmade_barriers, relay_args, args)
{
    RELAY(args, (dw_shmem_quiet(), sync_by_hand(args)), sync_by_hand(args))
}

static dw_status launch(int32_t size, dw_team_algorithm algorithm, bool strict)
{
    dw_launch_config config = dw_config(1, 1);
    config.strict = strict;
    config.schedules = size < 8 ? SAMPLED_SCHEDULES : 4;
    const relay_args args = {.team = dw_team_of(1, 2, size), .algorithm = algorithm, .rounds = 2};
    return launch_relay(&handmade_barriers, config, args);
}

static void clean_by_default(void **state)
{
    (void)state;
    static const int32_t sizes[] = {2, 3, 65};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        assert_clean(launch(sizes[i], DW_TEAM_DIRECT, false));
        assert_clean(launch(sizes[i], DW_TEAM_ATOMIC, false));
    }
}

static void reported_when_strict(void **state)
{
    (void)state;
    skip_unless_hooked();
    assert_caught(launch(3, DW_TEAM_DIRECT, true));
    assert_findings("async-race @raise @take; ?async-race; ?race");
    assert_caught(launch(3, DW_TEAM_ATOMIC, true));
    assert_findings("async-race @raise @take; ?async-race; ?race");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(clean_by_default),
                                       cmocka_unit_test(reported_when_strict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
