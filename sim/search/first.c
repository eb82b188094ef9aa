#include "search/first.h"

#include "engine/events.h"
#include "engine/grid.h"
#include "engine/snapshot.h"

static void run_checked(dw_run *run, dw_diagnoses *diagnoses)
{
    run->tally->dependence = 0;
    run->tally->work = 0;
    if (run->listener != NULL && !run->listener->schedule_begins(run)) {
        dw_diagnose(diagnoses, DW_KIND_OUT_OF_MEMORY, dw_where_site(&run->kernel->site),
                    "the host has no memory or address space to check kernel `%s`; try --no-check",
                    run->kernel->name);
        return;
    }
    dw_run_grid(run, diagnoses);
    if (run->listener != NULL) {
        run->listener->schedule_ended(run, diagnoses);
    }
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

void dw_run_first_schedule(dw_run *run, dw_diagnoses *diagnoses)
{
    const uint32_t workers = run->config.workers;
    if (workers == 1 || run->cluster_count == 1 || run->snapshot == NULL) {
        run_checked(run, diagnoses);
        return;
    }
    dw_text output = {0};
    run->held_output = &output;
    run_checked(run, diagnoses);
    run->held_output = NULL;
    if (may_depend_on_workers(diagnoses) && !output.truncated &&
        dw_snapshot_has_writes(run->snapshot)) {
        dw_diagnoses_release(diagnoses);
        dw_snapshot_rewind(run->snapshot);
        run->config.workers = 1;
        run_checked(run, diagnoses);
        run->config.workers = workers;
    } else {
        dw_write_output(&output);
    }
    dw_text_release(&output);
}
