/* Virtual time, which passes only when a thread looks at it.
 *
 * Each look takes a little longer than the thread's last, so that a loop that waits for a second
 * ends after some 10^5 rounds, while a timeout still leaves other threads many turns. Threads that
 * wait side by side overlap, and within a cluster time never runs backwards. */
#include "isa/instruction.h"
#include "ptx/runtime/thread.h"

enum { LEAST_CYCLES = 16, LOOKS_PER_CYCLE = 4, CYCLES_PER_LAUNCH_LOG2 = 40 };

uint64_t dw_rt_clock(dw_rt_thread *c, const dw_site *site)
{
    const dw_thread *self = dw_enter_pure(site);
    dw_cluster *cluster = self->cluster;
    const uint64_t own = c->clock + LEAST_CYCLES + c->looks++ / LOOKS_PER_CYCLE;
    c->clock = own > cluster->clock ? own : cluster->clock;
    if (!dw_is_probing(self)) {
        dw_depends_on_schedule(cluster, DW_DEPENDS_BEYOND_MOVES);
        cluster->clock = c->clock;
    }
    return (cluster->run->grid_id << CYCLES_PER_LAUNCH_LOG2) + c->clock;
}
