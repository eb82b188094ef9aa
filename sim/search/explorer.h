/* Every schedule that differs in the order of conflicting moves, one run after another.
 *
 * This is source-set partial-order reduction with sleep sets (Abdulla, Aronis, Jonsson and
 * Sagonas, POPL 2014). It knows nothing of what barriers order, so it takes some pairs of moves for
 * races that are none; no move on offer then reverses them, and they cost nothing. */
#ifndef DW_SEARCH_EXPLORER_H
#define DW_SEARCH_EXPLORER_H

#include "engine/stepper.h"

typedef struct dw_explorer dw_explorer;

typedef enum dw_exploring { DW_EXPLORE_MORE, DW_EXPLORED_ALL, DW_TOO_MANY_TO_EXPLORE } dw_exploring;

/* Release with free. NULL if memory has run out. */
dw_explorer *dw_explorer_create(void);

/* The policy of the next run. Until dw_explorer_advance it repeats that run's moves. */
dw_policy *dw_explorer_policy(dw_explorer *explorer);

/* Learns from the run just made, with at most `runs_left` to come. */
dw_exploring dw_explorer_advance(dw_explorer *explorer, uint64_t runs_left);

#endif
