/* The rows of async units: each operation from its issue until it lands. */
#include <string.h>

#include "isa/warpgroup.h"
#include "trace/parts.h"

/* An operation that is not listed gets a row of its own name. */
static const char *unit_of(const char *name)
{
    if (strstr(name, "async.bulk") != NULL) {
        return "TMA";
    }
    return strstr(name, "cp.async") != NULL ? "cp.async" : name;
}

static dw_log_entry operation_of(dw_log *log, const dw_thread *issuer, const char *name)
{
    dw_log_entry deed = dw_trace_deed(issuer, DW_ENTRY_OPERATION, name);
    deed.row = dw_log_row(log, DW_ROW_UNIT, issuer->cta->rank, 0, unit_of(name));
    deed.count = deed.open = 1;
    return deed;
}

/* The mbarrier that a queue's operations signal, or NULL. */
static const dw_seal *signalled_by(const dw_cluster *cluster, const dw_async_queue *queue)
{
    const uint32_t rank = queue->number >> DW_MBARRIER_RANK_SHIFT;
    const size_t slot = queue->number & ((1U << DW_MBARRIER_RANK_SHIFT) - 1);
    const dw_cta *cta = rank < cluster->run->cluster_ctas ? &cluster->ctas[rank] : NULL;
    return cta != NULL && queue->object == cta->window + slot * DW_SEAL_BYTES ? cta->seals[slot]
                                                                              : NULL;
}

void dw_trace_async_issued(const dw_async_queue *queue, dw_async *operation)
{
    const dw_thread *issuer = operation->issuer.thread;
    dw_log *log = dw_log_of(issuer->cluster);
    if (log == NULL) {
        return;
    }
    dw_log_entry deed = operation_of(log, issuer, operation->name);
    const dw_seal *bar = signalled_by(issuer->cluster, queue);
    uint32_t *arrivals = &log->warps[deed.warp].copy_arrivals[issuer->lane];
    deed.bytes = operation->tx_bytes;
    if (bar != NULL) {
        dw_trace_concern(log, &deed, bar);
        *arrivals += operation->tx_bytes == 0;
    } else if (operation->is_transfer) {
        /* A warp's copies up to a commit or an arrival are one. */
        const dw_transfer *transfer = (const dw_transfer *)operation;
        deed.batch = transfer->group + ((uint64_t)*arrivals << 32);
        deed.bytes = (int64_t)transfer->to.bytes;
    }
    operation->traced = deed.row != DW_NO_ROW ? dw_trace_note(log, deed) : 0;
    if (bar != NULL) {
        log->cause = operation->traced;
        dw_trace_counts(log, bar);
    }
}

void dw_trace_async_lands(const dw_async *operation)
{
    dw_log *log = dw_log_of(operation->issuer.thread->cluster);
    if (log == NULL) {
        return;
    }
    if (log->landings++ == 0) {
        log->cause = operation->traced;
    }
    const uint64_t now = dw_log_tick(log);
    dw_log_entry *entry = dw_log_find(log, operation->traced);
    if (entry != NULL) {
        entry->end = now;
        entry->open--;
    }
    /* An arrival lands with the last of the copies that it makes land. */
    dw_log_entry *outer = dw_log_find(log, log->cause);
    if (outer != NULL) {
        outer->end = now;
    }
}

void dw_trace_async_landed(dw_cluster *cluster)
{
    dw_log *log = dw_log_of(cluster);
    if (log != NULL) {
        log->landings--;
    }
}

/* An entry's batch is the serial of its last wgmma, and a bit of `open` stands for each warp. */
void dw_trace_wgmma_issued(const dw_warp *first, bool orders_memory)
{
    (void)orders_memory;
    dw_log *log = dw_log_of(first->cta->cluster);
    if (log == NULL) {
        return;
    }
    dw_warp_log *own = &log->warps[dw_row_of(first)];
    dw_log_entry *chain = dw_log_find(log, own->chain);
    own->wgmmas++;
    if (chain != NULL) {
        chain->count++;
        chain->batch = own->wgmmas;
        return;
    }
    dw_log_entry deed = operation_of(log, first->lanes, "wgmma");
    deed.lanes = 0;
    deed.batch = own->wgmmas;
    deed.open = (1U << DW_GROUP_WARPS) - 1;
    own->chain = deed.row != DW_NO_ROW ? dw_trace_note(log, deed) : 0;
}

void dw_trace_wgmma_completed(const dw_warp *warp, uint32_t serial)
{
    dw_log *log = dw_log_of(warp->cta->cluster);
    if (log == NULL) {
        return;
    }
    const dw_warp_log *first = &log->warps[dw_row_of(dw_group_member(warp, 0))];
    const uint32_t own = 1U << dw_rank_in_group(warp);
    for (uint32_t age = 0; age < DW_RECENT_ENTRIES; age++) {
        dw_log_entry *entry = dw_log_find(log, dw_trace_recent(first, age));
        if (entry != NULL && (entry->open & own) != 0 && entry->batch <= serial &&
            strcmp(entry->name, "wgmma") == 0) {
            entry->open &= ~own;
            entry->end = dw_log_tick(log);
        }
    }
    dw_log_entry deed = dw_trace_deed(warp->lanes, DW_ENTRY_MARK, "wgmma.wait_group");
    deed.lanes = warp->live;
    (void)dw_trace_note(log, deed);
}
