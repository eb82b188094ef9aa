#include "search/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "engine/timekeeping.h"
#include "options/deadline.h"

enum { LOG_PERIOD_MS = 10000 };

dw_progress dw_progress_begin(void)
{
    return (dw_progress){dw_now() + LOG_PERIOD_MS, isatty(STDERR_FILENO) != 0};
}

void dw_progress_show(dw_progress *progress, const dw_run *run, const char *activity, uint64_t done,
                      uint64_t most)
{
    if (!progress->on_terminal && !dw_has_passed(progress->due)) {
        return;
    }
    const dw_phrase state =
        dw_phrase_of("%s, %" PRIu64 " of at most %" PRIu64 " schedules", activity, done, most);
    if (progress->on_terminal) {
        dw_show_progress(run, state.text);
    } else {
        progress->due = dw_now() + LOG_PERIOD_MS;
        (void)fprintf(stderr, "drywarp: `%s`: %s\n", run->kernel->name, state.text);
    }
}
