#include "engine/faults.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include "engine/address.h"
#include "engine/blame.h"
#include "engine/cluster.h"
#include "engine/constants.h"
#include "engine/grid.h"
#include "engine/interruption.h"
#include "engine/scheduler.h"

/* The timer counts the pthread's CPU time, so it stands still in a debugger. */
enum { TICK_SIGNAL = SIGVTALRM, TICKS_PER_SECOND = 4, SIGNAL_STACK_BYTES = 128 * 1024 };

static const int trapped[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, TICK_SIGNAL};
enum { TRAPPED_COUNT = sizeof trapped / sizeof *trapped };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t users;
static struct sigaction previous_actions[TRAPPED_COUNT];

/* What this pthread was doing at the last tick. */
static _Thread_local struct {
    const dw_thread *thread;
    uint64_t ticket;
    uint64_t steps;
    uint64_t idle_ticks;
} last_tick __attribute__((tls_model("initial-exec")));

static uintptr_t program_counter(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static bool has_spun_too_long(const dw_thread *self)
{
    const dw_cluster *cluster = self->cluster;
    if (last_tick.thread != self || last_tick.ticket != cluster->ticket ||
        last_tick.steps != dw_steps_taken(cluster)) {
        last_tick.thread = self;
        last_tick.ticket = cluster->ticket;
        last_tick.steps = dw_steps_taken(cluster);
        last_tick.idle_ticks = 0;
        return false;
    }
    return ++last_tick.idle_ticks >=
               (uint64_t)cluster->run->config.spin_seconds * TICKS_PER_SECOND ||
           dw_grid_has_stopped(cluster->grid) || dw_is_interrupted();
}

static void pass_on(int signal, siginfo_t *info, void *context)
{
    size_t index = 0;
    while (index + 1 < TRAPPED_COUNT && trapped[index] != signal) {
        index++;
    }
    const struct sigaction *previous = &previous_actions[index];
    if (previous->sa_handler == SIG_IGN) {
        return;
    }
    if (previous->sa_handler == SIG_DFL) {
        (void)sigaction(signal, previous, NULL);
        (void)raise(signal);
    } else if ((previous->sa_flags & SA_SIGINFO) != 0) {
        previous->sa_sigaction(signal, info, context);
    } else {
        previous->sa_handler(signal);
    }
}

static void handle(int signal, siginfo_t *info, void *context)
{
    dw_thread *self = dw_current;
    if (signal == TICK_SIGNAL && info->si_code == SI_TIMER && info->si_value.sival_ptr == &users) {
        if (self == NULL || !has_spun_too_long(self)) {
            return;
        }
    } else if (self == NULL || signal == TICK_SIGNAL || info->si_code == SI_USER) {
        pass_on(signal, info, context);
        return;
    }
    self->cluster->fault =
        (dw_fault){self, signal, (uintptr_t)info->si_addr, program_counter(context)};
    /* A general protection fault gives no address, which must not pass for a null pointer. */
    if (info->si_code == SI_KERNEL) {
        self->cluster->fault.address = UINTPTR_MAX;
    }
    dw_cluster_abort(self->cluster);
}

static void install_handlers(void)
{
    /* A handler that aborts a cluster never returns, so it must not block its signal. */
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    action.sa_sigaction = handle;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; users == 0 && i < TRAPPED_COUNT; i++) {
        (void)sigaction(trapped[i], &action, &previous_actions[i]);
    }
    users++;
    pthread_mutex_unlock(&lock);
}

static void remove_handlers(void)
{
    pthread_mutex_lock(&lock);
    users--;
    for (size_t i = 0; users == 0 && i < TRAPPED_COUNT; i++) {
        /* Another host thread may have set a handler meanwhile. */
        struct sigaction current;
        if (sigaction(trapped[i], NULL, &current) == 0 && current.sa_sigaction == handle) {
            (void)sigaction(trapped[i], &previous_actions[i], NULL);
        }
    }
    pthread_mutex_unlock(&lock);
}

static void start_timer(dw_fault_trap *trap)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TICK_SIGNAL,
                             .sigev_value.sival_ptr = &users};
    event._sigev_un._tid = gettid();
    const struct timespec tick = {0, 1000000000L / TICKS_PER_SECOND};
    last_tick.thread = NULL;
    trap->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &trap->timer) == 0;
    if (trap->has_timer) {
        (void)timer_settime(trap->timer, 0, &(struct itimerspec){tick, tick}, NULL);
    }
}

void dw_fault_trap_set(dw_fault_trap *trap)
{
    trap->own_stack = (stack_t){.ss_sp = malloc(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
    if (trap->own_stack.ss_sp != NULL) {
        (void)sigaltstack(&trap->own_stack, &trap->previous_stack);
    }
    install_handlers();
    sigset_t wanted;
    sigemptyset(&wanted);
    for (size_t i = 0; i < TRAPPED_COUNT; i++) {
        sigaddset(&wanted, trapped[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &wanted, &trap->previous_mask);
    start_timer(trap);
    /* The host may trap on floats, round another way or flush subnormals. A GPU would not follow.
     */
    (void)fegetenv(&trap->previous_floats);
    (void)fesetenv(FE_DFL_ENV);
}

void dw_fault_trap_clear(dw_fault_trap *trap)
{
    (void)fesetenv(&trap->previous_floats);
    if (trap->has_timer) {
        (void)timer_delete(trap->timer);
    }
    pthread_sigmask(SIG_SETMASK, &trap->previous_mask, NULL);
    remove_handlers();
    if (trap->own_stack.ss_sp != NULL) {
        (void)sigaltstack(&trap->previous_stack, NULL);
        free(trap->own_stack.ss_sp);
    }
}

static _Noreturn void report_spin(const dw_thread *thread)
{
    const dw_run *run = thread->cluster->run;
    dw_diagnosis *diagnosis = dw_blame(
        dw_actor_of(thread), DW_KIND_LIMIT, "a thread has run for %u s without an API call%s",
        run->config.spin_seconds, run->kernel->has_hooks ? " or an access to device memory" : "");
    if (!run->kernel->has_hooks) {
        dw_help(diagnosis, "this kernel has no hooks, so a loop that polls with plain loads never "
                           "lets other threads run");
    }
    dw_help(diagnosis, "if this is not an endless loop, raise --spin-seconds");
    dw_cluster_abort(thread->cluster);
}

void dw_report_fault(dw_cluster *cluster)
{
    const dw_fault fault = cluster->fault;
    dw_thread *thread = fault.thread;
    cluster->fault.thread = NULL;
    const bool bad_address = fault.signal == SIGSEGV || fault.signal == SIGBUS;
    const bool overflow =
        bad_address && dw_stack_guard_holds(&cluster->storage.stacks, thread->stack, fault.address);
    /* Outside the kernel's module, its last step is the best place that is known. */
    if (dw_is_constant(cluster->run, fault.code, 1) && !overflow) {
        thread->where = dw_where_code(fault.code);
    }
    if (overflow) {
        dw_stack_overflow(thread);
    } else if (bad_address) {
        dw_reject_pointer(thread, fault.address);
    } else if (fault.signal == TICK_SIGNAL) {
        dw_heed_interruption(cluster);
        report_spin(thread);
    }
    dw_fail(thread, DW_KIND_CRASH, "%s",
            fault.signal == SIGFPE    ? "an integer division by zero, or one that overflows"
            : fault.signal == SIGABRT ? "the kernel called abort, or a C assert failed"
                                      : "the kernel ran an illegal or trapping instruction");
}
