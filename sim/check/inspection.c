#include "check/inspection.h"

#include "check/lockstep.h"
#include "check/plain.h"
#include "check/proxies.h"
#include "check/same_value.h"
#include "engine/pages.h"

static bool is_read_of_put(const dw_deed *read, const dw_deed *put)
{
    return read->kind == DW_READ && read->bytes + DW_PUT_WORD == put->bytes;
}

static bool are_atomic(const dw_deed *a, const dw_deed *b)
{
    return a->bytes == b->bytes ? a->bytes != 0 && a->origin != DW_ORIGIN_PUT
                                : is_read_of_put(a, b) || is_read_of_put(b, a);
}

static bool is_morally_strong(const dw_party *now, const dw_deed *past, uint16_t thread)
{
    const dw_reach distance = dw_distance(&now->deed, now->thread, past, thread);
    return are_atomic(past, &now->deed) && past->reach >= distance && now->deed.reach >= distance;
}

/* A bulk reduction lands when a wait demands it, which is no move. */
static uint32_t order_dependence(const dw_deed *strong)
{
    return dw_is_generic(strong) ? DW_DEPENDS_ON_MOVES : DW_DEPENDS_BEYOND_MOVES;
}

static void judge(const dw_inspection *seen, dw_ordering ordering, const dw_deed *past,
                  uint16_t thread)
{
    const dw_accessor *now = &seen->now;
    const bool strong = is_morally_strong(&now->party, past, thread);
    if (!strong) {
        dw_report_conflict(now, seen->offset, &(dw_party){*past, thread},
                           ordering == DW_ORDERED_BY_IDIOM);
    } else if (ordering == DW_UNORDERED &&
               (past->commutes == 0 || past->commutes != now->party.deed.commutes)) {
        dw_depends_on_schedule(now->thread->cluster, order_dependence(past));
    }
}

/* Strong accesses that cannot race matter only while the launch may still have one outcome. */
static bool is_settled(const dw_accessor *now, const dw_record_body *head, uint16_t thread)
{
    const dw_deed *deed = &now->party.deed;
    if (deed->bytes == 0 || head->chain.bytes != deed->bytes || deed->origin == DW_ORIGIN_PUT) {
        return false;
    }
    const dw_reach distance = dw_distance(deed, now->party.thread, &head->deed, thread);
    const dw_reach spread = distance > head->chain.spread ? distance : head->chain.spread;
    return head->chain.reach >= spread && deed->reach >= spread &&
           ((deed->commutes != 0 && deed->commutes == head->chain.commutes) ||
            (dw_dependence_of(now->thread->cluster->run) & order_dependence(deed)) != 0);
}

/* Returns whether the view alone orders all that matters. */
static bool scan_records(const dw_inspection *seen, dw_link link)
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
        if (conflicts && ordering != DW_UNORDERED && !dw_is_generic(&now->party.deed)) {
            dw_check_proxies(now, seen->offset, past, link.thread);
        }
    }
    return all_in_view;
}

static void scan(const dw_inspection *seen, dw_link chain)
{
    const dw_accessor *now = &seen->now;
    dw_record_supply *supply = &now->space->supply;
    const dw_record_body *head = dw_record_at(supply->pool, chain);
    const bool reads = now->party.deed.kind == DW_READ;
    if (chain.record == 0 || (reads && head->chain.commutes == DW_ALL_READS) ||
        is_settled(now, head, chain.thread)) {
        return;
    }
    if (head->chain.length < DW_LONG_CHAIN || now->own->view == NULL) {
        (void)scan_records(seen, chain);
        return;
    }
    const uint64_t key = (now->own->view->serial * 2 + reads) * 2 + dw_is_generic(&now->party.deed);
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
static bool follows_one_of(const dw_accessor *now, dw_link link)
{
    const dw_record_pool *pool = now->space->supply.pool;
    for (link = find(now, link, true); link.record != 0;
         link = find(now, dw_next_link(pool, link), true)) {
        if (dw_is_generic(&now->party.deed) ||
            dw_is_fenced(now, &dw_record_at(pool, link)->deed, link.thread)) {
            return true;
        }
    }
    return false;
}

static void scan_weak_writes(const dw_inspection *seen, dw_link chain)
{
    if (dw_record_at(seen->now.space->supply.pool, chain)->chain.length < 2 ||
        !follows_one_of(&seen->now, chain)) {
        scan(seen, chain);
    }
}

/* gcc has no hook for `*pointer = function()` with a struct, and code without hooks has none at
 * all. Such a write shows only in that the poison is gone. */
static bool finds_hidden_write(const dw_inspection *seen, size_t bytes)
{
    const dw_place *place = seen->now.place;
    if (place->cta == NULL || seen->now.party.deed.kind == DW_WRITE) {
        return false;
    }
    for (size_t i = seen->offset; i < seen->offset + bytes; i++) {
        if (place->host[i] != DW_POISON) {
            dw_depends_on_schedule(seen->now.thread->cluster, DW_DEPENDS_ON_HIDDEN_WRITE);
            return true;
        }
    }
    return false;
}

static void note_written(dw_inspection *seen, const dw_open_page *open, uint32_t cell)
{
    const dw_link strong = dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell);
    const bool written =
        dw_shadow_get(open->page, DW_WEAK_WRITES, cell).record != 0 ||
        (strong.record != 0 &&
         dw_record_at(open->supply->pool, strong)->chain.commutes != DW_ALL_READS) ||
        finds_hidden_write(seen, (size_t)1 << open->page->cell_shift);
    seen->some_written |= written;
    seen->some_unwritten |= !written;
}

