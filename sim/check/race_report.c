#include "check/race_report.h"

#include <stdlib.h>

#include "check/checker.h"
#include "check/race_words.h"

typedef struct side {
    dw_party first;
    dw_thread_set threads; /* of the first party's CTA */
} side;

typedef struct dw_race {
    struct dw_race *next;
    dw_diagnosis *diagnosis;
    const dw_cta *about;
    const dw_allocation *allocation;
    size_t bytes;
    side later;
    side earlier;
    dw_where last_synchronization;
    const char *help;
} race;

/* Where the earlier thread last released something that the later one has acquired. */
static dw_where last_synchronization(const dw_accessor *now, const dw_party *earlier)
{
    const dw_cluster_watch *watch = dw_watch_of(now->thread->cluster);
    const uint32_t time =
        earlier->deed.cluster == now->party.deed.cluster && earlier->thread != now->party.thread
            ? dw_clock_get(dw_knowledge_of(now->own->view)->memory, DW_LOCAL_LEVELS,
                           earlier->thread)
            : 0;
    return time > 0 && watch->now - time < DW_RECENT_RELEASES
               ? watch->recent_releases[time % DW_RECENT_RELEASES]
               : DW_NOWHERE;
}

static void add_party(side *to, const dw_party *party)
{
    if (dw_distance(&to->first.deed, to->first.thread, &party->deed, party->thread) ==
        DW_REACH_CTA) {
        dw_thread_set_add(&to->threads, party->thread % DW_MAX_CTA_THREADS);
    }
}

static const char *name_relation(dw_kind kind)
{
    switch (kind) {
    case DW_KIND_NARROW_SCOPE: return "relies on an mbarrier at CTA scope to follow";
    case DW_KIND_PROXY_FENCE: return "has no proxy fence between it and";
    default: return "races with";
    }
}

static const char *advice_on(dw_kind kind, const dw_accessor *now, const dw_party *earlier)
{
    switch (kind) {
    case DW_KIND_NARROW_SCOPE: return NULL;
    case DW_KIND_PROXY_FENCE: return dw_proxy_advice(now, earlier);
    default: return dw_race_advice(now, earlier);
    }
}

/* An idiom of production code that has been seen to give wrong results. */
static bool is_risky_idiom(dw_kind kind, const dw_party *earlier)
{
    return kind == DW_KIND_NARROW_SCOPE ||
           (kind == DW_KIND_PROXY_FENCE && earlier->deed.kind == DW_READ);
}

static race *open_race(const dw_accessor *now, size_t offset, const dw_party *earlier, dw_kind kind)
{
    dw_cluster *cluster = now->thread->cluster;
    const dw_deed *deed = &now->party.deed;
    dw_place at = *now->place;
    at.host += offset;
    dw_diagnosis *diagnosis =
        dw_diagnose(&cluster->diagnoses, kind, deed->where, "%s at %s %s %s", dw_name_deed(deed),
                    dw_name_place(&at, now->thread->cta).text, name_relation(kind),
                    dw_name_deed(&earlier->deed));
    race *opened = diagnosis != NULL ? malloc(sizeof *opened) : NULL;
    if (opened == NULL) {
        return NULL;
    }
    diagnosis->other = earlier->deed.where;
    diagnosis->culprit = now->thread;
    diagnosis->occurrences = 0;
    diagnosis->suppressible = true;
    diagnosis->severity = is_risky_idiom(kind, earlier) && !cluster->run->config.strict
                              ? DW_SEVERITY_WARNING
                              : DW_SEVERITY_ERROR;
    *opened = (race){dw_watch_of(cluster)->races,
                     diagnosis,
                     now->thread->cta,
                     at.allocation,
                     at.bytes,
                     {.first = now->party},
                     {.first = *earlier},
                     last_synchronization(now, earlier),
                     advice_on(kind, now, earlier)};
    dw_watch_of(cluster)->races = opened;
    return opened;
}

/* Production code hands stages back, and waits for async data, at CTA scope. */
static bool is_accepted_idiom(const dw_accessor *now, const dw_party *earlier)
{
    const bool ordinary_write =
        earlier->deed.kind != DW_READ && earlier->deed.actor < DW_MBARRIER_ACTORS;
    return !now->thread->cluster->run->config.strict &&
           !(ordinary_write && dw_distance(&now->party.deed, now->party.thread, &earlier->deed,
                                           earlier->thread) != DW_REACH_CTA);
}

