/* PTX ISA: the registers of wgmma.mma_async, and wgmma.fence. */
#include <string.h>

#include "pairs/wgmma_tiles.h"

enum { NO_WAIT, NO_COMMIT, NEWEST_LEFT };

DW_KERNEL_WITH_SHARED(sum_not_awaited, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4];
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 8, d, ones, ones, false);
    dw_wgmma_commit_group();
    dw_wgmma_ss(F16, 8, d, ones, ones, true); /* @issue */
    if (!args->faulty || args->variant != NO_COMMIT) {
        dw_wgmma_commit_group();
    }
    dw_syncthreads();
    if (args->faulty && args->variant == NEWEST_LEFT) {
        dw_wgmma_wait_group(1);
    } else if (!args->faulty || args->variant != NO_WAIT) {
        dw_wgmma_wait_group(0);
    }
    dw_wgmma_pin(d, 4);
    report(args, d[3]); /* @fault */
}

enum { STORE_D, COPY_D, FILL_A, LOAD_MATRIX, OTHER_SHAPE, SHIFTED_D, D_AS_A, A_AS_D };

DW_KERNEL_WITH_SHARED(touched_while_pending, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    uint32_t a[4] = {ONES, ONES, ONES, ONES};
    uint32_t d[6] = {0};
    uint32_t other[4] = {0};
    dw_wgmma_fence();
    dw_wgmma_rs(DW_WGMMA_F16_F16, 16, d, a, ones, true); /* @issue */
    if (!args->faulty) {
        finish_wgmma();
    }
    dw_wgmma_fence();
    switch (args->variant) {
    case STORE_D: d[3] = 0; break;                                                     /* @store */
    case COPY_D: memcpy(other, d, sizeof other); break;                                /* @copy */
    case FILL_A: memset(a, 0, sizeof a); break;                                        /* @fill */
    case LOAD_MATRIX: dw_ldmatrix_x1(&a[3], s->ones); break;                           /* @matrix */
    case OTHER_SHAPE: dw_wgmma_ss(DW_WGMMA_F16_F16, 8, d, ones, ones, true); break;    /* @shape */
    case SHIFTED_D: dw_wgmma_ss(DW_WGMMA_F16_F16, 16, &d[2], ones, ones, true); break; /* @shift */
    case D_AS_A: dw_wgmma_rs(DW_WGMMA_F16_F16, 16, other, d, ones, true); break;       /* @as_a */
    default: dw_wgmma_ss(DW_WGMMA_F16_F16, 16, a, ones, ones, true); break;            /* @as_d */
    }
    finish_wgmma();
    report(args, dw_cvt_f32_f16((uint16_t)d[0]));
}

DW_KERNEL_WITH_SHARED(never_fenced, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {0};
    dw_mbarrier_wait_parity(&s->bar, 1);
    if (!args->faulty) {
        dw_wgmma_fence();
    }
    dw_wgmma_ss(F16, 8, d, ones, ones, true); /* @fault */
    dw_wgmma_ss(F16, 8, d, ones, ones, true);
    finish_wgmma();
    report(args, d[0]);
}

enum { SCALE_D, WRITE_A, NARROWER };

DW_KERNEL_WITH_SHARED(not_fenced_again, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    uint32_t a[4] = {ONES, ONES, ONES, ONES};
    float d[8];
    dw_wgmma_fence();
    dw_wgmma_rs(F16, 16, d, a, ones, false); /* @wider */
    finish_wgmma();
    if (args->variant == SCALE_D) {
        d[7] *= 2; /* @scale */
    } else if (args->variant == WRITE_A) {
        a[1] = 0; /* @write */
    }
    if (!args->faulty) {
        dw_wgmma_fence();
    }
    if (args->variant == NARROWER) {
        dw_wgmma_rs(F16, 8, d, a, ones, true); /* @narrower */
    } else {
        dw_wgmma_rs(F16, 16, d, a, ones, true); /* @fault */
    }
    finish_wgmma();
    report(args, d[7]);
}

