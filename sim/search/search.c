#include "search/search.h"

#include <stdlib.h>

#include "engine/events.h"
#include "engine/interruption.h"
#include "engine/snapshot.h"
#include "engine/timekeeping.h"
#include "search/explorer.h"
#include "search/first.h"
#include "search/progress.h"
#include "search/replay_file.h"
#include "search/sampler.h"

/* Work is counted in steps, so that a seed gives the same search on any machine. */
enum {
    DEFAULT_SAMPLES = 64,
    LEAST_SAMPLES = 1,
    SAMPLING_WORK = 4000000,
    EXPLORING_WORK_PER_RUN = 4000,
    SPARE_MOVES = 100000,
    MOST_MOVES_PER_STEP = 2,
    USUAL_STEPS_PER_MOVE = 8
};

typedef struct search {
    dw_bench bench;
    dw_diagnoses *diagnoses;
    dw_conclusion *conclusion;
    dw_progress progress;
    uint64_t first_work;
    uint32_t dependence; /* of all schedules so far */
    bool over;           /* a schedule has failed, or could not be run */
    bool observed;       /* the launch has observers, who hear few of its schedules */
} search;

/* Warnings and suppressed findings of any schedule count, each once. */
static void keep_findings(search *state, dw_trial *trial)
{
    for (dw_diagnosis *each = trial->diagnoses.first; each != NULL; each = each->next) {
        each->occurrences = dw_diagnoses_have(state->diagnoses, each) ? 0 : each->occurrences;
    }
    state->dependence |= trial->dependence;
    state->over |= dw_diagnoses_status(&trial->diagnoses) != DW_OK;
    dw_diagnoses_merge(state->diagnoses, &trial->diagnoses);
}

static void play_and_report(search *state, const dw_script *script, bool is_saved)
{
    dw_script played = {0};
    state->bench.run->observed = state->observed;
    dw_trial trial = dw_play_script(&state->bench, script, &played);
    state->bench.run->observed = false;
    dw_diagnosis *failure = dw_first_failure(&trial.diagnoses);
    dw_note(failure, DW_NOWHERE, "the first schedule passed, and this one fails%s%s",
            script->setting.varies_leader && (trial.dependence & DW_DEPENDS_ON_LEADER) != 0
                ? "; it may elect a lane other than the lowest"
                : "",
            played.count > 0 ? ":" : "");
    dw_describe_script(failure, state->bench.run, &played);
    dw_text problem = {0};
    if (failure != NULL && is_saved) {
        dw_text_append(&state->conclusion->replay_file, "%s", state->bench.run->config.replay);
    } else if (failure != NULL && !dw_write_replay(state->bench.run, script,
                                                   &state->conclusion->replay_file, &problem)) {
        dw_note(failure, DW_NOWHERE, "%s; the command below repeats the whole search",
                dw_text_string(&problem));
    }
    dw_text_release(&problem);
    dw_script_release(&played);
    keep_findings(state, &trial);
}

/* `again` makes the failed trial's choices once more. */
static void report_failure(search *state, dw_trial *failed, dw_setting setting, dw_policy *again)
{
    dw_script script = {.setting = setting};
    dw_trial recorded = dw_record_trial(&state->bench, again, &script);
    dw_diagnoses_release(&recorded.diagnoses);
    dw_shrink_script(&state->bench, &script, dw_first_failure(&failed->diagnoses));
    play_and_report(state, &script, false);
    dw_script_release(&script);
    /* Only memory or time running out can make the replay pass, and the failure is still real. */
    if (dw_first_failure(state->diagnoses) != NULL) {
        dw_diagnoses_release(&failed->diagnoses);
    } else {
        keep_findings(state, failed);
    }
}

/* Returns whether every schedule was covered. */
static bool explore(search *state)
{
    const dw_launch_config *config = &state->bench.run->config;
    const dw_setting setting = {.seed = config->seed};
    const uint64_t budget = config->exhaustive;
    const bool signals_conflict = (state->dependence & DW_DEPENDS_ON_SIGNALS) != 0;
    const uint32_t uncovered =
        DW_DEPENDS_BEYOND_MOVES | (signals_conflict ? 0 : DW_DEPENDS_ON_SIGNALS);
    state->bench.run->signals_conflict = signals_conflict;
    dw_explorer *explorer =
        state->first_work / EXPLORING_WORK_PER_RUN < budget ? dw_explorer_create() : NULL;
    dw_exploring status = explorer != NULL ? DW_EXPLORE_MORE : DW_TOO_MANY_TO_EXPLORE;
    uint64_t work = 0;
    for (uint64_t runs = 1; status == DW_EXPLORE_MORE; runs++) {
        dw_trial trial = dw_run_trial(&state->bench, setting, dw_explorer_policy(explorer));
        state->conclusion->schedules += trial.stepping.finished;
        work += trial.work;
        if (dw_first_failure(&trial.diagnoses) != NULL) {
            report_failure(state, &trial, setting, dw_explorer_policy(explorer));
        } else {
            keep_findings(state, &trial);
        }
        const bool whole =
            !state->over && !trial.stepping.restricted && (state->dependence & uncovered) == 0;
        status = whole ? dw_explorer_advance(
                             explorer, work / EXPLORING_WORK_PER_RUN < budget ? budget - runs : 0)
                       : DW_TOO_MANY_TO_EXPLORE;
        dw_progress_show(&state->progress, state->bench.run, "trying all", runs, budget);
    }
    free(explorer);
    return status == DW_EXPLORED_ALL;
}