static void report(const dw_accessor *now, size_t offset, const dw_party *earlier, dw_kind kind)
{
    const dw_where here = now->party.deed.where;
    const dw_where there = earlier->deed.where;
    race *known = dw_watch_of(now->thread->cluster)->races;
    while (known != NULL &&
           (known->diagnosis->kind != kind ||
            !((known->diagnosis->where == here && known->diagnosis->other == there) ||
              (known->diagnosis->where == there && known->diagnosis->other == here)))) {
        known = known->next;
    }
    known = known != NULL ? known : open_race(now, offset, earlier, kind);
    if (known != NULL) {
        const bool same_way = known->diagnosis->where == here;
        add_party(same_way ? &known->later : &known->earlier, &now->party);
        add_party(same_way ? &known->earlier : &known->later, earlier);
        known->diagnosis->occurrences++;
    }
}

void dw_report_conflict(const dw_accessor *now, size_t offset, const dw_party *earlier,
                        bool by_idiom)
{
    if (dw_is_toolkit_scratch(now)) {
        return;
    }
    if (!by_idiom) {
        const bool async = dw_is_async(&now->party.deed) || dw_is_async(&earlier->deed);
        report(now, offset, earlier, async ? DW_KIND_ASYNC_RACE : DW_KIND_RACE);
    } else if (!is_accepted_idiom(now, earlier)) {
        report(now, offset, earlier, DW_KIND_NARROW_SCOPE);
    }
}

void dw_report_unfenced(const dw_accessor *now, size_t offset, const dw_party *earlier)
{
    report(now, offset, earlier, DW_KIND_PROXY_FENCE);
}

static uint32_t warps_in(const dw_thread_set *threads)
{
    uint32_t warps = 0;
    for (uint32_t warp = 0; warp < DW_MAX_WARPS; warp++) {
        warps |= (uint32_t)(threads->lanes[warp] != 0) << warp;
    }
    return warps;
}

static dw_phrase name_side(const side *who, const dw_cta *about)
{
    static const char *const verbs[][2] = {[DW_READ] = {"reads", "read"},
                                           [DW_WRITE] = {"writes", "write"},
                                           [DW_UPDATE] = {"updates", "update"}};
    const dw_run *run = about->cluster->run;
    const dw_deed *deed = &who->first.deed;
    const dw_subject threads = deed->origin == DW_ORIGIN_WGMMA
                                   ? dw_name_bits("warp", warps_in(&who->threads))
                                   : dw_name_threads(&who->threads, run->cta_threads);
    const uint32_t rank = who->first.thread >> DW_RANK_ACTOR_SHIFT;
    const dw_phrase owner =
        deed->cluster == about->cluster->index && rank == about->rank
            ? (dw_phrase){""}
            : dw_phrase_of(" of %s", dw_name_block_at(run, deed->cluster, rank).text);
    const char *verb = dw_is_async(deed)
                           ? dw_verb(&threads, "issues it", "issue it")
                           : dw_verb(&threads, verbs[deed->kind][0], verbs[deed->kind][1]);
    return dw_phrase_of("%s%s %s here", threads.phrase.text, owner.text, verb);
}

static bool is_within_one_warp(const race *found)
{
    const uint32_t warps = warps_in(&found->later.threads) | warps_in(&found->earlier.threads);
    return (warps & (warps - 1)) == 0;
}

static void describe(const race *found, dw_diagnosis *diagnosis)
{
    const dw_cta *about = found->about;
    dw_detail(diagnosis, "kernel `%s`, %s: %s, %zu byte%s at a time",
              about->cluster->run->kernel->name, dw_name_block(about).text,
              name_side(&found->later, about).text, found->bytes, found->bytes == 1 ? "" : "s");
    dw_note(diagnosis, found->earlier.first.deed.where, "%s",
            name_side(&found->earlier, about).text);
    if (found->last_synchronization != DW_NOWHERE) {
        dw_note(diagnosis, found->last_synchronization,
                "their last synchronization is here, too early to order them");
    }
    dw_note_allocation(diagnosis, found->allocation);
    if (found->help == dw_advice_within_cta && is_within_one_warp(found)) {
        dw_help(diagnosis, "put dw_syncwarp between them: lanes do not run in lockstep");
    } else if (found->help != NULL) {
        dw_help(diagnosis, "%s", found->help);
    }
}

void dw_describe_race_so_far(const dw_cluster *cluster, const dw_diagnosis *growing,
                             dw_diagnosis *into)
{
    const dw_cluster_watch *watch = dw_watch_of(cluster);
    for (const race *each = watch != NULL ? watch->races : NULL; each != NULL; each = each->next) {
        if (each->diagnosis == growing) {
            describe(each, into);
        }
    }
}

void dw_finish_race_reports(dw_cluster *cluster)
{
    dw_cluster_watch *watch = dw_watch_of(cluster);
    while (watch->races != NULL) {
        race *found = watch->races;
        watch->races = found->next;
        describe(found, found->diagnosis);
        free(found);
    }
}
