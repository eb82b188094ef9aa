/* PTX ISA: setmaxnreg. C shows no registers, so only their counts are modelled.
 *
 * As measured on an H100: the pool starts empty, a warp that exits adds nothing to it, and it has
 * four parts, so that a warp gets only what warps of the same rank in their warpgroups gave up. */
#include <stddef.h>

#include <drywarp/wgmma.h>

#include "isa/warpgroup.h"

enum { GRANULE = 8, REGISTERS_PER_PART = 512 };

static const char instruction[] = "setmaxnreg";

typedef struct request {
    dw_setmaxnreg_action action;
    uint32_t registers;
} request;

typedef struct warp_registers {
    uint32_t owned;
    uint32_t calls;
    /* Of its latest call. */
    request wanted;
    dw_where where;
    /* The listener's marks of the last two calls that it got past, by their number mod 2. */
    uint32_t marks[2];
    uint32_t passed;
    uint32_t taking_mark; /* of the last that got it more */
} warp_registers;

typedef struct dw_register_pool {
    warp_registers warps[DW_MAX_WARPS];
    uint32_t waiting; /* warps */
    struct pool_part {
        uint32_t spare; /* for each thread of one warp */
        /* The latest warps to be served in no fixed order, and what they have left of all that was
         * spare before the first of them. */
        uint32_t rivals;
        uint32_t assured;
    } parts[DW_GROUP_WARPS];
} register_pool;

/* A kernel from an older release has no such field. */
static uint32_t first_registers(const dw_kernel *kernel)
{
    const bool has_field = kernel->size > offsetof(dw_kernel, registers);
    return has_field ? (kernel->registers + GRANULE - 1) / GRANULE * GRANULE : 0;
}

static register_pool *pool_of(const dw_warp *warp)
{
    dw_warpgroups *groups = dw_warpgroups_of(warp->cta);
    if (groups->pool != NULL) {
        return groups->pool;
    }
    const dw_run *run = warp->cta->cluster->run;
    const uint32_t first = first_registers(run->kernel);
    const uint32_t room =
        REGISTERS_PER_PART / ((run->cta_warps + DW_GROUP_WARPS - 1) / DW_GROUP_WARPS);
    if (first > room) {
        dw_fail(warp->lanes, DW_KIND_SETMAXNREG,
                "%u threads cannot start with %u registers each: there is room for %u",
                run->cta_threads, first, room / GRANULE * GRANULE);
    }
    groups->pool = dw_cluster_take(warp->cta->cluster, sizeof *groups->pool);
    for (uint32_t index = 0; index < run->cta_warps; index++) {
        groups->pool->warps[index].owned = first;
    }
    return groups->pool;
}

static dw_phrase name_request(request wanted)
{
    return dw_phrase_of("`setmaxnreg.%s %u`", wanted.action == DW_SETMAXNREG_INC ? "inc" : "dec",
                        wanted.registers);
}

static dw_phrase pool_problem(const dw_thread *waiter)
{
    const register_pool *pool = waiter->wait.object;
    return dw_phrase_of("%s never gets its registers",
                        name_request(pool->warps[waiter->warp->index].wanted).text);
}

static void explain_pool(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const register_pool *pool = waiter->wait.object;
    const warp_registers *own = &pool->warps[waiter->warp->index];
    dw_detail(diagnosis, "each thread has %u and needs %u more; the pool has %u for it", own->owned,
              own->wanted.registers - own->owned,
              pool->parts[dw_rank_in_group(waiter->warp)].spare);
    if (leading) {
        dw_help(diagnosis, "the pool holds only what other warps of the CTA give up with dec");
    }
}

static const dw_wait_kind waits_for_registers = {
    .rank = 0, .problem = pool_problem, .explain = explain_pool, .awaits = DW_AWAITS_REGISTERS};

