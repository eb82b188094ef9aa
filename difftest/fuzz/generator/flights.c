#include "flights.h"

#include "mbarriers.h"
#include "tiles.h"

enum { MOST_LEFT = 2, WAIT_ALL = 3, ONLY_READS = 3 };

static void commit(builder *b, flight_kind kind, uint32_t warp)
{
    const fuzz_op op = kind == COPY_GROUP ? FUZZ_CP_COMMIT : FUZZ_BULK_COMMIT;
    emit(b, 1U << warp, (fuzz_instruction){.op = op});
    b->groups[kind][warp]++;
}

void maybe_commit(builder *b, flight_kind kind, uint32_t warp)
{
    while (one_in(&b->glue, 2)) {
        commit(b, kind, warp);
    }
}

/* Leaves as many groups pending as it can. */
static void wait_for_group(builder *b, flight pending)
{
    const uint32_t warp = pending.actor;
    uint32_t *committed = &b->groups[pending.kind][warp];
    const bool is_bulk = pending.kind == BULK_GROUP;
    const bool waits_for_all = !is_bulk && one_in(&b->glue, 4);
    if (waits_for_all) {
        ++*committed;
    } else if (pending.group == *committed) {
        commit(b, pending.kind, warp);
    }
    const uint32_t newer = waits_for_all ? 0 : *committed - 1 - pending.group;
    const uint32_t left = newer < MOST_LEFT ? newer : MOST_LEFT;
    const bool only_reads = is_bulk && !pending.writes && !one_in(&b->glue, 4);
    emit(b, 1U << warp,
         (fuzz_instruction){.op = is_bulk ? FUZZ_BULK_WAIT : FUZZ_CP_WAIT,
                            .form = waits_for_all ? WAIT_ALL : left + only_reads * ONLY_READS});
    land(b, (flight){pending.kind, warp, *committed - left, !only_reads}, latest(b, warp));
}

/* Hands all the warp's cp.async to an mbarrier, and returns its actor. */
static uint32_t arrive_after_copies(builder *b, uint32_t warp)
{
    mbarrier *bar = mbarrier_of(b, cta_of(b, warp), any_mbarrier_index(&b->glue));
    open_for(b, bar, warp);
    const bool noinc = bar->pending > DW_WARP_SIZE && one_in(&b->glue, 2);
    emit(b, 1U << warp,
         (fuzz_instruction){.op = FUZZ_CP_ARRIVE, .form = noinc, .a = place_of_mbarrier(bar)});
    count_async_signal(b, bar, warp, 0);
    if (noinc) {
        bar->pending -= DW_WARP_SIZE;
    } else {
        arrive(b, bar, warp, 0);
    }
    for (tile *each = b->tiles; each < b->tiles + ALL_TILES; each++) {
        if (each->flight.kind == COPY_GROUP && each->flight.actor == warp) {
            each->flight = (flight){ON_MBARRIER, actor_of(bar), 0, each->flight.writes};
        }
    }
    return actor_of(bar);
}

void settle(builder *b, flight pending, uint32_t warp)
{
    if (pending.kind == COPY_GROUP && one_in(&b->glue, 3)) {
        pending = (flight){.kind = ON_MBARRIER, .actor = arrive_after_copies(b, pending.actor)};
    }
    if (pending.kind == ON_MBARRIER) {
        mbarrier *bar = &b->mbarriers[pending.actor - FUZZ_MAX_WARPS];
        const bool waits_itself = cta_of(b, warp) == bar->cta && !one_in(&b->glue, 4);
        await(b, bar, waits_itself ? warp : any_warp_of(b, &b->glue, bar->cta));
    } else if (pending.kind != NO_FLIGHT) {
        wait_for_group(b, pending);
    }
}
