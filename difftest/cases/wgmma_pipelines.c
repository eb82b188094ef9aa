/* wgmma as production kernels keep it in flight, and setmaxnreg. */
#include "wgmma_kernels.h"

enum { STEPS = 4, A_BYTES = 64 * 128, B_BYTES = 256 * 128 };

/* A chain along k of a 128-byte swizzled tile, with one group always in flight. */
DW_DEVICE uint32_t wide_product(uint32_t shared, uint32_t warpgroup)
{
    const uint64_t a = dw_wgmma_descriptor(shared + warpgroup * A_BYTES, 0, 1024, DW_SWIZZLE_128);
    const uint64_t b = dw_wgmma_descriptor(shared + 2 * A_BYTES, 0, 1024, DW_SWIZZLE_128);
    float d[128] = {0};
    for (int32_t k = 0; k < STEPS; k++) {
        dw_wgmma_pin(d, 128);
        dw_wgmma_fence();
        dw_wgmma_ss(DW_WGMMA_F32_BF16, 256, d, dw_wgmma_descriptor_advance(a, 32 * k),
                    dw_wgmma_descriptor_advance(b, 32 * k), k != 1);
        dw_wgmma_commit_group();
        dw_wgmma_wait_group(1);
    }
    dw_wgmma_wait_group(0);
    dw_wgmma_pin(d, 128);
    return digest_of(d, 128);
}

/* The registers go to the two consumers, and back. */
DW_KERNEL_MAXNREG(wgmma_specialised, case_args, args, 168)
{
    if (!dw_target_has_wgmma()) {
        return;
    }
    const uint32_t shared = fill_shared(args);
    const uint32_t warpgroup = dw_linear_tid() / DW_WARPGROUP_SIZE;
    if (warpgroup == 2) {
        dw_setmaxnreg_dec(40);
        dw_bar_sync(1, 3 * DW_WARPGROUP_SIZE);
        dw_setmaxnreg_inc(168);
        case_out(args)[0] = warpgroup;
    } else {
        dw_setmaxnreg_inc(232);
        case_out(args)[0] = wide_product(shared, warpgroup);
        dw_bar_sync(1, 3 * DW_WARPGROUP_SIZE);
        dw_setmaxnreg_dec(168);
    }
}

CASE(wgmma_setmaxnreg)
{
    case_launch launch = case_shape(&wgmma_specialised, 1, 3 * DW_WARPGROUP_SIZE, 1, 1);
    launch.config.dynamic_shared_bytes = 2 * A_BYTES + B_BYTES;
    case_run(test, "three warpgroups", &launch);
}

/* As in attention: the next scores are in flight while the last ones, as A, meet a transposed B. */
DW_KERNEL(wgmma_two_products, case_args, args)
{
    if (!dw_target_has_wgmma()) {
        return;
    }
    const uint32_t shared = fill_shared(args);
    const uint64_t q = dw_wgmma_descriptor(shared, 0, 512, DW_SWIZZLE_64);
    uint32_t scores[4] = {0};
    uint32_t weights[4] = {0};
    float sums[16] = {0};
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint64_t tile = dw_wgmma_descriptor_advance(q, (int32_t)(4096 + step * 1024));
        dw_wgmma_pin(scores, 4);
        dw_wgmma_pin(weights, 4);
        dw_wgmma_pin(sums, 16);
        dw_wgmma_fence();
        dw_wgmma_ss(DW_WGMMA_F16_F16, 16, scores, q, tile, false);
        dw_wgmma_commit_group();
        dw_wgmma_rs_explicit(DW_WGMMA_F32_F16, 32, sums, weights, tile, true, DW_WGMMA_TRANSPOSE_B);
        dw_wgmma_commit_group();
        dw_wgmma_wait_group(1);
        dw_wgmma_pin(scores, 4);
        case_out(args)[step] = digest_of(scores, 4);
        dw_wgmma_wait_group(0);
        dw_wgmma_pin(sums, 16);
        dw_wgmma_pin(weights, 4);
        memcpy(weights, scores, sizeof weights);
    }
    case_out(args)[STEPS] = digest_of(sums, 16);
}

CASE(wgmma_two_accumulators)
{
    case_launch launch = case_shape(&wgmma_two_products, 1, 2 * DW_WARPGROUP_SIZE, 1, STEPS + 1);
    launch.config.dynamic_shared_bytes = 4096 + STEPS * 1024;
    case_run(test, "two warpgroups", &launch);
}
