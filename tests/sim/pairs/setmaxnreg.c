/* PTX ISA: setmaxnreg. */
#include "pairs/scratch.h"

enum { GROUP = DW_WARPGROUP_SIZE };

DW_DEVICE uint32_t warpgroup(void)
{
    return dw_linear_tid() / GROUP;
}

DW_DEVICE void all_get_here(const pair_args *args)
{
    const uint32_t threads = dw_syncthreads_count(true); /* @end */
    if (dw_linear_tid() == 0) {
        args->out[0] = threads;
    }
}

/* The twin gives the registers back too, which no schedule can upset. */
DW_KERNEL_MAXNREG(pool_too_small, pair_args, args, 168)
{
    if (warpgroup() == 0) {
        dw_setmaxnreg_dec(40);
    } else if (args->faulty) {
        dw_setmaxnreg_inc(240); /* @fault */
    } else {
        dw_setmaxnreg_inc(232);
    }
    all_get_here(args);
    if (warpgroup() == 0) {
        dw_setmaxnreg_inc(168);
    } else {
        dw_setmaxnreg_dec(168);
    }
}

DW_KERNEL_MAXNREG(exit_gives_nothing, pair_args, args, 64)
{
    if (warpgroup() == 1) {
        if (!args->faulty) {
            dw_setmaxnreg_dec(32);
        }
        return;
    }
    dw_setmaxnreg_inc(96); /* @fault */
    all_get_here(args);
}

/* The faulty form gives the second half only once warpgroup 0 has been served. In the first
 * schedule that one comes first, so it takes a search to find the deadlock. */
DW_KERNEL_MAXNREG(rivals, pair_args, args, 64)
{
    if (warpgroup() == 2) {
        if (args->faulty) {
            dw_setmaxnreg_dec(48);
        } else {
            dw_setmaxnreg_dec(32);
        }
        dw_bar_sync(1, 2 * GROUP);
        dw_setmaxnreg_dec(32);
    } else {
        come_last_if(warpgroup() == 1);
        dw_setmaxnreg_inc(80); /* @fault */
        if (warpgroup() == 0) {
            dw_bar_sync(1, 2 * GROUP);
        }
    }
    all_get_here(args);
}

enum { INC_LOWERS, DEC_RAISES, WARP_DIFFERS, WARP_SKIPS, WARP_SKIPS_LATE, REPEATED };

DW_KERNEL_MAXNREG(misused, pair_args, args, 64)
{
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    const bool odd_one = dw_warpid() == 1;
    come_last_if(odd_one != (fault == WARP_SKIPS));
    if (odd_one && (fault == WARP_SKIPS || fault == WARP_SKIPS_LATE)) {
        return;
    }
    if (fault == INC_LOWERS) {
        dw_setmaxnreg_inc(56); /* @inc */
    } else if (fault == DEC_RAISES) {
        dw_setmaxnreg_dec(72); /* @dec */
    } else if (fault == WARP_DIFFERS && odd_one) {
        dw_setmaxnreg_dec(48); /* @differs */
    } else {
        dw_setmaxnreg_dec(56); /* @first */
    }
    if (fault == REPEATED) {
        /* The others get past the first meanwhile, but only by luck. */
        dw_nanosleep(1000);
        dw_nanosleep(1000);
    } else {
        all_get_here(args);
    }
    dw_setmaxnreg_inc(64); /* @second */
}

DW_KERNEL(no_register_count, pair_args, args)
{
    if (args->faulty) {
        dw_setmaxnreg_inc(232); /* @fault */
    }
    all_get_here(args);
}

DW_KERNEL_MAXNREG(too_many_to_start, pair_args, args, 176)
{
    if (args->faulty) {
        dw_setmaxnreg_dec(40); /* @fault */
    }
    all_get_here(args);
}

DW_KERNEL_MAXNREG(run_time_count, pair_args, args, 64)
{
    DW_OP(setmaxnreg, DW_SETMAXNREG_DEC, args->faulty ? 28 : 24); /* @fault */
    all_get_here(args);
}

#define THREADS(count) .threads = (count), .results = {count}
#define LACKS_WARP                                                                                 \
    "@first: error[setmaxnreg]: `setmaxnreg` needs all four warps of warpgroup 0, and warp 1 has " \
    "exited or does not exist"

/* clang-format off */
static const pair pairs[] = {
    {&pool_too_small, THREADS(3 * GROUP), .verdict = DW_VERDICT_PROVED, .report =
     "@fault: error[deadlock]: `setmaxnreg.inc 240` never gets its registers"},
    {&exit_gives_nothing, .threads = 2 * GROUP, .results = {GROUP}, .report =
     "@fault: error[deadlock]: `setmaxnreg.inc 96` never gets its registers\n"
     "  kernel `exit_gives_nothing`, block (0,0,0): warps 0-3 wait here\n"
     "  each thread has 64 and needs 32 more; the pool has 0 for it\n"
     "  note: warps 4-7 have exited\n"
     "  note: no copies are pending\n"
     "  help: the pool holds only what other warps of the CTA give up with dec\n"},
    {&rivals, .skip = NEEDS_HOOKS, THREADS(3 * GROUP), .seeds = 2, .verdict = DW_VERDICT_PROVED, .report =
     "@fault: error[deadlock]: `setmaxnreg.inc 80` never gets its registers"},

    {&misused, .variant = INC_LOWERS, THREADS(GROUP), .report =
     "@inc: error[setmaxnreg]: `setmaxnreg.inc 56` would lower the 64 registers that each thread "
     "has"},
    {&misused, .variant = DEC_RAISES, THREADS(GROUP), .report =
     "@dec: error[setmaxnreg]: `setmaxnreg.dec 72` would raise the 64 registers that each thread "
     "has"},
    {&misused, .variant = WARP_DIFFERS, THREADS(GROUP), .report =
     "@differs: error[setmaxnreg]: the warps of warpgroup 0 execute different `setmaxnreg`\n"
     "  kernel `misused`, block (0,0,0), thread 32\n"
     "  warp 1 executes `setmaxnreg.dec 48` here\n"
     "@first: note: warp 0 executed `setmaxnreg.dec 56` here\n"},
    {&misused, .variant = WARP_SKIPS, THREADS(GROUP), .report = LACKS_WARP},
    {&misused, .variant = WARP_SKIPS_LATE, THREADS(GROUP), .report = LACKS_WARP},
    {&misused, .variant = REPEATED, THREADS(GROUP), .report =
     "@second: error[setmaxnreg]: warpgroup 0 has not synchronised since its last `setmaxnreg`\n"
     "  kernel `misused`, block (0,0,0), thread #\n"
     "@first: note: that was here\n"
     "  help: let all four warps pass a barrier between the two\n"},

    {&no_register_count, THREADS(GROUP), .report =
     "@fault: warning[setmaxnreg]: `setmaxnreg` does nothing in a kernel that has no register "
     "count"},
    {&too_many_to_start, THREADS(3 * GROUP), .report =
     "@fault: error[setmaxnreg]: 384 threads cannot start with 176 registers each: there is room "
     "for 168"},
    {&run_time_count, THREADS(GROUP), .report =
     "@fault: error[setmaxnreg]: `setmaxnreg` takes a multiple of 8 from 24 to 256, not 28"},
};
/* clang-format on */

ADD_PAIRS("setmaxnreg", pairs)
