/* How the library settles its options, from a launch's fields and the environment. */
#include "options/options.h"
#include "options/patterns.h"
#include "options/table.h"
#include "shell.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static int clear_variables(void **state)
{
    (void)state;
    for (size_t i = 0; i < dw_option_count; i++)
        unsetenv(dw_options[i].variable);
    return 0;
}

static dw_launch_config resolved(dw_launch_config config)
{
    char error[256] = "";
    if (!dw_options_resolve(&config, error, sizeof error))
        fail_msg("%s", error);
    return config;
}

static void expect_refusal(dw_launch_config config, const char *message)
{
    char error[256] = "";
    assert_false(dw_options_resolve(&config, error, sizeof error));
    assert_contains(error, message);
    assert_int_equal(config.seed, 0); /* nothing was settled */
}

static void expect_replay(dw_launch_config config, const char *start)
{
    config = resolved(config);
    char *command = dw_replay_command(&config);
    assert_non_null(command);
    assert_contains(command, start);
    assert_null(strstr(command + strlen(start), " --"));
    free(command);
}

static void zeros_become_the_defaults(void **state)
{
    (void)state;
    const dw_launch_config config = resolved(dw_config(3, 64));
    assert_int_equal(config.seed, 1);
    assert_int_equal(config.arch, DW_SM_90A);
    assert_int_equal(config.poll_budget, 4000000);
    assert_int_equal(config.max_steps, 1000000000);
    assert_int_equal(config.stack_kib, 128);
    assert_int_equal(config.spin_seconds, 10);
    assert_true(config.schedules == 0 && config.exhaustive == 500);
    assert_true(config.shard == 1 && config.shards == 1);
    assert_null(resolved((dw_launch_config){.replay = ""}).replay);
    assert_false(config.no_check || config.strict);
    assert_true(config.grid.x == 3 && config.block.x == 64);
}