static uint64_t default_samples(const search *state)
{
    const uint64_t affordable = SAMPLING_WORK / state->first_work;
    return affordable > DEFAULT_SAMPLES ? DEFAULT_SAMPLES
           : affordable < LEAST_SAMPLES ? LEAST_SAMPLES
                                        : affordable;
}

/* The same in every shard, and close enough to place PCT's change points. */
static uint64_t count_moves(const search *state)
{
    const dw_run *run = state->bench.run;
    if (state->first_work > SAMPLING_WORK / DEFAULT_SAMPLES) {
        return state->first_work / USUAL_STEPS_PER_MOVE;
    }
    const dw_script plain = {.setting = {.seed = run->config.seed}};
    dw_trial trial = dw_play_script(&state->bench, &plain, NULL);
    dw_diagnoses_release(&trial.diagnoses);
    return trial.stepping.moves;
}

/* Schedules 2 to `last`, or this shard's share of them. */
static void sample(search *state, uint64_t last)
{
    const dw_launch_config *config = &state->bench.run->config;
    const uint64_t moves = count_moves(state);
    uint64_t work = 0;
    for (uint64_t number = (uint64_t)config->shard + 1; number <= last && !state->over;
         number += config->shards) {
        const uint64_t seed = dw_random_stream(config->seed, ~number);
        const dw_setting setting = {seed, number % 2 == 0,
                                    config->schedules > 0 && number % 3 != 0};
        dw_sampler sampler = dw_sampler_for(seed, number, moves);
        dw_sampler again = sampler;
        dw_trial trial = dw_run_trial(&state->bench, setting, &sampler.policy);
        state->conclusion->schedules += trial.stepping.finished;
        work += trial.work;
        if (dw_first_failure(&trial.diagnoses) != NULL) {
            report_failure(state, &trial, setting, &again.policy);
        } else {
            keep_findings(state, &trial);
        }
        dw_progress_show(&state->progress, state->bench.run, "sampling", number, last);
        /* Threads that contend can make a schedule far longer than the first. */
        if (config->schedules == 0 && work > SAMPLING_WORK) {
            return;
        }
    }
}

static void try_more_schedules(search *state, const dw_script *replay)
{
    const dw_launch_config *config = &state->bench.run->config;
    if (replay != NULL) {
        state->conclusion->schedules++;
        play_and_report(state, replay, true);
    } else if (config->schedules > 0) {
        sample(state, config->schedules);
    } else if ((state->dependence & DW_DEPENDS_BEYOND_MOVES) == 0 && explore(state)) {
        state->conclusion->exhaustive = true;
    } else if (!state->over) {
        sample(state, 1 + default_samples(state));
    }
}

/* Leaves memory as the first schedule left it. */
static void search_beyond_first(search *state, const dw_script *replay)
{
    dw_run *run = state->bench.run;
    const uint32_t workers = run->config.workers;
    state->bench.stepper = dw_snapshot_keep_result(run->snapshot) ? dw_stepper_create(run) : NULL;
    if (state->bench.stepper == NULL) {
        dw_diagnose(state->diagnoses, DW_KIND_OUT_OF_MEMORY, dw_where_site(&run->kernel->site),
                    "the host has no memory to try another schedule of kernel `%s`",
                    run->kernel->name);
        return;
    }
    state->bench.most_moves = SPARE_MOVES + MOST_MOVES_PER_STEP * state->first_work;
    state->progress = dw_progress_begin();
    run->config.workers = 1;
    run->muted = true;
    state->observed = run->observed;
    run->observed = false;
    run->sample.alone = run->sample.size > 0;
    try_more_schedules(state, replay);
    run->config.workers = workers;
    dw_stepper_destroy(state->bench.stepper);
    dw_snapshot_restore_result(run->snapshot);
}

static const char *unchecked_by(const dw_run *run)
{
    if (run->listener == NULL) {
        return "races and other schedules (--no-check)";
    }
    return run->kernel->has_hooks ? ""
                                  : "plain loads and stores (the kernel has no hooks), and so "
                                    "races and other schedules";
}

/* A snapshot is needed to search, and to repeat the first schedule. */
static bool prepare_snapshot(dw_run *run, bool sees_everything)
{
    if (!sees_everything && run->config.schedules <= 1 && run->config.replay == NULL &&
        run->sample.size == 0) {
        return true;
    }
    run->snapshot = dw_snapshot_create(&run->heap);
    return run->snapshot != NULL &&
           (run->kernel->has_hooks || dw_snapshot_everything(run->snapshot));
}

