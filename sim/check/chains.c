/* A past access may be dropped when anything that would race with it must also race with one that
 * is kept. Adding looks only at a chain's head, and tidies the rest each time its length has
 * doubled, so that it takes constant time on average. */
#include "check/chains.h"

#include <stdlib.h>

#include "engine/cluster.h"

enum { FIRST_TIDYING = 3 };

__attribute__((noinline)) static uint32_t make_record(dw_record_supply *supply,
                                                      const dw_party *party, dw_link rest,
                                                      uint8_t tidy_at, uint8_t spread)
{
    const dw_deed *deed = &party->deed;
    dw_chain_facts chain = {rest.record,    1, 0, tidy_at, spread, deed->reach, deed->bytes,
                            deed->commutes, 0};
    if (rest.record != 0) {
        const dw_chain_facts *next = &dw_record_at(supply->pool, rest)->chain;
        chain.length += next->length;
        chain.next_thread = (uint16_t)(rest.thread - party->thread);
        chain.reach = deed->reach < next->reach ? deed->reach : next->reach;
        chain.bytes = deed->bytes == next->bytes ? deed->bytes : 0;
        chain.commutes = deed->commutes == next->commutes ? deed->commutes : 0;
    }
    return dw_record_make(supply, deed, &chain);
}

/* A link for `party` in front of `rest`; its record is 0 if memory has run out. */
DW_INLINE dw_link prepend(dw_record_supply *supply, const dw_party *party, dw_link rest,
                          uint8_t tidy_at)
{
    uint8_t spread = DW_REACH_CTA;
    uint16_t next_thread = 0;
    if (rest.record != 0) {
        const dw_record_body *next = dw_record_at(supply->pool, rest);
        const dw_reach distance =
            dw_distance(&party->deed, party->thread, &next->deed, rest.thread);
        spread = distance > next->chain.spread ? (uint8_t)distance : next->chain.spread;
        next_thread = (uint16_t)(rest.thread - party->thread);
    }
    /* A chain's other facts follow from these. */
    const dw_link known = {*dw_known_record(supply, &party->deed, rest.record, next_thread),
                           party->thread};
    const dw_record_body *body = dw_record_at(supply->pool, known);
    if (known.record != 0 && body->chain.next_record == rest.record &&
        body->chain.next_thread == next_thread && body->chain.tidy_at == tidy_at &&
        body->chain.spread == spread && dw_is_same_deed(&body->deed, &party->deed)) {
        dw_record_share(supply, known.record, 1);
        return known;
    }
    return (dw_link){make_record(supply, party, rest, tidy_at, spread), party->thread};
}

/* Whether two deeds race with the same things, given the same ordering. */
static bool alike(const dw_deed *a, const dw_deed *b)
{
    return a->kind == b->kind && a->observes == b->observes && a->reach == b->reach &&
           a->bytes == b->bytes && a->commutes == b->commutes &&
           dw_is_generic(a) == dw_is_generic(b);
}

static const dw_legacy *fate_of(const dw_accessor *now, const dw_deed *deed)
{
    return atomic_load_explicit(&dw_checker_of(now->thread->cluster)->fates[deed->cluster],
                                memory_order_acquire);
}

/* Nothing can come after an access that its cluster never published. With a scope that holds the
 * whole grid, or none, one such access stands for all that are like it. */
DW_INLINE bool is_unorderable(const dw_accessor *now, const dw_deed *deed, uint16_t thread)
{
    const dw_legacy *fate = deed->cluster != now->party.deed.cluster ? fate_of(now, deed) : NULL;
    return fate != NULL && dw_clock_get(fate->published, DW_LOCAL_LEVELS,
                                        dw_actor_of_deed(deed, thread)) < deed->time;
}

typedef struct tidying {
    const dw_accessor *now;
    dw_access_class which;
    dw_party *kept;
    uint32_t count;
    const dw_deed *unorderable; /* the last one kept */
} tidying;

static bool is_redundant_foreign(tidying *tidy, const dw_deed *deed, uint16_t thread)
{
    if (is_unorderable(tidy->now, deed, thread)) {
        const bool known = tidy->unorderable != NULL && tidy->unorderable->where == deed->where;
        tidy->unorderable = deed;
        return known;
    }
    /* What a cluster published in one release is known all together or not at all. */
    const dw_deed *last = tidy->count > 0 ? &tidy->kept[tidy->count - 1].deed : NULL;
    const dw_legacy *fate = fate_of(tidy->now, deed);
    return last != NULL && last->cluster == deed->cluster && alike(last, deed) && fate != NULL &&
           fate->releases == 1;
}

