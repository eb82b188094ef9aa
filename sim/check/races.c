#include "check/races.h"

#include "check/ordering.h"
#include "check/peers.h"
#include "check/phases.h"
#include "check/plain.h"
#include "check/same_value.h"

DW_INLINE void check_weak(const dw_thread *thread, const dw_place *place, const dw_access *access,
                          dw_access_kind kind)
{
    dw_inspection seen;
    dw_begin_inspection(
        &seen, thread, place,
        &(dw_access){.kind = kind, .opaque = access->opaque, .speculative = access->speculative});
    dw_inspect_weak(&seen, kind == DW_READ);
    dw_check_written(&seen, access->aggregate);
}

__attribute__((noinline)) static void check_in_full(const dw_thread *thread, const dw_place *place,
                                                    const dw_access *access)
{
    dw_inspection seen;
    dw_begin_inspection(&seen, thread, place, access);
    dw_inspect(&seen);
    dw_check_written(&seen, access->aggregate);
    /* Only now: what an access acquires does not stop it from coming earlier in another schedule.
     */
    if (seen.now.party.deed.observes) {
        dw_order_read(thread, place, access);
    }
    if (access->order != DW_WEAK && access->kind != DW_READ) {
        dw_order_write(thread, place, access);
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
    if (access->order == DW_WEAK && access->kind == DW_READ) {
        check_weak(thread, place, access, DW_READ);
    } else if (access->order == DW_WEAK && access->kind == DW_WRITE) {
        check_weak(thread, place, access, DW_WRITE);
    } else {
        check_in_full(thread, place, access);
    }
}

DW_INLINE void check_end(const dw_transfer *transfer, const dw_place *place,
                         const dw_access *access)
{
    dw_inspection seen;
    dw_begin_inspection(&seen, transfer->operation.issuer.thread, place, access);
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
    if (access->order == DW_WEAK) {
        dw_inspect_weak(&seen, access->kind == DW_READ);
    } else {
        dw_inspect(&seen);
    }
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
    if (transfer->reduces) {
        check_end(transfer, &transfer->to, &reduction);
    } else {
        check_end(transfer, &transfer->to, &(dw_access){.kind = DW_WRITE});
    }
}

void dw_races_settle(dw_cluster *cluster)
{
    if (dw_watch_of(cluster)->question.thread != NULL) {
        dw_answer_question(cluster, NULL, 0);
    }
}