/* A warning about ordering means that the ISA's promise is missing, which no schedule can show. */
static const char *doubted_ordering(const dw_diagnoses *diagnoses)
{
    for (const dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        if (each->kind == DW_KIND_NARROW_SCOPE) {
            return "accesses that only an mbarrier of too narrow a scope orders";
        }
        if (each->kind == DW_KIND_PROXY_FENCE) {
            return "async accesses that no proxy fence orders";
        }
        if (each->kind == DW_KIND_ASYNC_RACE) {
            return "copies that outlive their block";
        }
    }
    return NULL;
}

static void judge(search *state, const dw_script *replay, bool replays_another)
{
    dw_run *run = state->bench.run;
    dw_conclusion *conclusion = state->conclusion;
    dw_run_first_schedule(run, state->diagnoses);
    state->bench.suppress(state->diagnoses, run->kernel, &run->config);
    state->dependence = run->tally->dependence;
    state->first_work = run->tally->work + 1;
    conclusion->schedules = 1;
    conclusion->coverage = dw_coverage_of(run);
    /* Further schedules run a sample alone, which only independent clusters allow. */
    const bool can_search = run->sample.size == 0 || run->tally->contacts == 0;

    if ((state->dependence & DW_DEPENDS_ON_HIDDEN_WRITE) != 0 && conclusion->unchecked[0] == '\0') {
        conclusion->unchecked = "writes to shared memory that no hook sees (with gcc, a struct "
                                "stored straight from a call: pass it through a local)";
    }
    const bool sees_everything = conclusion->unchecked[0] == '\0';
    const bool determined = (state->dependence & ~(uint32_t)DW_DEPENDS_ON_LEADER) == 0;
    const bool wanted =
        replay != NULL ||
        (run->config.schedules > 0 ? run->config.schedules > 1 : sees_everything && !determined);
    conclusion->replayed = replay != NULL && !replays_another;
    if (wanted && can_search && !replays_another &&
        dw_diagnoses_status(state->diagnoses) == DW_OK) {
        search_beyond_first(state, replay);
    }
    conclusion->verdict = !sees_everything                       ? DW_VERDICT_INCOMPLETE
                          : determined || conclusion->exhaustive ? DW_VERDICT_PROVED
                                                                 : DW_VERDICT_SAMPLED;
    conclusion->assumes_leader = (state->dependence & DW_DEPENDS_ON_LEADER) != 0;
    const char *doubt = doubted_ordering(state->diagnoses);
    if (sees_everything && doubt != NULL) {
        conclusion->verdict = DW_VERDICT_INCOMPLETE;
        conclusion->unchecked = doubt;
    } else if (replays_another && conclusion->verdict == DW_VERDICT_SAMPLED) {
        conclusion->verdict = DW_VERDICT_INCOMPLETE;
        conclusion->unchecked =
            "other schedules (the replay file is for another kernel or launch shape)";
    }
    if (run->sample.size > 0 && conclusion->verdict != DW_VERDICT_INCOMPLETE) {
        conclusion->verdict = DW_VERDICT_INCOMPLETE;
        conclusion->exhaustive = false;
        conclusion->unchecked = wanted && !can_search
                                    ? "clusters outside the sample, and other schedules (the "
                                      "clusters communicate, so a sample cannot be searched)"
                                    : "clusters outside the sample";
    }
}

void dw_search(dw_run *run, dw_suppressor suppress, dw_diagnoses *diagnoses,
               dw_conclusion *conclusion)
{
    const dw_where kernel = dw_where_site(&run->kernel->site);
    dw_tally tally = {0};
    search state = {.bench = {.run = run, .suppress = suppress},
                    .diagnoses = diagnoses,
                    .conclusion = conclusion};
    run->tally = &tally;
    conclusion->unchecked = unchecked_by(run);

    dw_script replay = {0};
    dw_text problem = {0};
    const bool replays = run->config.replay != NULL;
    const dw_replay_status status =
        replays ? dw_read_replay(run, &replay, &problem) : DW_REPLAY_READ;
    if (status == DW_REPLAY_UNREADABLE) {
        dw_diagnose(diagnoses, DW_KIND_INVALID_ARGUMENT, kernel, "%s", dw_text_string(&problem));
        conclusion->misused = true;
    } else if (!prepare_snapshot(run, conclusion->unchecked[0] == '\0')) {
        dw_diagnose(diagnoses, DW_KIND_OUT_OF_MEMORY, kernel,
                    "the host has no memory for a snapshot of global memory");
    } else {
        judge(&state, replays ? &replay : NULL, status == DW_REPLAY_IS_FOR_ANOTHER_LAUNCH);
    }
    dw_report_whereabouts(run, diagnoses);
    dw_erase_progress();
    dw_text_release(&problem);
    dw_script_release(&replay);
    dw_snapshot_destroy(run->snapshot);
    run->snapshot = NULL;
    run->tally = NULL;
}
