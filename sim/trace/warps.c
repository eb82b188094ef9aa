/* A warp's row: its life, what it does, and its waits. It waits when none of its lanes can run. */
#include "trace/parts.h"

static const char *const wait_names[] = {[DW_AWAITS_OTHER] = "waits",
                                         [DW_AWAITS_LANES] = "waits for its other lanes",
                                         [DW_AWAITS_WARPGROUP] = "waits for its warpgroup",
                                         [DW_AWAITS_REGISTERS] = "waits for registers",
                                         [DW_AWAITS_BARRIER] = "waits for",
                                         [DW_AWAITS_CLUSTER] = "waits for",
                                         [DW_AWAITS_MBARRIER] = "waits for",
                                         [DW_AWAITS_MEMORY] = "polls memory",
                                         [DW_AWAITS_TIME] = "sleeps",
                                         [DW_AWAITS_DELIVERY] = "waits for a delivery"};

dw_log_entry dw_trace_deed(const dw_thread *thread, dw_entry_kind kind, const char *name)
{
    return (dw_log_entry){.kind = kind,
                          .row = dw_row_of(thread->warp),
                          .barrier = DW_NO_ROW,
                          .warp = dw_row_of(thread->warp),
                          .name = name,
                          .where = thread->where,
                          .lanes = 1U << thread->lane};
}

/* Collectives are gathered for all the time, which is of interest only if it never ends. */
static bool is_gathering(const dw_wait *wait)
{
    return wait->kind->awaits == DW_AWAITS_LANES || wait->kind->awaits == DW_AWAITS_WARPGROUP;
}

/* Those that one cause ends, end together. */
static void end_wait(dw_log *log, dw_warp_log *warp, dw_entry_id cause)
{
    if (warp->wait.name != NULL) {
        warp->wait.end = warp->resumed != 0 ? warp->resumed
                         : cause != 0       ? dw_log_now(log)
                                            : dw_log_tick(log);
        warp->wait.cause = cause;
        if (warp->wait.open != 0 || !is_gathering(&warp->awaited)) {
            (void)dw_log_add(log, &warp->wait);
        }
        warp->wait.name = NULL;
    }
}

dw_entry_id dw_trace_recent(const dw_warp_log *warp, uint32_t age)
{
    return age < warp->recent_count
               ? warp->recent[(warp->recent_count - 1 - age) % DW_RECENT_ENTRIES]
               : 0;
}

static bool is_like(const dw_log_entry *a, const dw_log_entry *b)
{
    return a->name == b->name && a->barrier == b->barrier && a->phase == b->phase &&
           a->batch == b->batch && (a->where == b->where || a->batch != 0);
}

/* Without a phase or a batch to go by, a lane joins the first entry after its own last. */
static dw_entry_id entry_to_join(const dw_log *log, const dw_log_entry *deed)
{
    dw_entry_id found = 0;
    for (uint32_t age = 0; age < DW_RECENT_ENTRIES; age++) {
        const dw_entry_id id = dw_trace_recent(&log->warps[deed->warp], age);
        const dw_log_entry *entry = dw_log_find(log, id);
        if (entry == NULL || !is_like(entry, deed)) {
            continue;
        }
        if (deed->batch != 0 || deed->barrier != DW_NO_ROW) {
            return id;
        }
        if ((entry->lanes & deed->lanes) != 0) {
            break;
        }
        found = id;
    }
    return found;
}

dw_entry_id dw_trace_note(dw_log *log, dw_log_entry deed)
{
    dw_warp_log *warp = &log->warps[deed.warp];
    end_wait(log, warp, 0);
    warp->chain = 0;
    deed.begin = deed.end = dw_log_tick(log);
    dw_entry_id id = entry_to_join(log, &deed);
    dw_log_entry *entry = dw_log_find(log, id);
    if (entry == NULL) {
        id = dw_log_add(log, &deed);
        warp->recent[warp->recent_count++ % DW_RECENT_ENTRIES] = id;
        return id;
    }
    entry->end = deed.end;
    entry->lanes |= deed.lanes;
    entry->count += deed.count;
    entry->open += deed.open;
    entry->bytes += deed.bytes;
    return id;
}

/* The lane that holds up the warp, or NULL if one can run. A lane that is parked for no reason
 * only awaits its turn in a search. */
static const dw_thread *waiter_of(const dw_warp *warp)
{
    const dw_thread *waiter = NULL;
    for (uint32_t lanes = warp->live; lanes != 0; lanes &= lanes - 1) {
        const dw_thread *lane = &warp->lanes[dw_lowest_bit(lanes)];
        if (lane->state < DW_THREAD_BLOCKED || lane->wait.kind == NULL) {
            return NULL;
        }
        if (waiter == NULL || (is_gathering(&waiter->wait) && !is_gathering(&lane->wait))) {
            waiter = lane;
        }
    }
    return waiter;
}

