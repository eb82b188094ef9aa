#include "debug/session.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/checker.h"
#include "debug/preview.h"
#include "engine/events.h"
#include "isa/mbarrier_object.h"

dw_debugger_state dw_debugger = {.mbarrier_wait = &dw_waits_for_mbarrier};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) void dw_debugger_trap(void)
{
    __asm__ volatile("" ::: "memory");
}

static void enter(dw_debugged *launch)
{
    launch->host_thread = (uint64_t)gettid();
    launch->current = &dw_current;
    pthread_mutex_lock(&lock);
    launch->next = dw_debugger.launches;
    dw_debugger.launches = launch;
    pthread_mutex_unlock(&lock);
}

static void leave(const dw_debugged *launch)
{
    pthread_mutex_lock(&lock);
    dw_debugged **link = &dw_debugger.launches;
    while (*link != launch) {
        link = &(*link)->next;
    }
    *link = launch->next;
    pthread_mutex_unlock(&lock);
}

static bool is_attached(void)
{
    if (!dw_debugger.attached) {
        dw_debugger_trap();
    }
    return dw_debugger.attached;
}

static dw_debugged *launch_of(const dw_run *run)
{
    return run->observer_state[DW_OBSERVER_DEBUGGER];
}

/* A breakpoint costs far more than a schedule's step, even where it does not stop. */
static void turn(const dw_run *run, bool is_searching)
{
    dw_debugged *launch = launch_of(run);
    if (launch->is_searching != is_searching && dw_debugger.follows_search) {
        launch->is_searching = is_searching;
        launch->has_turned = true;
        dw_debugger_trap();
        launch->has_turned = false;
    }
}

static bool schedule_begins(dw_run *run)
{
    turn(run, false);
    return true;
}

static void schedule_ended(dw_run *run, dw_diagnoses *diagnoses)
{
    (void)diagnoses;
    turn(run, true);
}

static void cluster_begins(dw_cluster *cluster)
{
    dw_debugged *launch = launch_of(cluster->run);
    dw_resident *added = malloc(sizeof *added);
    if (added != NULL) {
        *added = (dw_resident){.next = launch->residents, .cluster = cluster};
        cluster->observer_state[DW_OBSERVER_DEBUGGER] = added;
        launch->residents = added;
    }
}

static void cluster_ended(dw_cluster *cluster)
{
    dw_resident **link = &launch_of(cluster->run)->residents;
    while (*link != NULL && (*link)->cluster != cluster) {
        link = &(*link)->next;
    }
    dw_resident *ended = *link;
    if (ended != NULL) {
        *link = ended->next;
        dw_flashback_release(&ended->store);
        cluster->observer_state[DW_OBSERVER_DEBUGGER] = NULL;
        free(ended);
    }
}

/* A code address is not a step: it names a caller, or an access to the thread's own stack. */
static bool has_moved_on(const dw_diagnosis *diagnosis)
{
    const bool is_in_call =
        (diagnosis->where & DW_WHERE_IS_CODE) != 0 &&
        (diagnosis->culprit == dw_current || diagnosis->kind == DW_KIND_DIVERGENCE);
    return diagnosis->culprit->where != diagnosis->where && !is_in_call;
}

static void stop_at(const dw_cluster *cluster, const dw_diagnosis *diagnosis)
{
    dw_debugged *launch = launch_of(cluster->run);
    dw_resident *own = cluster->observer_state[DW_OBSERVER_DEBUGGER];
    dw_text report = dw_preview_finding(cluster, diagnosis);
    if (report.length > 0) {
        launch->report = report.bytes;
        launch->culprit = diagnosis->culprit;
        launch->is_error = diagnosis->severity == DW_SEVERITY_ERROR;
        const bool goes_back = own != NULL && own->store.thread == diagnosis->culprit &&
                               own->store.where == diagnosis->where;
        launch->has_moved_on = !goes_back && has_moved_on(diagnosis);
        if (goes_back) {
            dw_flashback_show(&own->store, dw_debugger_trap);
        } else {
            dw_debugger_trap();
        }
        launch->report = NULL;
    }
    dw_text_release(&report);
}

/* Neither past its end, nor on the stack of a signal's handler. */
static bool is_in_kernel_code(const dw_thread *self)
{
    return self->state != DW_THREAD_EXITED &&
           dw_is_on_own_stack(self, (uintptr_t)__builtin_frame_address(0), 1);
}

static void keep_store_in_doubt(const dw_cluster *cluster)
{
    dw_resident *own = cluster->observer_state[DW_OBSERVER_DEBUGGER];
    if (own == NULL || cluster->run->listener != &dw_checker) {
        return;
    }
    const dw_actor store = dw_store_in_doubt(cluster);
    if (store.thread == NULL) {
        dw_flashback_release(&own->store);
    } else if (store.thread == dw_current && store.where == dw_current->where &&
               is_in_kernel_code(dw_current)) {
        dw_flashback_take(&own->store);
    }
}

static void findings_ready(dw_cluster *cluster)
{
    /* What goes wrong on a pretended answer has not happened. */
    if (cluster->probe.thread != NULL) {
        return;
    }
    for (dw_diagnosis *each = cluster->diagnoses.first; each != NULL; each = each->next) {
        if (each->culprit != NULL && !each->debugged) {
            each->debugged = true;
            stop_at(cluster, each);
        }
    }
    keep_store_in_doubt(cluster);
}

void dw_debug_begin(dw_run *run, dw_debugged *launch)
{
    static const dw_listener observer = {.schedule_begins = schedule_begins,
                                         .schedule_ended = schedule_ended,
                                         .cluster_begins = cluster_begins,
                                         .cluster_ended = cluster_ended,
                                         .findings_ready = findings_ready};
    if (is_attached()) {
        run->config.workers = 1;
        run->deadline = 0;
        *launch = (dw_debugged){.run = run};
        enter(launch);
        dw_add_observer(run, DW_OBSERVER_DEBUGGER, &observer, launch);
    }
}

void dw_debug_end(const dw_run *run)
{
    if (launch_of(run) != NULL) {
        turn(run, false);
        leave(launch_of(run));
    }
}

void dw_debug_published(const dw_diagnosis *diagnosis, const dw_kernel *kernel, const char *report)
{
    if (is_attached() && dw_is_new_to_debugger(diagnosis, kernel)) {
        dw_debugged call = {.report = report, .is_error = diagnosis->severity == DW_SEVERITY_ERROR};
        enter(&call);
        dw_debugger_trap();
        leave(&call);
    }
}