void dw_setmaxnreg_after_exit(const register_pool *pool, const dw_warp *warp)
{
    for (uint32_t warps = dw_group_warps(warp); warps != 0; warps &= warps - 1) {
        const warp_registers *other = &pool->warps[dw_lowest_bit(warps)];
        if (other->calls > pool->warps[warp->index].calls) {
            const dw_actor caller = {warp->cta->warps[dw_lowest_bit(warps)].lanes, other->where};
            dw_warpgroup_lacks(caller, DW_KIND_SETMAXNREG, instruction, 1U << warp->index);
        }
    }
}

/* Whether, in every schedule, `other` has got past as many calls as the warp has. */
static bool is_synchronised(const register_pool *pool, const dw_warp *warp, const dw_warp *other)
{
    const dw_listener *listener = warp->cta->cluster->run->listener;
    const warp_registers *theirs = &pool->warps[other->index];
    const uint32_t calls = pool->warps[warp->index].calls;
    return calls == 0 || (theirs->passed >= calls &&
                          (listener == NULL || listener->runs_after(warp->lanes, other->lanes,
                                                                    theirs->marks[calls % 2])));
}

static void check_against(const register_pool *pool, const dw_warp *warp, const dw_warp *other,
                          request wanted)
{
    const warp_registers *own = &pool->warps[warp->index];
    const warp_registers *theirs = &pool->warps[other->index];
    const dw_actor actor = dw_actor_of(warp->lanes);
    if (!is_synchronised(pool, warp, other)) {
        dw_diagnosis *diagnosis = dw_blame(
            actor, DW_KIND_SETMAXNREG,
            "warpgroup %u has not synchronised since its last `setmaxnreg`", dw_group_index(warp));
        dw_note(diagnosis, own->where, "that was here");
        dw_help(diagnosis, "let all four warps pass a barrier between the two");
        dw_cluster_abort(warp->cta->cluster);
    }
    if (theirs->calls > own->calls &&
        (theirs->wanted.action != wanted.action || theirs->wanted.registers != wanted.registers)) {
        dw_diagnosis *diagnosis = dw_blame(
            actor, DW_KIND_SETMAXNREG, "the warps of warpgroup %u execute different `setmaxnreg`",
            dw_group_index(warp));
        dw_detail(diagnosis, "warp %u executes %s here", warp->index, name_request(wanted).text);
        dw_note(diagnosis, theirs->where, "warp %u executed %s here", other->index,
                name_request(theirs->wanted).text);
        dw_cluster_abort(warp->cta->cluster);
    }
}

static void check_request(const register_pool *pool, const dw_warp *warp, request wanted)
{
    const warp_registers *own = &pool->warps[warp->index];
    uint32_t absent = 0;
    for (uint32_t gone = dw_group_warps(warp) & ~warp->cta->live_warps; gone != 0;
         gone &= gone - 1) {
        absent |= (uint32_t)(pool->warps[dw_lowest_bit(gone)].calls <= own->calls)
                  << dw_lowest_bit(gone);
    }
    if (absent != 0) {
        dw_warpgroup_lacks(dw_actor_of(warp->lanes), DW_KIND_SETMAXNREG, instruction, absent);
    }
    for (uint32_t rank = 0; rank < DW_GROUP_WARPS; rank++) {
        check_against(pool, warp, dw_group_member(warp, rank), wanted);
    }
    const bool rises = wanted.action == DW_SETMAXNREG_INC;
    if (rises ? wanted.registers < own->owned : wanted.registers > own->owned) {
        dw_fail(warp->lanes, DW_KIND_SETMAXNREG,
                "%s would %s the %u registers that each thread has", name_request(wanted).text,
                rises ? "lower" : "raise", own->owned);
    }
}

