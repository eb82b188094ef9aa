/* A put only starts a transfer. A sync brings the PEs together, but completes none of their puts;
 * a barrier is a quiet, which does, and then a sync. */
#include "ring.h"

DW_KERNEL(team_barrier, ring_args, args)
{
    const int32_t me = dw_shmem_my_pe();
    const int32_t next = (me + 1) % dw_shmem_n_pes();
    const uint32_t thread = dw_tid().x;
    ring_station *own = dw_shmem_local(args->station);

    for (uint32_t round = 0; round < RING_ROUNDS; round++) {
        ring_block *inbox = &own->inboxes[round % 2];
        dw_syncthreads(); /* all threads have written their words of the block */
        if (thread == 0)
            dw_shmem_put(inbox->words, own->held.words, RING_THREADS, next);

        if (args->no_quiet)
            dw_shmem_sync_all(); /* the bug: the block may still be on its way */
        else
            dw_shmem_barrier_all();
        own->held.words[thread] = ring_stir(inbox->words[thread], me);
    }
}
