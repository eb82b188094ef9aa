/* The emulator as a guest in a program: its threads, its signals and its stderr. */
#include "harness/testing.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HOST_THREADS = 4, LAUNCHES = 10 };

typedef struct sum_args {
    uint32_t *sum;
    bool aborts;
} sum_args;

DW_KERNEL(count, sum_args, args)
{
    dw_syncthreads();
    if (args->aborts) {
        abort();
    }
    dw_red(DW_ADD, args->sum, 1U);
}

static dw_status launch(sum_args args)
{
    dw_launch_config config = dw_config(4, 32);
    config.workers = 2;
    return dw_launch(&count, &config, &args);
}

typedef struct host_thread {
    pthread_t id;
    sum_args args;
    uint32_t as_expected;
} host_thread;

static void *launch_often(void *argument)
{
    host_thread *self = argument;
    const bool fails = self->args.aborts;
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        self->as_expected += launch(self->args) == (fails ? DW_ERROR_KERNEL : DW_OK) &&
                             dw_finding_count() == (fails ? 1 : 0) &&
                             (dw_last_verdict() == DW_VERDICT_FAILED) == fails;
    }
    return NULL;
}

static void host_threads_share_memory_but_not_findings(void **state)
{
    (void)state;
    uint32_t *sum = device_words(1);
    host_thread threads[HOST_THREADS];
    for (uint32_t i = 0; i < HOST_THREADS; i++) {
        threads[i] = (host_thread){.args = {sum, i % 2 == 1}};
        assert_int_equal(pthread_create(&threads[i].id, NULL, launch_often, &threads[i]), 0);
    }
    for (uint32_t i = 0; i < HOST_THREADS; i++) {
        assert_int_equal(pthread_join(threads[i].id, NULL), 0);
        assert_int_equal(threads[i].as_expected, LAUNCHES);
    }
    assert_int_equal(read_word(sum), HOST_THREADS / 2 * LAUNCHES * 4 * 32);
    dw_free(sum);
}

static void findings_go_to_stderr_and_last_until_the_next_launch(void **state)
{
    (void)state;
    uint32_t *sum = device_words(1);
    const capture begun = capture_begin(STDERR_FILENO);
    const dw_status status = launch((sum_args){sum, true});
    char *printed = capture_end(begun);
    assert_int_equal(status, DW_ERROR_KERNEL);
    const dw_finding *crash = dw_finding_at(0);
    assert_non_null(strstr(printed, "\n  replay: drywarp run --seed 1 "));
    assert_null(dw_finding_at(1));

    assert_int_equal(dw_free(sum + 1), DW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(dw_finding_count(), 2);
    assert_string_equal(crash->text, printed);
    assert_string_equal(dw_finding_at(1)->kind, "invalid-argument");
    assert_string_equal(dw_last_unchecked(), "");

    assert_clean(launch((sum_args){sum, false}));
    assert_null(dw_finding_at(0));
    free(printed);
    dw_free(sum);
}

static volatile sig_atomic_t last_signal;

static void remember_signal(int signal)
{
    last_signal = signal;
}

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};

static void install_own_handlers(void)
{
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        const struct sigaction action = {.sa_handler = remember_signal};
        assert_int_equal(sigaction(fault_signals[i], &action, NULL), 0);
    }
}

static void assert_own_handlers_run(void)
{
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        assert_int_equal(raise(fault_signals[i]), 0);
        assert_int_equal(last_signal, fault_signals[i]);
    }
}

static void handlers_and_masks_survive_a_crash(void **state)
{
    (void)state;
    install_own_handlers();
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGABRT);
    pthread_sigmask(SIG_BLOCK, &mask, NULL);
    last_signal = 0;
    assert_int_equal(launch((sum_args){NULL, true}), DW_ERROR_KERNEL);
    assert_int_equal(last_signal, 0);
    sigset_t after;
    pthread_sigmask(SIG_UNBLOCK, &mask, &after);
    assert_true(sigismember(&after, SIGABRT));
    assert_own_handlers_run();
}

