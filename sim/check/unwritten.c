/* Reports of reads of shared memory that nobody has written. */
#include "check/race_report.h"
#include "check/race_words.h"
#include "engine/authors.h"

/* Libraries such as CUB read past their data, and drop what they get. Without line information,
 * such a read cannot be told from the user's own. */
typedef enum unwritten_read { IS_MISTAKE, MAY_BE_DROPPED, IS_DROPPED } unwritten_read;

static unwritten_read judge_unwritten(const dw_accessor *now)
{
    const dw_run *run = now->thread->cluster->run;
    if (dw_translation_of(run->kernel) == NULL || run->config.strict) {
        return IS_MISTAKE;
    }
    const dw_location *at =
        ((const dw_translated_site *)dw_site_of(now->party.deed.where))->location;
    if (at == NULL || at->file == NULL) {
        return MAY_BE_DROPPED;
    }
    /* A wrapper reads what its caller tells it to. */
    while (dw_author_of(at) == DW_BY_WRAPPER && at->inlined_at != NULL &&
           at->inlined_at->file != NULL) {
        at = at->inlined_at;
    }
    return dw_author_of(at) == DW_BY_LIBRARY ? IS_DROPPED : IS_MISTAKE;
}

void dw_report_unwritten(const dw_accessor *now, bool speculative)
{
    dw_cluster *cluster = now->thread->cluster;
    const dw_actor reader = {now->thread, now->party.deed.where};
    if (reader.where == dw_watch_of(cluster)->dropped_read || dw_is_toolkit_scratch(now) ||
        dw_diagnoses_fold(&cluster->diagnoses, DW_KIND_UNINITIALIZED_READ, reader.where,
                          DW_NOWHERE)) {
        return;
    }
    const unwritten_read judged = judge_unwritten(now);
    if (judged == IS_DROPPED) {
        dw_watch_of(cluster)->dropped_read = reader.where;
        return;
    }
    dw_diagnosis *diagnosis = dw_blame_once(
        reader, DW_NOWHERE, DW_KIND_UNINITIALIZED_READ, "%s uses %s, which nobody has written",
        dw_name_deed(&now->party.deed), dw_name_place(now->place, now->thread->cta).text);
    const bool excused = speculative && !cluster->run->config.strict;
    if (diagnosis != NULL && (judged == MAY_BE_DROPPED || excused)) {
        diagnosis->severity = DW_SEVERITY_WARNING;
    }
    if (speculative) {
        dw_help(diagnosis, "only a `selp` takes the value, so the compiler may have moved the load "
                           "out of its condition; build with -G to be sure");
    }
}
