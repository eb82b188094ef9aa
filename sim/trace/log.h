/* What one cluster did, as rows and the entries on them.
 *
 * Time is the cluster's steps plus a tick for each event, so no two events coincide, and neither
 * workers nor other clusters have a say in it. Lanes that do the same share an entry. A log that
 * is full keeps its first half, and overwrites the second as a ring. */
#ifndef DW_TRACE_LOG_H
#define DW_TRACE_LOG_H

#include "engine/blame.h"

#define DW_NO_ROW UINT32_MAX
enum { DW_MOST_OTHER_ROWS = 1024, DW_RECENT_ENTRIES = 64 };

/* Entries are numbered from 1, in the order that they were made. */
typedef uint64_t dw_entry_id;

typedef enum dw_entry_kind {
    DW_ENTRY_MARK,    /* a warp does something */
    DW_ENTRY_ARRIVAL, /* the same, where its last lane matters and not its first */
    DW_ENTRY_WAIT,
    DW_ENTRY_OPERATION,
    DW_ENTRY_COUNTS /* a barrier's, from `begin` on */
} dw_entry_kind;

typedef struct dw_log_entry {
    dw_entry_kind kind;
    uint32_t row;
    uint32_t barrier; /* the row of the one that it concerns, or DW_NO_ROW */
    uint32_t warp;    /* the row of the one that made it */
    const char *name; /* a literal */
    dw_where where;
    uint64_t begin;
    uint64_t end;
    uint64_t phase;    /* the barrier's */
    uint64_t batch;    /* what tells operations of one phase apart */
    dw_entry_id cause; /* what ended a wait, or changed counts; 0 if that is not known */
    int64_t bytes;
    uint32_t lanes;
    uint32_t count;    /* of arrivals or operations; in counts, those pending */
    uint32_t expected; /* in counts; 0 if the barrier is invalid */
    uint32_t open;     /* how many of its operations, or whether its wait, had not ended */
    uint8_t parity;    /* that a wait is for, plus 1; or 0 */
} dw_log_entry;

/* In the order that a CTA's rows are shown in. */
typedef enum dw_row_kind {
    DW_ROW_WARP,
    DW_ROW_UNIT,
    DW_ROW_MBARRIER,
    DW_ROW_BARRIER,
    DW_ROW_CLUSTER_BARRIER
} dw_row_kind;

typedef struct dw_row {
    dw_row_kind kind;
    uint32_t rank;
    uint32_t number; /* a warp's index, a barrier's id or an mbarrier's offset */
    dw_phrase name;
    uint64_t begin; /* a warp's life; 0 until it starts, or ends */
    uint64_t end;
    dw_log_entry counts; /* a barrier's latest */
    dw_entry_id counts_id;
} dw_row;

/* What is needed of a warp only while it runs. */
typedef struct dw_warp_log {
    dw_log_entry wait; /* it has no name unless the warp waits */
    dw_wait awaited;
    uint64_t resumed; /* when it last ran again to poll, and the cluster's progress then */
    uint64_t progress;
    uint32_t barrier; /* the row of the CTA barrier that it last arrived at */
    uint32_t wgmmas;
    dw_entry_id chain; /* the entry that a wgmma which follows at once would join */
    uint32_t copy_arrivals[DW_WARP_SIZE];
    dw_entry_id recent[DW_RECENT_ENTRIES];
    uint64_t recent_count;
} dw_warp_log;

typedef struct dw_log {
    struct dw_log *next;
    uint64_t index; /* the cluster's */
    dw_phrase blocks[DW_MAX_CLUSTER_CTAS];
    uint32_t ranks;
    uint64_t end;
    bool has_paused;
    bool has_new_finding;
    bool lacks_rows;
    bool lacks_memory;

    dw_row *rows; /* the warps' come first */
    uint32_t row_count;
    uint32_t warp_count;

    dw_log_entry *entries;
    uint64_t capacity;
    uint64_t most_entries;
    uint64_t made;
    uint64_t filled_half_at;

    /* Only while the cluster runs. */
    const dw_cluster *cluster;
    dw_warp_log *warps;
    uint64_t ticks;
    const dw_thread *running;
    struct dw_timed_access {
        dw_actor actor;
        uint64_t time;
    } accesses[2];     /* the latest, and the one before */
    dw_entry_id cause; /* the latest arrival, exit or landing */
    uint32_t landings; /* that are under way, one within another */
} dw_log;

/* NULL if memory has run out. */
dw_log *dw_log_create(const dw_cluster *cluster);
void dw_log_destroy(dw_log *log);

uint64_t dw_log_now(const dw_log *log);
uint64_t dw_log_tick(dw_log *log);

/* 0 if memory has run out. */
dw_entry_id dw_log_add(dw_log *log, const dw_log_entry *entry);

/* NULL for 0, and for one that has been overwritten. It lasts until the next is added. */
dw_log_entry *dw_log_find(const dw_log *log, dw_entry_id id);

/* The next that is still there after `id`, which may be 0; or 0. */
dw_entry_id dw_log_next(const dw_log *log, dw_entry_id id);

static inline uint64_t dw_log_left_out(const dw_log *log)
{
    return log->made > log->most_entries ? log->made - log->most_entries : 0;
}

/* Finds a row, or adds it without a name unless it is a unit's. May be DW_NO_ROW. */
uint32_t dw_log_row(dw_log *log, dw_row_kind kind, uint32_t rank, uint32_t number,
                    const char *unit);

static inline dw_log *dw_log_of(const dw_cluster *cluster)
{
    return cluster->observer_state[DW_OBSERVER_TRACE];
}

static inline uint32_t dw_row_of(const dw_warp *warp)
{
    return warp->cta->rank * warp->cta->cluster->run->cta_warps + warp->index;
}

#endif
