/* The stand-ins against what nvcc builds, and against the toolkit's own libraries. */
#include "expect.h"

/* Its misuse of the API gives findings, so only its answers count. They include the registers that
 * ptxas chose, so they hold only for the release that was recorded. */
static void answers_as_an_h100(void **state)
{
    (void)state;
#ifdef RECORDING
    shell(0, RUN "cudart_probe >answers 2>report; sed 1d '" RECORDING "' | diff - answers >&2");
#else
    skip();
#endif
}

static void exports_all_that_the_real_runtime_does(void **state)
{
    (void)state;
    expect(0,
           "list() { nm -D --defined-only \"$1\" | awk '{ print $3 }' | sort; }; "
           "list '" REAL_RUNTIME "' >real; list '" STAND_IN "' >ours; "
           "grep -q cudaMalloc@@libcudart.so real && comm -23 real ours",
           "", "");
}

static void runs_each_kind_of_build(void **state)
{
    (void)state;
    expect(0, RUN "cudart_per_thread", "7 14\n", "2 launches, 0 errors");
    expect(0, RUN "cudart_linked", "7 14\n", "2 launches, 0 errors");
}

static void says_what_mends_a_wrong_build(void **state)
{
    (void)state;
    expect_stderr(67, RUN "cudart_static", "nvcc -cudart shared");
    expect_stderr(67, RUN "sh -c cudart_static", "nvcc -cudart shared");
    expect_stderr(67, RUN "cudart_without_ptx", "code=compute_90a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(answers_as_an_h100),
                                       cmocka_unit_test(exports_all_that_the_real_runtime_does),
                                       cmocka_unit_test(runs_each_kind_of_build),
                                       cmocka_unit_test(says_what_mends_a_wrong_build)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