/* Two halves of D share an A, and each chain goes on across a wait with no new fence. */
DW_KERNEL_WITH_SHARED(chains_need_no_fence, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    const uint32_t a[4] = {ONES, ONES, ONES, ONES};
    float d[8];
    dw_wgmma_fence();
    for (uint32_t k = 0; k < 4; k++) {
        dw_wgmma_rs(F16, 8, d, a, ones, k > 0);
        dw_wgmma_rs(F16, 8, &d[4], a, ones, k > 0);
        dw_wgmma_commit_group();
        if (k == 1) {
            dw_wgmma_wait_group(0);
        } else {
            dw_wgmma_wait_group(1);
        }
    }
    dw_wgmma_commit_group();
    dw_wgmma_wait_group(1);
    report(args, d[0] + d[7]);
}

DW_DEVICE void start_with_own_a(float *d, uint64_t b)
{
    uint32_t a[4] = {ONES, ONES, ONES, ONES};
    dw_wgmma_fence();
    dw_wgmma_rs(F16, 8, d, a, b, true);
}

DW_DEVICE void start_and_forget(uint64_t ones)
{
    float lost[32];
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 64, lost, ones, ones, false);
}

/* Its array lies where the helpers' did. */
DW_DEVICE float finish_over_their_place(void)
{
    float mine[64];
    for (uint32_t i = 0; i < 64; i++) {
        mine[i] = 1;
    }
    dw_wgmma_pin(mine, 64);
    finish_wgmma();
    float sum = 0;
    for (uint32_t i = 0; i < 64; i++) {
        sum += mine[i];
    }
    return sum;
}

DW_KERNEL_WITH_SHARED(arrays_leave_their_scope, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {0};
    start_with_own_a(d, ones);
    start_with_own_a(d, ones);
    start_and_forget(ones);
    const float sum = finish_over_their_place();
    start_and_forget(ones);
    finish_wgmma();
    report(args, sum + d[0]);
}

DW_KERNEL_WITH_SHARED(arrays_in_sibling_blocks, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {0};
    {
        uint32_t first[16] = {ONES, ONES, ONES, ONES};
        dw_wgmma_fence();
        dw_wgmma_rs(F16, 8, d, first, ones, true);
    }
    {
        uint32_t second[16] = {ONES, ONES, ONES, ONES};
        dw_wgmma_fence();
        dw_wgmma_rs(F16, 8, d, second, ones, true);
    }
    finish_wgmma();
    report(args, d[0]);
}

DW_KERNEL_WITH_SHARED(exit_while_pending, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4];
    dw_wgmma_fence();
    dw_wgmma_ss(F16, 8, d, ones, ones, false);
    dw_wgmma_commit_group();
    if (dw_linear_tid() >= GROUP - DW_WARP_SIZE) {
        dw_wgmma_wait_group(0);
        report(args, d[0]);
    }
}

/* To see whether the test is retried, the emulator tries the branch that is never taken. */
DW_KERNEL_WITH_SHARED(touch_on_a_pretended_answer, pair_args, args, tiles, s)
{
    const uint64_t ones = fill_tiles(s);
    float d[4] = {0};
    dw_wgmma_fence();
    if (!dw_mbarrier_test_wait_parity(&s->bar, 1)) {
        d[0] = 1;
    }
    dw_wgmma_ss(F16, 8, d, ones, ones, true);
    finish_wgmma();
    report(args, d[0]);
}

#define HOOKED .threads = GROUP, .skip = NEEDS_HOOKS
#define TOUCHES(place, what, role)                                                                 \
    place ": error[wgmma-register]: " what " touches the " role " of a pending `wgmma`"
#define USED(place, role)                                                                          \
    place ": warning[wgmma-fence]: the " role " of this `wgmma` have been used since the last "    \
          "`wgmma.fence`"

#if defined(__aarch64__) && !defined(__clang__)
#define NEEDS_LOCALS_BELOW_FRAMES "gcc puts a frame's record below its arrays on this processor"
#else
#define NEEDS_LOCALS_BELOW_FRAMES NEEDS_HOOKS
#endif

