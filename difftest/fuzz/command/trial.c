#include "trial.h"

#include "fuzz/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void try_on_emulator(const bench *on, trial *t)
{
    const dw_launch_config options = {
        .workers = 1, .seed = t->recipe.setting.seed, .schedules = on->schedules};
    const dw_status status = fuzz_run(&t->program, 1, &options, &t->on_emulator);
    t->verdict = dw_last_verdict();
    t->trouble = NO_TROUBLE;
    if (status != DW_OK || dw_finding_count() != 0) {
        t->trouble = FINDING;
    } else if (t->has_gpu_result && memcmp(&t->on_gpu, &t->on_emulator, sizeof t->on_gpu) != 0) {
        t->trouble = MISMATCH;
    }
}

bool try_on_gpu(bench *on, const fuzz_program *programs, uint32_t count, fuzz_result *results)
{
    if (on->judge_path == NULL ||
        (on->judge.process == 0 && judge_start(&on->judge, on->judge_path) != OUTCOME_PASSED)) {
        return false;
    }
    const bool has_results = judge_ask(&on->judge, programs, count, results);
    if (!has_results) {
        (void)judge_stop(&on->judge);
    }
    return has_results;
}

void try_recipe(bench *on, trial *t)
{
    fuzz_compile(&t->recipe, &t->program);
    t->has_gpu_result = try_on_gpu(on, &t->program, 1, &t->on_gpu);
    try_on_emulator(on, t);
    if (on->judge_path != NULL && !t->has_gpu_result && t->trouble == NO_TROUBLE) {
        t->trouble = GPU_FAULT;
    }
}

static bool adopt_if_failing(bench *on, trial *failed, fuzz_recipe smaller)
{
    trial *candidate = allocate(1, sizeof *candidate);
    candidate->recipe = smaller;
    try_recipe(on, candidate);
    const bool fails = candidate->trouble == failed->trouble;
    if (fails) {
        *failed = *candidate;
    }
    free(candidate);
    return fails;
}

/* Runs of steps, from long to short. */
static bool drop_steps(bench *on, trial *failed)
{
    bool dropped = false;
    for (uint32_t run = FUZZ_MAX_STEPS / 2; run > 0; run /= 2) {
        for (uint32_t first = 0; first < FUZZ_MAX_STEPS; first += run) {
            fuzz_recipe smaller = failed->recipe;
            smaller.steps &= ~(((1U << run) - 1) << first);
            dropped |=
                smaller.steps != failed->recipe.steps && adopt_if_failing(on, failed, smaller);
        }
    }
    return dropped;
}

static bool drop_warps(bench *on, trial *failed)
{
    const fuzz_setting now = failed->recipe.setting;
    fuzz_recipe smaller = failed->recipe;
    fuzz_setting *shape = &smaller.setting;
    for (shape->ctas = 1; shape->ctas <= now.ctas; shape->ctas++) {
        for (shape->warps = 1; shape->warps <= now.warps; shape->warps++) {
            if (shape->ctas * shape->warps < now.ctas * now.warps &&
                adopt_if_failing(on, failed, smaller)) {
                return true;
            }
        }
    }
    return false;
}

void shrink(bench *on, trial *failed)
{
    /* The candidates' findings would bury the one that matters. */
    const int original = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    while (drop_steps(on, failed) || drop_warps(on, failed)) {
    }
    dup2(original, STDERR_FILENO);
    close(nowhere);
    close(original);
}
