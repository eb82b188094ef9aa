/* Remote operations in flight, and when they are delivered. OpenSHMEM: shmem_fence, shmem_quiet.
 *
 * Data arrives only when something demands it: a signal that implies it, a quiet, its cluster's
 * end, or a launch that is otherwise stuck. An operation on a word is a signal, and arrives when
 * its cluster has nothing else to do, or as a move of its own. Only a fence orders two.
 *
 * The listener knows which threads' operations a fence or quiet covers. Without one they cover all
 * of the PE's. */
#ifndef DW_SHMEM_NETWORK_H
#define DW_SHMEM_NETWORK_H

#include "engine/remote.h"
#include "isa/memory.h"

/* What an operation does to its word. */
typedef struct dw_word_update {
    dw_operation operation;
    dw_type type;
    uint64_t value;
    uint64_t compare;
} dw_word_update;

/* Gives an operation that fetches nothing its word, which it writes or updates. */
void dw_aim_at_word(dw_remote *remote, const dw_place *word, const dw_word_update *update);

/* Starts an operation. `data`, as long as `remote->to`, is copied at once. */
void dw_network_send(dw_thread *self, const dw_remote *remote, const void *data,
                     const dw_word_update *update);

/* Makes an operation on a word now, and returns what that held. `update` is NULL for a read.
 * `frame` is as for dw_watch_access. */
uint64_t dw_network_fetch(dw_thread *self, const dw_remote *remote, const dw_word_update *update,
                          const void *frame);

/* A fence orders stores too. Returns when all that one keeps before a write to `place` is there. */
void dw_network_yield_to_fenced(dw_thread *self, const dw_place *place);

/* For a cluster's last thread: returns when nothing of the cluster's is in flight. */
void dw_network_flush(dw_thread *self);

#endif
