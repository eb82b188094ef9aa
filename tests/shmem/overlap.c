/* Two teams that overlap need a pSync array each. */
#include "relay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct overlap {
    dw_team teams[2];
    dw_team_algorithm algorithm;
} overlap;

static const overlap overlaps[] = {
    {{{0, 1, 2}, {0, 2, 2}}, DW_TEAM_DIRECT}, /* in their first member */
    {{{0, 1, 2}, {0, 2, 2}}, DW_TEAM_ATOMIC},
    {{{0, 1, 2}, {1, 1, 2}}, DW_TEAM_ATOMIC}, /* one's first member is the other's last */
    {{{0, 1, 3}, {0, 3, 2}}, DW_TEAM_DIRECT},
};

typedef struct overlap_args {
    overlap overlap;
    int64_t *psyncs[2];
} overlap_args;

DW_KERNEL(two_teams, overlap_args, args)
{
    for (size_t i = 0; i < 2; i++) {
        const dw_team team = args->overlap.teams[i];
        if (dw_team_my_pe(team) >= 0) {
            dw_shmem_team_sync_explicit(team, args->psyncs[i], args->overlap.algorithm);
        }
    }
}

static dw_status launch(const overlap *tested, dw_launch_config config, bool shared)
{
    enum { PES = 4 };
    int64_t *psyncs = dw_shmem_malloc(PES, sizeof *psyncs * 2 * DW_TEAM_PSYNC_WORDS);
    const overlap_args args = {*tested, {psyncs, shared ? psyncs : psyncs + DW_TEAM_PSYNC_WORDS}};
    config.pes = PES;
    config.replay_dir = REPLAY_DIRECTORY;
    const dw_status status = dw_launch(&two_teams, &config, &args);
    assert_int_equal(dw_shmem_free(psyncs), DW_OK);
    return status;
}

/* Runs only what the first finding's replay command names: its seed, and its file if it has one. */
static void assert_replays(const overlap *tested)
{
    char message[256];
    char file[1024];
    snprintf(message, sizeof message, "%s", dw_finding_at(0)->message);
    const char *seed = strstr(dw_finding_at(0)->text, "--seed ");
    const char *replay = strstr(dw_finding_at(0)->text, "--replay ");
    assert_non_null(seed);
    dw_launch_config config = dw_config(1, 1);
    config.seed = strtoull(seed + strlen("--seed "), NULL, 10);
    config.schedules = replay == NULL ? 1 : 0;
    config.replay = replay != NULL && sscanf(replay, "--replay %1023s", file) == 1 ? file : NULL;
    assert_caught(launch(tested, config, true));
    assert_string_equal(dw_finding_at(0)->message, message);
}

static void one_array_is_caught_with_a_replay(void **state)
{
    (void)state;
    skip_unless_hooked();
    dw_launch_config config = dw_config(1, 1);
    for (size_t i = 0; i < COUNT(overlaps); i++) {
        for (config.seed = 1; config.seed <= 5; config.seed++) {
            assert_caught(launch(&overlaps[i], config, true));
            assert_replays(&overlaps[i]);
        }
    }
}

static void an_array_each_is_proved(void **state)
{
    (void)state;
    dw_launch_config config = dw_config(1, 1);
    config.strict = 1;
    for (size_t i = 0; i < COUNT(overlaps); i++) {
        assert_clean(launch(&overlaps[i], config, false));
        assert_int_equal(dw_last_verdict(),
                         DW_HAS_HOOKS ? DW_VERDICT_PROVED : DW_VERDICT_INCOMPLETE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_array_is_caught_with_a_replay),
                                       cmocka_unit_test(an_array_each_is_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
