/* Running a grid on several pthreads, with the result that one would give.
 *
 * Clusters get tickets in a seeded order. By definition, each runs in its turn until it is over
 * or waits for another; those that wait are resumed, in order, between later turns. Workers may
 * start a cluster ahead of its turn, but it stops before anything through which it could learn of
 * another, and its output and findings are collected in turn. */
#ifndef DW_ENGINE_GRID_H
#define DW_ENGINE_GRID_H

#include "engine/machine.h"

typedef struct dw_grid dw_grid;

/* Runs the launch to its end or its first fatal finding. */
void dw_run_grid(const dw_run *run, dw_diagnoses *diagnoses);

/* Call before a strong access to global memory. */
void dw_take_turn(dw_cluster *cluster);

/* Empties a text into stdout. */
void dw_write_output(dw_text *output);

/* Passes on what the cluster has printed, after waiting for its turn. If held output has to be
 * written out after all, it is marked as truncated. */
void dw_flush_output(dw_cluster *cluster);

/* Whether a cluster that has had its turn has ended the launch. `grid` may be NULL. */
bool dw_grid_has_stopped(const dw_grid *grid);

#endif
