/* Launch shapes: the special registers, partial warps, and each target's limits. The limits are
 * those of the CUDA C++ Programming Guide's Technical Specifications. */
#include "harness/testing.h"

#include <string.h>

typedef struct words_args {
    uint32_t *words;
} words_args;

DW_HOST_DEVICE uint32_t flatten(dw_dim3 at, dw_dim3 box)
{
    return at.x + box.x * (at.y + box.y * at.z);
}

DW_HOST_DEVICE uint32_t volume(dw_dim3 box)
{
    return box.x * box.y * box.z;
}

DW_KERNEL(visit, words_args, args)
{
    const uint32_t tid = flatten(dw_tid(), dw_ntid());
    dw_assert(tid == dw_linear_tid() && tid % 32 == dw_laneid() && tid / 32 == dw_warpid());
    const dw_dim3 shape = dw_cluster_nctaid();
    const dw_dim3 within = dw_cluster_ctaid();
    const dw_dim3 cluster = dw_clusterid();
    dw_assert(flatten(within, shape) == dw_cluster_ctarank());
    dw_assert(volume(shape) == dw_cluster_nctarank());
    dw_assert(volume(dw_nclusterid()) * volume(shape) == volume(dw_nctaid()));
    dw_assert(dw_ctaid().x == cluster.x * shape.x + within.x);
    dw_assert(dw_ctaid().y == cluster.y * shape.y + within.y);
    dw_assert(dw_ctaid().z == cluster.z * shape.z + within.z);
    const uint32_t cta = flatten(dw_ctaid(), dw_nctaid());
    dw_red(DW_ADD, &args->words[cta * volume(dw_ntid()) + tid], dw_cluster_nctarank());
}

static void every_thread_of_a_3d_launch_runs_once(void **state)
{
    (void)state;
    const dw_launch_config config = {.grid = {4, 6, 4}, .block = {5, 3, 3}, .cluster = {2, 3, 2}};
    const uint32_t threads = volume(config.grid) * volume(config.block);
    const words_args args = {device_words(threads)};
    assert_clean(dw_launch(&visit, &config, &args));
    for (uint32_t i = 0; i < threads; i++) {
        assert_int_equal(read_word(&args.words[i]), 12);
    }
    dw_free(args.words);
}

DW_KERNEL(count_lanes, words_args, args)
{
    const uint32_t lanes = dw_vote_sync_ballot(DW_FULL_MASK, true);
    const uint32_t active = dw_activemask();
    const uint32_t threads = dw_syncthreads_count(true);
    if (dw_linear_tid() == dw_ntid().x - 1) {
        args->words[0] = lanes;
        args->words[1] = active;
        args->words[2] = threads;
    }
}

static void the_last_warp_may_be_partial(void **state)
{
    (void)state;
    const uint32_t cases[][2] = {{1, 0x1}, {31, 0x7FFFFFFF}, {33, 0x1}, {1000, 0xFF}, {1024, ~0U}};
    const words_args args = {device_words(3)};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const dw_launch_config config = dw_config(1, cases[i][0]);
        assert_clean(dw_launch(&count_lanes, &config, &args));
        assert_int_equal(read_word(&args.words[0]), cases[i][1]);
        assert_int_equal(read_word(&args.words[1]), cases[i][1]);
        assert_int_equal(read_word(&args.words[2]), cases[i][0]);
    }
    dw_free(args.words);
}

typedef struct no_args {
    uint8_t unused;
} no_args;

typedef struct over_48_kib {
    uint8_t bytes[48 * 1024 + 1];
} over_48_kib;

DW_KERNEL(use_last_byte, no_args, args)
{
    uint8_t *bytes = dw_dynamic_shared();
    if (dw_dynamic_shared_size() > 0 && dw_linear_tid() == 0) {
        bytes[dw_dynamic_shared_size() - 1] = 1;
    }
}

