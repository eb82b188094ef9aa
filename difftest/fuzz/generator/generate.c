#include "generate.h"

#include "mbarriers.h"
#include "ordering.h"
#include "runner/common.h"
#include "steps.h"
#include "tiles.h"

#include <stdlib.h>

enum { ROLE_STEPS = 10, FEWEST_STEPS = 8, LONG_ENOUGH = FUZZ_MAX_LENGTH / 3 };

/* A warp takes most of its steps from its role. */
static step *const roles[][ROLE_STEPS] = {
    {step_bulk_load, step_multicast, step_multicast, step_tensor_load, step_tensor_load,
     step_cp_async, step_cp_async, step_cp_async, step_arrive, step_store},
    {step_ldmatrix, step_ldmatrix, step_mma, step_mma, step_mma, step_wgmma, step_wgmma,
     step_stmatrix, step_movmatrix, step_wait},
    {step_bulk_store, step_bulk_store, step_tensor_store, step_tensor_store, step_bulk_send,
     step_bulk_send, step_st_async, step_red_async, step_stmatrix, step_store},
    {step_collective, step_collective, step_collective, step_collective, step_collective,
     step_barrier, step_barrier, step_cluster_barrier, step_load, step_st_async},
    {step_arrive, step_arrive, step_arrive, step_observe, step_observe, step_observe,
     step_complete_tx, step_wait, step_test, step_retire}};

enum { ROLES = sizeof roles / sizeof *roles };

fuzz_recipe fuzz_draw(uint32_t seed, uint32_t number)
{
    /* CTAs, and the warps of each. */
    static const uint8_t shapes[][2] = {{2, 4}, {1, 4}, {3, 2}, {1, 8}, {2, 2}, {4, 1}, {1, 1},
                                        {2, 5}, {1, 3}, {3, 4}, {2, 1}, {1, 5}, {4, 2}};
    const uint8_t *shape = shapes[number / FUZZ_BATCH % (sizeof shapes / sizeof *shapes)];
    dice d = {fuzz_datum(fuzz_scramble(seed), number, false), 0};
    fuzz_recipe recipe = {{.ctas = shape[0], .warps = shape[1], .seed = d.seed}, 0};
    recipe.setting.tame = !one_in(&d, 4);
    recipe.setting.polls = one_in(&d, 4);
    recipe.steps = UINT32_MAX >> below(&d, FUZZ_MAX_STEPS - FEWEST_STEPS + 1);
    return recipe;
}

static void reseed(builder *b, uint32_t index)
{
    b->step = (dice){fuzz_datum(b->program->setting.seed ^ 0x57E9U, index, false), 0};
    b->glue = (dice){~b->step.seed, 0};
}

static void take_step(builder *b, uint32_t index)
{
    reseed(b, index);
    const uint32_t warp = below(&b->step, b->warps);
    const uint32_t own_role = (b->program->setting.seed / 2 + warp) % ROLES;
    const uint32_t role = one_in(&b->step, 2) ? own_role : below(&b->step, ROLES);
    roles[role][below(&b->step, ROLE_STEPS)](b, warp);
}

/* No CTA may touch a peer before it has started, or after it has exited. */
static void meet_in_cluster(builder *b)
{
    arrive_in_cluster(b, true);
    wait_in_cluster(b, all_warps(b));
}

static void finish(builder *b)
{
    reseed(b, FUZZ_MAX_STEPS);
    const bool has_exits = one_in(&b->step, 4);
    gather_results(b);
    for (uint32_t i = ALL_MBARRIERS; i > 0; i--) {
        mbarrier *bar = &b->mbarriers[i - 1];
        if (bar->is_live && !one_in(&b->glue, 3)) {
            retire(b, bar, any_warp_of(b, &b->glue, bar->cta));
        }
    }
    if (b->ctas > 1 || has_exits) {
        meet_in_cluster(b);
    }
    wait_in_cluster(b, all_warps(b));
    if (has_exits) {
        leave_in_disorder(b);
    }
}

void fuzz_compile(const fuzz_recipe *recipe, fuzz_program *program)
{
    program->setting = recipe->setting;
    program->length = 0;
    builder *b = allocate(1, sizeof *b);
    b->program = program;
    b->ctas = recipe->setting.ctas;
    b->warps_per_cta = recipe->setting.warps;
    b->warps = b->ctas * b->warps_per_cta;
    if (b->ctas > 1) {
        meet_in_cluster(b);
    }
    for (uint32_t index = 0; index < FUZZ_MAX_STEPS && program->length < LONG_ENOUGH; index++) {
        if ((recipe->steps >> index & 1) != 0) {
            take_step(b, index);
        }
    }
    finish(b);
    free(b);
}