void dw_inspect_writes_before(dw_inspection *seen, const dw_open_page *open, uint32_t cell)
{
    note_written(seen, open, cell);
    scan_weak_writes(seen, dw_shadow_get(open->page, DW_WEAK_WRITES, cell));
    scan(seen, dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell));
}

static void inspect_read(dw_inspection *seen, dw_open_page *open, uint32_t cell)
{
    const dw_party *party = &seen->now.party;
    const dw_link weak = dw_shadow_get(open->page, DW_WEAK_WRITES, cell);
    const dw_link strong = dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell);
    if (strong.record == 0 && party->deed.bytes == 0 && dw_rereads_own_store(&seen->now, weak)) {
        seen->some_written = true;
        return;
    }
    dw_inspect_writes_before(seen, open, cell);
    dw_chain_add(&seen->now, open, party->deed.bytes != 0 ? DW_STRONG_ACCESSES : DW_WEAK_READS,
                 cell);
}

static bool repeats_store(const dw_inspection *seen, const dw_record_pool *pool, dw_link weak)
{
    const dw_accessor *now = &seen->now;
    if (seen->repeated != DW_NOWHERE) {
        const dw_deed *last = &dw_record_at(pool, weak)->deed;
        return last->where == seen->repeated && last->cluster == now->party.deed.cluster &&
               find(now, weak, false).record != 0;
    }
    const dw_link rival = seen->may_repeat_value ? find(now, weak, false) : (dw_link){0, 0};
    return rival.record != 0 &&
           dw_may_repeat_value(now, seen->transfer,
                               &(dw_party){dw_record_at(pool, rival)->deed, rival.thread});
}

static void inspect_write(dw_inspection *seen, dw_open_page *open, uint32_t cell)
{
    const dw_accessor *now = &seen->now;
    const dw_link weak = dw_shadow_get(open->page, DW_WEAK_WRITES, cell);
    const bool repeats = repeats_store(seen, open->supply->pool, weak);
    seen->repeats |= repeats;
    if (!repeats) {
        scan(seen, weak);
        scan(seen, dw_shadow_get(open->page, DW_WEAK_READS, cell));
    }
    scan(seen, dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell));
    if (now->party.deed.bytes != 0) {
        dw_check_lockstep(now, dw_shadow_get(open->page, DW_STRONG_ACCESSES, cell));
    }
    if (now->party.deed.bytes != 0 || repeats) {
        dw_chain_add(now, open, repeats ? DW_WEAK_WRITES : DW_STRONG_ACCESSES, cell);
    } else {
        dw_chain_restart(now, open, cell);
    }
}

__attribute__((noinline)) void dw_inspect_cell(dw_inspection *seen, dw_open_page *open,
                                               uint32_t cell)
{
    if (seen->now.party.deed.kind == DW_READ) {
        inspect_read(seen, open, cell);
    } else {
        note_written(seen, open, cell);
        inspect_write(seen, open, cell);
    }
}

DW_INLINE uint32_t visit_cell(dw_inspection *seen, dw_open_page *open, uint32_t cell, uint32_t end)
{
    (void)end;
    const dw_deed *deed = &seen->now.party.deed;
    if (deed->bytes != 0 || !dw_is_generic(deed) ||
        !dw_add_if_plain(seen, open, cell, deed->kind == DW_READ)) {
        dw_inspect_cell(seen, open, cell);
    }
    return 1;
}

__attribute__((noinline)) void dw_inspect(dw_inspection *seen)
{
    dw_visit_cells(seen, seen->now.place->bytes, visit_cell);
}
