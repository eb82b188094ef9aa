/* Copies from global to shared memory. PTX ISA: cp.async, cp.async.commit_group,
 * cp.async.wait_group, cp.async.mbarrier.arrive.
 *
 * A copy reads its source and writes its destination only when it lands. */
#include <string.h>

#include "engine/events.h"
#include "isa/instruction.h"
#include "isa/mbarrier_object.h"
#include "isa/state.h"

enum { REMEMBERED_GROUPS = 16, WIDEST_COPY = 16 };

typedef struct dw_copy_state {
    dw_async_queue copies;
    uint32_t issued;
    uint32_t awaited; /* how many of them its own waits have covered */
    uint64_t committed_groups;
    uint32_t issued_by_group[REMEMBERED_GROUPS]; /* up to each of the last commits */
} copy_state;

typedef struct copy_arrival {
    dw_async operation;
    dw_mbarrier_state *bar;
    copy_state *copier;
    uint32_t copies; /* how many the thread had issued */
} copy_arrival;

DW_INLINE copy_state *enter_copier(dw_thread *self, const char *instruction)
{
    dw_require_sm(self, 80, instruction);
    dw_isa_thread *own = dw_thread_state_of(self);
    if (own->copies == NULL) {
        own->copies = dw_cluster_take(self->cluster, sizeof *own->copies);
    }
    return own->copies;
}

static const dw_transfer *oldest_copy(const copy_state *state)
{
    return (const dw_transfer *)state->copies.head;
}

static void land_copy(dw_async *operation)
{
    dw_transfer *transfer = (dw_transfer *)operation;
    dw_cluster *cluster = transfer->to.cta->cluster;

    if (transfer->from.bytes == WIDEST_COPY) {
        memcpy(transfer->to.host, transfer->from.host, WIDEST_COPY);
    } else {
        memset(transfer->to.host, 0, transfer->to.bytes);
        if (transfer->from.bytes > 0) {
            memcpy(transfer->to.host, transfer->from.host, transfer->from.bytes);
        }
    }
    dw_async_recycle(&cluster->isa->spare_copies, operation);
}

/* The members that no cp.async sets are zero in a new record, and stay so. */
static dw_transfer *obtain_copy(const dw_thread *self, copy_state *state)
{
    if (state->issued == UINT32_MAX) {
        dw_fail(self, DW_KIND_LIMIT, "a thread has issued more copies than can be counted");
    }
    dw_transfer *copy = dw_async_obtain(
        self->cluster, &dw_cluster_state(self->cluster)->spare_copies, sizeof *copy);
    copy->operation = (dw_async){
        .land = land_copy, .issuer = dw_actor_of(self), .name = "cp.async", .is_transfer = true};
    copy->serial = ++state->issued;
    copy->group = state->committed_groups + 1;
    return copy;
}

void dw_op_cp_async(const dw_site *site, dw_cache_level level, uint32_t bytes, dw_address to,
                    const void *from, uint32_t source_bytes)
{
    (void)level;
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    copy_state *state = enter_copier(self, "cp.async");
    if (source_bytes > bytes) {
        dw_fail(self, DW_KIND_COPY_SIZE, "`cp.async` is to read %u bytes for a copy of %u",
                source_bytes, bytes);
    }
    /* Filled in place: building the record whole, and copying it, would double a copy's cost. */
    dw_transfer *copy = obtain_copy(self, state);
    copy->to =
        dw_locate(self, to, (dw_demand){"a `cp.async` write", bytes, bytes, DW_SPACE_OWN_SHARED});
    dw_require_unsealed(self, &copy->to, "a `cp.async` write");
    /* Kernels pass any address along with a size of 0, for rows that are out of range. */
    copy->from =
        source_bytes == 0
            ? (dw_place){0}
            : dw_locate(self, dw_address_of_pointer(from),
                        (dw_demand){"a `cp.async` read", source_bytes, bytes, DW_SPACE_GLOBAL});
    __builtin_prefetch(from, 0, 2);
    self->effects++;
    DW_OBSERVE(self->cluster->run, lane_access, self, &copy->to, DW_BANK_COPY);
    DW_ANNOUNCE(self->cluster, transfer_issued, copy);
    dw_async_issue(&state->copies, &copy->operation);
}

