#include "search/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double terminal_delay = 1.0;
static const double terminal_period = 0.2;
static const double log_period = 10.0;

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

dw_progress dw_progress_begin(void)
{
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    return (dw_progress){now() + (on_terminal ? terminal_delay : log_period), on_terminal, false};
}

void dw_progress_show(dw_progress *progress, const char *kernel, const char *activity,
                      uint64_t done, uint64_t most)
{
    const double time = now();
    if (time < progress->due) {
        return;
    }
    progress->due = time + (progress->on_terminal ? terminal_period : log_period);
    progress->shown = true;
    (void)fprintf(stderr, "%sdrywarp: `%s`: %s, %" PRIu64 " of at most %" PRIu64 " schedules%s",
                  progress->on_terminal ? ERASE_LINE : "", kernel, activity, done, most,
                  progress->on_terminal ? "" : "\n");
}

void dw_progress_end(const dw_progress *progress)
{
    if (progress->shown && progress->on_terminal) {
        (void)fputs(ERASE_LINE, stderr);
    }
}
