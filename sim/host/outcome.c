#include "host/outcome.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "options/journal.h"
#include "options/options.h"
#include "options/rules.h"
#include "report/render.h"

typedef struct stored_finding {
    dw_finding finding;
    dw_rendering strings;
    struct stored_finding *older;
} stored_finding;

typedef struct outcome {
    stored_finding *newest;
    size_t count;
    dw_verdict verdict;
    const char *unchecked;
    uint64_t schedules;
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
    (void)pthread_once(&cleanup_once, create_cleanup_key);
    (void)pthread_setspecific(cleanup_key, &last);
}

static bool means_giving_up(dw_status status)
{
    return status == DW_ERROR_LIMIT || status == DW_ERROR_OUT_OF_MEMORY;
}

static void report(const dw_diagnoses *diagnoses, const dw_kernel *kernel,
                   const dw_launch_config *config)
{
    char *replay = config != NULL ? dw_replay_command(config) : NULL;
    const dw_report_context context = {kernel != NULL ? dw_symbols_open() : NULL, kernel, replay};
    for (const dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        if (each->suppressed) {
            continue;
        }
        const dw_rendering strings = dw_render(&context, each);
        (void)fputs(dw_text_string(&strings.text), stderr);
        if (means_giving_up(dw_kinds[each->kind].status)) {
            dw_journal_gave_up();
        } else if (config == NULL) {
            dw_journal_bad_usage();
        } else {
            dw_journal_finding(each->severity);
        }
        store(each, strings);
    }
    dw_symbols_close(context.symbols);
    free(replay);
}

static dw_status publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                         const dw_launch_config *config)
{
    const dw_status status = dw_diagnoses_status(diagnoses);
    if (diagnoses->first != NULL) {
        report(diagnoses, kernel, config);
    }
    if (diagnoses->incomplete) {
        (void)fputs("drywarp: out of memory; a finding was lost\n", stderr);
        dw_journal_gave_up();
    }
    dw_diagnoses_release(diagnoses);
    return status;
}

dw_status dw_publish_host_findings(dw_diagnoses *list)
{
    dw_launch_config config = {0};
    char error[1];
    if (!dw_options_resolve(&config, error, sizeof error)) {
        config.seed = 1;
    }
    return publish(list, NULL, &config);
}

void dw_outcome_suppress(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                         const dw_launch_config *config)
{
    dw_rules rules;
    char error[1];
    if ((config->suppress == NULL && config->suppressions == NULL) ||
        !dw_rules_load(&rules, config, error, sizeof error)) {
        return;
    }
    const dw_report_context context = {dw_symbols_open(), kernel, NULL};
    for (dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        const dw_site one = dw_resolve(&context, each->where);
        const dw_site other = each->other != DW_NOWHERE ? dw_resolve(&context, each->other) : one;
        each->suppressed =
            each->suppressible && (dw_rules_match(&rules, each->kind, one.file, one.line) ||
                                   dw_rules_match(&rules, each->kind, other.file, other.line));
    }
    dw_symbols_close(context.symbols);
    dw_rules_release(&rules);
}

static bool hides_an_error(const dw_diagnoses *diagnoses)
{
    const dw_diagnosis *each = diagnoses->first;
    while (each != NULL && !(each->suppressed && each->severity == DW_SEVERITY_ERROR)) {
        each = each->next;
    }
    return each != NULL;
}

static void judge(const dw_diagnoses *diagnoses, const dw_conclusion *conclusion)
{
    const dw_status status = dw_diagnoses_status(diagnoses);
    last.schedules = conclusion != NULL ? conclusion->schedules : 0;
    last.verdict = DW_VERDICT_INCOMPLETE;
    if (status != DW_OK && !means_giving_up(status)) {
        last.verdict = DW_VERDICT_FAILED;
        last.unchecked = "";
    } else if (status != DW_OK || conclusion == NULL) {
        last.unchecked = "the rest of a launch that could not be finished";
    } else if (hides_an_error(diagnoses)) {
        last.unchecked = "what a suppressed error leads to";
    } else {
        last.verdict = conclusion->verdict;
        last.unchecked = conclusion->unchecked != NULL ? conclusion->unchecked : "";
    }
}

dw_status dw_outcome_publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                             const dw_launch_config *config, const dw_conclusion *conclusion)
{
    dw_launch_config replayed;
    if (config != NULL) {
        dw_outcome_suppress(diagnoses, kernel, config);
        replayed = *config;
        if (conclusion != NULL && conclusion->replay_file.length > 0) {
            replayed.replay = dw_text_string(&conclusion->replay_file);
        }
    }
    judge(diagnoses, conclusion);
    const dw_status status = publish(diagnoses, kernel, config != NULL ? &replayed : NULL);
    dw_journal_launch(last.verdict, last.unchecked);
    return status;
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
