#include "engine/deadlock.h"

#include <stdlib.h>

#include "engine/blame.h"
#include "engine/events.h"
#include "engine/sample.h"

enum { MOST_GROUPS_SHOWN = 12, MOST_OTHER_CLUSTERS_SHOWN = 3 };

static bool is_waiting(const dw_thread *thread)
{
    return thread->state == DW_THREAD_BLOCKED || thread->state == DW_THREAD_PARKED;
}

static bool may_give_up(const dw_thread *thread)
{
    return thread->state == DW_THREAD_PARKED && !thread->wait.kind->is_endless;
}

static bool has_pollers(const dw_cluster *cluster)
{
    const dw_thread *each = cluster->schedule.parked;
    while (each != NULL && !may_give_up(each)) {
        each = each->next;
    }
    return each != NULL;
}

static bool wait_alike(const dw_thread *a, const dw_thread *b)
{
    return a->cta == b->cta && a->where == b->where && a->wait.kind == b->wait.kind &&
           a->wait.object == b->wait.object && a->wait.operand == b->wait.operand;
}

static uint32_t rank_of(const dw_thread *waiter)
{
    const dw_wait_kind *kind = waiter->wait.kind;
    if (kind->is_consequence != NULL && kind->is_consequence(waiter)) {
        return UINT32_MAX;
    }
    const bool is_suspect = kind->is_suspect != NULL && kind->is_suspect(waiter);
    return 2 * kind->rank + !is_suspect;
}

static const dw_thread *likeliest_cause(const dw_cluster *cluster, const bool *reported)
{
    const dw_thread *best = NULL;
    for (uint32_t i = 0; i < dw_cluster_threads(cluster->run); i++) {
        const dw_thread *thread = &cluster->threads[i];
        if (is_waiting(thread) && (reported == NULL || !reported[i]) &&
            (best == NULL || rank_of(thread) < rank_of(best))) {
            best = thread;
        }
    }
    return best;
}

/* Names the threads of one CTA that wait as `first` does, and marks them. */
static dw_subject name_group(const dw_thread *first, bool *reported)
{
    const dw_cta *cta = first->cta;
    const uint32_t threads = cta->cluster->run->cta_threads;
    dw_thread_set members = {{0}};
    for (uint32_t tid = 0; tid < threads; tid++) {
        if (is_waiting(&cta->threads[tid]) && wait_alike(&cta->threads[tid], first)) {
            dw_thread_set_add(&members, tid);
            if (reported != NULL) {
                reported[cta->rank * threads + tid] = true;
            }
        }
    }
    return dw_name_threads(&members, threads);
}

static const char *waiting_verb(const dw_thread *waiter, const dw_subject *who)
{
    return may_give_up(waiter) ? dw_verb(who, "polls", "poll") : dw_verb(who, "waits", "wait");
}

static void note_group(dw_diagnosis *diagnosis, const dw_thread *first, const dw_cta *about,
                       bool *reported)
{
    const dw_subject who = name_group(first, reported);
    dw_note(diagnosis, first->where, "%s%s %s here: %s", who.phrase.text,
            dw_name_owner(first->cta, about).text, waiting_verb(first, &who),
            first->wait.kind->problem(first).text);
    first->wait.kind->explain(diagnosis, first, false);
}

static void note_other_groups(dw_diagnosis *diagnosis, const dw_cta *about, bool *reported)
{
    const dw_cluster *cluster = about->cluster;
    const dw_thread *next = likeliest_cause(cluster, reported);
    for (uint32_t shown = 0; next != NULL && shown < MOST_GROUPS_SHOWN; shown++) {
        note_group(diagnosis, next, about, reported);
        next = likeliest_cause(cluster, reported);
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < dw_cluster_threads(cluster->run); i++) {
        left += is_waiting(&cluster->threads[i]) && !reported[i];
    }
    if (left > 0) {
        dw_note(diagnosis, DW_NOWHERE, "%u more threads of this cluster are waiting", left);
    }
}

static void note_exits(dw_diagnosis *diagnosis, const dw_cta *about)
{
    const dw_run *run = about->cluster->run;
    for (uint32_t rank = 0; rank < run->cluster_ctas; rank++) {
        const dw_cta *cta = &about->cluster->ctas[rank];
        dw_thread_set exited = {{0}};
        for (uint32_t warp = 0; warp < run->cta_warps; warp++) {
            exited.lanes[warp] = dw_lanes_of_warp(run->cta_threads, warp) & ~cta->warps[warp].live;
        }
        const dw_subject who = dw_name_threads(&exited, run->cta_threads);
        if (cta->live_warps == 0) {
            dw_note(diagnosis, DW_NOWHERE, "%s has exited", dw_name_block(cta).text);
        } else if (who.count > 0) {
            dw_note(diagnosis, DW_NOWHERE, "%s%s %s exited", who.phrase.text,
                    dw_name_owner(cta, about).text, dw_verb(&who, "has", "have"));
        }
    }
    dw_note(diagnosis, DW_NOWHERE, "no copies are pending");
}

