#include "mbarriers.h"
#include "ordering.h"
#include "steps.h"

static fuzz_instruction draw_collective(dice *d, fuzz_op op)
{
    static const uint32_t forms[] = {
        [FUZZ_SHFL] = 8, [FUZZ_VOTE] = 4, [FUZZ_MATCH] = 4, [FUZZ_REDUX] = 8, [FUZZ_ELECT] = 2};
    fuzz_instruction in = {.op = op, .form = below(d, forms[op])};
    in.lanes = some_lanes(d);
    in.d = one_in(d, 2);
    if (op == FUZZ_SHFL) {
        in.a = one_in(d, 2) ? roll(d) & 0x1F1F : (in.form % 4 == 1 ? 0 : 31);
    } else if (op == FUZZ_VOTE) {
        in.c = any_chance(d);
    } else if (op == FUZZ_MATCH) {
        in.a = 7 * any_lane(d);
        in.a *= below(d, 2);
        in.b = one_in(d, 2) ? any_lane(d) : 0;
    }
    return in;
}

void step_collective(builder *b, uint32_t warp)
{
    dice *d = &b->step;
    const uint32_t warps = 1U << warp | (one_in(d, 3) ? roll(d) & all_warps(b) : 0);
    for (uint32_t left = 1 + below(d, 3); left > 0; left--) {
        const uint32_t op = below(d, FUZZ_ELECT + 3);
        emit(b, warps, draw_collective(d, op <= FUZZ_ELECT ? (fuzz_op)op : FUZZ_SHFL));
    }
}

void step_barrier(builder *b, uint32_t warp)
{
    const uint32_t whole_cta = warps_of(b, cta_of(b, warp));
    const uint32_t some = 1U << warp | (roll(&b->step) & whole_cta);
    (void)meet(b, one_in(&b->step, 3) ? whole_cta : some, 0);
}

void step_cluster_barrier(builder *b, uint32_t warp)
{
    if ((b->owe_cluster_wait >> warp & 1) != 0) {
        wait_in_cluster(b, 1U << warp);
    } else {
        arrive_in_cluster(b, one_in(&b->step, 2));
    }
}

static mbarrier *any_mbarrier_in(builder *b, uint32_t cta)
{
    return mbarrier_of(b, cta, any_mbarrier_index(&b->step));
}

void step_arrive(builder *b, uint32_t warp)
{
    mbarrier *bar = any_mbarrier_in(b, any_cta_for(b, warp));
    open_for(b, bar, warp);
    arrive(b, bar, warp, 0);
}

void step_observe(builder *b, uint32_t warp)
{
    mbarrier *bar = any_mbarrier_in(b, cta_of(b, warp));
    open_for(b, bar, warp);
    arrive(b, bar, warp, order_for_token(b, bar, warp) ? OBSERVES : 0);
}

void step_complete_tx(builder *b, uint32_t warp)
{
    mbarrier *bar = any_mbarrier_in(b, any_cta_for(b, warp));
    open_for(b, bar, warp);
    complete_bytes(b, bar, warp, up_to(&b->step, 1 << 14));
}

void step_wait(builder *b, uint32_t warp)
{
    mbarrier *bar = any_mbarrier_in(b, cta_of(b, warp));
    if (one_in(&b->step, 2) || !await_last_phase(b, bar, warp)) {
        await(b, bar, warp);
    }
}

void step_test(builder *b, uint32_t warp)
{
    test_once(b, any_mbarrier_in(b, cta_of(b, warp)), warp);
}

void step_retire(builder *b, uint32_t warp)
{
    retire(b, mbarrier_of(b, cta_of(b, warp), any_mbarrier_index(&b->step)), warp);
}

/* A shuffle could read a lane that has gone, and a barrier with a count would never complete. */
void leave_in_disorder(builder *b)
{
    dice *d = &b->step;
    uint32_t left = all_warps(b);
    for (uint32_t warp = 0; warp < b->warps; warp++) {
        const fuzz_instruction exit = {.op = FUZZ_EXIT, .lanes = some_lanes(d)};
        if (one_in(d, 2)) {
            emit(b, 1U << warp, exit);
            left &= exit.lanes == DW_FULL_MASK ? ~(1U << warp) : ~0U;
        }
    }
    if (left != 0) {
        emit(b, left, draw_collective(d, (fuzz_op)(FUZZ_VOTE + below(d, FUZZ_ELECT))));
        fuzz_instruction reduction = {.op = FUZZ_BAR_RED, .form = below(d, 6), .b = DW_WHOLE_CTA};
        reduction.c = any_chance(d);
        emit(b, left, reduction);
    }
}
