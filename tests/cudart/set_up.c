/* `drywarp run` on a program that uses the CUDA runtime: how it gets to the stand-ins, what its
 * calls return, and what is said when it is set up wrongly. */
#include "expect.h"

#define FINE "0 0 0 42\n"

static void reaches_the_stand_ins(void **state)
{
    (void)state;
    expect(0, RUN "cudart_subject12", FINE, "proved: 1 launch");
    expect(0, RUN "cudart_subject13", FINE, "proved: 1 launch");
    expect(0, RUN "cudart_subject13 threads", FINE FINE FINE FINE FINE FINE FINE FINE,
           "proved: 8 launches");
}

static void overrides_the_programs_search_path(void **state)
{
    (void)state;
    expect(0, "cudart_with_rpath overrun", "35 35 35 0\n", "");
    expect(0, RUN "cudart_with_rpath", FINE, "proved: 1 launch");
    expect(0, RUN "sh -c 'cudart_with_rpath; LD_LIBRARY_PATH= cudart_with_rpath; cudart_subject12'",
           FINE FINE FINE, "proved: 3 launches");
    expect(67, RUN "grep -c -e libcuda -e libdrywarp_sim /proc/self/maps", "0\n", "no kernel ran");
}

static void returns_a_gpus_codes(void **state)
{
    (void)state;
    expect(66, RUN "cudart_subject13 race", "0 0 0 0\n", "error[race]");
    expect(66, RUN "cudart_subject13 overrun", "0 700 700 0\n",
           "cudart_subject13.ptx:11: error[out-of-bounds]");
    expect(66, "strip -o bare \"$(command -v cudart_subject13)\" && " RUN "./bare overrun",
           "0 700 700 0\n", ":0: note: its 4 bytes were allocated here");
    expect(66, RUN "cudart_subject13 large-block", "701 0 0 0\n",
           "cudaLaunchKernel cannot launch `store`: with 128 registers a thread");
}

static void names_the_call_and_its_line(void **state)
{
    (void)state;
    const shell_output *output =
        expect(66, RUN "cudart_subject13 long-copy", "0 0 1 0\n",
               "error[invalid-argument]: cudaMemcpy is given a source of 8 bytes at offset 0");
    assert_contains(output->err, "its 4 bytes were allocated here");
#ifdef HAS_LINES
    shell(0, RUN "cudart_subject13 long-copy 2>report; "
                 "line() { grep -n \"@$1\" '" HERE "/subject.c' | cut -d: -f1; }; "
                 "grep \"subject.c:$(line copy): error\" report && "
                 "grep \"subject.c:$(line allocation): note\" report");
#endif
}

static void says_what_mends_a_wrong_set_up(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {RUN "cudart_subject13 no-ptx", "add -gencode arch=compute_90a,code=compute_90a"},
        {RUN "cudart_subject13 newer-ptx", "has no PTX before sm_100"},
        {RUN "--arch sm_75 cudart_subject13", "build with -arch=sm_75"},
        {RUN "cudart_subject13 corrupt", "finds a malformed fat binary"},
        {RUN "cudart_subject12 graph", "cudaGraphCreate is not provided"},
        {RUN "sh -c 'cudart_subject13; cudart_subject13 static'", "nvcc -cudart shared"},
        {RUN "cudart_silent", "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"},
        {RUN "cudart_subject13 idle", "ended without launching a kernel"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_stderr(67, cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reaches_the_stand_ins),
                                       cmocka_unit_test(overrides_the_programs_search_path),
                                       cmocka_unit_test(returns_a_gpus_codes),
                                       cmocka_unit_test(names_the_call_and_its_line),
                                       cmocka_unit_test(says_what_mends_a_wrong_set_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
