/* Kernels built with NO_HOOKS, whose plain accesses only the processor checks. */
#include "pairs/scratch.h"

#include <string.h>

_Static_assert(!DW_HAS_HOOKS, "this file is built with NO_HOOKS");

enum { NULL_POINTER, BEYOND_ALLOCATION, FAR_BEYOND_SHARED, NOT_CANONICAL };

DW_KERNEL_WITH_SHARED(unseen_store, pair_args, args, scratch, s)
{
    const uintptr_t wrong[] = {0, (uintptr_t)&args->in[PAIR_WORDS], (uintptr_t)s + 0x100000,
                               UINT64_C(0x7654321076543210)};
    volatile uint32_t *word = args->faulty ? (uint32_t *)wrong[args->variant] : args->out;
    if (dw_linear_tid() == 3) {
        *word = 1; /* @fault */
    }
}

DW_KERNEL_WITH_SHARED(unseen_poll, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (dw_linear_tid() == 1) {
        come_last_if(true);
        dw_st_volatile(s->data, 1U);
        return;
    }
    while (args->faulty && *(volatile uint32_t *)s->data == 0) { /* @fault */
    }
    while (dw_ld_volatile(s->data) == 0) {
    }
    tally(args, 1);
}

static dw_status launch_unchecked(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const dw_status status = dw_launch(kernel, &config, &args);
    if (!args.faulty) {
        assert_int_equal(dw_last_verdict(), DW_VERDICT_INCOMPLETE);
        assert_non_null(strstr(dw_last_unchecked(), "no hooks"));
    }
    return status;
}

#define UNSEEN(where)                                                                              \
    &unseen_store, .variant = (where), .threads = 4, .launch = launch_unchecked, .results = {1},   \
                   .skip = IS_UNDER_QEMU && (where) == NOT_CANONICAL                               \
                               ? "qemu gives such a fault the address 0"                           \
                               : NEEDS_NO_SANITIZER

/* clang-format off */
static const pair pairs[] = {
    {UNSEEN(NULL_POINTER), .report =
     "@fault: error[wild-pointer]: an access goes through the null pointer 0x0\n"
     "  kernel `unseen_store`, block (0,0,0), thread 3\n"
     "  help: a kernel may use dw_malloc memory, shared memory, its arguments, constants and its "
     "own locals\n"},
    {UNSEEN(BEYOND_ALLOCATION), .report =
     "@fault: error[out-of-bounds]: an access of 1 byte at offset 16384 of a global allocation is "
     "out of bounds"},
    {UNSEEN(FAR_BEYOND_SHARED), .report =
     "@fault: error[out-of-bounds]: an access of 1 byte at shared offset 0x100400 is out of "
     "bounds"},
    {UNSEEN(NOT_CANONICAL), .report =
     "@fault: error[wild-pointer]: an access goes through a pointer that is not to device memory"},
    {&unseen_poll, .threads = 2, .options.spin_seconds = 1, .seeds = 1, .status = DW_ERROR_LIMIT,
     .results = {1}, .report =
     "@fault: error[limit]: a thread has run for 1 s without an API call\n"
     "  kernel `unseen_poll`, block (0,0,0), thread 0\n"
     "  help: this kernel has no hooks, so a loop that polls with plain loads never lets other "
     "threads run\n"
     "  help: if this is not an endless loop, raise --spin-seconds\n"},
};
/* clang-format on */

ADD_PAIRS("no_hooks", pairs)
