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

/* Clusters that ran side by side may have raced, and a race may have decided what was found. A run
 * that met a limit is too slow to repeat. */
static bool may_depend_on_workers(const dw_diagnoses *diagnoses)
{
    return diagnoses->first != NULL && dw_diagnoses_status(diagnoses) != DW_ERROR_LIMIT &&
           dw_diagnoses_status(diagnoses) != DW_ERROR_OUT_OF_MEMORY;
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