static void begin_wait(dw_log *log, dw_warp_log *own, const dw_thread *waiter)
{
    own->awaited = waiter->wait;
    own->chain = is_gathering(&waiter->wait) ? own->chain : 0;
    own->wait = dw_trace_deed(waiter, DW_ENTRY_WAIT, wait_names[waiter->wait.kind->awaits]);
    own->wait.begin = dw_log_tick(log);
    for (uint32_t lanes = waiter->warp->live; lanes != 0; lanes &= lanes - 1) {
        const dw_thread *lane = &waiter->warp->lanes[dw_lowest_bit(lanes)];
        own->wait.lanes |= (uint32_t)(lane->wait.kind == waiter->wait.kind &&
                                      lane->wait.object == waiter->wait.object)
                           << lane->lane;
    }
    dw_trace_concern_wait(log, &own->wait, waiter);
}

/* A poll that found nothing new is still the same wait. */
static void review(dw_log *log, const dw_warp *warp)
{
    dw_warp_log *own = &log->warps[dw_row_of(warp)];
    const dw_thread *waiter = waiter_of(warp);
    const bool goes_on = waiter != NULL && own->wait.name != NULL &&
                         waiter->wait.kind == own->awaited.kind &&
                         waiter->wait.object == own->awaited.object &&
                         (own->resumed == 0 || own->progress == log->cluster->polls.progress);
    if (!goes_on) {
        end_wait(log, own, 0);
    }
    if (!goes_on && waiter != NULL) {
        begin_wait(log, own, waiter);
    }
    own->resumed = 0;
    if (warp->live == 0 && log->rows[dw_row_of(warp)].end == 0) {
        dw_log_entry exit = dw_trace_deed(warp->lanes, DW_ENTRY_ARRIVAL, "exits");
        exit.lanes = 0;
        exit.where = DW_NOWHERE;
        log->cause = dw_trace_note(log, exit);
        log->rows[exit.row].end = dw_log_tick(log);
    }
}

static void resume(dw_log *log, const dw_warp *warp)
{
    const dw_cta *cta = warp->cta;
    if (log->rows[dw_row_of(warp)].begin == 0) {
        const uint64_t start = dw_log_tick(log);
        for (uint32_t index = 0; index < cta->cluster->run->cta_warps; index++) {
            log->rows[dw_row_of(&cta->warps[index])].begin = start;
        }
    }
    dw_warp_log *own = &log->warps[dw_row_of(warp)];
    if (own->wait.name != NULL) {
        own->resumed = dw_log_tick(log);
        own->progress = cta->cluster->polls.progress;
    }
}

void dw_trace_thread_picked(dw_cluster *cluster, const dw_thread *next)
{
    dw_log *log = dw_log_of(cluster);
    if (log == NULL) {
        return;
    }
    const dw_warp *before = log->running != NULL ? log->running->warp : NULL;
    const dw_warp *after = next != NULL ? next->warp : NULL;
    if (before != NULL && before != after) {
        review(log, before);
    }
    if (after != NULL && before != after) {
        resume(log, after);
    }
    log->running = next;
}

void dw_trace_wake(dw_log *log, uint32_t barrier)
{
    /* A warp that exits completes the barriers that waited only for it. */
    if (log->landings == 0 && log->running != NULL && log->running->warp->live == 0) {
        review(log, log->running->warp);
    }
    (void)dw_log_tick(log);
    for (uint32_t row = 0; row < log->warp_count; row++) {
        if (log->warps[row].wait.barrier == barrier) {
            end_wait(log, &log->warps[row], log->warps[row].resumed == 0 ? log->cause : 0);
        }
    }
}

void dw_trace_last_waits(dw_log *log)
{
    const uint32_t warps = log->cluster->run->cta_warps;
    for (uint32_t row = 0; row < log->warp_count; row++) {
        if (log->rows[row].begin != 0) {
            review(log, &log->cluster->ctas[row / warps].warps[row % warps]);
        }
    }
    for (uint32_t row = 0; row < log->warp_count; row++) {
        log->warps[row].wait.open = 1;
        end_wait(log, &log->warps[row], 0);
    }
}

static void mark(const dw_thread *thread, dw_entry_kind kind, const char *name)
{
    dw_log *log = dw_log_of(thread->cluster);
    if (log != NULL) {
        (void)dw_trace_note(log, dw_trace_deed(thread, kind, name));
    }
}

void dw_trace_fence(const dw_thread *thread, dw_order order, dw_scope scope)
{
    (void)order;
    (void)scope;
    mark(thread, DW_ENTRY_MARK, "fence");
}

void dw_trace_proxy_fence(const dw_thread *thread, dw_proxy_space space)
{
    (void)space;
    mark(thread, DW_ENTRY_MARK, "fence.proxy.async");
}

void dw_trace_init_fence(const dw_thread *thread)
{
    mark(thread, DW_ENTRY_MARK, "fence.mbarrier_init");
}

void dw_trace_copies_completed(const dw_thread *thread, uint32_t copies)
{
    (void)copies;
    mark(thread, DW_ENTRY_MARK, "cp.async.wait_group");
}

void dw_trace_bulk_groups_completed(const dw_thread *thread, uint32_t groups, bool only_reads)
{
    (void)groups;
    mark(thread, DW_ENTRY_MARK,
         only_reads ? "cp.async.bulk.wait_group.read" : "cp.async.bulk.wait_group");
}
