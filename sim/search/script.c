#include "search/script.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHRINKING_RUNS = 400,
    MOST_SHRINKING_WORK = 20000000,
    /* A deadlock of polling threads costs a whole budget each time. */
    SHRINKING_POLL_BUDGET = 20000,
    MOST_TURNS_SHOWN = 10
};

void dw_script_append(dw_script *script, dw_turn turn)
{
    if (script->count == script->capacity) {
        dw_turn *grown = realloc(script->turns, (2 * script->capacity + 16) * sizeof *grown);
        if (grown == NULL) {
            script->incomplete = true;
            return;
        }
        script->turns = grown;
        script->capacity = 2 * script->capacity + 16;
    }
    script->turns[script->count++] = turn;
}

void dw_script_release(dw_script *script)
{
    free(script->turns);
    *script = (dw_script){0};
}

typedef struct recorder {
    dw_policy policy;
    dw_policy *recorded;
    dw_script *script;
} recorder;

static uint32_t record_choice(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    const recorder *self = (const recorder *)policy;
    dw_script *script = self->script;
    const uint32_t index = self->recorded->choose(self->recorded, moves, count);
    if (index != DW_ABANDON && script->count > 0 &&
        script->turns[script->count - 1].actor == moves[index].actor) {
        script->turns[script->count - 1].moves++;
    } else if (index != DW_ABANDON) {
        dw_script_append(script, (dw_turn){moves[index].actor, 1, moves[index].where});
    }
    return index;
}

dw_trial dw_record_trial(const dw_bench *bench, dw_policy *policy, dw_script *script)
{
    recorder tape = {{record_choice}, policy, script};
    return dw_run_trial(bench, script->setting, &tape.policy);
}

typedef struct player {
    dw_policy policy;
    const dw_script *script;
    size_t turn;
    uint64_t made; /* of that turn's moves */
    uint64_t last_actor;
} player;

/* `count` if the actor has no move. */
static uint32_t find_move(const dw_move *moves, uint32_t count, uint64_t actor)
{
    for (uint32_t index = count; index-- > 0;) {
        if (moves[index].actor == actor) {
            return index;
        }
    }
    return count;
}

static uint32_t play_choice(dw_policy *policy, const dw_move *moves, uint32_t count)
{
    player *self = (player *)policy;
    for (; self->turn < self->script->count; self->turn++, self->made = 0) {
        const dw_turn *turn = &self->script->turns[self->turn];
        const uint32_t index =
            self->made < turn->moves ? find_move(moves, count, turn->actor) : count;
        if (index < count) {
            self->made++;
            return index;
        }
    }
    uint32_t index = find_move(moves, count, self->last_actor);
    if (index == count) {
        index = 0;
        for (uint32_t i = 1; i < count; i++) {
            index = moves[i].actor < moves[index].actor ? i : index;
        }
    }
    self->last_actor = moves[index].actor;
    return index;
}

dw_trial dw_play_script(const dw_bench *bench, const dw_script *script, dw_script *played)
{
    player actor = {.policy = {play_choice}, .script = script, .last_actor = UINT64_MAX};
    if (played == NULL) {
        return dw_run_trial(bench, script->setting, &actor.policy);
    }
    played->setting = script->setting;
    return dw_record_trial(bench, &actor.policy, played);
}

typedef struct shrinking {
    const dw_bench *bench;
    const dw_diagnosis *failure;
    uint64_t runs;
    uint64_t work;
} shrinking;

static bool still_fails(shrinking *state, const dw_script *script)
{
    dw_trial trial = dw_play_script(state->bench, script, NULL);
    const dw_diagnosis *failure = dw_first_failure(&trial.diagnoses);
    const bool same =
        failure != NULL && failure->kind == state->failure->kind &&
        (failure->where == state->failure->where || failure->other == state->failure->where);
    dw_diagnoses_release(&trial.diagnoses);
    state->runs++;
    state->work += trial.work;
    return same;
}

