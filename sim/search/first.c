#include "search/first.h"

#include "engine/events.h"
#include "engine/grid.h"
#include "engine/sample.h"
#include "engine/snapshot.h"
#include "engine/timekeeping.h"

static void run_checked(dw_run *run, dw_diagnoses *diagnoses)
{
    run->tally->dependence = 0;
    run->tally->work = 0;
    run->tally->finished = 0;
    run->tally->contacts = 0;
    if (!dw_begin_schedule(run)) {
        dw_diagnose(diagnoses, DW_KIND_OUT_OF_MEMORY, dw_where_site(&run->kernel->site),
                    "the host has no memory or address space to check kernel `%s`; try --no-check",
                    run->kernel->name);
        return;
    }
    dw_run_grid(run, diagnoses);
    dw_end_schedule(run, diagnoses);
}

/* Only through a race can a cluster that ran ahead of its turn change what is found. A run that met
 * a limit is too slow to repeat. */
static bool may_depend_on_workers(const dw_diagnoses *diagnoses)
{
    bool races = false;
    for (const dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        if (dw_kinds[each->kind].status != DW_ERROR_KERNEL) {
            return false;
        }
        races |= each->kind == DW_KIND_RACE || each->kind == DW_KIND_ASYNC_RACE;
    }
    return races;
}

static void start_again(dw_run *run, dw_diagnoses *diagnoses)
{
    dw_diagnoses_release(diagnoses);
    dw_snapshot_rewind(run->snapshot);
    run->held_output->length = 0;
    run_checked(run, diagnoses);
}

static void repeat_on_one_worker(dw_run *run, dw_diagnoses *diagnoses)
{
    const uint32_t workers = run->config.workers;
    dw_diagnoses earlier = *diagnoses;
    *diagnoses = (dw_diagnoses){0};
    run->config.workers = 1;
    start_again(run, diagnoses);
    run->config.workers = workers;
    if (dw_is_out_of_time(run)) {
        dw_diagnoses_merge(diagnoses, &earlier);
    }
    dw_diagnoses_release(&earlier);
}

/* Whether some finding let the launch go on, as the checker's do; or else, ended it. */
static bool has_finding(const dw_diagnoses *diagnoses, bool suppressible)
{
    const dw_diagnosis *each = diagnoses->first;
    while (each != NULL && each->suppressible != suppressible) {
        each = each->next;
    }
    return each != NULL;
}

/* A wait in vain ends in a deadlock, in a limit, or in whatever the kernel does on a timeout. */
static bool widen_sample(dw_run *run, const dw_diagnoses *diagnoses)
{
    const uint32_t contacts = run->tally->contacts;
    if (run->sample.alone && (contacts & DW_CONTACT_WAITED) != 0 && has_finding(diagnoses, false) &&
        !dw_is_out_of_time(run)) {
        run->sample.alone = false;
        return true;
    }
    if (run->sample.size > 0 && run->listener != NULL &&
        (contacts & DW_CONTACT_LEARNED_UNCHECKED) != 0 && has_finding(diagnoses, true)) {
        run->sample.size = 0;
        return true;
    }
    return false;
}

void dw_run_first_schedule(dw_run *run, dw_diagnoses *diagnoses)
{
    const bool is_parallel = run->config.workers > 1 && run->cluster_count > 1;
    if (run->snapshot == NULL || (!is_parallel && run->sample.size == 0)) {
        run_checked(run, diagnoses);
        return;
    }
    dw_text output = {0};
    run->held_output = &output;
    run_checked(run, diagnoses);
    while (widen_sample(run, diagnoses)) {
        start_again(run, diagnoses);
    }
    if (is_parallel && may_depend_on_workers(diagnoses) && !output.truncated &&
        dw_snapshot_has_writes(run->snapshot)) {
        repeat_on_one_worker(run, diagnoses);
    }
    run->held_output = NULL;
    dw_write_output(&output);
    dw_text_release(&output);
}

dw_coverage dw_coverage_of(const dw_run *run)
{
    if (run->sample.seed == 0) {
        return (dw_coverage){0};
    }
    return (dw_coverage){run->cluster_count,
                         run->sample.size > 0 ? run->sample.size : run->cluster_count,
                         dw_ticket_count(run),
                         run->sample.size == 0 || (run->config.skip_rest && !run->sample.alone)};
}
