#include "host/outcome.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "debug/session.h"
#include "options/options.h"
#include "report/announce.h"
#include "report/sift.h"
#include "report/source.h"
#include "trace/publish.h"

typedef struct stored_finding {
    dw_finding finding;
    dw_rendering strings;
    struct stored_finding *older;
} stored_finding;

typedef struct outcome {
    stored_finding *newest;
    size_t count;
    const char *ending;
    dw_verdict verdict;
    const char *unchecked;
    uint64_t schedules;
    dw_rules rules; /* of the launch under way, once a finding has needed them */
    bool has_rules;
} outcome;

static _Thread_local outcome last = {.unchecked = "no kernel has run"};

/* The key exists only to free a thread's findings when it exits. */
static pthread_key_t cleanup_key;
static pthread_once_t cleanup_once = PTHREAD_ONCE_INIT;

void dw_outcome_reset(void)
{
    while (last.newest != NULL) {
        stored_finding *stored = last.newest;
        last.newest = stored->older;
        dw_rendering_release(&stored->strings);
        free(stored);
    }
    last.count = 0;
    last.ending = NULL;
}

static void clean_up(void *unused)
{
    (void)unused;
    dw_outcome_reset();
}

static void create_cleanup_key(void)
{
    (void)pthread_key_create(&cleanup_key, clean_up);
}

static void store(const dw_diagnosis *diagnosis, dw_rendering strings)
{
    stored_finding *stored = malloc(sizeof *stored);
    if (stored == NULL) {
        (void)fputs("drywarp: the host has no memory to keep a finding for dw_finding_at\n",
                    stderr);
        dw_rendering_release(&strings);
        return;
    }
    const dw_finding finding = {dw_kinds[diagnosis->kind].name,
                                diagnosis->severity,
                                strings.line,
                                dw_text_string(&strings.file),
                                dw_text_string(&strings.message),
                                dw_text_string(&strings.text)};
    *stored = (stored_finding){finding, strings, last.newest};
    last.newest = stored;
    last.count++;
    if (last.ending == NULL && diagnosis->severity == DW_SEVERITY_ERROR &&
        !diagnosis->suppressible) {
        last.ending = finding.kind;
    }
    (void)pthread_once(&cleanup_once, create_cleanup_key);
    (void)pthread_setspecific(cleanup_key, &last);
}

static bool means_giving_up(dw_status status)
{
    return status == DW_ERROR_LIMIT || status == DW_ERROR_OUT_OF_MEMORY;
}

static dw_record record_of(const dw_diagnosis *diagnosis, const dw_launch_config *config)
{
    if (diagnosis->suppressed) {
        return DW_RECORD_SUPPRESSED;
    }
    if (diagnosis->severity == DW_SEVERITY_ERROR &&
        means_giving_up(dw_kinds[diagnosis->kind].status)) {
        return DW_RECORD_GAVE_UP;
    }
    if (config == NULL) {
        return DW_RECORD_BAD_USAGE;
    }
    return diagnosis->severity == DW_SEVERITY_ERROR ? DW_RECORD_ERROR : DW_RECORD_WARNING;
}

/* The rules were sound when the launch began. If they are not now, nothing is suppressed. */
static const dw_rules *rules_of(const dw_launch_config *config)
{
    char error[1];
    if (!last.has_rules && config != NULL) {
        last.has_rules = dw_rules_load(&last.rules, config, error, sizeof error);
    }
    return &last.rules;
}

static void forget_rules(void)
{
    dw_rules_release(&last.rules);
    last.has_rules = false;
}

void dw_outcome_suppress(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                         const dw_launch_config *config)
{
    if (rules_of(config)->first != NULL) {
        dw_report_begin();
        dw_sift_suppress(diagnoses, kernel, rules_of(config));
        dw_report_end();
    }
}

