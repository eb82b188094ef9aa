#include "host/outcome.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "options/journal.h"
#include "options/options.h"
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

dw_status dw_outcome_publish(dw_diagnoses *diagnoses, const dw_kernel *kernel,
                             const dw_launch_config *config, const char *unchecked)
{
    const dw_status status = publish(diagnoses, kernel, config);
    const bool failed = status != DW_OK && !means_giving_up(status);
    last.verdict = failed ? DW_VERDICT_FAILED : DW_VERDICT_INCOMPLETE;
    last.unchecked = failed            ? ""
                     : status == DW_OK ? unchecked
                                       : "the rest of a launch that could not be finished";
    dw_journal_launch(last.verdict, last.unchecked);
    return status;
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