DW_KERNEL_WITH_SHARED(large_static, no_args, args, over_48_kib, s)
{
    s->bytes[sizeof s->bytes - 1] = 1;
}

DW_KERNEL(large_arguments, over_48_kib, args)
{
}

static void assert_refused(dw_status status, const char *reason)
{
    assert_int_equal(status, DW_ERROR_INVALID_LAUNCH);
    assert_int_equal(dw_last_verdict(), DW_VERDICT_FAILED);
    assert_int_equal(dw_finding_count(), 1);
    assert_string_equal(dw_finding_at(0)->kind, "invalid-launch");
    if (strstr(dw_finding_at(0)->message, reason) == NULL) {
        fail_msg("'%s' does not say '%s'", dw_finding_at(0)->message, reason);
    }
}

static dw_status launch(const dw_kernel *kernel, dw_launch_config config)
{
    const no_args args = {0};
    return dw_launch(kernel, &config, &args);
}

static void each_target_has_its_limits(void **state)
{
    (void)state;
    const struct {
        dw_arch arch;
        uint32_t shared_kib;
    } targets[] = {{DW_SM_75, 64}, {DW_SM_80, 163}, {DW_SM_86, 99},
                   {DW_SM_89, 99}, {DW_SM_90, 227}, {DW_SM_90A, 227}};
    for (size_t i = 0; i < COUNT(targets); i++) {
        dw_launch_config config = dw_config(2, 1);
        config.arch = targets[i].arch;
        const dw_status large = launch(&large_static, config);
        config.arch == DW_SM_90A ? assert_clean(large) : assert_refused(large, "allows 49152");

        config.block.x = 1024;
        config.dynamic_shared_bytes = targets[i].shared_kib * 1024;
        assert_clean(launch(&use_last_byte, config));
        config.cluster.x = 2;
        const dw_status paired = launch(&use_last_byte, config);
        config.arch >= DW_SM_90 ? assert_clean(paired) : assert_refused(paired, "need sm_90");

        config.cluster.x = 1;
        config.dynamic_shared_bytes++;
        assert_refused(launch(&use_last_byte, config), "dynamic bytes of shared memory");
    }
}

static void impossible_shapes_are_refused(void **state)
{
    (void)state;
    const struct {
        dw_launch_config config;
        const char *reason;
    } cases[] = {
        {{.block.x = 1}, "grid.x is 0"},
        {{.grid.x = 1}, "block.x is 0"},
        {{.grid.x = 1, .block = {1, 1, 65}}, "a block of 1x1x65 exceeds the limit"},
        {{.grid.x = 1, .block = {33, 32, 1}}, "makes 1056, and the limit is 1024"},
        {{.grid.x = 1, .block = {65536, 65536, 1}}, "exceeds the limit"},
        {{.grid = {1, 65536, 1}, .block.x = 1}, "a grid of 1x65536x1 exceeds the limit"},
        {{.grid.x = 1U << 31, .block.x = 1}, "a grid of 2147483648x1x1 exceeds the limit"},
        {{.grid = {6, 3, 1}, .block.x = 1, .cluster = {6, 3, 1}}, "makes 18, and the limit is 16"},
        {{.grid.x = 3, .block.x = 1, .cluster.x = 2}, "2x1x1 does not divide a grid of 3x1x1"},
        {{.grid.x = 1, .block.x = 1, .dynamic_shared_bytes = UINT32_MAX}, "allows 232448 in all"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_refused(launch(&use_last_byte, cases[i].config), cases[i].reason);
    }
    static const over_48_kib args;
    const dw_launch_config config = dw_config(1, 1);
    assert_refused(dw_launch(&large_arguments, &config, &args), "the limit is 32764");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_of_a_3d_launch_runs_once),
        cmocka_unit_test(the_last_warp_may_be_partial),
        cmocka_unit_test(each_target_has_its_limits),
        cmocka_unit_test(impossible_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
