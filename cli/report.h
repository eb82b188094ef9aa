/* All that is known of a run, or of several shards of one. It is gathered from the journal or read
 * from JSON, and goes out as a summary, an exit status, JSON and SARIF. */
#ifndef DRYWARP_CLI_REPORT_H
#define DRYWARP_CLI_REPORT_H

#include "keep.h"
#include "options/journal.h"

typedef struct place {
    const char *file; /* NULL for nowhere */
    uint32_t line;
} place;

typedef struct remark {
    struct remark *next;
    const char *label; /* "detail", "note" or "help" */
    place at;
    const char *text;
} remark;

/* Any text but `kind` may be NULL. */
typedef struct finding {
    struct finding *next;
    dw_record effect;
    const char *kind;
    place at;
    place other;
    const char *callers; /* a hash of the calls through which both were inlined */
    uint64_t occurrences;
    const char *kernel;
    const char *message;
    const char *text;
    const char *replay;
    remark *remarks;
} finding;

typedef struct launches {
    uint64_t count;
    dw_record worst; /* verdict */
    uint64_t schedules;
    uint64_t exhaustive; /* how many had all their schedules tried */
    bool assume_leader;  /* some proof does */
    bool were_given_replay;
    bool used_replay;
    const char *unchecked;
    const char *digest; /* of their kernels, shapes and options; NULL if the run may have stopped */
} launches;

/* What the options for big programs left out. */
typedef struct omissions {
    uint64_t unchecked; /* launches that ran, but were not chosen */
    uint64_t not_run;
    word_list kernels; /* of all those */
    uint64_t sampled;  /* launches */
    uint64_t widened;  /* those of them whose clusters depend on each other */
    uint64_t clusters; /* of the sampled launches */
    uint64_t clusters_checked;
    uint64_t clusters_run;
    word_list unmatched; /* patterns that named no kernel */
    bool timed_out;
} omissions;

typedef struct report {
    const char *release;
    word_list command;
    word_list options; /* those that decide the outcome, but for the shard */
    uint32_t shard_count;
    bool *has_shard;    /* indexed from 1 */
    bool merged;        /* so it should have every shard */
    word_list problems; /* with the reports that were merged */
    launches launches;
    omissions skipped;
    int exit_status; /* the program's */
    int signal;
    bool was_stopped; /* by the command, at the time limit */
    finding *findings;
} report;

/* One of this release, with no launches and none of its shards. */
report report_create(uint32_t shard_count);

/* Adds a copy of a finding, or adds its occurrences to the one of its kind at its two lines. */
void report_add(report *all, const finding *found);

bool report_has(const report *all, const finding *found);

/* Adds the events in a journal. The report must say already how the program ended. */
void report_gather(report *all, FILE *journal);

/* Adds something that kept drywarp from its job, and says it on stderr. */
void report_obstacle(report *all, dw_record effect, const char *kind, const char *message);

size_t report_count(const report *all, dw_record effect);

/* Such as "2, 5-7"; NULL if there are none, or the report is not a merged one. */
const char *report_missing_shards(const report *all);

#endif
