#include "engine/interruption.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "engine/blame.h"
#include "engine/cluster.h"
#include "options/deadline.h"

/* A signal to a process group reaches the program twice under `drywarp run`. */
enum { ECHO_MS = 1000 };
enum { CLUSTERS_SHOWN = 4, MOST_PLACES = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t users;
static _Atomic uint64_t interrupted_at;

typedef struct dw_whereabouts {
    dw_diagnoses notes; /* one diagnosis, for its remarks */
    uint64_t clusters;
    /* Of the clusters that are not shown. */
    uint32_t place_count;
    struct place {
        dw_where where;
        uint64_t warps;
    } places[MOST_PLACES];
} dw_whereabouts;

static void die_of_interruption(void)
{
    (void)signal(SIGINT, SIG_DFL);
    (void)raise(SIGINT);
}

/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): POSIX allows clock_gettime and raise */
static void handle(int signal)
{
    (void)signal;
    if (interrupted_at == 0) {
        interrupted_at = dw_now() | 1;
    } else if (dw_now() > interrupted_at + ECHO_MS) {
        die_of_interruption();
    }
}

static void replace_handler(void (*expected)(int), void (*wanted)(int))
{
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler == expected) {
        action = (struct sigaction){.sa_flags = SA_ONSTACK | SA_RESTART};
        action.sa_handler = wanted;
        (void)sigaction(SIGINT, &action, NULL);
    }
}

void dw_interruptions_begin(void)
{
    pthread_mutex_lock(&lock);
    if (users++ == 0) {
        replace_handler(SIG_DFL, handle);
    }
    pthread_mutex_unlock(&lock);
}

void dw_interruptions_end(void)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (--users == 0) {
        replace_handler(handle, SIG_DFL);
    }
    /* No host thread may go on, and the others have their reports to finish. */
    while (users > 0 && dw_is_interrupted()) {
        pthread_cond_wait(&never, &lock);
    }
    if (dw_is_interrupted()) {
        sigset_t interruption;
        sigemptyset(&interruption);
        sigaddset(&interruption, SIGINT);
        pthread_sigmask(SIG_UNBLOCK, &interruption, NULL);
        die_of_interruption();
    }
    pthread_mutex_unlock(&lock);
}

bool dw_is_interrupted(void)
{
    return atomic_load_explicit(&interrupted_at, memory_order_relaxed) != 0;
}

void dw_heed_interruption(dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    if (dw_is_interrupted()) {
        dw_diagnose(&cluster->diagnoses, DW_KIND_LIMIT, dw_where_site(&run->kernel->site),
                    "kernel `%s` was interrupted in launch %llu%s", run->kernel->name,
                    (unsigned long long)run->number, run->muted ? ", in a further schedule" : "");
        dw_cluster_abort(cluster);
    }
}

static bool is_live(const dw_thread *thread)
{
    return thread->state != DW_THREAD_UNBORN && thread->state != DW_THREAD_EXITED;
}

static bool are_together(const dw_thread *a, const dw_thread *b)
{
    const bool blocked = a->state == DW_THREAD_BLOCKED;
    return is_live(a) && a->where == b->where && blocked == (b->state == DW_THREAD_BLOCKED) &&
           (!blocked || a->wait.object == b->wait.object);
}

static void note_group(dw_diagnosis *notes, const dw_thread *first, dw_thread_set *shown)
{
    const dw_cta *cta = first->cta;
    const uint32_t threads = cta->cluster->run->cta_threads;
    dw_thread_set members = {{0}};
    for (uint32_t tid = first->tid; tid < threads; tid++) {
        if (are_together(&cta->threads[tid], first)) {
            dw_thread_set_add(&members, tid);
            dw_thread_set_add(shown, tid);
        }
    }
    const dw_subject who = dw_name_threads(&members, threads);
    const bool blocked = first->state == DW_THREAD_BLOCKED;
    dw_note(notes, first->where, "%s of %s %s here", who.phrase.text, dw_name_block(cta).text,
            blocked ? dw_verb(&who, "waits", "wait") : dw_verb(&who, "was last", "were last"));
    if (blocked) {
        first->wait.kind->explain(notes, first, false);
    }
}

static void note_cta(dw_diagnosis *notes, const dw_cta *cta)
{
    dw_thread_set shown = {{0}};
    for (uint32_t tid = 0; tid < cta->cluster->run->cta_threads; tid++) {
        const bool is_shown = (shown.lanes[tid / DW_WARP_SIZE] >> tid % DW_WARP_SIZE & 1) != 0;
        if (is_live(&cta->threads[tid]) && !is_shown) {
            note_group(notes, &cta->threads[tid], &shown);
        }
    }
}

/* By each warp's lowest live lane. The last place takes all that do not fit. */
static void count_warps(dw_whereabouts *all, const dw_cta *cta)
{
    for (uint32_t warps = cta->started ? cta->live_warps : 0; warps != 0; warps &= warps - 1) {
        const dw_warp *warp = &cta->warps[dw_lowest_bit(warps)];
        const dw_where where = warp->lanes[dw_lowest_bit(warp->live)].where;
        uint32_t index = 0;
        while (index < all->place_count && index + 1 < MOST_PLACES &&
               all->places[index].where != where) {
            index++;
        }
        all->place_count += index == all->place_count;
        all->places[index].where = index + 1 < MOST_PLACES ? where : DW_NOWHERE;
        all->places[index].warps++;
    }
}

void dw_note_whereabouts(const dw_cluster *cluster)
{
    const dw_run *run = cluster->run;
    dw_whereabouts **all = &run->tally->whereabouts;
    if (cluster->started_ctas == 0 || cluster->live_ctas == 0) {
        return;
    }
    if (*all == NULL && (*all = calloc(1, sizeof **all)) != NULL) {
        dw_diagnose(&(*all)->notes, DW_KIND_LIMIT, DW_NOWHERE, "%s", "");
    }
    for (uint32_t rank = 0; *all != NULL && rank < run->cluster_ctas; rank++) {
        if ((*all)->clusters < CLUSTERS_SHOWN) {
            note_cta((*all)->notes.first, &cluster->ctas[rank]);
        } else {
            count_warps(*all, &cluster->ctas[rank]);
        }
    }
    if (*all != NULL) {
        (*all)->clusters++;
    }
}

void dw_report_whereabouts(const dw_run *run, dw_diagnoses *diagnoses)
{
    dw_whereabouts *all = run->tally->whereabouts;
    if (all == NULL) {
        return;
    }
    dw_diagnosis *finding = diagnoses->first;
    while (finding != NULL && !(finding->kind == DW_KIND_LIMIT && finding->remarks == NULL &&
                                finding->where == dw_where_site(&run->kernel->site))) {
        finding = finding->next;
    }
    if (finding != NULL && all->notes.first != NULL) {
        finding->occurrences = 1;
        finding->remarks = all->notes.first->remarks;
        all->notes.first->remarks = NULL;
    }
    for (const struct place *each = all->places; each < all->places + all->place_count; each++) {
        dw_note(finding, each->where, "%llu %s of other blocks %s", (unsigned long long)each->warps,
                each->warps == 1 ? "warp" : "warps",
                each->where == DW_NOWHERE ? "elsewhere" : "here");
    }
    dw_diagnoses_release(&all->notes);
    free(all);
    run->tally->whereabouts = NULL;
}
