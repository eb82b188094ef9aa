/* The time from a launch to its deadlock report. Blocked threads are seen at once; polling threads
 * must first use up the poll budget. */
#include "bench.h"
#include "measure.h"

#include <drywarp/drywarp.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 256 };

typedef enum waiting { BLOCKED, TRY_WAIT_LOOP, ACQUIRE_LOOP, VOLATILE_LOOP, WAYS } waiting;

static const char *const descriptions[WAYS] = {
    [BLOCKED] = "blocked in dw_mbarrier_wait_parity",
    [TRY_WAIT_LOOP] = "polling with try_wait",
    [ACQUIRE_LOOP] = "polling with dw_ld_acquire",
    [VOLATILE_LOOP] = "polling a volatile variable",
};

typedef struct deadlock_args {
    waiting way;
} deadlock_args;

typedef struct signals {
    dw_mbarrier barrier;
    uint32_t flag;
} signals;

DW_DEVICE bool is_signalled(signals *never, waiting way)
{
    switch (way) {
    case TRY_WAIT_LOOP: return dw_mbarrier_try_wait_parity(&never->barrier, 0);
    case ACQUIRE_LOOP: return dw_ld_acquire(&never->flag, DW_SCOPE_CTA) != 0;
    case VOLATILE_LOOP: return *(volatile uint32_t *)&never->flag != 0;
    default: dw_mbarrier_wait_parity(&never->barrier, 0); return true;
    }
}

DW_KERNEL_WITH_SHARED(wait_in_vain, deadlock_args, args, signals, never)
{
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&never->barrier, 1);
        never->flag = 0;
    }
    dw_syncthreads();
    const waiting way = args->way;
    while (!is_signalled(never, way)) {
    }
}

/* The report is written as usual, but to /dev/null. */
static dw_status launch_quietly(waiting way)
{
    const dw_launch_config config = dw_config(1, THREADS);
    const deadlock_args args = {way};
    const int terminal = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    const dw_status status = dw_launch(&wait_in_vain, &config, &args);
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    close(nowhere);
    return status;
}

static bool time_report(waiting way)
{
    const double start = now_seconds();
    const dw_status status = launch_quietly(way);
    const double seconds = now_seconds() - start;

    const dw_finding *finding = dw_finding_at(0);
    if (finding && strcmp(finding->kind, "deadlock") == 0)
        return print_under(descriptions[way], seconds * 1e3, "ms", 1000);
    fprintf(stderr, "drywarp-bench: %s: no deadlock was reported (%s)\n%s", descriptions[way],
            dw_status_string(status), finding ? finding->text : "");
    return false;
}

bool bench_deadlock(void)
{
    bool passed = true;
    for (waiting way = BLOCKED; way < WAYS; way++)
        passed = time_report(way) && passed;
    return passed;
}
