/* From the journal's lines to a report. options/journal.h lists the fields. */
#include "omissions.h"
#include "report.h"
#include "sources.h"
#include "timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

static place parse_place(const char *text)
{
    const char *colon = strchr(text, ':');
    return colon ? (place){source_path(colon + 1), (uint32_t)number(text)} : (place){NULL, 0};
}

/* The digest is a sum, since a script may run its programs in any order. */
static void gather_launch(launches *all, omissions *skipped, uint64_t *digest, dw_record verdict,
                          char *fields)
{
    const char *unchecked = "";
    if (all->count++ == 0 || verdict < all->worst)
        all->worst = verdict;
    const char *name = NULL;
    char *value = NULL;
    while (dw_journal_take_field(&fields, &name, &value)) {
        if (is(name, "schedules"))
            all->schedules += number(value);
        else if (is(name, "exhaustive"))
            all->exhaustive += number(value) != 0;
        else if (is(name, "leader"))
            all->assume_leader |= verdict == DW_RECORD_PROVED && number(value) != 0;
        else if (is(name, "identity"))
            *digest += number(value);
        else if (is(name, "unchecked"))
            unchecked = value;
        else if (is(name, "left-out"))
            unchecked = ""; /* the summary counts such launches */
        else
            omissions_note_sample(skipped, name, number(value));
        all->were_given_replay |= is(name, "replayed");
        all->used_replay |= is(name, "replayed") && number(value) != 0;
    }
    if (!all->unchecked && *unchecked != '\0')
        all->unchecked = keep_text(unchecked);
}

static void take_field(finding *found, const char *name, const char *value)
{
    if (is(name, "kind"))
        found->kind = value;
    else if (is(name, "at"))
        found->at = parse_place(value);
    else if (is(name, "other"))
        found->other = parse_place(value);
    else if (is(name, "callers"))
        found->callers = value;
    else if (is(name, "occurrences"))
        found->occurrences = number(value);
    else if (is(name, "kernel"))
        found->kernel = value;
    else if (is(name, "message"))
        found->message = value;
    else if (is(name, "text"))
        found->text = value;
    else if (is(name, "replay"))
        found->replay = value;
}

static void gather_finding(report *all, dw_record effect, char *fields)
{
    finding found = {.effect = effect, .kind = "unknown", .occurrences = 1};
    remark **end = &found.remarks;
    place remark_at = {NULL, 0};
    const char *name = NULL;
    char *value = NULL;
    while (dw_journal_take_field(&fields, &name, &value)) {
        if (is(name, "remark-at")) {
            remark_at = parse_place(value);
        } else if (is(name, "detail") || is(name, "note") || is(name, "help")) {
            *end = keep(sizeof **end);
            **end = (remark){NULL, name, remark_at, value};
            end = &(*end)->next;
            remark_at = (place){NULL, 0};
        } else {
            take_field(&found, name, value);
        }
    }
    report_add(all, &found);
}

/* A program may leave out its later launches once one has gone wrong. */
static bool ran_to_its_end(const report *all)
{
    return all->exit_status == 0 && all->signal == 0 && report_count(all, DW_RECORD_ERROR) == 0 &&
           report_count(all, DW_RECORD_GAVE_UP) == 0 && report_count(all, DW_RECORD_BAD_USAGE) == 0;
}

/* A stale replay file must not pass for a bug that is gone. */
static void require_replay_used(report *all)
{
    if (all->launches.were_given_replay && !all->launches.used_replay)
        report_obstacle(all, DW_RECORD_GAVE_UP, "invalid-argument",
                        "the replay file is for another kernel or launch shape");
}

void report_gather(report *all, FILE *journal)
{
    uint64_t digest = 0;
    launch_log log = {.latest = NULL};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, journal) > 0) {
        char *fields = line;
        const dw_record record = dw_journal_take_record(&fields);
        if (record <= DW_RECORD_PROVED) {
            gather_launch(&all->launches, &all->skipped, &digest, record, fields);
            log.latest = NULL;
        } else if (record == DW_RECORD_LAUNCHING) {
            omissions_note_launching(&all->skipped, &log, fields);
        } else if (record == DW_RECORD_TRACE) {
            timeline_gather(fields);
        } else if (record != DW_RECORD_UNKNOWN) {
            gather_finding(all, record, fields);
        }
    }
    free(line);
    if (!feof(journal)) {
        perror("drywarp: cannot read the journal to its end");
        gather_finding(all, DW_RECORD_GAVE_UP, NULL);
    }
    omissions_conclude(all, &log);
    require_replay_used(all);
    if (ran_to_its_end(all))
        all->launches.digest = keep_format("%016" PRIx64, digest);
}