static void report(dw_diagnoses *diagnoses, const dw_kernel *kernel, const dw_launch_config *config)
{
    char *replay = config != NULL ? dw_replay_command(config) : NULL;
    const dw_report_context context = {kernel, replay};
    dw_report_begin();
    dw_sift_fold(diagnoses, kernel);
    dw_sift_suppress(diagnoses, kernel, rules_of(config));
    dw_sift_explain_kept(diagnoses, kernel, rules_of(config));
    for (const dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        const dw_rendering strings = dw_announce_finding(&context, each, record_of(each, config));
        if (!each->suppressed) {
            dw_debug_published(each, kernel, dw_text_string(&strings.text));
            store(each, strings);
        }
    }
    dw_report_end();
    free(replay);
}

static dw_status publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                         const dw_launch_config *config)
{
    if (diagnoses->first != NULL) {
        report(diagnoses, kernel, config);
    }
    if (diagnoses->incomplete) {
        dw_announce_lost_finding();
    }
    forget_rules();
    return dw_diagnoses_status(diagnoses);
}

dw_status dw_publish_host_findings(dw_diagnoses *list)
{
    dw_launch_config config = {0};
    char error[1];
    if (!dw_options_resolve(&config, error, sizeof error)) {
        config.seed = 1;
    }
    const dw_status status = publish(list, NULL, &config);
    dw_diagnoses_release(list);
    return status;
}

static bool hides_an_error(const dw_diagnoses *diagnoses)
{
    const dw_diagnosis *each = diagnoses->first;
    while (each != NULL && !(each->suppressed && each->severity == DW_SEVERITY_ERROR)) {
        each = each->next;
    }
    return each != NULL;
}

/* The search's conclusion holds only if no error says otherwise. */
static dw_conclusion judge(const dw_diagnoses *diagnoses, const dw_conclusion *searched)
{
    const dw_status status = dw_diagnoses_status(diagnoses);
    dw_conclusion overruled = {.verdict = DW_VERDICT_INCOMPLETE,
                               .schedules = searched != NULL ? searched->schedules : 0,
                               .replayed = searched != NULL && searched->replayed};
    if (searched != NULL) {
        overruled.coverage = searched->coverage;
    }
    if (status != DW_OK && !means_giving_up(status)) {
        overruled.verdict = DW_VERDICT_FAILED;
    } else if (status != DW_OK || searched == NULL) {
        overruled.unchecked = "the rest of a launch that could not be finished";
    } else if (hides_an_error(diagnoses)) {
        overruled.unchecked = "what a suppressed error may lead to";
    } else {
        return *searched;
    }
    return overruled;
}

dw_status dw_outcome_publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                             const dw_launch_config *config, const dw_conclusion *conclusion)
{
    dw_launch_config replayed = config != NULL ? *config : (dw_launch_config){0};
    if (conclusion != NULL && conclusion->replay_file.length > 0) {
        replayed.replay = dw_text_string(&conclusion->replay_file);
    }
    const dw_status status = publish(diagnoses, kernel, config != NULL ? &replayed : NULL);
    const dw_conclusion judged = judge(diagnoses, conclusion);
    if (conclusion != NULL && conclusion->trace != NULL) {
        dw_trace_publish(conclusion->trace,
                         &(dw_traced_launch){kernel, &replayed, diagnoses, judged.verdict});
    }
    dw_diagnoses_release(diagnoses);
    last.verdict = judged.verdict;
    last.unchecked = judged.unchecked != NULL ? judged.unchecked : "";
    last.schedules = judged.schedules;
    dw_announce_launch(kernel, config, &judged);
    return status;
}

const char *dw_outcome_ending(void)
{
    return last.ending;
}

uint64_t dw_last_schedule_count(void)
{
    return last.schedules;
}

dw_verdict dw_last_verdict(void)
{
    return last.verdict;
}

const char *dw_last_unchecked(void)
{
    return last.unchecked;
}

size_t dw_finding_count(void)
{
    return last.count;
}

const dw_finding *dw_finding_at(size_t index)
{
    if (index >= last.count) {
        return NULL;
    }
    const stored_finding *stored = last.newest;
    for (size_t newer = last.count - 1 - index; newer > 0; newer--) {
        stored = stored->older;
    }
    return &stored->finding;
}
