/* A schedule written down: who moves, and how many times in a row.
 *
 * Any script is a valid schedule. A turn whose actor has no move is skipped, and after the last
 * turn the mover goes on for as long as it can, and then the lowest actor does. */
#ifndef DW_SEARCH_SCRIPT_H
#define DW_SEARCH_SCRIPT_H

#include "search/trial.h"

typedef struct dw_turn {
    uint64_t actor;
    uint64_t moves;
    dw_where where; /* of its first move, if it was recorded */
} dw_turn;

typedef struct dw_script {
    dw_setting setting;
    dw_turn *turns;
    size_t count;
    size_t capacity;
    bool incomplete; /* memory ran out */
} dw_script;

void dw_script_append(dw_script *script, dw_turn turn);
void dw_script_release(dw_script *script);

/* Runs a policy and writes down what it chose, in a script whose setting is given. */
dw_trial dw_record_trial(const dw_bench *bench, dw_policy *policy, dw_script *script);

/* Runs a script. Unless `played` is NULL, it gets all the turns that were really taken. */
dw_trial dw_play_script(const dw_bench *bench, const dw_script *script, dw_script *played);

/* Drops turns for as long as the same failure remains, within a budget of work. */
void dw_shrink_script(const dw_bench *bench, dw_script *script, const dw_diagnosis *failure);

/* Adds the first turns to a report. */
void dw_describe_script(dw_diagnosis *diagnosis, const dw_run *run, const dw_script *played);

#endif