/* A team's barrier has all its waits on one line, so among PEs the awaited value counts too. */
static bool are_stuck_alike(const dw_thread *a, const dw_thread *b)
{
    return a->where == b->where &&
           (a->cluster->run->config.pes == 0 || a->wait.operand == b->wait.operand);
}

/* Shows the clusters that are stuck at another place than those shown before; or a few PEs all. */
static void note_other_clusters(dw_diagnosis *diagnosis, const dw_thread *leader,
                                dw_cluster *const *clusters, size_t count)
{
    const dw_thread *shown[MOST_OTHER_CLUSTERS_SHOWN + 1] = {leader};
    const bool shows_all =
        leader->cluster->run->config.pes > 0 && count <= MOST_OTHER_CLUSTERS_SHOWN + 1;
    uint32_t shown_count = 1;
    for (size_t i = 0; i < count && shown_count <= MOST_OTHER_CLUSTERS_SHOWN; i++) {
        const dw_thread *first = likeliest_cause(clusters[i], NULL);
        uint32_t known = 0;
        while (known < shown_count &&
               (shows_all ? shown[known] != first : !are_stuck_alike(shown[known], first))) {
            known++;
        }
        if (known == shown_count) {
            shown[shown_count++] = first;
            note_group(diagnosis, first, leader->cta, NULL);
        }
    }
}

static void note_pes(dw_diagnosis *diagnosis, dw_cluster *const *clusters, size_t count)
{
    const uint64_t pes = clusters[0]->run->config.pes;
    bool *stuck = calloc(pes, sizeof *stuck);
    uint64_t finished = pes;
    for (size_t i = 0; stuck != NULL && i < count; i++) {
        finished -= !stuck[clusters[i]->pe];
        stuck[clusters[i]->pe] = true;
    }
    uint32_t first = 0;
    while (stuck != NULL && first < pes && stuck[first]) {
        first++;
    }
    if (stuck != NULL) {
        dw_note(
            diagnosis, DW_NOWHERE, "PEs: %llu stuck, %llu finished%s",
            (unsigned long long)(pes - finished), (unsigned long long)finished,
            finished == 0
                ? ""
                : dw_phrase_of(finished == 1 ? " (PE %u)" : " (the lowest is PE %u)", first).text);
    }
    free(stuck);
}

static void note_grid(dw_diagnosis *diagnosis, const dw_run *run, size_t stuck, uint64_t unstarted)
{
    const char *unit = run->cluster_ctas == 1 ? "block" : "cluster";
    const unsigned long long finished = dw_ticket_count(run) - unstarted - stuck;
    dw_note(diagnosis, DW_NOWHERE, "%ss of the grid: %zu stuck, %llu finished, %llu not started",
            unit, stuck, finished, (unsigned long long)unstarted);
    if (unstarted > 0) {
        dw_help(diagnosis,
                "the %s holds at most %u such %ss at once, so none may wait for a later one",
                run->target->gpu, run->resident_limit, unit);
    }
}

void dw_report_deadlock(dw_cluster *const *clusters, size_t count, uint64_t unstarted)
{
    dw_cluster *cluster = clusters[0];
    for (size_t i = 1; i < count; i++) {
        cluster = clusters[i]->index < cluster->index ? clusters[i] : cluster;
    }
    const dw_run *run = cluster->run;
    cluster->aborted = true;
    bool *reported = calloc(dw_cluster_threads(run), sizeof *reported);
    const dw_thread *leader = likeliest_cause(cluster, NULL);
    const dw_subject who = name_group(leader, reported);
    dw_diagnosis *diagnosis = dw_diagnose(&cluster->diagnoses, DW_KIND_DEADLOCK, leader->where,
                                          "%s", leader->wait.kind->problem(leader).text);
    dw_detail(diagnosis, "kernel `%s`, %s: %s %s here", run->kernel->name,
              dw_name_block(leader->cta).text, who.phrase.text, waiting_verb(leader, &who));
    leader->wait.kind->explain(diagnosis, leader, true);
    if (reported != NULL) {
        note_other_groups(diagnosis, leader->cta, reported);
    }
    free(reported);
    note_other_clusters(diagnosis, leader, clusters, count);
    note_exits(diagnosis, leader->cta);
    if (run->config.pes > 0 &&
        (count > 1 || leader->wait.kind->is_endless || cluster->polls.reread_global)) {
        note_pes(diagnosis, clusters, count);
    } else if (cluster->polls.reread_global && run->cluster_count > 1) {
        note_grid(diagnosis, run, count, unstarted);
    }
    if (has_pollers(cluster)) {
        dw_help(diagnosis, "if a polling loop here is bounded, raise --poll-budget from %llu steps",
                (unsigned long long)run->config.poll_budget);
    }
    if (diagnosis != NULL) {
        diagnosis->culprit = leader;
    }
    dw_findings_ready(cluster);
}
