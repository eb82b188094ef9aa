#include "engine/cxx.h"
#include "harness/pair.h"

static void a_cxx_kernel_runs_and_is_reported_by_name(void **state)
{
    (void)state;
    const dw_launch_config config = dw_config(3, 64);
    sum_args args = {device_words(1), false};
    assert_clean(dw_launch(&cxx_sum, &config, &args));
    assert_int_equal(read_word(args.total), 3 * (63 * 64 / 2));

    args.faulty = true;
    assert_int_equal(dw_launch(&cxx_sum, &config, &args), DW_ERROR_KERNEL);
    assert_report("@fault: error[mbarrier-reinit]: `s.full` is initialized while it is live");
    dw_free(args.total);
}

static void a_template_that_host_code_shares_is_checked(void **state)
{
    (void)state;
    skip_for(IS_SANITIZED ? "this build has no hooks" : NULL);
    const dw_launch_config config = dw_config(1, 1);
    sum_args args = {device_words(1), false};
    assert_clean(dw_launch(&cxx_store, &config, &args));
    assert_int_equal(read_word(args.total), 7);

    args.faulty = true;
    assert_int_equal(dw_launch(&cxx_store, &config, &args), DW_ERROR_KERNEL);
    assert_string_equal(dw_finding_at(0)->kind, "out-of-bounds");
    dw_free(args.total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cxx_kernel_runs_and_is_reported_by_name),
        cmocka_unit_test(a_template_that_host_code_shares_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
