#include "engine/timekeeping.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "engine/blame.h"
#include "engine/cluster.h"
#include "engine/interruption.h"
#include "engine/sample.h"
#include "options/deadline.h"

#define ERASE_LINE "\r\033[K"

enum { FIRST_SHOWN_MS = 1000, PERIOD_MS = 100, USUAL_COLUMNS = 80 };

static pthread_mutex_t line_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t last_tried;
static atomic_bool is_shown;

static dw_phrase count_clusters(const dw_run *run)
{
    return dw_phrase_of("%" PRIu64 " of %" PRIu64 " %s done", atomic_load(&run->tally->finished),
                        dw_ticket_count(run), run->cluster_ctas == 1 ? "blocks" : "clusters");
}

/* Zero if no line can be replaced there. */
static int terminal_columns(void)
{
    struct winsize size;
    const char *type = getenv("TERM");
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 ||
        (type != NULL && strcmp(type, "dumb") == 0)) {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
}

/* The name comes last, since a line that wraps could not be erased. */
static void draw(const dw_run *run, const char *activity, int columns)
{
    const dw_phrase line =
        dw_phrase_of("drywarp: launch %" PRIu64 ", %s: %s", run->number,
                     activity != NULL ? activity : count_clusters(run).text, run->kernel->name);
    pthread_mutex_lock(&line_lock);
    (void)fprintf(stderr, ERASE_LINE "%.*s", columns - 1, line.text);
    is_shown = true;
    pthread_mutex_unlock(&line_lock);
}

void dw_show_progress(const dw_run *run, const char *activity)
{
    const uint64_t now = dw_now();
    if (now < dw_start_time() + FIRST_SHOWN_MS || now < last_tried + PERIOD_MS) {
        return;
    }
    last_tried = now;
    const int columns = terminal_columns();
    /* The line would get in the way of a debugger's own. */
    if (columns > 0 && run->observers[DW_OBSERVER_DEBUGGER] == NULL) {
        draw(run, activity, columns);
    }
}

void dw_erase_progress(void)
{
    if (is_shown) {
        pthread_mutex_lock(&line_lock);
        (void)fputs(ERASE_LINE, stderr);
        is_shown = false;
        pthread_mutex_unlock(&line_lock);
    }
}

bool dw_is_out_of_time(const dw_run *run)
{
    return dw_is_interrupted() || dw_has_passed(run->deadline);
}

void dw_keep_deadline(dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    dw_heed_interruption(cluster);
    if (!dw_has_passed(run->deadline)) {
        return;
    }
    const dw_thread *thread = dw_current != NULL ? dw_current : cluster->threads;
    dw_diagnosis *diagnosis = dw_blame(
        dw_actor_of(thread), DW_KIND_LIMIT,
        "the time limit of %u s ran out in launch %" PRIu64 ", with %s%s", run->config.time_limit,
        run->number, count_clusters(run).text, run->muted ? " in a further schedule" : "");
    dw_help(diagnosis, "raise --time-limit, or check less with --kernel, --max-launches, "
                       "--sample-clusters and --skip-rest");
    dw_cluster_abort(cluster);
}
