#include "check/races.h"

#include "check/chains.h"
#include "check/ordering.h"
#include "check/peers.h"
#include "check/phases.h"
#include "check/race_report.h"
#include "check/same_value.h"
#include "engine/cluster.h"

/* Shorter chains are quicker to scan than to look up. */
enum { LONG_CHAIN = 8 };

typedef struct inspection {
    dw_accessor now;
    const dw_transfer *transfer; /* if the access is async */
    bool may_repeat_value;       /* a store, which is no race with one of the same value */
    size_t offset;               /* of the cell, from the access's start */
    uint32_t written_cells;
    uint32_t unwritten_cells;
} inspection;

static bool is_morally_strong(const dw_party *now, const dw_deed *past, uint16_t thread)
{
    const dw_reach distance = dw_distance(&now->deed, now->thread, past, thread);
    return past->bytes != 0 && past->bytes == now->deed.bytes && past->reach >= distance &&
           now->deed.reach >= distance;
}

static void judge(const inspection *seen, dw_ordering ordering, const dw_deed *past,
                  uint16_t thread)
{
    const dw_accessor *now = &seen->now;
    const bool strong = is_morally_strong(&now->party, past, thread);
    if (!strong) {
        dw_report_conflict(now, seen->offset, &(dw_party){*past, thread},
                           ordering == DW_ORDERED_BY_IDIOM);
    } else if (ordering == DW_UNORDERED &&
               (past->commutes == 0 || past->commutes != now->party.deed.commutes)) {
        dw_depends_on_schedule(now->thread->cluster, DW_DEPENDS_ON_MOVES);
    }
}

/* Strong accesses that cannot race matter only while the launch may still have one outcome. */
static bool is_settled(const dw_accessor *now, const dw_record_body *head, uint16_t thread)
{
    const dw_deed *deed = &now->party.deed;
    if (deed->bytes == 0 || head->chain.bytes != deed->bytes) {
        return false;
    }
    const dw_reach distance = dw_distance(deed, now->party.thread, &head->deed, thread);
    const dw_reach spread = distance > head->chain.spread ? distance : head->chain.spread;
    return head->chain.reach >= spread && deed->reach >= spread &&
           ((deed->commutes != 0 && deed->commutes == head->chain.commutes) ||
            (dw_dependence_of(now->thread->cluster->run) & DW_DEPENDS_ON_MOVES) != 0);
}

/* Returns whether the view alone orders all that matters. */
static bool scan_records(const inspection *seen, dw_link link)
{
    const dw_accessor *now = &seen->now;
    const dw_record_pool *pool = now->space->supply.pool;
    const bool reads = now->party.deed.kind == DW_READ;
    bool all_in_view = true;
    /* Whatever follows a strong read follows the writes that it observed, even if it is relaxed. */
    bool observed = false;
    /* A launch that has failed need not list every party. */
    for (uint32_t races = 0; link.record != 0 && races < DW_MAX_CTA_THREADS && !(observed && reads);
         link = dw_next_link(pool, link)) {
        const dw_deed *past = &dw_record_at(pool, link)->deed;
        const bool conflicts = past->kind == DW_READ ? !reads : !observed;
        if (!conflicts && observed) {
            continue;
        }
        const dw_ordering ordering = dw_ordering_of(now, past, link.thread);
        const bool observer = past->observes && ordering >= DW_ORDERED_BY_VIEW;
        all_in_view &= ordering == DW_ORDERED_BY_VIEW || !(conflicts || observer);
        observed |= observer;
        if (conflicts && ordering <= DW_ORDERED_BY_IDIOM) {
            judge(seen, ordering, past, link.thread);
            races += ordering == DW_UNORDERED && !is_morally_strong(&now->party, past, link.thread);
        }
    }
    return all_in_view;
}

static void scan(const inspection *seen, dw_link chain)
{
    const dw_accessor *now = &seen->now;
    dw_record_supply *supply = &now->space->supply;
    const dw_record_body *head = dw_record_at(supply->pool, chain);
    const bool reads = now->party.deed.kind == DW_READ;
    if (chain.record == 0 || (reads && head->chain.commutes == DW_ALL_READS) ||
        is_settled(now, head, chain.thread)) {
        return;
    }
    if (head->chain.length < LONG_CHAIN || now->own->view == NULL) {
        (void)scan_records(seen, chain);
        return;
    }
    const uint64_t key = now->own->view->serial * 2 + reads;
    dw_known_scan *known = &now->space->scans[chain.record % DW_KNOWN_SCANS];
    const bool is_known = known->chain.record == chain.record &&
                          known->chain.thread == chain.thread && known->key == key;
    if (!is_known && scan_records(seen, chain)) {
        dw_record_share(supply, chain.record, 1);
        dw_record_release(supply, known->chain.record);
        *known = (dw_known_scan){chain, key};
    }
}

