/* Checking only some clusters of a grid: the first, the last, and a seeded one from each of equal
 * stretches between them.
 *
 * The others run unchecked, or not at all. Either can mislead where clusters communicate, so the
 * engine notes how they do, and search/first.h draws the consequences. */
#ifndef DW_ENGINE_SAMPLE_H
#define DW_ENGINE_SAMPLE_H

#include "engine/machine.h"

enum {
    DW_CONTACT_WAITED = 1,           /* a cluster has had to wait for another */
    DW_CONTACT_LEARNED = 2,          /* one has read global memory with a strong access */
    DW_CONTACT_LEARNED_UNCHECKED = 4 /* and that one was not checked */
};

/* How many clusters start. */
static inline uint64_t dw_ticket_count(const dw_run *run)
{
    return run->sample.alone ? run->sample.size : run->cluster_count;
}

/* The index in the grid of the sample's cluster number `position`. They ascend. */
uint64_t dw_sample_member(const dw_run *run, uint64_t position);

bool dw_sample_has(const dw_run *run, uint64_t index);

static inline void dw_note_contact(const dw_run *run, uint32_t contact)
{
    if ((atomic_load_explicit(&run->tally->contacts, memory_order_relaxed) & contact) != contact) {
        atomic_fetch_or(&run->tally->contacts, contact);
    }
}

static inline void dw_note_learning(const dw_run *run)
{
    dw_note_contact(run, DW_CONTACT_LEARNED |
                             (run->listener == NULL ? DW_CONTACT_LEARNED_UNCHECKED : 0U));
}

#endif
