/* What a warp can set out to do. A step that the program's shape rules out does nothing. */
#ifndef FUZZ_STEPS_H
#define FUZZ_STEPS_H

#include "builder.h"

typedef void step(builder *b, uint32_t warp);

/* sync_steps.c */
step step_collective, step_barrier, step_cluster_barrier, step_arrive, step_observe,
    step_complete_tx, step_wait, step_test, step_retire;

/* Ends a program: some lanes and warps exit, and the others go on for a little. */
void leave_in_disorder(builder *b);

/* copy_steps.c */
step step_load, step_store, step_cp_async, step_st_async, step_red_async;

/* bulk_steps.c */
step step_bulk_load, step_bulk_store, step_bulk_send, step_multicast, step_tensor_load,
    step_tensor_store;

/* matrix_steps.c */
step step_ldmatrix, step_stmatrix, step_movmatrix, step_mma, step_wgmma;

/* Mostly the warp's own CTA; and another, in a cluster of several. */
static inline uint32_t any_cta_for(builder *b, uint32_t warp)
{
    const uint32_t any = below(&b->step, b->ctas);
    return one_in(&b->step, 2) ? any : cta_of(b, warp);
}

static inline uint32_t any_peer_of(builder *b, uint32_t warp)
{
    return (cta_of(b, warp) + 1 + below(&b->step, b->ctas - 1)) % b->ctas;
}

#endif