/* The first record of a chain that is, or is not, ordered before the access. */
static dw_link find(const dw_accessor *now, dw_link link, bool ordered)
{
    const dw_record_pool *pool = now->space->supply.pool;
    while (link.record != 0 && (dw_ordering_of(now, &dw_record_at(pool, link)->deed, link.thread) !=
                                DW_UNORDERED) != ordered) {
        link = dw_next_link(pool, link);
    }
    return link;
}

/* Several weak writes in one chain all stored the same value, so following any one will do. */
static void scan_weak_writes(const inspection *seen, dw_link chain)
{
    const dw_record_pool *pool = seen->now.space->supply.pool;
    const bool reads = seen->now.party.deed.kind == DW_READ;
    if (!reads || dw_record_at(pool, chain)->chain.length < 2 ||
        find(&seen->now, chain, true).record == 0) {
        scan(seen, chain);
    }
}

static void inspect_read(inspection *seen, dw_open_page *open, uint32_t cell)
{
    const dw_party *party = &seen->now.party;
    const dw_link weak = dw_shadow_get(open->page, DW_WEAK_WRITES, cell);
    const dw_record_body *write = dw_record_at(open->supply->pool, weak);
    const dw_link strong = dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell);
    /* Whatever races with this read races with the thread's own store just before it. */
    if (weak.record != 0 && strong.record == 0 && party->deed.bytes == 0 &&
        weak.thread == party->thread && write->deed.time == party->deed.time &&
        write->deed.cluster == party->deed.cluster && write->deed.actor == DW_THREAD_ACTORS &&
        party->deed.actor == DW_THREAD_ACTORS) {
        return;
    }
    scan_weak_writes(seen, weak);
    scan(seen, strong);
    dw_chain_add(&seen->now, open, party->deed.bytes != 0 ? DW_STRONG_ACCESSES : DW_WEAK_READS,
                 cell);
}

static void inspect_write(inspection *seen, dw_open_page *open, uint32_t cell)
{
    const dw_accessor *now = &seen->now;
    const dw_link weak = dw_shadow_get(open->page, DW_WEAK_WRITES, cell);
    const dw_link rival = seen->may_repeat_value ? find(now, weak, false) : (dw_link){0, 0};
    const bool repeats =
        rival.record != 0 &&
        dw_may_repeat_value(
            now, seen->transfer,
            &(dw_party){dw_record_at(open->supply->pool, rival)->deed, rival.thread});
    if (!repeats) {
        scan(seen, weak);
        scan(seen, dw_shadow_get(open->page, DW_WEAK_READS, cell));
    }
    scan(seen, dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell));
    if (now->party.deed.bytes != 0 || repeats) {
        dw_chain_add(now, open, repeats ? DW_WEAK_WRITES : DW_STRONG_ACCESSES, cell);
    } else {
        dw_chain_restart(now, open, cell);
    }
}

static void inspect_page(inspection *seen, dw_open_page *open, size_t offset, size_t bytes)
{
    const uint32_t shift = open->page->cell_shift;
    const uint32_t first = (uint32_t)(offset % DW_SHADOW_PAGE_BYTES) >> shift;
    for (uint32_t cell = first; cell < first + (bytes >> shift); cell++) {
        const dw_link strong = dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell);
        const bool written =
            dw_shadow_get(open->page, DW_WEAK_WRITES, cell).record != 0 ||
            (strong.record != 0 &&
             dw_record_at(open->supply->pool, strong)->chain.commutes != DW_ALL_READS);
        seen->written_cells += written;
        seen->unwritten_cells += !written;
        if (seen->now.party.deed.kind == DW_READ) {
            inspect_read(seen, open, cell);
        } else {
            inspect_write(seen, open, cell);
        }
        seen->offset += (size_t)1 << shift;
    }
}

