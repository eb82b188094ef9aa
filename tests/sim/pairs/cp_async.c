/* PTX ISA: cp.async, and its groups and arrivals. */
#include "pairs/scratch.h"

DW_DEVICE void finish(const pair_args *args, const scratch *s)
{
    dw_cp_async_wait_all();
    tally(args, s->data[0] + s->data[1] + s->data[2] + s->data[3]);
}

DW_KERNEL_WITH_SHARED(source_size, pair_args, args, scratch, s)
{
    dw_cp_async_cg_zfill(s->data, args->in, args->faulty ? 17 : 12); /* @fault */
    finish(args, s);
}

enum { TO_MISALIGNED, FROM_MISALIGNED, TO_GLOBAL, FROM_SHARED, TO_PEER, TO_BEYOND, FROM_BEYOND };

DW_KERNEL_WITH_SHARED(copy_operands, pair_args, args, scratch, s)
{
    uint32_t *const wrong[][2] = {[TO_MISALIGNED] = {&s->data[2], args->in},
                                  [FROM_MISALIGNED] = {s->data, &args->in[1]},
                                  [TO_GLOBAL] = {args->out, args->in},
                                  [FROM_SHARED] = {s->data, &s->data[4]},
                                  [TO_PEER] = {dw_mapa(&s->data[0], 1), args->in},
                                  [TO_BEYOND] = {&s->data[SCRATCH_WORDS], args->in},
                                  [FROM_BEYOND] = {s->data, &args->in[PAIR_WORDS]}};
    uint32_t *const right[] = {s->data, args->in};
    uint32_t *const *operands = args->faulty ? wrong[args->variant] : right;
    if (dw_cluster_ctarank() == 0) {
        dw_cp_async_cg(operands[0], operands[1]); /* @fault */
        finish(args, s);
    }
}

DW_KERNEL_WITH_SHARED(copies_overlap, pair_args, args, scratch, s)
{
    dw_cp_async_cg(s->data, args->in); /* @first */
    if (!args->faulty) {
        dw_cp_async_wait_all();
    } else if (args->variant == 1) {
        dw_cp_async_commit_group();
    }
    dw_cp_async_ca(&s->data[3], &args->in[9], 4); /* @fault */
    finish(args, s);
}

enum { NO_WAIT, NO_COMMIT, NEWEST_LEFT };

DW_KERNEL_WITH_SHARED(copy_not_awaited, pair_args, args, scratch, s)
{
    dw_cp_async_cg(s->data, args->in); /* @issue */
    if (!args->faulty || args->variant != NO_COMMIT) {
        dw_cp_async_commit_group();
    }
    dw_fence(DW_SCOPE_SYS);
    dw_syncthreads();
    if (args->faulty && args->variant == NEWEST_LEFT) {
        dw_cp_async_wait_group(1);
    } else if (!args->faulty || args->variant != NO_WAIT) {
        dw_cp_async_wait_group(0);
    }
    for (uint32_t i = 0; i < 4; i++) {
        tally(args, dw_ld_shared_u32(&s->data[i])); /* @fault */
    }
}

DW_KERNEL_WITH_SHARED(wrong_thread_waits, pair_args, args, scratch, s)
{
    if (dw_linear_tid() == 0) {
        dw_cp_async_cg(s->data, args->in);
    }
    if (dw_linear_tid() == (args->faulty ? 1 : 0)) {
        dw_cp_async_wait_all();
    }
    dw_syncthreads();
    tally(args, s->data[3]); /* @fault */
}

DW_KERNEL_WITH_SHARED(written_too_soon, pair_args, args, scratch, s)
{
    dw_cp_async_cg(s->data, args->in);
    if (!args->faulty) {
        dw_cp_async_wait_all();
    }
    dw_st_volatile(args->variant == 0 ? &s->data[3] : &args->in[3], 4U); /* @fault */
    finish(args, s);
}

DW_KERNEL_WITH_SHARED(copy_after_its_arrival, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (args->faulty) {
        dw_cp_async_mbarrier_arrive_noinc(&s->bar);
    }
    dw_cp_async_cg(s->data, args->in);
    if (!args->faulty) {
        dw_cp_async_mbarrier_arrive_noinc(&s->bar);
    }
    dw_mbarrier_wait_parity(&s->bar, 0);
    tally(args, dw_ld_shared_u32(&s->data[3])); /* @fault */
}

