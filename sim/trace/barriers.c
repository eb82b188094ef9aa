/* The rows of mbarriers, of a CTA's barriers and of the cluster's, and what warps do to them. The
 * last two have no phases in PTX; here each use is one, and threads are what is pending. */
#include "isa/mbarrier_object.h"
#include "trace/parts.h"

/* The seal is the state's first member. */
static const dw_mbarrier_state *state_of(const dw_seal *bar)
{
    return (const dw_mbarrier_state *)bar;
}

static uint32_t row_of(dw_log *log, const dw_mbarrier_state *bar)
{
    const uint32_t row = dw_log_row(log, DW_ROW_MBARRIER, bar->cta->rank, bar->offset, NULL);
    if (row != DW_NO_ROW && log->rows[row].name.text[0] == '\0') {
        log->rows[row].name = dw_mbarrier_name(bar, bar->cta);
    }
    return row;
}

static uint32_t cluster_row(dw_log *log)
{
    return dw_log_row(log, DW_ROW_CLUSTER_BARRIER, 0, 0, NULL);
}

void dw_trace_concern(dw_log *log, dw_log_entry *entry, const dw_seal *bar)
{
    entry->barrier = row_of(log, state_of(bar));
    entry->phase = state_of(bar)->phase;
}

void dw_trace_concern_wait(dw_log *log, dw_log_entry *entry, const dw_thread *waiter)
{
    const dw_wait *wait = &waiter->wait;
    switch (wait->kind->awaits) {
    case DW_AWAITS_MBARRIER:
        dw_trace_concern(log, entry, wait->object);
        entry->parity = wait->operand == DW_WAITS_BY_TOKEN ? 0 : (uint8_t)(wait->operand + 1);
        return;
    case DW_AWAITS_BARRIER: entry->barrier = log->warps[entry->warp].barrier; break;
    case DW_AWAITS_CLUSTER: entry->barrier = cluster_row(log); break;
    default: return;
    }
    entry->phase = entry->barrier != DW_NO_ROW ? log->rows[entry->barrier].counts.phase : 0;
}

/* The lanes of one arrival make one change. */
static void set_counts(dw_log *log, uint32_t index, dw_log_entry counts)
{
    if (index == DW_NO_ROW) {
        return;
    }
    dw_row *row = &log->rows[index];
    counts.kind = DW_ENTRY_COUNTS;
    counts.row = index;
    counts.cause = log->cause;
    counts.begin = counts.end = dw_log_tick(log);
    dw_log_entry *last = dw_log_find(log, row->counts_id);
    if (last != NULL && last->cause == counts.cause && last->phase == counts.phase) {
        *last = counts;
    } else {
        row->counts_id = dw_log_add(log, &counts);
    }
    row->counts = counts;
}

void dw_trace_counts(dw_log *log, const dw_seal *bar)
{
    const dw_mbarrier_state *state = state_of(bar);
    const uint32_t row = row_of(log, state);
    const dw_log_entry *known = row != DW_NO_ROW ? &log->rows[row].counts : NULL;
    if (known != NULL && (known->count != state->pending || known->bytes != state->tx)) {
        set_counts(log, row,
                   (dw_log_entry){.phase = state->phase,
                                  .count = state->pending,
                                  .expected = state->expected,
                                  .bytes = state->tx});
    }
}

static void complete(dw_log *log, uint32_t row, uint32_t expected)
{
    if (row != DW_NO_ROW) {
        dw_trace_wake(log, row);
        const uint64_t phase = log->rows[row].counts.phase + 1;
        set_counts(log, row,
                   (dw_log_entry){.phase = phase, .count = expected, .expected = expected});
        log->rows[row].counts_id = 0; /* what follows must not move the phase's start */
    }
}

void dw_trace_mbarrier_changed(dw_actor actor, const dw_seal *bar, dw_mbarrier_change change,
                               uint32_t amount)
{
    static const char *const names[] = {[DW_MBARRIER_BEGUN] = "initializes",
                                        [DW_MBARRIER_ARRIVED_ON] = "arrives on",
                                        [DW_MBARRIER_BYTES_EXPECTED] = "expects bytes on",
                                        [DW_MBARRIER_BYTES_COMPLETED] = "completes bytes on"};
    dw_log *log = dw_log_of(state_of(bar)->cta->cluster);
    if (log == NULL) {
        return;
    }
    if (log->landings == 0 && actor.thread->cluster == log->cluster) {
        dw_log_entry deed = dw_trace_deed(
            actor.thread, change == DW_MBARRIER_BEGUN ? DW_ENTRY_MARK : DW_ENTRY_ARRIVAL,
            names[change]);
        dw_trace_concern(log, &deed, bar);
        deed.count = change < DW_MBARRIER_BYTES_EXPECTED ? amount : 0;
        deed.bytes = amount - deed.count;
        log->cause = dw_trace_note(log, deed);
    }
    dw_trace_counts(log, bar);
}

