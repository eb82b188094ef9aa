/* Threads that use up their stack, with guard pages and where the system can give no more. The
 * file is built with NO_HOOKS, since a hook would notice before a guard or a canary could. */
#include "pairs/scratch.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { GUARD_INSTALL = 102 };
static bool acts_as_old_linux;

/* Takes the C library's place for the emulator. Before Linux 6.13 each guard needs a mapping of
 * its own, and those run out. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int madvise(void *pages, size_t bytes, int advice)
{
    if (acts_as_old_linux && advice == GUARD_INSTALL) {
        errno = EINVAL;
        return -1;
    }
    return (int)syscall(SYS_madvise, pages, bytes, advice);
}

static dw_status launch_on_old_linux(const dw_kernel *kernel, dw_launch_config config,
                                     pair_args args)
{
    acts_as_old_linux = true;
    const dw_status status = dw_launch(kernel, &config, &args);
    acts_as_old_linux = false;
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static __attribute__((noinline)) uint32_t recurse(uint32_t depth)
{
    volatile uint32_t frame[16] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static __attribute__((noinline)) uint32_t use_large_array(void)
{
    volatile uint8_t array[300 * 1024];
    for (size_t i = 0; i < sizeof array; i++) {
        array[i] = 1;
    }
    return array[0] * 100U;
}

enum { ENDLESS_RECURSION, DEEP_RECURSION, LARGE_ARRAY };

/* The last thread to come finds all others holding a stack. */
DW_KERNEL(overflows, pair_args, args)
{
    const uint32_t depths[] = {[ENDLESS_RECURSION] = UINT32_MAX, [DEEP_RECURSION] = 3000};
    const uint32_t threads = dw_nctaid().x * dw_ntid().x;
    uint32_t *arrivals = &args->out[PAIR_RESULTS];
    if (dw_atom_add(arrivals, 1U) == threads - 1) { /* @last_step */
        const bool large = args->faulty && args->variant == LARGE_ARRAY;
        args->out[0] =
            large ? use_large_array() : recurse(args->faulty ? depths[args->variant] : 100);
        dw_nanosleep(1); /* @next_switch */
        dw_atom_add(arrivals, 1U);
    }
    while (dw_ld_relaxed(arrivals, DW_SCOPE_GPU) <= threads) {
    }
}

DW_KERNEL(needs_more_stack, pair_args, args)
{
    dw_syncthreads(); /* @last_step */
    tally(args, use_large_array());
}

static dw_status launch_with_more(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    config.stack_kib = args.faulty ? 0 : 512;
    return dw_launch(kernel, &config, &args);
}

#define USED_UP ": error[stack-overflow]: a thread has used up its 128 KiB of stack"
#define UNGUARDED .ctas = 20, .threads = 1024, .launch = launch_on_old_linux, .seeds = 1

/* clang-format off */
static const pair pairs[] = {
    {&overflows, .variant = ENDLESS_RECURSION, .threads = 8, .results = {100},
     .report = "@last_step" USED_UP},
    {&overflows, .variant = LARGE_ARRAY, .threads = 8, .launch = launch_on_old_linux,
     .results = {100}, .report = "@last_step" USED_UP},
    {&needs_more_stack, .launch = launch_with_more, .results = {100}, .report =
     "@last_step" USED_UP "\n"
     "  kernel `needs_more_stack`, block (0,0,0), thread 0\n"
     "  help: if the kernel needs this much stack, raise --stack-kib\n"},
    {&overflows, .variant = ENDLESS_RECURSION, UNGUARDED, .results = {100},
     .report = "@last_step" USED_UP},
    {&overflows, .variant = DEEP_RECURSION, UNGUARDED, .results = {100},
     .report = "@next_switch" USED_UP},
    {&overflows, .variant = LARGE_ARRAY, UNGUARDED, .results = {100},
     .report = "@next_switch" USED_UP},
};
/* clang-format on */

ADD_PAIRS("stack", pairs)
