/* Shuffles. */
#include "lane_groups.h"

#define PUT_RAW(mode)                                                                              \
    case_put(&out,                                                                                 \
             dw_shfl_sync_explicit(mode, DW_FULL_MASK, dw_laneid(), in[0], in[1], &in_range));     \
    case_put(&out, in_range)

/* Each lane has its own b and c, with random bits beyond those that PTX defines. */
DW_KERNEL(shuffle_raw, case_args, args)
{
    const uint32_t *in = case_in(args);
    uint32_t *out = case_out(args);
    bool in_range = false;
    PUT_RAW(DW_SHFL_IDX);
    PUT_RAW(DW_SHFL_UP);
    PUT_RAW(DW_SHFL_DOWN);
    PUT_RAW(DW_SHFL_BFLY);
}

/* Over the batches, every lane meets every b, clamp and segment mask. */
CASE_BULK(warp_shuffle_raw_operands, 32 * 32 / 8, 2)
{
    enum { ROWS = 8 * 32 * DW_WARP_SIZE };
    case_launch launch = case_shape(&shuffle_raw, ROWS / 256, 256, 2, 8);
    uint32_t *inputs = case_words(test, (size_t)2 * ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        /* Odd strides spread the 2^15 combinations over the lanes and the batches. */
        const size_t warp = ((size_t)batch * ROWS + row) / DW_WARP_SIZE;
        const uint32_t operands = (uint32_t)(warp * 12345 + row % DW_WARP_SIZE * 7919);
        inputs[2 * row] = (case_random(test) & ~31U) | (operands & 31);
        inputs[2 * row + 1] =
            (case_random(test) & ~0x1F1FU) | (operands >> 5 & 31) | (operands >> 10 & 31) << 8;
    }
    launch.inputs = inputs;
    case_run(test, "each mode", &launch);
}

DW_KERNEL(shuffle_in_segments, case_args, args)
{
    uint32_t *out = case_out(args);
    const uint32_t lane = dw_laneid();
    const uint32_t b = case_in(args)[0] % 40;
    for (uint32_t width = 1; width <= DW_WARP_SIZE; width *= 2) {
        case_put(&out, dw_shfl_sync_width(DW_SHFL_IDX, DW_FULL_MASK, lane, b, width));
        case_put(&out, dw_shfl_sync_width(DW_SHFL_UP, DW_FULL_MASK, lane, b % 9, width));
        case_put(&out, dw_shfl_sync_width(DW_SHFL_DOWN, DW_FULL_MASK, lane, b % 9, width));
        case_put(&out, dw_shfl_sync_width(DW_SHFL_BFLY, DW_FULL_MASK, lane, b, width));
    }
}

DW_KERNEL(shuffle_each_type, case_args, args)
{
    const uint32_t *in = case_in(args);
    uint32_t *out = case_out(args);
    const float signalling_nan = dw_uint_as_float(0x7F800001 + dw_laneid());
    case_put(&out, (uint32_t)dw_shfl_sync_idx(DW_FULL_MASK, (int16_t)in[0], in[2]));
    case_put(&out, dw_float_as_uint(dw_shfl_sync_up(DW_FULL_MASK, signalling_nan, 3)));
    case_put64(&out, dw_shfl_sync_down(DW_FULL_MASK, case_get64(in), 5));
    case_put64(&out, (uint64_t)dw_shfl_sync_up(DW_FULL_MASK, (int64_t)case_get64(in), 31));
    case_put(&out, (uint32_t)(dw_shfl_sync_bfly(DW_FULL_MASK, in[0] / 8.0, 21) * 8.0));
}

CASE(warp_shuffle_forms)
{
    case_launch launch = case_shape(&shuffle_in_segments, 1, 2 * DW_WARP_SIZE, 1, 24);
    case_run(test, "each width", &launch);
    launch = case_shape(&shuffle_each_type, 1, DW_WARP_SIZE, 3, 7);
    case_run(test, "each type", &launch);
}

DW_KERNEL(shuffle_in_groups, case_args, args)
{
    lane_input in;
    if (!join_group(args, &in)) {
        return;
    }
    uint32_t *out = case_out(args);
    const uint32_t lane = dw_laneid();
    const uint32_t below = in.partner < lane ? lane - in.partner : 0;
    const uint32_t above = in.partner > lane ? in.partner - lane : 0;
    case_put64(&out, dw_shfl_sync_idx(in.mask, case_get64(in.value), in.partner));
    case_put(&out, dw_shfl_sync_bfly(in.mask, lane, lane ^ in.partner));
    case_put(&out, dw_shfl_sync_up(in.mask, lane, below));
    case_put(&out, dw_shfl_sync_down(in.mask, lane, above));
}

CASE_BULK(warp_shuffle_in_groups, 8, 1)
{
    run_in_groups(test, &shuffle_in_groups, 5);
}
