/* PTX ISA: wgmma.mma_async's warpgroup, descriptors and target. */
#include "pairs/wgmma_tiles.h"

DW_DEVICE void multiply(const pair_args *args, uint64_t a, uint64_t b, bool scale_d)
{
    float d[4] = {0};
    dw_wgmma_fence();                      /* @fence */
    dw_wgmma_ss(F16, 8, d, a, b, scale_d); /* @multiply */
    finish_wgmma();
    report(args, d[0]);
}

enum { OTHER_A, OTHER_B, OTHER_SCALE, OTHER_GROUPS, WARP_EXITS, LANE_EXITS, WARP_SKIPS };

DW_KERNEL_WITH_SHARED(warpgroup_parts, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    const uint32_t fault = args->faulty && dw_warpid() == 2 ? args->variant : UINT32_MAX;
    come_last_if(dw_warpid() == 2 && args->variant == WARP_EXITS);
    if (fault == WARP_EXITS || (fault == LANE_EXITS && dw_laneid() == 7)) {
        return;
    }
    if (fault == OTHER_GROUPS) {
        dw_wgmma_commit_group();
    }
    if (fault != WARP_SKIPS) {
        multiply(args, ones - (fault == OTHER_A), ones - (fault == OTHER_B && dw_laneid() == 5),
                 fault == OTHER_SCALE);
    }
    dw_syncthreads(); /* @after */
}

DW_KERNEL_WITH_SHARED(other_form, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4];
    dw_wgmma_fence();
    if (args->faulty && dw_warpid() == 3) {
        dw_wgmma_ss(DW_WGMMA_F32_BF16, 8, d, ones, ones, false); /* @fault */
    } else {
        dw_wgmma_ss(F16, 8, d, ones, ones, false); /* @others */
    }
    finish_wgmma();
    report(args, d[0]);
}

DW_KERNEL_WITH_SHARED(last_wait_skipped, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4];
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 8, d, ones, ones, false);
    dw_wgmma_commit_group(); /* @commit */
    if (args->faulty && dw_warpid() == 2) {
        return;
    }
    dw_wgmma_wait_group(0); /* @wait */
    report(args, d[0]);
}

/* The CTA has five warps. */
DW_KERNEL_WITH_SHARED(partial_warpgroup, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    if (args->faulty || dw_linear_tid() < GROUP) {
        multiply(args, ones, ones, false);
    }
}

enum { A_BEYOND, B_BEYOND, B_ON_MBARRIER, B_LATE_IN_ROW };

/* In the twin, A ends exactly where shared memory does. */
DW_KERNEL_WITH_SHARED(operand_bytes, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    const uint64_t swizzled = dw_wgmma_descriptor(s->ones, 0, 0, DW_SWIZZLE_128);
    const uint64_t wrong[][2] = {
        [A_BEYOND] = {dw_wgmma_descriptor_advance(ones, 16), ones},
        [B_BEYOND] = {ones, dw_wgmma_descriptor(s->ones, 2048, 0, DW_SWIZZLE_NONE)},
        [B_ON_MBARRIER] = {ones, dw_wgmma_descriptor_advance(ones, -1024)},
        [B_LATE_IN_ROW] = {ones, dw_wgmma_descriptor_advance(swizzled, 112)}};
    const uint64_t right[] = {ones, dw_wgmma_descriptor_advance(swizzled, 96)};
    const uint64_t *operands = args->faulty ? wrong[args->variant] : right;
    multiply(args, operands[0], operands[1], false);
}

enum { START, LEADING, STRIDE, SWIZZLE, BASE_OFFSET, STEP, FAR_STEP, GLOBAL };

DW_KERNEL_WITH_SHARED(descriptor_fields, pair_args, args, tiles, s)
{
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    (void)fill_tiles(s);
    const uint32_t *start = fault == GLOBAL ? args->in : &s->ones[fault == START];
    const uint32_t lead = fault == LEADING ? 8 : 128;
    const uint32_t stride = fault == STRIDE ? 1 << 18 : 256;
    const dw_swizzle mode = fault == SWIZZLE ? (dw_swizzle)128 : DW_SWIZZLE_NONE;
    const uint32_t base = fault == BASE_OFFSET ? 8 : 0;
    const int32_t step = fault == STEP ? 2 : 16 - (fault == FAR_STEP) * 4096;
    const uint64_t a = dw_wgmma_descriptor_explicit(start, lead, stride, mode, base); /* @build */
    multiply(args, a, dw_wgmma_descriptor_advance(a, step), false);                   /* @step */
}

DW_KERNEL_WITH_SHARED(plain_sm90, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    if (args->faulty || dw_target_has_wgmma()) {
        multiply(args, ones, ones, false);
    }
}

/* As a front end calls it that has only run-time qualifiers. The variant is the modifiers. */
DW_KERNEL_WITH_SHARED(run_time_form, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4];
    dw_wgmma_fence();
    DW_OP(wgmma_ss, F16, 8, args->faulty ? args->variant : 0, d, ones, ones, false); /* @fault */
    finish_wgmma();
    report(args, d[0]);
}

#define ONE_GROUP .threads = GROUP, .results = {16}
#define DISAGREE(what)                                                                             \
    "@multiply: error[divergence]: the threads of warpgroup 0 disagree on " what                   \
    " at this `wgmma.mma_async`"
#define BAD_FIELD(place, kind, text) place ": error[" kind "]: a `wgmma` descriptor" text