static void commit(copy_state *state)
{
    state->issued_by_group[++state->committed_groups % REMEMBERED_GROUPS] = state->issued;
}

void dw_op_cp_async_commit_group(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        commit(enter_copier(self, "cp.async.commit_group"));
    }
}

static void wait_for_groups(const dw_thread *self, copy_state *state, uint32_t newest)
{
    /* The wait also covers copies that an mbarrier arrival has made land already. */
    uint32_t covered =
        newest < REMEMBERED_GROUPS && newest < state->committed_groups
            ? state->issued_by_group[(state->committed_groups - newest) % REMEMBERED_GROUPS]
            : 0;
    while (oldest_copy(state) != NULL &&
           oldest_copy(state)->group + newest <= state->committed_groups) {
        covered = oldest_copy(state)->serial > covered ? oldest_copy(state)->serial : covered;
        dw_async_land_head(&state->copies);
    }
    if (covered > state->awaited) {
        state->awaited = covered;
        DW_ANNOUNCE(self->cluster, copies_completed, self, covered);
    }
}

void dw_op_cp_async_wait_group(const dw_site *site, uint32_t newest)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        wait_for_groups(self, enter_copier(self, "cp.async.wait_group"), newest);
    }
}

void dw_op_cp_async_wait_all(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        copy_state *state = enter_copier(self, "cp.async.wait_all");
        commit(state);
        wait_for_groups(self, state, 0);
    }
}

static void land_arrival(dw_async *operation)
{
    const copy_arrival *arrival = (const copy_arrival *)operation;
    copy_state *copier = arrival->copier;
    while (oldest_copy(copier) != NULL && oldest_copy(copier)->serial <= arrival->copies) {
        dw_async_land_head(&copier->copies);
    }
    dw_mbarrier_count_arrivals(operation->issuer, arrival->bar, 1);
    dw_async_recycle(&arrival->bar->cta->cluster->isa->spare_arrivals, operation);
}

void dw_op_cp_async_mbarrier_arrive(const dw_site *site, bool noinc, dw_address bar)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    const char *name = "cp.async.mbarrier.arrive";
    copy_state *copier = enter_copier(self, name);
    dw_mbarrier_state *state =
        dw_mbarrier_to_signal(self, bar, false, DW_EFFECT_SIGNALS, "`cp.async.mbarrier.arrive`");
    if (!noinc && state->pending == DW_MBARRIER_MAX) {
        dw_fail(self, DW_KIND_MBARRIER_COUNT, "`%s` raises the pending count of %s above %u", name,
                dw_mbarrier_name(state, self->cta).text, DW_MBARRIER_MAX);
    }
    const dw_signal signal = {.order = DW_RELAXED,
                              .arrives = true,
                              .holds = !noinc,
                              .lands_later = true,
                              .copies = copier->issued};
    DW_ANNOUNCE(self->cluster, signal, self, &state->seal, &signal);
    state->pending += !noinc;
    copy_arrival *arrival = dw_async_obtain(
        self->cluster, &dw_cluster_state(self->cluster)->spare_arrivals, sizeof *arrival);
    *arrival = (copy_arrival){{.land = land_arrival, .issuer = dw_actor_of(self), .name = name},
                              state,
                              copier,
                              copier->issued};
    dw_async_issue(&state->signals, &arrival->operation);
}

void dw_copies_after_exit(dw_cta *cta)
{
    for (uint32_t tid = 0; cta->cluster->in_flight > 0 && tid < cta->cluster->run->cta_threads;
         tid++) {
        const dw_isa_thread *own = cta->threads[tid].isa;
        if (own != NULL && own->copies != NULL) {
            dw_async_drain(&own->copies->copies);
        }
    }
}
