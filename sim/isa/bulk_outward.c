/* Bulk and tensor copies to global memory, and their groups. PTX ISA: cp.async.bulk.commit_group,
 * cp.async.bulk.wait_group.
 *
 * A wait for reads only moves a copy's tile to a stage. The copy lands at a full wait, or when its
 * CTA exits. */
#include <string.h>

#include <drywarp/detail/bulk.h>

#include "engine/grid.h"
#include "isa/bulk_copy.h"
#include "isa/instruction.h"
#include "isa/state.h"

enum {
    STAGE_SIZES = 19, /* powers of two, up to all of shared memory */
    /* Beyond this many bytes a thread's oldest copies land, or one that never waits for its writes
     * could use any amount of memory. */
    MOST_STAGED = 4 << 20
};

typedef struct dw_bulk_state {
    dw_async_queue copies;
    dw_async *unread; /* the first of them that has no stage */
    size_t staged_bytes;
    uint32_t committed;
    uint32_t groups_read; /* how many groups its waits have covered */
    uint32_t groups_written;
} bulk_state;

typedef struct dw_bulk_stages {
    dw_async *spare[STAGE_SIZES];
} bulk_stages;

static bulk_state *state_of(dw_thread *self)
{
    dw_isa_thread *own = dw_thread_state_of(self);
    if (own->bulk == NULL) {
        own->bulk = dw_cluster_take(self->cluster, sizeof *own->bulk);
    }
    return own->bulk;
}

/* The logarithm of a stage's size. A spare one holds a dw_async, to be on a list. */
static uint32_t stage_size(const dw_bulk_copy *copy)
{
    uint32_t size = 0;
    while ((size_t)1 << size < copy->tile.bytes || (size_t)1 << size < sizeof(dw_async)) {
        size++;
    }
    return size;
}

static void stage(dw_cluster *cluster, bulk_state *state, dw_bulk_copy *copy)
{
    dw_isa_cluster *shared = dw_cluster_state(cluster);
    if (shared->bulk_stages == NULL) {
        shared->bulk_stages = dw_cluster_take(cluster, sizeof(bulk_stages));
    }
    const uint32_t size = stage_size(copy);
    copy->staged = dw_async_obtain(cluster, &shared->bulk_stages->spare[size], (size_t)1 << size);
    memcpy(copy->staged, copy->tile.host, copy->tile.bytes);
    state->staged_bytes += copy->tile.bytes + sizeof *copy;
    state->unread = copy->operation.next;
}

static void land(dw_async *operation)
{
    const dw_bulk_copy *copy = (const dw_bulk_copy *)operation;
    dw_cluster *cluster = copy->tile.cta->cluster;
    bulk_state *state = operation->issuer.thread->isa->bulk;
    if (copy->reduction != DW_NO_REDUCTION) {
        dw_take_turn(cluster);
    }
    dw_bulk_move_outward(copy);
    if (copy->staged != NULL) {
        state->staged_bytes -= copy->tile.bytes + sizeof *copy;
        dw_async_recycle(&cluster->isa->bulk_stages->spare[stage_size(copy)],
                         (dw_async *)(void *)copy->staged);
    } else {
        state->unread = operation->next;
    }
    dw_async_recycle(&cluster->isa->spare_bulk_copies, operation);
}

void dw_bulk_issue_outward(dw_thread *self, const dw_bulk_copy *copy, dw_address tile)
{
    bulk_state *state = state_of(self);
    dw_bulk_copy *record = dw_bulk_begin(self, copy, tile, DW_SPACE_OWN_SHARED, copy->name->read);
    record->operation.land = land;
    record->group = state->committed + 1;
    if (copy->reduction != DW_NO_REDUCTION) {
        dw_take_turn(self->cluster);
    }
    dw_bulk_announce_outward(self, record);
    dw_async_issue(&state->copies, &record->operation);
    if (state->unread == NULL) {
        state->unread = &record->operation;
    }
}

void dw_op_bulk_commit_group(const dw_site *site)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_sm(self, 90, "cp.async.bulk.commit_group");
    if (++state_of(self)->committed == UINT32_MAX) {
        dw_fail(self, DW_KIND_LIMIT, "a thread has committed more groups than can be counted");
    }
}

static bool is_among(const dw_async *copy, uint32_t groups)
{
    return copy != NULL && ((const dw_bulk_copy *)copy)->group <= groups;
}

static void complete(dw_cluster *cluster, bulk_state *state, uint32_t groups, bool only_reads)
{
    while (only_reads && is_among(state->unread, groups)) {
        stage(cluster, state, (dw_bulk_copy *)state->unread);
    }
    while (state->staged_bytes > MOST_STAGED ||
           (!only_reads && is_among(state->copies.head, groups))) {
        dw_async_land_head(&state->copies);
    }
}

void dw_op_bulk_wait_group(const dw_site *site, uint32_t newest, bool only_reads)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return;
    }
    dw_require_sm(self, 90, "cp.async.bulk.wait_group");
    bulk_state *state = state_of(self);
    const uint32_t groups = state->committed > newest ? state->committed - newest : 0;
    uint32_t *covered = only_reads ? &state->groups_read : &state->groups_written;
    if (groups > *covered) {
        *covered = groups;
        complete(self->cluster, state, groups, only_reads);
        DW_ANNOUNCE(self->cluster, bulk_groups_completed, self, groups, only_reads);
    }
}

void dw_bulk_groups_after_exit(dw_cta *cta)
{
    for (uint32_t tid = 0; cta->cluster->in_flight > 0 && tid < cta->cluster->run->cta_threads;
         tid++) {
        const dw_isa_thread *own = cta->threads[tid].isa;
        if (own != NULL && own->bulk != NULL) {
            dw_async_drain(&own->bulk->copies);
        }
    }
}