/* What was given up only after a rival was served may have needed that rival to go first. */
static void note_rivalry(register_pool *pool, const dw_warp *warp, uint32_t taken)
{
    const dw_listener *listener = warp->cta->cluster->run->listener;
    struct pool_part *part = &pool->parts[dw_rank_in_group(warp)];
    bool is_after_all = true;
    for (uint32_t rivals = part->rivals; rivals != 0; rivals &= rivals - 1) {
        const uint32_t rival = dw_lowest_bit(rivals);
        is_after_all &= listener->runs_after(warp->lanes, warp->cta->warps[rival].lanes,
                                             pool->warps[rival].taking_mark);
    }
    if (is_after_all) {
        part->rivals = 0;
        part->assured = part->spare;
    }
    if (taken > part->assured) {
        dw_depends_on_schedule(warp->cta->cluster, DW_DEPENDS_BEYOND_MOVES);
    }
    part->assured -= taken < part->assured ? taken : part->assured;
    part->rivals |= 1U << warp->index;
    pool->warps[warp->index].taking_mark = listener->mark(warp->lanes);
}

/* Lets the warp go on, if the pool has what it wants. */
static void serve(register_pool *pool, dw_warp *warp)
{
    const dw_listener *listener = warp->cta->cluster->run->listener;
    warp_registers *own = &pool->warps[warp->index];
    struct pool_part *part = &pool->parts[dw_rank_in_group(warp)];
    if (own->owned + part->spare < own->wanted.registers) {
        return;
    }
    if (listener != NULL && own->wanted.registers > own->owned) {
        note_rivalry(pool, warp, own->wanted.registers - own->owned);
    }
    part->spare = own->owned + part->spare - own->wanted.registers;
    own->owned = own->wanted.registers;
    own->passed = own->calls;
    own->marks[own->calls % 2] = listener != NULL ? listener->mark(warp->lanes) : 0;
    pool->waiting &= ~(1U << warp->index);
    dw_wake_lanes(warp, DW_FULL_MASK);
}

static void ignore(dw_warp *warp)
{
    dw_diagnosis *diagnosis =
        dw_blame_once(dw_actor_of(warp->lanes), DW_NOWHERE, DW_KIND_SETMAXNREG,
                      "`setmaxnreg` does nothing in a kernel that has no register count");
    if (diagnosis != NULL) {
        diagnosis->severity = DW_SEVERITY_WARNING;
        dw_help(diagnosis, "define the kernel with DW_KERNEL_MAXNREG");
        dw_findings_ready(warp->cta->cluster);
    }
    dw_wake_lanes(warp, DW_FULL_MASK);
}

static void warp_arrives(dw_warp *warp, const dw_meeting *meeting)
{
    dw_cluster *cluster = warp->cta->cluster;
    dw_require_full_warp(warp, meeting);
    DW_ANNOUNCE(cluster, lanes_met, warp, meeting->mask, false);
    if (first_registers(cluster->run->kernel) == 0) {
        ignore(warp);
        return;
    }
    register_pool *pool = pool_of(warp);
    const request wanted = *(const request *)warp->lanes->operands;
    check_request(pool, warp, wanted);
    warp_registers *own = &pool->warps[warp->index];
    own->calls++;
    own->wanted = wanted;
    own->where = meeting->where;
    pool->waiting |= 1U << warp->index;
    dw_hold_warp(warp, (dw_wait){&waits_for_registers, pool, wanted.registers});
    serve(pool, warp);
    for (dw_shuffle order = dw_shuffle_of(cluster, pool->waiting); order.left != 0;) {
        serve(pool, &warp->cta->warps[dw_shuffle_next(&order)]);
    }
}

void dw_op_setmaxnreg(const dw_site *site, dw_setmaxnreg_action action, uint32_t registers)
{
    static const dw_collective setmaxnreg = {instruction, warp_arrives, false};
    dw_thread *self = dw_enter_sm90a(site, instruction);
    if (self == NULL) {
        return;
    }
    if (!DW_IS_REGISTER_COUNT(registers)) {
        dw_fail(self, DW_KIND_SETMAXNREG,
                "`setmaxnreg` takes a multiple of 8 from 24 to 256, not %u", registers);
    }
    request wanted = {action, registers};
    dw_meet(self, &setmaxnreg, (uint64_t)action << 32 | registers, DW_FULL_MASK, DW_CALLERS(self),
            &wanted);
}