DW_KERNEL_WITH_SHARED(pending_overflows, pair_args, args, scratch, s)
{
    const uint32_t count = args->faulty ? MOST_COUNT : MOST_COUNT - 1;
    set_up(s, count);
    dw_cp_async_cg(s->data, args->in);
    dw_cp_async_mbarrier_arrive(&s->bar); /* @fault */
    dw_mbarrier_wait(&s->bar, dw_mbarrier_arrive_count(&s->bar, count));
    tally(args, s->data[3]);
}

#define WRITE_AT "]: a `cp.async` write of 16 bytes at "
#define READ_AT "]: a `cp.async` read of 16 bytes at "
#define STILL_WRITING(what) "@fault: error[async-race]: " what " races with a `cp.async` write"

/* clang-format off */
static const pair pairs[] = {
    {&source_size, .results = {1 + 2 + 3}, .report =
     "@fault: error[copy-size]: `cp.async` is to read 17 bytes for a copy of 16"},
    {&copy_operands, .variant = TO_MISALIGNED, TWO_CTAS, .results = {10}, .report =
     "@fault: error[misaligned" WRITE_AT "`s.data[2]` is not aligned to 16 bytes"},
    {&copy_operands, .variant = FROM_MISALIGNED, TWO_CTAS, .results = {10}, .report =
     "@fault: error[misaligned" READ_AT "offset 4 of a global allocation is not aligned to 16 "
     "bytes"},
    {&copy_operands, .variant = TO_GLOBAL, TWO_CTAS, .results = {10}, .report =
     "@fault: error[wrong-space" WRITE_AT "offset 0 of a global allocation must be in the "
     "caller's own shared memory"},
    {&copy_operands, .variant = FROM_SHARED, TWO_CTAS, .results = {10}, .report =
     "@fault: error[wrong-space" READ_AT "`s.data[4]` must be in global memory"},
    {&copy_operands, .variant = TO_PEER, TWO_CTAS, .results = {10}, .report =
     "@fault: error[wrong-space" WRITE_AT "`s.data[0]` of block (1,0,0) must be in the caller's "
     "own shared memory"},
    {&copy_operands, .variant = TO_BEYOND, TWO_CTAS, .results = {10}, .report =
     "@fault: error[out-of-bounds" WRITE_AT "shared offset 0x610 is out of bounds"},
    {&copy_operands, .variant = FROM_BEYOND, TWO_CTAS, .results = {10}, .report =
     "@fault: error[out-of-bounds" READ_AT "offset 16384 of a global allocation is out of bounds"},

    {&copies_overlap, .variant = 0, .results = {1 + 2 + 3 + 10}, .report =
     "@fault: error[copy-overlap]: two copies of one group write to `s.data[3]`\n"
     "  kernel `copies_overlap`, block (0,0,0), thread 0\n"
     "@first: note: the other was issued here\n"
     "  help: the copies of one group need separate destinations\n"},
    {&copies_overlap, .variant = 1, .results = {1 + 2 + 3 + 10},
     .report = STILL_WRITING("a `cp.async` write at `s.data[3]`")},
    {&copy_not_awaited, .variant = NO_WAIT, .results = {10}, .report =
     STILL_WRITING("a load at `s.data[0]`") "\n"
     "  kernel `copy_not_awaited`, block (0,0,0): thread 0 reads here, 4 bytes at a time\n"
     "@issue: note: thread 0 issues it here\n"
     "  note: this happened 4 times\n"
     "  help: wait for the copy first; a barrier or fence does not complete it\n"},
    {&copy_not_awaited, .variant = NO_COMMIT, .results = {10},
     .report = STILL_WRITING("a load at `s.data[0]`")},
    {&copy_not_awaited, .variant = NEWEST_LEFT, .results = {10},
     .report = STILL_WRITING("a load at `s.data[0]`")},
    {&wrong_thread_waits, .threads = 2, .skip = NEEDS_HOOKS, .results = {2 * 4},
     .report = STILL_WRITING("a load at `s.data[3]`")},
    {&written_too_soon, .variant = 0, .results = {10},
     .report = STILL_WRITING("a store at `s.data[3]`")},
    {&written_too_soon, .variant = 1, .results = {10}, .report =
     "@fault: error[async-race]: a store at offset 12 of a global allocation races with a "
     "`cp.async` read"},
    {&copy_after_its_arrival, .results = {4}, .report = STILL_WRITING("a load at `s.data[3]`")},
    {&pending_overflows, .results = {4}, .report =
     "@fault: error[mbarrier-count]: `cp.async.mbarrier.arrive` raises the pending count of "
     "`s.bar` above 1048575"},
};
/* clang-format on */

ADD_PAIRS("cp_async", pairs)