/* clang-format off */
static const pair pairs[] = {
    {&sum_not_awaited, .variant = NO_WAIT, HOOKED, .results = {32}, .verdict = DW_VERDICT_PROVED,
     .report = TOUCHES("@fault", "a load", "accumulators") "\n"
     "  kernel `sum_not_awaited`, block (0,0,0), thread #\n"
     "@issue: note: it was issued here, and no wait has covered it\n"
     "  note: this happened 128 times\n"
     "  help: commit the wgmma, and wait for its group first\n"},
    {&sum_not_awaited, .variant = NO_COMMIT, HOOKED, .results = {32},
     .report = TOUCHES("@fault", "a load", "accumulators")},
    {&sum_not_awaited, .variant = NEWEST_LEFT, HOOKED, .results = {32},
     .report = TOUCHES("@fault", "a load", "accumulators")},

    {&touched_while_pending, .variant = STORE_D, HOOKED, .results = {16},
     .report = TOUCHES("@store", "a store", "accumulators")},
    {&touched_while_pending, .variant = COPY_D, HOOKED, .results = {16},
     .report = TOUCHES("@copy", "a load", "accumulators")},
    {&touched_while_pending, .variant = FILL_A, HOOKED, .results = {16},
     .report = TOUCHES("@fill", "a store", "A registers")},
    {&touched_while_pending, .variant = LOAD_MATRIX, HOOKED, .results = {16},
     .report = TOUCHES("@matrix", "a store", "A registers")},
    {&touched_while_pending, .variant = OTHER_SHAPE, .threads = GROUP, .results = {32},
     .report = TOUCHES("@shape", "this `wgmma`", "accumulators")},
    {&touched_while_pending, .variant = SHIFTED_D, .threads = GROUP, .results = {16},
     .report = TOUCHES("@shift", "this `wgmma`", "accumulators")},
    {&touched_while_pending, .variant = D_AS_A, .threads = GROUP, .results = {16},
     .report = TOUCHES("@as_a", "this `wgmma`", "accumulators")},
    {&touched_while_pending, .variant = A_AS_D, HOOKED, .results = {16},
     .report = TOUCHES("@as_d", "this `wgmma`", "A registers")},

    {&never_fenced, .threads = GROUP, .results = {32}, .report =
     "@fault: warning[wgmma-fence]: the first `wgmma` has no `wgmma.fence` before it\n"
     "  kernel `never_fenced`, block (0,0,0), thread #\n"
     "  note: this happened 128 times\n"
     "  help: call dw_wgmma_fence once its registers are ready\n"},
    {&not_fenced_again, .variant = SCALE_D, HOOKED, .results = {48},
     .report = USED("@fault", "accumulators") "\n"
     "  kernel `not_fenced_again`, block (0,0,0), thread #\n"
     "@scale: note: they were used here\n"
     "  note: this happened 128 times\n"
     "  help: call dw_wgmma_fence after the last such access, and before the wgmma\n"},
    {&not_fenced_again, .variant = WRITE_A, HOOKED, .results = {16 + 8},
     .report = USED("@fault", "A registers")},
    {&not_fenced_again, .variant = NARROWER, .threads = GROUP, .results = {16},
     .report = USED("@narrower", "accumulators")},

    {&chains_need_no_fence, .threads = GROUP, .results = {128}, .verdict = DW_VERDICT_PROVED},
    {&arrays_leave_their_scope, .threads = GROUP, .skip = NEEDS_LOCALS_BELOW_FRAMES, .results = {64 + 32}},
    {&arrays_in_sibling_blocks, .threads = GROUP, .results = {32}},
    {&exit_while_pending, .threads = GROUP, .results = {16}},
    {&touch_on_a_pretended_answer, .threads = GROUP, .results = {16}, .seeds = 2},
};
/* clang-format on */

ADD_PAIRS("wgmma_registers", pairs)