static void workers_follow_the_affinity_mask(void **state)
{
    (void)state;
    cpu_set_t all;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(resolved(dw_config(1, 1)).workers, CPU_COUNT(&all));
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(resolved(dw_config(1, 1)).workers, 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static void variables_override_fields(void **state)
{
    (void)state;
    setenv("DRYWARP_SEED", "18446744073709551615", 1);
    setenv("DRYWARP_STRICT", "0", 1);
    setenv("DRYWARP_STACK_KIB", "0", 1);
    setenv("DRYWARP_WORKERS", "", 1);
    const dw_launch_config config = resolved(
        (dw_launch_config){.seed = 5, .strict = 1, .stack_kib = 64, .workers = 7, .no_check = 9});
    assert_true(config.seed == UINT64_MAX);
    assert_int_equal(config.strict, 0);
    assert_int_equal(config.stack_kib, 128);
    assert_int_equal(config.workers, 7);
    assert_int_equal(config.no_check, 1);
}

static void targets_have_several_spellings(void **state)
{
    (void)state;
    const char *const spellings[][2] = {{"75", "sm_75"}, {"sm_80", "sm_80"}, {"SM_86", "sm_86"},
                                        {"89", "sm_89"}, {"90", "sm_90"},    {"90A", "sm_90a"}};
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
        setenv("DRYWARP_ARCH", spellings[i][0], 1);
        assert_string_equal(dw_arch_name(resolved(dw_config(1, 1)).arch), spellings[i][1]);
    }
}

static void fields_are_held_to_their_ranges(void **state)
{
    (void)state;
    assert_int_equal(resolved((dw_launch_config){.stack_kib = 32}).stack_kib, 32);
    assert_int_equal(resolved((dw_launch_config){.stack_kib = 16384}).stack_kib, 16384);
    expect_refusal((dw_launch_config){.stack_kib = 31},
                   "dw_launch_config.stack_kib is '31', but must be a whole number from 32 to "
                   "16384, or 0 for the default");
    expect_refusal((dw_launch_config){.stack_kib = 16385}, "'16385'");
    expect_refusal((dw_launch_config){.workers = 1025}, "workers is '1025'");
    expect_refusal((dw_launch_config){.arch = (dw_arch)90},
                   "arch is '90', but must be sm_75, sm_80, sm_86, sm_89, sm_90 or sm_90a");
}

static void a_variable_must_be_a_plain_number(void **state)
{
    (void)state;
    const char *const texts[] = {"-1", "+1", " 1", "1x", "1e6", "0x10", "18446744073709551616"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        setenv("DRYWARP_MAX_STEPS", texts[i], 1);
        expect_refusal(dw_config(1, 1), "DRYWARP_MAX_STEPS is '");
    }
    unsetenv("DRYWARP_MAX_STEPS");
    setenv("DRYWARP_SPIN_SECONDS", "4294967297", 1);
    expect_refusal(dw_config(1, 1), "DRYWARP_SPIN_SECONDS is '4294967297'");
}

static void a_replay_names_what_decides_the_outcome(void **state)
{
    (void)state;
    expect_replay((dw_launch_config){.workers = 5}, "drywarp run --seed 1 ");
    expect_replay((dw_launch_config){.seed = 4, .arch = DW_SM_89, .strict = 1, .poll_budget = 6},
                  "drywarp run --seed 4 --arch sm_89 --strict --poll-budget 6 ");
}

static void a_replay_keeps_a_default_that_overrode_the_program(void **state)
{
    (void)state;
    setenv("DRYWARP_ARCH", "90a", 1);
    setenv("DRYWARP_NO_CHECK", "0", 1);
    expect_replay((dw_launch_config){.arch = DW_SM_80, .no_check = 1},
                  "drywarp run --seed 1 --arch sm_90a --no-check=0 ");
}

static void a_shard_is_one_of_its_parts(void **state)
{
    (void)state;
    expect_refusal((dw_launch_config){.shard = 3, .shards = 2}, "shard is '3/2', but must be I/N");
    expect_refusal((dw_launch_config){.shards = 2}, "shard is '0/2'");
    const char *const texts[] = {"0/0",   "0/4",       "5/4",          "2",           "1/", "/1",
                                 "1/2/3", "1/1000001", "4294967297/2", "1/4294967298"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        setenv("DRYWARP_SHARD", texts[i], 1);
        expect_refusal(dw_config(1, 1), "DRYWARP_SHARD is '");
    }
    setenv("DRYWARP_SHARD", "3/1000000", 1);
    const dw_launch_config config = resolved((dw_launch_config){.shard = 1, .shards = 2});
    assert_true(config.shard == 3 && config.shards == 1000000);
}

static void a_replay_file_takes_the_place_of_the_search(void **state)
{
    (void)state;
    dw_launch_config config = {.schedules = 9,
                               .exhaustive = 8,
                               .shard = 2,
                               .shards = 3,
                               .replay_dir = "out",
                               .suppress = "race"};
    expect_replay(config, "drywarp run --seed 1 --schedules 9 --exhaustive 8 --shard 2/3 "
                          "--suppress race ");
    config.replay = "out/a b";
    expect_replay(config, "drywarp run --seed 1 --replay 'out/a b' --suppress race ");
}

static bool names_gemm(const char *list)
{
    bool named = false;
    for (dw_pattern pattern; dw_pattern_take(&list, &pattern);)
        named |= dw_pattern_names(pattern, "_ZN2ns2io4gemmIfLi64EEEvPT_i",
                                  "void ns::io::gemm<tile::of<float>, 64>(float*, int)");
    return named;
}

static void a_pattern_spells_a_whole_name(void **state)
{
    (void)state;
    static const char *const good[] = {
        "gemm",     "io::gemm", "ns::io::gemm",         "g?m*",
        "*tile*",   "*",        "gemm<*,64>",           "a, gemm<*, 64>,b",
        "a<*,gemm", ",gemm,",   "gemm<*>(float *,int)", "_ZN2ns*"};
    static const char *const bad[] = {"gem",        "emm",   "ns",  "s::io::gemm",
                                      "of",         "float", "int", "gemm?",
                                      "gemm<*,32>", "",      ",",   "_ZN2ns"};
    for (size_t i = 0; i < sizeof good / sizeof good[0]; i++)
        if (!names_gemm(good[i]))
            fail_msg("'%s' should name it", good[i]);
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        if (names_gemm(bad[i]))
            fail_msg("'%s' should not name it", bad[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(zeros_become_the_defaults, clear_variables),
        cmocka_unit_test_setup(workers_follow_the_affinity_mask, clear_variables),
        cmocka_unit_test_setup(variables_override_fields, clear_variables),
        cmocka_unit_test_setup(targets_have_several_spellings, clear_variables),
        cmocka_unit_test_setup(fields_are_held_to_their_ranges, clear_variables),
        cmocka_unit_test_setup(a_variable_must_be_a_plain_number, clear_variables),
        cmocka_unit_test_setup(a_replay_names_what_decides_the_outcome, clear_variables),
        cmocka_unit_test_setup(a_replay_keeps_a_default_that_overrode_the_program, clear_variables),
        cmocka_unit_test_setup(a_shard_is_one_of_its_parts, clear_variables),
        cmocka_unit_test_setup(a_replay_file_takes_the_place_of_the_search, clear_variables),
        cmocka_unit_test(a_pattern_spells_a_whole_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
