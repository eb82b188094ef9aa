#include "check/races.h"

#include "check/inspection.h"
#include "check/ordering.h"
#include "check/peers.h"
#include "check/phases.h"
#include "check/same_value.h"

void dw_check_access(const dw_thread *thread, const dw_place *place, const dw_access *access)
{
    if (dw_watch_of(thread->cluster)->question.thread != NULL) {
        dw_answer_question(thread->cluster, thread, access->kind == DW_READ ? place->bytes : 0);
    }
    if (place->space == DW_SPACE_PEER_SHARED) {
        dw_check_visit(thread, place->cta, dw_shared_offset(place));
    }
    dw_inspection seen = dw_begin_inspection(thread, place, access);
    dw_visit_cells(&seen, place->bytes, dw_inspect_cell);
    dw_check_written(&seen, access->aggregate);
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
    dw_inspection seen = dw_begin_inspection(transfer->operation.issuer.thread, place, access);
    dw_deed *deed = &seen.now.party.deed;
    seen.transfer = transfer;
    if (transfer->signals != NULL) {
        deed->origin = DW_ORIGIN_ST_ASYNC;
        dw_delivery_stamp(transfer->signals, deed);
    } else {
        deed->origin = DW_ORIGIN_CP_ASYNC;
        deed->actor = DW_COPY_ACTORS;
        deed->time = transfer->serial;
    }
    dw_visit_cells(&seen, place->bytes, dw_inspect_cell);
    dw_check_written(&seen, false);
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
