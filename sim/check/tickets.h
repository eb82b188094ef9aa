/* The actors that stand for remote operations.
 *
 * Any such operation may complete before any other, so each in flight has an actor of its own: a
 * ticket. Its time is its thread's at the issue. A ticket stays with one thread and one PE at the
 * other end, and is used again once that thread knows it to be complete. So whoever knows a thread
 * up to some time can complete, or fence, all that it had issued by then, with no record of the
 * operations. A sender has one more actor, whose time says how far it has been fenced, and one
 * that reads the sources of its nbi puts, which no signal frees, but only a quiet. */
#ifndef DW_CHECK_TICKETS_H
#define DW_CHECK_TICKETS_H

#include "check/tidings.h"

typedef struct dw_ticket {
    struct dw_ticket *newer;
    uint32_t cluster;
    uint32_t actor;
    uint32_t time;
    dw_clock *forerunners; /* the tickets that a fence keeps before it, as a foreign clock */
    /* Of a signal that has yet to be delivered: what it follows, and what it will publish. */
    dw_view *view;
    dw_tidings tidings;
} dw_ticket;

/* For an operation that the thread issues now, which is a release. */
dw_ticket *dw_take_ticket(const dw_thread *thread, uint32_t pe, bool gets);

/* The actor that reads the source of the thread's nbi put with this ticket, at the ticket's time.
 */
uint32_t dw_source_actor(const dw_thread *thread, const dw_ticket *ticket);

/* What a fence keeps before the thread's next write to `pe`: a foreign clock for the caller. */
dw_clock *dw_forerunners_at(const dw_thread *thread, uint32_t pe);

/* Raises one ticket in a foreign clock. */
void dw_add_ticket(dw_cluster *cluster, dw_clock **clock, const dw_ticket *ticket);

bool dw_knows_ticket(const dw_thread *thread, const dw_ticket *ticket);

/* What a quiet, or else a fence, adds to the thread's knowledge: a foreign clock for the caller. */
dw_clock *dw_cover_tickets(const dw_thread *thread, bool is_quiet);

void dw_tickets_forget_run(dw_checker_state *checker);

#endif
