#include "search/trial.h"

#include "engine/events.h"
#include "engine/snapshot.h"

/* Roughly what a move costs, with the clocks that it joins. */
enum { STEPS_PER_MOVE = 16 };

dw_trial dw_run_trial(const dw_bench *bench, dw_setting setting, dw_policy *policy)
{
    dw_run *run = bench->run;
    const uint64_t own_seed = run->config.seed;
    dw_trial trial = {0};
    if (!dw_begin_schedule(run)) {
        trial.diagnoses.incomplete = true;
        return trial;
    }
    dw_snapshot_rewind(run->snapshot);
    run->config.seed = setting.seed;
    run->splits_warps = setting.splits_warps;
    run->varies_leader = setting.varies_leader;
    /* That moves matter is known by now, which spares the checker from finding out again. */
    run->tally->dependence = DW_DEPENDS_ON_MOVES;
    run->tally->work = 0;
    run->tally->finished = 0;

    trial.stepping = dw_stepper_run(bench->stepper, policy, bench->most_moves, &trial.diagnoses);

    dw_end_schedule(run, &trial.diagnoses);
    run->config.seed = own_seed;
    trial.dependence = run->tally->dependence;
    trial.work = run->tally->work + STEPS_PER_MOVE * trial.stepping.moves;
    if (trial.diagnoses.first != NULL) {
        bench->suppress(&trial.diagnoses, run->kernel, &run->config);
    }
    return trial;
}

dw_diagnosis *dw_first_failure(const dw_diagnoses *diagnoses)
{
    dw_diagnosis *each = diagnoses->first;
    while (each != NULL && (each->severity != DW_SEVERITY_ERROR || each->suppressed ||
                            dw_kinds[each->kind].status != DW_ERROR_KERNEL)) {
        each = each->next;
    }
    return each;
}
