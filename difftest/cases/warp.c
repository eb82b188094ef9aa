/* Warp collectives other than shuffles, among groups of lanes of which some have exited. */
#include "lane_groups.h"

DW_KERNEL(vote_and_match, case_args, args)
{
    lane_input in;
    if (!join_group(args, &in)) {
        return;
    }
    uint32_t *out = case_out(args);
    const bool predicate = (in.value[1] & 1) != 0;
    case_put(&out, dw_vote_sync_all(in.mask, predicate));
    case_put(&out, dw_vote_sync_any(in.mask, predicate));
    case_put(&out, dw_vote_sync_uni(in.mask, predicate));
    case_put(&out, dw_vote_sync_ballot(in.mask, predicate));
    case_put(&out, dw_match_any_sync(in.mask, in.value[1]));
    case_put(&out, dw_match_all_sync(in.mask, in.value[1]));
    case_put(&out, dw_match_any_sync(in.mask, case_get64(in.value)));
    case_put(&out, dw_match_all_sync(in.mask, case_get64(in.value)));
    /* Floats match by their bits: zeros of two signs differ, and a NaN equals itself. */
    case_put(&out, dw_match_any_sync(in.mask, dw_uint_as_float(in.value[1] << 31)));
    case_put(&out, dw_match_all_sync(in.mask, dw_uint_as_float(0x7FC00000)));
}

CASE_BULK(warp_vote_and_match, 8, 1)
{
    run_in_groups(test, &vote_and_match, 10);
}

DW_KERNEL(reduce_lanes, case_args, args)
{
    lane_input in;
    if (dw_target_sm() < 80 || !join_group(args, &in)) {
        return;
    }
    uint32_t *out = case_out(args);
    const uint32_t value = in.value[1];
    case_put(&out, dw_redux_sync_add(in.mask, value));
    case_put(&out, dw_redux_sync_min(in.mask, value));
    case_put(&out, dw_redux_sync_max(in.mask, value));
    case_put(&out, (uint32_t)dw_redux_sync_add(in.mask, (int32_t)value));
    case_put(&out, (uint32_t)dw_redux_sync_min(in.mask, (int32_t)value));
    case_put(&out, (uint32_t)dw_redux_sync_max(in.mask, (int32_t)value));
    case_put(&out, dw_redux_sync_and(in.mask, value));
    case_put(&out, dw_redux_sync_or(in.mask, value));
    case_put(&out, (uint32_t)dw_redux_sync_xor(in.mask, (int32_t)value));
}

CASE_BULK(warp_redux, 8, 1)
{
    run_in_groups(test, &reduce_lanes, 9);
}

DW_KERNEL(elect_lane, case_args, args)
{
    lane_input in;
    if (dw_target_sm() < 90 || !join_group(args, &in)) {
        return;
    }
    case_out(args)[0] = dw_elect_sync(in.mask);
    case_out(args)[1] = dw_elect_sync_leader(in.mask);
}

CASE_BULK(warp_elect, 8, 1)
{
    run_in_groups(test, &elect_lane, 2);
}

/* Each lane reads what its partner wrote before the syncwarp. */
DW_KERNEL(sync_lanes, case_args, args)
{
    lane_input in;
    if (!join_group(args, &in)) {
        return;
    }
    uint32_t *of_lane = &args->scratch[case_row() - dw_laneid()];
    of_lane[dw_laneid()] = in.value[1];
    dw_syncwarp(in.mask);
    case_out(args)[0] = of_lane[in.partner];
}

CASE_BULK(warp_syncwarp, 8, 1)
{
    run_in_groups(test, &sync_lanes, 1);
}

/* Collectives pair up by kind and mask, whichever call each lane makes. */
DW_KERNEL(meet_across_calls, case_args, args)
{
    uint32_t *out = case_out(args);
    const uint32_t value = case_in(args)[0];
    if (value % 2 == 0) {
        dw_nanosleep(1000);
        dw_syncwarp(DW_FULL_MASK);
        case_put(&out, dw_vote_sync_ballot(DW_FULL_MASK, value & 2));
        case_put(&out, dw_shfl_sync_bfly(DW_FULL_MASK, value, 1));
        case_put(&out, dw_match_any_sync(DW_FULL_MASK, value & 12));
    } else {
        dw_syncwarp(DW_FULL_MASK);
        case_put(&out, ~dw_vote_sync_ballot(DW_FULL_MASK, value & 4));
        case_put(&out, ~dw_shfl_sync_bfly(DW_FULL_MASK, value + 1, 2));
        case_put(&out, ~dw_match_any_sync(DW_FULL_MASK, value & 6));
    }
}

CASE(warp_divergent_calls)
{
    const case_launch launch = case_shape(&meet_across_calls, 1, 2 * DW_WARP_SIZE, 1, 3);
    case_run(test, "two branches", &launch);
}

/* The ISA promises no convergence. These are the plain cases, on which GPUs agree in practice. */
DW_KERNEL(read_activemask, case_args, args)
{
    uint32_t *out = case_out(args);
    const uint32_t value = case_in(args)[0];
    out[0] = dw_activemask();
    if (value % 2 == 0) {
        out[1] = dw_activemask();
    }
    if (value % 3 == 0) {
        return;
    }
    dw_syncwarp(DW_FULL_MASK);
    out[2] = dw_activemask();
}

CASE(warp_activemask)
{
    const case_launch launch = case_shape(&read_activemask, 1, DW_WARP_SIZE + 11, 1, 3);
    case_run(test, "a whole and a partial warp", &launch);
}