/* Says that it runs, and goes on until another launch tells it to stop. */
DW_KERNEL(linger, sum_args, args)
{
    dw_red(DW_ADD, args->sum, 1U);
    while (dw_ld_relaxed(args->sum, DW_SCOPE_SYS) == 1) {
    }
}

DW_KERNEL(await_linger, sum_args, args)
{
    while (dw_ld_relaxed(args->sum, DW_SCOPE_SYS) == 0) {
    }
}

static dw_status launch_patiently(const dw_kernel *kernel, sum_args args)
{
    dw_launch_config config = dw_config(1, 1);
    config.poll_budget = config.max_steps = UINT64_MAX;
    return dw_launch(kernel, &config, &args);
}

static void *run_linger(void *argument)
{
    host_thread *self = argument;
    self->as_expected = launch_patiently(&linger, self->args) == DW_OK;
    return NULL;
}

static void during_a_launch(void (*action)(void))
{
    host_thread other = {.args = {device_words(1), false}};
    assert_int_equal(pthread_create(&other.id, NULL, run_linger, &other), 0);
    assert_clean(launch_patiently(&await_linger, other.args));
    action();
    assert_clean(launch(other.args));
    assert_int_equal(pthread_join(other.id, NULL), 0);
    assert_true(other.as_expected);
    dw_free(other.args.sum);
}

static void host_signals_reach_their_handlers_during_a_launch(void **state)
{
    (void)state;
    install_own_handlers();
    during_a_launch(assert_own_handlers_run);
}

static void ignore_bus_errors(void)
{
    signal(SIGBUS, SIG_IGN);
}

static void a_handler_set_during_a_launch_is_kept(void **state)
{
    (void)state;
    during_a_launch(ignore_bus_errors);
    assert_true(signal(SIGBUS, SIG_DFL) == SIG_IGN);
}

DW_KERNEL(adds_a_little, sum_args, args)
{
    const volatile float little = 1e-9F;
    *args->sum = dw_float_as_uint(1.0F + little);
}

static void kernels_round_to_nearest_whatever_the_host_does(void **state)
{
    (void)state;
    const sum_args args = {device_words(1), false};
    const dw_launch_config config = dw_config(1, 1);
    assert_int_equal(fesetround(FE_UPWARD), 0);
    const dw_status status = dw_launch(&adds_a_little, &config, &args);
    const int rounding = fegetround();
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_clean(status);
    assert_int_equal(rounding, FE_UPWARD);
    assert_int_equal(read_word(args.sum), 0x3F800000);
    dw_free(args.sum);
}

DW_KERNEL(exits, sum_args, args)
{
    exit(0); // NOLINT(concurrency-mt-unsafe)
}

static void a_kernel_that_ends_the_program_is_reported(void **state)
{
    (void)state;
    if (IS_SANITIZED) {
        skip(); /* the launch's memory would count as leaked */
    }
    (void)fflush(NULL);
    const capture begun = capture_begin(STDERR_FILENO);
    const pid_t child = fork();
    if (child == 0) {
        const dw_launch_config config = dw_config(1, 1);
        const sum_args args = {0};
        _exit((int)dw_launch(&exits, &config, &args));
    }
    const pid_t ended = waitpid(child, NULL, 0);
    char *printed = capture_end(begun);
    assert_true(child > 0 && ended == child);
    assert_non_null(strstr(printed, "error[unsupported]: kernel `exits` calls exit"));
    free(printed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First, since a process prints a finding only once. */
        cmocka_unit_test(findings_go_to_stderr_and_last_until_the_next_launch),
        cmocka_unit_test(host_threads_share_memory_but_not_findings),
        cmocka_unit_test(handlers_and_masks_survive_a_crash),
        cmocka_unit_test(host_signals_reach_their_handlers_during_a_launch),
        cmocka_unit_test(a_handler_set_during_a_launch_is_kept),
        cmocka_unit_test(kernels_round_to_nearest_whatever_the_host_does),
        cmocka_unit_test(a_kernel_that_ends_the_program_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