static bool is_redundant(tidying *tidy, const dw_deed *deed, uint16_t thread)
{
    const dw_accessor *now = tidy->now;
    /* A reader may be ordered after any one of several stores of the same value. */
    const bool replaceable = tidy->which != DW_WEAK_WRITES && alike(deed, &now->party.deed);
    /* An access with a narrow scope stands in only for those of its own CTA. */
    const bool covered =
        deed->bytes == 0 || deed->reach == dw_widest_reach(now->thread->cluster->run) ||
        dw_distance(deed, thread, &now->party.deed, now->party.thread) == DW_REACH_CTA;
    if (replaceable && covered && dw_ordering_of(now, deed, thread) >= DW_ORDERED_BY_VIEW) {
        return true;
    }
    if (deed->cluster != now->party.deed.cluster) {
        return is_redundant_foreign(tidy, deed, thread);
    }
    if (!replaceable || deed->actor >= DW_MBARRIER_ACTORS) {
        return false;
    }
    const dw_cluster *cluster = now->thread->cluster;
    dw_cluster_watch *watch = dw_watch_of(cluster);
    const size_t index = (size_t)(thread >> DW_RANK_ACTOR_SHIFT) * cluster->run->cta_threads +
                         thread % DW_MAX_CTA_THREADS;
    uint32_t *seen =
        &watch->seen_in_tidying[DW_THREAD_PLANES * index + (deed->actor >> DW_PLANE_SHIFT)];
    const bool has_newer = *seen == watch->tidyings;
    *seen = watch->tidyings;
    return has_newer;
}

/* Returns a share of the chain without its redundant records. */
static dw_link tidied(const dw_accessor *now, dw_open_page *open, dw_access_class which,
                      dw_link chain)
{
    dw_record_supply *supply = open->supply;
    const uint32_t length = dw_record_at(supply->pool, chain)->chain.length;
    tidying tidy = {now, which, malloc(length * sizeof(dw_party)), 0, NULL};
    dw_watch_of(now->thread->cluster)->tidyings++;
    for (dw_link link = chain; tidy.kept != NULL && link.record != 0;
         link = dw_next_link(supply->pool, link)) {
        const dw_deed *deed = &dw_record_at(supply->pool, link)->deed;
        if (!is_redundant(&tidy, deed, link.thread)) {
            tidy.kept[tidy.count++] = (dw_party){*deed, link.thread};
        }
    }
    /* A copy shares less with its neighbours than the original, so it must be worth it. */
    if (tidy.kept == NULL || tidy.count > length - length / 4) {
        dw_record_share(supply, chain.record, 1);
    } else {
        chain = (dw_link){0, 0};
        while (tidy.count > 0) {
            const dw_link longer = prepend(supply, &tidy.kept[--tidy.count], chain, FIRST_TIDYING);
            open->failed |= longer.record == 0;
            dw_record_release(supply, chain.record);
            chain = longer;
        }
    }
    free(tidy.kept);
    return chain;
}

DW_INLINE void set_head(const dw_accessor *now, dw_open_page *open, dw_access_class which,
                        uint32_t cell, dw_link rest, uint8_t tidy_at)
{
    const dw_link head = prepend(open->supply, &now->party, rest, tidy_at);
    open->failed |= head.record == 0;
    dw_shadow_set(open, which, cell, head);
}

__attribute__((noinline)) static void tidy_and_add(const dw_accessor *now, dw_open_page *open,
                                                   dw_access_class which, uint32_t cell,
                                                   dw_link chain)
{
    const dw_link rest = tidied(now, open, which, chain);
    const uint32_t length =
        rest.record != 0 ? dw_record_at(open->supply->pool, rest)->chain.length : 0;
    uint8_t tidy_at = FIRST_TIDYING;
    while (UINT64_C(1) << tidy_at < (uint64_t)length * 2) {
        tidy_at++;
    }
    set_head(now, open, which, cell, rest, tidy_at);
    dw_record_release(open->supply, rest.record);
}

DW_INLINE void add(const dw_accessor *now, dw_open_page *open, dw_access_class which, uint32_t cell)
{
    dw_link rest = dw_shadow_get(open->page, which, cell);
    uint8_t tidy_at = FIRST_TIDYING;
    if (rest.record != 0) {
        const dw_record_body *head = dw_record_at(open->supply->pool, rest);
        const dw_deed *deed = &now->party.deed;
        const bool same_actor = rest.thread == now->party.thread &&
                                head->deed.cluster == deed->cluster &&
                                head->deed.actor == deed->actor && alike(&head->deed, deed);
        if (same_actor && head->deed.time == deed->time) {
            return;
        }
        if (which != DW_WEAK_WRITES && !deed->observes && head->deed.where == deed->where &&
            is_unorderable(now, &head->deed, rest.thread)) {
            return;
        }
        tidy_at = head->chain.tidy_at;
        if (same_actor && which != DW_WEAK_WRITES) {
            rest = dw_next_link(open->supply->pool, rest);
        } else if (head->chain.length >> tidy_at != 0) {
            tidy_and_add(now, open, which, cell, rest);
            return;
        }
    }
    set_head(now, open, which, cell, rest, tidy_at);
}

void dw_chain_add(const dw_accessor *now, dw_open_page *open, dw_access_class which, uint32_t cell)
{
    add(now, open, which, cell);
}

void dw_chain_add_read(const dw_accessor *now, dw_open_page *open, uint32_t cell)
{
    add(now, open, DW_WEAK_READS, cell);
}

void dw_chain_restart(const dw_accessor *now, dw_open_page *open, uint32_t cell)
{
#pragma GCC unroll 2
    for (dw_access_class which = DW_WEAK_READS; which < DW_ACCESS_CLASSES; which++) {
        if (open->page->used[which] > 0) {
            dw_shadow_set(open, which, cell, (dw_link){0, 0});
        }
    }
    set_head(now, open, DW_WEAK_WRITES, cell, (dw_link){0, 0}, FIRST_TIDYING);
}