/* Delta debugging (Zeller and Hildebrandt, 2002), from the end, where the default does best. */
static void drop_turns(shrinking *state, dw_script *script, dw_script *shorter)
{
    for (size_t span = script->count; span > 0; span = span == 1 ? 0 : (span + 1) / 2) {
        for (size_t end = script->count;
             end > 0 && state->runs < MOST_SHRINKING_RUNS && state->work < MOST_SHRINKING_WORK;) {
            const size_t begin = end > span ? end - span : 0;
            memcpy(shorter->turns, script->turns, begin * sizeof(dw_turn));
            memcpy(shorter->turns + begin, script->turns + end,
                   (script->count - end) * sizeof(dw_turn));
            shorter->count = script->count - (end - begin);
            if (still_fails(state, shorter)) {
                memcpy(script->turns, shorter->turns, shorter->count * sizeof(dw_turn));
                script->count = shorter->count;
            }
            end = begin;
        }
    }
}

static void drop_freedom(shrinking *state, dw_script *script, bool *freedom)
{
    if (*freedom) {
        *freedom = false;
        *freedom = !still_fails(state, script);
    }
}

void dw_shrink_script(const dw_bench *bench, dw_script *script, const dw_diagnosis *failure)
{
    const size_t bytes = (script->count + 1) * sizeof(dw_turn);
    dw_script best = {script->setting, malloc(bytes), script->count, script->count + 1, false};
    dw_script shorter = {script->setting, malloc(bytes), 0, script->count + 1, false};
    if (best.turns != NULL && shorter.turns != NULL) {
        shrinking state = {bench, failure, 0, 0};
        uint64_t *poll_budget = &bench->run->config.poll_budget;
        const uint64_t full_budget = *poll_budget;
        for (size_t i = 0; i < script->count; i++) {
            best.turns[i] = script->turns[i];
        }
        *poll_budget = full_budget < SHRINKING_POLL_BUDGET ? full_budget : SHRINKING_POLL_BUDGET;
        drop_freedom(&state, &best, &best.setting.splits_warps);
        drop_freedom(&state, &best, &best.setting.varies_leader);
        shorter.setting = best.setting;
        drop_turns(&state, &best, &shorter);
        *poll_budget = full_budget;
        if (failure->kind != DW_KIND_DEADLOCK || still_fails(&state, &best)) {
            const dw_script original = *script;
            *script = best;
            best = original;
        }
    }
    dw_script_release(&best);
    dw_script_release(&shorter);
}

static dw_phrase name_actor(const dw_run *run, uint64_t actor)
{
    const uint64_t cluster = actor >> DW_MOVER_BITS;
    const uint32_t within = actor & (DW_LANDINGS - 1);
    if ((actor & DW_LANDINGS) != 0) {
        return dw_phrase_of("what was issued here lands in %s",
                            dw_name_block_at(run, cluster, within >> DW_MBARRIER_RANK_SHIFT).text);
    }
    if ((actor & DW_DELIVERIES) != 0) {
        return dw_phrase_of("what PE %u issued here is delivered", dw_pe_of(run, cluster));
    }
    return dw_phrase_of("thread %u runs from here in %s", within % run->cta_threads,
                        dw_name_block_at(run, cluster, within / run->cta_threads).text);
}

void dw_describe_script(dw_diagnosis *diagnosis, const dw_run *run, const dw_script *played)
{
    for (size_t i = 0; i < played->count && i < MOST_TURNS_SHOWN; i++) {
        const dw_turn *turn = &played->turns[i];
        dw_note(diagnosis, turn->where, "turn %zu: %s, for %llu move%s", i + 1,
                name_actor(run, turn->actor).text, (unsigned long long)turn->moves,
                turn->moves == 1 ? "" : "s");
    }
    if (played->count > MOST_TURNS_SHOWN) {
        dw_note(diagnosis, DW_NOWHERE, "the replay file decides the rest");
    }
}
