/* The cluster barrier, and addresses in other CTAs. PTX ISA: barrier.cluster, mapa, getctarank. */
#include "engine/meeting.h"
#include "isa/instruction.h"
#include "isa/state.h"

static uint32_t missing_warps(const dw_cta *cta)
{
    return cta->live_warps & ~(cta->isa != NULL ? cta->isa->cluster_arrived : 0);
}

static dw_phrase cluster_problem(const dw_thread *waiter)
{
    return dw_phrase_of(
        "the cluster barrier cannot complete phase %llu",
        waiter->cluster->isa != NULL ? (unsigned long long)waiter->cluster->isa->cluster_phase : 0);
}

static void explain_cluster_wait(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_cluster *cluster = waiter->cluster;
    for (uint32_t rank = 0; leading && rank < cluster->run->cluster_ctas; rank++) {
        const dw_cta *cta = &cluster->ctas[rank];
        if (missing_warps(cta) != 0) {
            dw_detail(diagnosis, "missing: %s of %s",
                      dw_name_bits("warp", missing_warps(cta)).phrase.text,
                      dw_name_block(cta).text);
        }
    }
}

static const dw_wait_kind waits_for_cluster = {.rank = 3,
                                               .problem = cluster_problem,
                                               .explain = explain_cluster_wait,
                                               .awaits = DW_AWAITS_CLUSTER};

static void release_warps(dw_cta *cta)
{
    dw_isa_cta *state = dw_cta_state(cta);
    for (dw_shuffle order = dw_shuffle_of(cta->cluster, state->cluster_arrived); order.left != 0;) {
        const uint32_t index = dw_shuffle_next(&order);
        dw_wake_lanes(&cta->warps[index], state->cluster_waiting[index]);
        state->cluster_waiting[index] = 0;
    }
    state->cluster_arrived = 0;
}

static void complete_if_due(dw_cluster *cluster)
{
    const uint32_t ranks = cluster->run->cluster_ctas;
    uint32_t arrived = 0;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        const dw_cta *cta = &cluster->ctas[rank];
        if (missing_warps(cta) != 0) {
            return;
        }
        arrived |= cta->isa != NULL ? cta->isa->cluster_arrived : 0;
    }
    if (arrived == 0) {
        return;
    }
    DW_ANNOUNCE(cluster, cluster_barrier_completed, cluster);
    dw_cluster_state(cluster)->cluster_phase++;
    for (dw_shuffle order = dw_shuffle_of(cluster, (1U << ranks) - 1); order.left != 0;) {
        release_warps(&cluster->ctas[dw_shuffle_next(&order)]);
    }
}

void dw_cluster_barrier_after_exit(dw_cluster *cluster)
{
    complete_if_due(cluster);
}

static void warp_arrives(dw_warp *warp, const dw_meeting *meeting)
{
    dw_isa_cta *state = dw_cta_state(warp->cta);
    const dw_thread *first = dw_first_lane(warp, meeting);
    if ((state->cluster_unwaited >> warp->index & 1) != 0) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(first), DW_KIND_CLUSTER_BARRIER,
                     "warp %u arrives at the cluster barrier twice without a wait", warp->index);
        dw_note(diagnosis, state->cluster_arrival[warp->index], "it arrived here");
        dw_cluster_abort(first->cluster);
    }
    state->cluster_arrived |= 1U << warp->index;
    state->cluster_unwaited |= 1U << warp->index;
    state->cluster_arrival[warp->index] = first->where;
    uint32_t relaxed = 0;
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        const dw_thread *lane = &warp->lanes[dw_lowest_bit(lanes)];
        relaxed |= (uint32_t)(lane->scalar == DW_RELAXED) << lane->lane;
    }
    DW_ANNOUNCE(first->cluster, cluster_arrival, warp, relaxed);
    dw_wake_lanes(warp, meeting->arrived);
    complete_if_due(first->cluster);
}

static void warp_waits(dw_warp *warp, const dw_meeting *meeting)
{
    dw_isa_cta *state = dw_cta_state(warp->cta);
    if ((state->cluster_unwaited >> warp->index & 1) == 0) {
        dw_fail(dw_first_lane(warp, meeting), DW_KIND_CLUSTER_BARRIER,
                "warp %u waits at the cluster barrier without having arrived", warp->index);
    }
    state->cluster_unwaited &= ~(1U << warp->index);
    if ((state->cluster_arrived >> warp->index & 1) == 0) {
        dw_wake_lanes(warp, meeting->arrived);
        return;
    }
    state->cluster_waiting[warp->index] = meeting->arrived;
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        warp->lanes[dw_lowest_bit(lanes)].wait = (dw_wait){&waits_for_cluster, NULL, 0};
    }
}

static const dw_collective arrive_collective = {"barrier.cluster.arrive", warp_arrives, false};
static const dw_collective wait_collective = {"barrier.cluster.wait", warp_waits, false};

void dw_op_cluster_arrive(const dw_site *site, dw_order order, dw_alignment alignment)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, arrive_collective.name);
        self->scalar = order;
        dw_meet(self, &arrive_collective, 0, DW_FULL_MASK,
                alignment == DW_ALIGNED ? DW_CALLERS(self) : 0, NULL);
    }
}

void dw_op_cluster_wait(const dw_site *site, dw_alignment alignment)
{
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        dw_require_sm(self, 90, wait_collective.name);
        dw_meet(self, &wait_collective, 0, DW_FULL_MASK,
                alignment == DW_ALIGNED ? DW_CALLERS(self) : 0, NULL);
        DW_ANNOUNCE(self->cluster, cluster_wait, self);
    }
}

static uint32_t map_address(const dw_thread *self, dw_address address, uint32_t rank)
{
    dw_require_sm(self, 90, "mapa");
    const uint32_t ranks = self->cluster->run->cluster_ctas;
    if (rank >= ranks) {
        dw_fail(self, DW_KIND_CLUSTER_RANK, "`mapa` is given rank %u in a cluster of %u CTA%s",
                rank, ranks, ranks == 1 ? "" : "s");
    }
    return rank << DW_RANK_SHIFT | (dw_shared_address(self, address, "`mapa`") & DW_OFFSET_MASK);
}

void *dw_op_mapa(const dw_site *site, const volatile void *pointer, uint32_t rank)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL
               ? dw_shared_pointer(self, map_address(self, dw_address_of_pointer(pointer), rank))
               : NULL;
}

uint32_t dw_op_mapa_shared(const dw_site *site, dw_address address, uint32_t rank)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL ? map_address(self, address, rank) : 0;
}

uint32_t dw_op_getctarank_shared(const dw_site *site, dw_address address)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_sm(self, 90, "getctarank");
    return dw_shared_address(self, address, "`getctarank`") >> DW_RANK_SHIFT;
}

uint32_t dw_op_getctarank(const dw_site *site, const volatile void *pointer)
{
    return dw_op_getctarank_shared(site, dw_address_of_pointer(pointer));
}