void dw_trace_mbarrier_inval(const dw_thread *thread, dw_seal *bar)
{
    dw_log *log = dw_log_of(thread->cluster);
    if (log != NULL) {
        dw_log_entry deed = dw_trace_deed(thread, DW_ENTRY_MARK, "invalidates");
        dw_trace_concern(log, &deed, bar);
        log->cause = dw_trace_note(log, deed);
        set_counts(log, deed.barrier, (dw_log_entry){.phase = deed.phase});
        /* Nothing that follows may join an entry from the barrier's former life. */
        for (uint32_t row = 0; row < log->warp_count; row++) {
            log->warps[row].recent_count = 0;
        }
    }
}

void dw_trace_phase_completed(dw_seal *bar, dw_actor last, const dw_async *in_flight)
{
    (void)last;
    (void)in_flight;
    dw_log *log = dw_log_of(state_of(bar)->cta->cluster);
    if (log != NULL) {
        complete(log, row_of(log, state_of(bar)), state_of(bar)->expected);
    }
}

/* A wait that passes without blocking is shown too: it may be the one that should not have. */
void dw_trace_phase_wait(const dw_thread *thread, dw_seal *bar, const dw_phase_wait *wait)
{
    dw_log *log = dw_log_of(thread->cluster);
    if (log != NULL && wait->passed && !wait->resumed) {
        dw_log_entry deed = dw_trace_deed(thread, DW_ENTRY_MARK, "passes");
        dw_trace_concern(log, &deed, bar);
        deed.parity = wait->by_parity ? (uint8_t)(2 - deed.phase % 2) : 0;
        (void)dw_trace_note(log, deed);
    }
}

/* `expected` may have shrunk since the last arrival, as warps exit. */
static void warp_arrives(dw_log *log, const dw_thread *lane, uint32_t row, uint32_t expected)
{
    if (row == DW_NO_ROW) {
        return;
    }
    const dw_log_entry known = log->rows[row].counts;
    const uint32_t arrived = known.expected - known.count + DW_WARP_SIZE;
    dw_log_entry deed = dw_trace_deed(lane, DW_ENTRY_ARRIVAL, "arrives on");
    deed.barrier = row;
    deed.phase = known.phase;
    deed.lanes = lane->warp->live;
    log->cause = dw_trace_note(log, deed);
    expected = expected > arrived ? expected : arrived;
    set_counts(
        log, row,
        (dw_log_entry){.phase = known.phase, .count = expected - arrived, .expected = expected});
}

static uint32_t live_threads(const dw_cta *cta)
{
    return dw_bit_count(cta->live_warps) * DW_WARP_SIZE;
}

void dw_trace_barrier_arrival(const dw_thread *first_lane, uint32_t id, uint32_t threads)
{
    dw_log *log = dw_log_of(first_lane->cluster);
    if (log != NULL) {
        const uint32_t row = dw_log_row(log, DW_ROW_BARRIER, first_lane->cta->rank, id, NULL);
        log->warps[dw_row_of(first_lane->warp)].barrier = row;
        warp_arrives(log, first_lane, row, threads != 0 ? threads : live_threads(first_lane->cta));
    }
}

static void complete_use(dw_log *log, uint32_t row)
{
    complete(log, row, row != DW_NO_ROW ? log->rows[row].counts.expected : 0);
}

void dw_trace_barrier_completed(const dw_cta *cta, uint32_t id, const uint32_t *waiting_lanes,
                                bool counted)
{
    (void)waiting_lanes;
    (void)counted;
    dw_log *log = dw_log_of(cta->cluster);
    if (log != NULL) {
        complete_use(log, dw_log_row(log, DW_ROW_BARRIER, cta->rank, id, NULL));
    }
}

void dw_trace_cluster_arrival(const dw_warp *warp, uint32_t relaxed_lanes)
{
    (void)relaxed_lanes;
    const dw_cluster *cluster = warp->cta->cluster;
    dw_log *log = dw_log_of(cluster);
    uint32_t expected = 0;
    for (uint32_t rank = 0; rank < cluster->run->cluster_ctas; rank++) {
        expected += live_threads(&cluster->ctas[rank]);
    }
    if (log != NULL) {
        warp_arrives(log, &warp->lanes[dw_lowest_bit(warp->live)], cluster_row(log), expected);
    }
}

void dw_trace_cluster_barrier_completed(dw_cluster *cluster)
{
    dw_log *log = dw_log_of(cluster);
    if (log != NULL) {
        complete_use(log, cluster_row(log));
    }
}