/* clang-format off */
static const pair pairs[] = {
    {&warpgroup_parts, .variant = OTHER_A, ONE_GROUP, .report = DISAGREE("the descriptor of A")},
    {&warpgroup_parts, .variant = OTHER_B, ONE_GROUP, .report = DISAGREE("the descriptor of B") "\n"
     "  kernel `warpgroup_parts`, block (0,0,0), thread 69\n"
     "@multiply: note: thread 0 issues it here\n"
     "  help: all 128 threads must make the same calls, with the same descriptors\n"},
    {&warpgroup_parts, .variant = OTHER_SCALE, ONE_GROUP, .report = DISAGREE("scale_d")},
    {&warpgroup_parts, .variant = OTHER_GROUPS, ONE_GROUP,
     .report = DISAGREE("the fences, commits and waits so far")},
    {&warpgroup_parts, .variant = WARP_EXITS, ONE_GROUP, .report =
     "@multiply: error[divergence]: `wgmma.mma_async` needs all four warps of warpgroup 0, and "
     "warp 2 has exited or does not exist"},
    {&warpgroup_parts, .variant = LANE_EXITS, ONE_GROUP, .report =
     "@fence: error[divergence]: `wgmma.fence` needs all 32 lanes, and lane 7 of warp 2 has exited "
     "or does not exist"},
    {&warpgroup_parts, .variant = WARP_SKIPS, ONE_GROUP, .report =
     "@multiply: error[deadlock]: warp 2 never joins this `wgmma.mma_async`"},
    {&other_form, ONE_GROUP, .report =
     "@fault: error[divergence]: the threads of warpgroup 0 disagree on its form at this "
     "`wgmma.mma_async`"},
    {&last_wait_skipped, ONE_GROUP, .options.strict = 1, .report =
     "@commit: error[divergence]: warps 2 and 0 exit after different `wgmma` fences, commits and "
     "waits\n"
     "  kernel `last_wait_skipped`, block (0,0,0), thread 64\n"
     "  this is the last `wgmma` instruction of warp 2\n"
     "@wait: note: this is the last of warp 0\n"
     "  help: all four warps of a warpgroup must make the same calls\n"},
    {&partial_warpgroup, .threads = GROUP + 32, .results = {16}, .report =
     "@multiply: error[divergence]: `wgmma.mma_async` needs all four warps of warpgroup 1, and "
     "warps 5-7 have exited or do not exist"},

    {&operand_bytes, .variant = A_BEYOND, ONE_GROUP, .verdict = DW_VERDICT_PROVED, .report =
     "@multiply: error[out-of-bounds]: a `wgmma` read of A of 512 bytes at `s.ones[388]` is out of "
     "bounds"},
    {&operand_bytes, .variant = B_BEYOND, ONE_GROUP, .report =
     "@multiply: error[out-of-bounds]: a `wgmma` read of B of 2176 bytes at `s.ones[0]` is out of "
     "bounds"},
    {&operand_bytes, .variant = B_ON_MBARRIER, ONE_GROUP, .report =
     "@multiply: error[mbarrier-access]: a `wgmma` read of B overlaps the live mbarrier `s.bar`"},
    {&operand_bytes, .variant = B_LATE_IN_ROW, ONE_GROUP, .report =
     "@multiply: warning[swizzle-alignment]: this `wgmma`'s B starts 112 bytes into a swizzled row "
     "of 128, and runs past its end\n"
     "  kernel `operand_bytes`, block (0,0,0), thread 0\n"
     "  it starts at `s.ones[28]`\n"
     "  help: align the tile to 1024 bytes, and step to the next tile at a row's end\n"},

    {&descriptor_fields, .variant = START, ONE_GROUP,
     .report = BAD_FIELD("@build", "misaligned", "'s start is 2052, not a multiple of 16")},
    {&descriptor_fields, .variant = LEADING, ONE_GROUP,
     .report = BAD_FIELD("@build", "misaligned", "'s leading offset is 8, not a multiple of 16")},
    {&descriptor_fields, .variant = STRIDE, ONE_GROUP, .report =
     BAD_FIELD("@build", "out-of-bounds", "'s stride offset is 262144, outside 0 to 262128")},
    {&descriptor_fields, .variant = SWIZZLE, ONE_GROUP, .status = DW_ERROR_INVALID_ARGUMENT, .report =
     BAD_FIELD("@build", "invalid-argument", "'s swizzle is 128, not a DW_SWIZZLE_ constant")},
    {&descriptor_fields, .variant = BASE_OFFSET, ONE_GROUP, .status = DW_ERROR_INVALID_ARGUMENT,
     .report = BAD_FIELD("@build", "invalid-argument", "'s base offset is 8, outside 0 to 7")},
    {&descriptor_fields, .variant = STEP, ONE_GROUP,
     .report = BAD_FIELD("@step", "misaligned", "'s start is 2050, not a multiple of 16")},
    {&descriptor_fields, .variant = FAR_STEP, ONE_GROUP,
     .report = BAD_FIELD("@step", "out-of-bounds", "'s start is -2032, outside 0 to 262128")},
    {&descriptor_fields, .variant = GLOBAL, ONE_GROUP, .report =
     BAD_FIELD("@build", "wrong-space", " takes a pointer into shared memory, and this one is not")},

    {&plain_sm90, .threads = GROUP, .options.arch = DW_SM_90, .report =
     "@fence: error[target]: `wgmma.fence` needs sm_90a, and the target is sm_90"},
    {&run_time_form, .variant = DW_WGMMA_SPARSE, ONE_GROUP, .status = DW_ERROR_LIMIT, .report =
     "@fault: error[unsupported]: `wgmma.mma_async.sp` is not supported"},
    {&run_time_form, .variant = DW_WGMMA_SATFINITE, ONE_GROUP, .status = DW_ERROR_INVALID_ARGUMENT,
     .report = "@fault: error[invalid-argument]: `wgmma.mma_async` has no form 261 with n = 8 and "
     "modifiers 16"},
};
/* clang-format on */

ADD_PAIRS("wgmma", pairs)
