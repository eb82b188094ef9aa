/* PTX ISA: bar.warp.sync, elect.sync, shfl.sync, vote.sync, match.sync, redux.sync. */
#include "pairs/scratch.h"

enum { SYNCWARP, ELECT, SHUFFLE, VOTE, MATCH, REDUX };

DW_DEVICE uint32_t collective(uint32_t which, uint32_t mask)
{
    switch (which) {
    case SYNCWARP: dw_syncwarp(mask); return 1;                  /* @syncwarp */
    case ELECT: return dw_elect_sync(mask);                      /* @elect */
    case SHUFFLE: return dw_shfl_sync_idx(mask, dw_laneid(), 2); /* @shuffle */
    case VOTE: return dw_vote_sync_ballot(mask, true);           /* @vote */
    case MATCH: return dw_match_any_sync(mask, 5);               /* @match */
    default: return dw_redux_sync_add(mask, dw_laneid());        /* @redux */
    }
}

DW_KERNEL(caller_outside_mask, pair_args, args)
{
    tally(args, collective(args->variant, args->faulty ? 0x7 : 0xF));
}

DW_KERNEL(source_outside_mask, pair_args, args)
{
    if (dw_laneid() < 16) {
        const uint32_t width = args->faulty ? 32 : 16;
        tally(args, dw_shfl_sync_width(DW_SHFL_DOWN, 0xFFFF, dw_laneid(), 1, width)); /* @fault */
    }
}

/* Lanes from `variant` on exit, if the launch has them at all. */
DW_KERNEL(source_absent, pair_args, args)
{
    if (dw_laneid() < args->variant) {
        const uint32_t source = args->faulty ? args->variant : args->variant - 1;
        tally(args, dw_shfl_sync_idx(DW_FULL_MASK, dw_laneid(), source)); /* @fault */
    }
}

DW_KERNEL(masks_differ, pair_args, args)
{
    dw_syncwarp(args->faulty && dw_laneid() == 1 ? 0x3 : 0xF); /* @fault */
    tally(args, 1);
}

DW_KERNEL(modes_differ, pair_args, args)
{
    if (dw_laneid() < 2) {
        tally(args, dw_vote_sync_any(0xF, true)); /* @any */
    } else if (args->faulty) {
        tally(args, dw_vote_sync_all(0xF, false));
    } else {
        tally(args, dw_vote_sync_any(0xF, false));
    }
}

#define LEFT_OUT(label, name)                                                                      \
    label ": error[warp-mask]: lane 3 calls `" name "` with the mask 0x00000007, which leaves it " \
          "out"

/* clang-format off */
static const pair pairs[] = {
    {&caller_outside_mask, .variant = SYNCWARP, .threads = 4, .results = {4},
     .report = LEFT_OUT("@syncwarp", "bar.warp.sync")},
    {&caller_outside_mask, .variant = ELECT, .threads = 4, .results = {1},
     .report = LEFT_OUT("@elect", "elect.sync")},
    {&caller_outside_mask, .variant = SHUFFLE, .threads = 4, .results = {4 * 2},
     .report = LEFT_OUT("@shuffle", "shfl.sync")},
    {&caller_outside_mask, .variant = VOTE, .threads = 4, .results = {4 * 0xF},
     .report = LEFT_OUT("@vote", "vote.sync")},
    {&caller_outside_mask, .variant = MATCH, .threads = 4, .results = {4 * 0xF},
     .report = LEFT_OUT("@match", "match.sync")},
    {&caller_outside_mask, .variant = REDUX, .threads = 4, .results = {4 * 6},
     .report = LEFT_OUT("@redux", "redux.sync")},
    {&source_outside_mask, .threads = 32, .results = {120 + 15}, .report =
     "@fault: error[shuffle-source]: lane 15 reads lane 16, which is not in the mask 0x0000ffff\n"
     "  kernel `source_outside_mask`, block (0,0,0), thread 15\n"
     "  help: read only from lanes that make the call, even where the value goes unused\n"},
    {&source_absent, .variant = 8, .threads = 32, .results = {8 * 7}, .report =
     "@fault: error[shuffle-source]: lane 0 reads lane 8, which has exited or does not exist"},
    {&source_absent, .variant = 8, .threads = 8, .results = {8 * 7}, .report =
     "@fault: error[shuffle-source]: lane 0 reads lane 8, which has exited or does not exist"},
    {&masks_differ, .threads = 4, .results = {4}, .report =
     "@fault: error[deadlock]: lane 1 of warp 0 never joins this `bar.warp.sync`\n"
     "  kernel `masks_differ`, block (0,0,0): threads 0, 2-3 wait here\n"
     "  mask: 0x0000000f; arrived: 0x0000000d\n"
     "@fault: note: thread 1 waits here: lane 0 of warp 0 never joins this `bar.warp.sync`\n"
     "  mask: 0x00000003; arrived: 0x00000002\n"
     "  note: no copies are pending\n"
     "  help: each live lane in the mask must make the same call, with the same mask\n"},
    {&modes_differ, .threads = 4, .results = {4}, .report =
     "@any: error[deadlock]: lanes 2-3 of warp 0 never join this `vote.sync`"},
};
/* clang-format on */

ADD_PAIRS("warp", pairs)
