#include "check/remote.h"

#include "check/inspection.h"
#include "check/ordering.h"
#include "check/peers.h"
#include "check/races.h"
#include "check/tickets.h"

static const dw_thread *issuer_of(const dw_remote *remote)
{
    return remote->operation.issuer.thread;
}

static void inspect(const dw_remote *remote, const dw_place *place, const dw_access *access,
                    dw_origin origin, uint32_t actor)
{
    const dw_ticket *ticket = remote->listener_state;
    const dw_thread_watch at_issue = {.view = ticket->view, .released_at = ticket->time - 1};
    dw_inspection seen;
    dw_begin_inspection(&seen, issuer_of(remote), place, access);
    dw_deed *deed = &seen.now.party.deed;
    seen.now.own = &at_issue;
    deed->where = remote->operation.issuer.where;
    deed->origin = origin % (1U << DW_ORIGIN_BITS);
    deed->actor = actor % (1U << DW_ACTOR_BITS);
    deed->time = ticket->time;
    if (deed->bytes != 0 && remote->is_put) {
        deed->bytes += DW_PUT_WORD;
    }
    dw_inspect(&seen);
    dw_check_written(&seen, true);
}

static void inspect_data(const dw_remote *remote, const dw_place *place, dw_access_kind kind)
{
    const dw_ticket *ticket = remote->listener_state;
    if (place->bytes == 0) {
        return;
    }
    const uint32_t actor = kind == DW_READ && !remote->gets
                               ? dw_source_actor(issuer_of(remote), ticket)
                               : ticket->actor;
    inspect(remote, place, &(dw_access){.kind = kind, .opaque = true},
            remote->gets ? DW_ORIGIN_GET : DW_ORIGIN_PUT, actor);
    if (place->cta != NULL) {
        dw_note_tenant(issuer_of(remote), actor, ticket->time, DW_TENANT_NBI);
    }
}

static void prepare_tidings(const dw_remote *remote, dw_ticket *ticket)
{
    const dw_thread *thread = issuer_of(remote);
    dw_cluster *cluster = thread->cluster;
    const uint32_t levels = dw_foreign_levels(cluster);
    const dw_thread_watch *own = dw_thread_watch_of(thread);
    dw_tidings *tidings = &ticket->tidings;
    dw_gather now = {0};
    dw_gather_moment(&now, thread, (dw_moment){own->view, ticket->time, own->copies},
                     DW_FLOW_MEMORY);
    dw_clock_join(cluster, &tidings->released, now.knows.settled, levels);
    dw_clock_join(cluster, &tidings->released, ticket->forerunners, levels);
    dw_add_ticket(cluster, &tidings->released, ticket);
    dw_export_fenced(cluster, &tidings->fenced, &now.knows);
    /* A PE of one cluster knows of others only what is settled. */
    const dw_knowledge loads = {.memory = now.knows.memory,
                                .foreign =
                                    cluster->run->pe_clusters > 1 ? now.knows.foreign : NULL};
    tidings->loaded = dw_clock_share(now.knows.loaded);
    dw_export_memory(cluster, &tidings->loaded, &loads);
    dw_gather_clear(&now);
    if (remote->pe == cluster->pe) {
        dw_gather_moment(&now, thread, dw_fenced_moment(thread, DW_REACH_GPU), DW_FLOW_MEMORY);
        dw_export_memory(cluster, &tidings->released, &now.knows);
        dw_gather_clear(&now);
    }
}

void dw_check_remote_issue(dw_remote *remote)
{
    const dw_thread *thread = issuer_of(remote);
    dw_races_settle(thread->cluster);
    dw_ticket *ticket = dw_take_ticket(thread, remote->pe, remote->gets);
    remote->listener_state = ticket;
    dw_view_assign(&ticket->view, dw_thread_watch_of(thread)->view);
    /* A fence frees no source, so only the far end follows the forerunners. */
    inspect_data(remote, &remote->from, DW_READ);
    dw_view_learn(thread->cluster, &ticket->view, &(dw_tidings){.released = ticket->forerunners});
    inspect_data(remote, &remote->to, DW_WRITE);
    if (remote->word.bytes > 0) {
        prepare_tidings(remote, ticket);
    } else {
        dw_view_assign(&ticket->view, NULL);
    }
}

/* Takes over the clock. */
static void learn_complete(const dw_thread *thread, dw_clock *tickets)
{
    dw_view_learn(thread->cluster, &dw_thread_watch_of(thread)->view,
                  &(dw_tidings){.released = tickets, .settled = tickets});
    dw_clock_release(tickets);
}

void dw_check_delivery(const dw_remote *remote)
{
    const dw_thread *thread = issuer_of(remote);
    dw_ticket *ticket = remote->listener_state;
    const dw_access access = {remote->kind, DW_ACQUIRE, DW_SCOPE_SYS, remote->commutes,
                              .is_reduction = !remote->fetches};
    dw_races_settle(thread->cluster);
    inspect(remote, &remote->word, &access, remote->is_put ? DW_ORIGIN_PUT : DW_ORIGIN_SIGNAL,
            ticket->actor);
    if (remote->fetches) {
        dw_order_read(thread, &remote->word, &access);
        dw_clock *complete = dw_clock_share(ticket->forerunners);
        dw_add_ticket(thread->cluster, &complete, ticket);
        learn_complete(thread, complete);
    }
    if (remote->kind != DW_READ) {
        dw_order_delivery(thread->cluster, &remote->word, &ticket->tidings,
                          remote->kind == DW_WRITE);
    }
    dw_view_assign(&ticket->view, NULL);
    dw_tidings_clear(&ticket->tidings);
}

void dw_order_remote_fence(const dw_thread *thread, bool is_quiet)
{
    /* What the fence acquires may show it more operations to cover. */
    dw_order_fence(thread, DW_ACQUIRE, DW_SCOPE_SYS);
    learn_complete(thread, dw_cover_tickets(thread, is_quiet));
    dw_order_fence(thread, DW_RELEASE, DW_SCOPE_SYS);
}

void dw_order_copy_write(const dw_thread *thread, uint32_t pe)
{
    dw_clock *tickets = dw_forerunners_at(thread, pe);
    dw_amend_fence(thread, &(dw_tidings){.released = tickets, .settled = tickets});
    learn_complete(thread, tickets);
}

bool dw_is_fenced_behind(const dw_remote *later, const dw_remote *earlier)
{
    const dw_ticket *own = later->listener_state;
    const dw_ticket *other = earlier->listener_state;
    return dw_foreign_time(issuer_of(later)->cluster, own->forerunners, other->cluster,
                           other->actor) >= other->time;
}

bool dw_knows_complete(const dw_thread *thread, const dw_remote *remote)
{
    return dw_knows_ticket(thread, remote->listener_state);
}
