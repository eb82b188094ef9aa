#include "lane_groups.h"

enum { CTAS = 48, PARTIAL_LANES = 21, THREADS = DW_WARP_SIZE + PARTIAL_LANES };

static void draw_masks(case_context *test, lane_input *warp, uint32_t lanes)
{
    static const uint32_t group_counts[] = {1, 1, 2, 5};
    const uint32_t groups = group_counts[case_random(test) % CASE_LENGTH(group_counts)];
    uint32_t masks[DW_WARP_SIZE] = {0};
    uint32_t group_of[DW_WARP_SIZE];
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        group_of[lane] = case_random(test) % groups;
        masks[group_of[lane]] |= 1U << lane;
    }
    for (uint32_t lane = 0; lane < lanes; lane++) {
        warp[lane].mask = masks[group_of[lane]];
    }
}

static void draw_fates_and_values(case_context *test, lane_input *warp, uint32_t lanes)
{
    static const uint32_t exits_in_eight[] = {0, 0, 2, 7};
    static const uint32_t varying_bits[] = {0, 0, 0x80000001, UINT32_MAX};
    const uint32_t exits = exits_in_eight[case_random(test) % CASE_LENGTH(exits_in_eight)];
    const uint32_t exit_fate = LANE_EXITS + case_random(test) % 2;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        warp[lane].fate = case_random(test) % 8 < exits ? exit_fate : LANE_STAYS;
    }
    for (size_t half = 0; half < 2; half++) {
        const uint32_t common = case_random(test);
        const uint32_t varying = varying_bits[case_random(test) % CASE_LENGTH(varying_bits)];
        for (uint32_t lane = 0; lane < lanes; lane++) {
            warp[lane].value[half] = common ^ (case_random(test) & varying);
        }
    }
}

static void draw_partners(case_context *test, lane_input *warp, uint32_t lanes)
{
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t partner = case_random(test) % lanes;
        while (partner != lane &&
               (warp[partner].fate != LANE_STAYS || warp[partner].mask != warp[lane].mask)) {
            partner = (partner + 1) % lanes;
        }
        warp[lane].partner = partner;
    }
}

static void draw_warp(case_context *test, lane_input *warp, uint32_t lanes)
{
    draw_masks(test, warp, lanes);
    draw_fates_and_values(test, warp, lanes);
    draw_partners(test, warp, lanes);
}

void run_in_groups(case_context *test, const dw_kernel *kernel, uint32_t output_words)
{
    case_launch launch =
        case_shape(kernel, CTAS, THREADS, sizeof(lane_input) / sizeof(uint32_t), output_words);
    uint32_t *inputs = case_words(test, (size_t)CTAS * THREADS * launch.input_words);
    for (size_t cta = 0; cta < CTAS; cta++) {
        lane_input *first = (lane_input *)inputs + cta * THREADS;
        draw_warp(test, first, DW_WARP_SIZE);
        draw_warp(test, first + DW_WARP_SIZE, PARTIAL_LANES);
    }
    launch.inputs = inputs;
    launch.scratch_words = CTAS * THREADS;
    launch.show_warp_inputs = true;
    case_run(test, "groups of lanes", &launch);
}