static void inspect(inspection *seen)
{
    const dw_place *place = seen->now.place;
    dw_cluster *cluster = seen->now.thread->cluster;
    const dw_run *run = cluster->run;
    const bool global = place->space == DW_SPACE_GLOBAL;
    dw_shadow *shadow =
        global ? &dw_checker_of(cluster)->shadows[place->allocation - run->heap.allocations]
               : &dw_cta_watch_of(place->cta)->shadow;
    const size_t start =
        (size_t)(place->host - (global ? place->allocation->base : place->cta->window));
    while (seen->offset < place->bytes) {
        const size_t offset = start + seen->offset;
        const size_t room = DW_SHADOW_PAGE_BYTES - offset % DW_SHADOW_PAGE_BYTES;
        const size_t bytes =
            place->bytes - seen->offset < room ? place->bytes - seen->offset : room;
        dw_open_page open =
            dw_shadow_open(shadow, global ? place->allocation->bytes : run->shared_end,
                           &seen->now.space->supply, offset, bytes);
        if (open.page != NULL) {
            inspect_page(seen, &open, offset, bytes);
            dw_shadow_close(&open);
        }
        if (open.page == NULL || open.failed) {
            dw_cluster_out_of_memory(cluster);
        }
    }
}

static inspection begin(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    dw_cluster_watch *watch = dw_watch_of(thread->cluster);
    const dw_thread_watch *own = dw_thread_watch_of(thread);
    const bool strong = access->order != DW_WEAK;
    const dw_deed deed = {thread->where,
                          (uint32_t)thread->cluster->index,
                          own->released_at + 1,
                          DW_THREAD_ACTORS,
                          strong && access->kind != DW_WRITE && !access->is_reduction,
                          (uint8_t)access->kind,
                          strong ? (uint8_t)dw_reach_of(access->scope) : 0,
                          strong ? (uint8_t)place->bytes : 0,
                          strong && access->kind == DW_READ ? DW_ALL_READS
                                                            : (uint8_t)access->commutes};
    return (inspection){.now = {thread,
                                own,
                                place,
                                place->space == DW_SPACE_GLOBAL ? &watch->global : &watch->shared,
                                {deed, (uint16_t)dw_actor_id(thread)}},
                        .may_repeat_value = !strong && !access->opaque};
}

/* A struct's padding is never written, so an access that may be a struct's needs only one byte.
 * Without hooks, most writes go unseen. */
static void check_written(const inspection *seen, bool aggregate)
{
    const dw_place *place = seen->now.place;
    if (place->cta != NULL && seen->now.thread->cluster->run->kernel->has_hooks &&
        seen->now.party.deed.kind != DW_WRITE && seen->unwritten_cells > 0 &&
        !(aggregate && seen->written_cells > 0)) {
        dw_report_unwritten(&seen->now);
    }
}

void dw_check_access(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    if (dw_watch_of(thread->cluster)->question.thread != NULL) {
        dw_answer_question(thread->cluster, thread, access->kind == DW_READ ? place->bytes : 0);
    }
    if (place->space == DW_SPACE_PEER_SHARED) {
        dw_check_visit(thread, place->cta, dw_shared_offset(place));
    }
    inspection seen = begin(thread, place, access);
    inspect(&seen);
    check_written(&seen, access->aggregate);
    /* Only now: what an access acquires does not stop it from coming earlier in another schedule.
     */
    const bool strong = access->order != DW_WEAK;
    if (seen.now.party.deed.observes) {
        dw_order_read(thread, place, access);
    }
    if (strong && access->kind != DW_READ) {
        dw_order_write(thread, place, access);
    }
}

static void check_end(const dw_transfer *transfer, const dw_place *place, const dw_access *access)
{
    inspection seen = begin(transfer->operation.issuer.thread, place, access);
    dw_deed *deed = &seen.now.party.deed;
    seen.transfer = transfer;
    if (transfer->signals != NULL) {
        dw_delivery_stamp(transfer->signals, deed);
    } else {
        deed->actor = DW_COPY_ACTORS;
        deed->time = transfer->serial;
    }
    inspect(&seen);
    check_written(&seen, false);
}

void dw_check_transfer(const dw_transfer *transfer)
{
    dw_races_settle(transfer->operation.issuer.thread->cluster);
    if (transfer->from.bytes > 0) {
        check_end(transfer, &transfer->from, &(dw_access){.kind = DW_READ});
    }
    const dw_access reduction = {.kind = DW_UPDATE,
                                 .order = DW_RELAXED,
                                 .scope = DW_SCOPE_CLUSTER,
                                 .commutes = transfer->commutes};
    check_end(transfer, &transfer->to,
              transfer->reduces ? &reduction : &(dw_access){.kind = DW_WRITE});
}

void dw_races_settle(dw_cluster *cluster)
{
    dw_answer_question(cluster, NULL, 0);
}
