#include "host/choice.h"

#include <pthread.h>
#include <stdlib.h>

#include "options/deadline.h"
#include "options/journal.h"
#include "options/patterns.h"
#include "report/demangle.h"
#include "report/memo.h"

static _Atomic uint64_t launches;
static _Atomic uint64_t launches_with_gaps; /* not run, or not run whole */

/* Each pattern that names the kernel goes into the entry. */
static bool is_named(const char *list, const dw_kernel *kernel, dw_entry *entry)
{
    const char *symbol = dw_kernel_symbol(kernel);
    char *whole = list != NULL ? dw_demangled(symbol) : NULL;
    bool named = false;
    for (dw_pattern pattern; dw_pattern_take(&list, &pattern);) {
        if (dw_pattern_names(pattern, symbol, kernel->name) ||
            (whole != NULL && dw_pattern_names(pattern, symbol, whole))) {
            dw_text copy = {0};
            dw_text_append(&copy, "%.*s", (int)pattern.length, pattern.text);
            dw_entry_text(entry, "matched", dw_text_string(&copy));
            dw_text_release(&copy);
            named = true;
        }
    }
    free(whole);
    return named;
}

/* Counts the launch. Without memory for that, it is checked. */
static bool is_in_range(const dw_kernel *kernel, const dw_launch_config *config)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static dw_memo counts;
    const uint64_t first = config->first_launch > 0 ? config->first_launch : 1;
    pthread_mutex_lock(&lock);
    uint64_t *count = dw_memo_at(&counts, dw_hash_text(kernel->site.line, dw_kernel_symbol(kernel)),
                                 sizeof *count);
    const uint64_t number = count != NULL ? ++*count : first;
    pthread_mutex_unlock(&lock);
    return number >= first && (config->max_launches == 0 || number - first < config->max_launches);
}

static dw_fate decide(const dw_kernel *kernel, const dw_launch_config *config)
{
    static const char *const names[] = {[DW_FATE_CHECKED] = "checked",
                                        [DW_FATE_UNCHECKED] = "unchecked",
                                        [DW_FATE_SKIPPED] = "skipped"};
    dw_entry entry;
    dw_entry_begin(&entry, DW_RECORD_LAUNCHING);
    const bool is_wanted = config->kernel == NULL || is_named(config->kernel, kernel, &entry);
    const bool is_excluded = is_named(config->exclude_kernel, kernel, &entry);
    const dw_fate fate = is_in_range(kernel, config) && is_wanted && !is_excluded ? DW_FATE_CHECKED
                         : config->skip_rest                                      ? DW_FATE_SKIPPED
                                             : DW_FATE_UNCHECKED;
    dw_entry_text(&entry, "kernel", kernel->name);
    dw_entry_text(&entry, "fate", names[fate]);
    dw_entry_end(&entry);
    return fate;
}

dw_fate dw_choose_launch(dw_run *run)
{
    const dw_launch_config *config = &run->config;
    const bool is_followed = config->kernel != NULL || config->exclude_kernel != NULL ||
                             config->first_launch > 0 || config->max_launches > 0 ||
                             config->time_limit > 0;
    run->number = ++launches;
    run->deadline = dw_deadline(dw_start_time(), config->time_limit);
    return is_followed ? decide(run->kernel, config) : DW_FATE_CHECKED;
}

void dw_narrow_run(dw_run *run, dw_fate fate)
{
    dw_launch_config *config = &run->config;
    /* PEs communicate, so they would only take turns, and no sample of them could be checked. */
    if (config->pes > 0) {
        config->workers = 1;
        config->sample_clusters = 0;
    }
    if (fate != DW_FATE_CHECKED) {
        config->no_check = 1;
        config->schedules = 0;
        config->replay = NULL;
        config->bank_conflicts = 0;
    } else if (config->sample_clusters > 0 && config->sample_clusters < run->cluster_count &&
               (config->skip_rest || !config->no_check)) {
        run->sample = (dw_sample){config->sample_clusters, config->seed, config->skip_rest != 0};
    }
}

void dw_admit_omissions(dw_fate fate, dw_diagnoses *diagnoses, dw_conclusion *conclusion)
{
    const uint64_t gaps = launches_with_gaps;
    for (dw_diagnosis *each = diagnoses->first; gaps > 0 && each != NULL; each = each->next) {
        if (dw_kinds[each->kind].status == DW_ERROR_KERNEL) {
            dw_note(each, DW_NOWHERE,
                    "--skip-rest has left out all or part of %llu earlier %s, so this one may "
                    "have read data that was never written",
                    (unsigned long long)gaps, gaps == 1 ? "launch" : "launches");
        }
    }
    launches_with_gaps +=
        fate == DW_FATE_SKIPPED || conclusion->coverage.started < conclusion->coverage.clusters;
    if (fate != DW_FATE_CHECKED) {
        conclusion->left_out = true;
        conclusion->verdict = DW_VERDICT_INCOMPLETE;
        conclusion->unchecked = fate == DW_FATE_SKIPPED
                                    ? "everything (the launch was not chosen, and did not run)"
                                    : "races and other schedules (the launch was not chosen)";
    }
}
