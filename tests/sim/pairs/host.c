/* Mistakes in host code. engine/shapes.c has the limits of a launch. */
#include "pairs/scratch.h"

DW_KERNEL(counts_threads, pair_args, args)
{
    tally(args, 1);
}

DW_KERNEL(calls_the_host, pair_args, args)
{
    dw_syncthreads();
    if (args->faulty) {
        dw_free(NULL); /* @fault */
    }
    tally(args, 1);
}

enum { THREADS, NO_KERNEL, NO_CONFIG, SHORT_ARGS, BAD_OPTION };

static dw_status launch_badly(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const dw_launch_config *given = &config;
    size_t bytes = sizeof args;
    switch (args.faulty ? args.variant : UINT32_MAX) {
    case THREADS: config.block.x = 1025; break;
    case NO_KERNEL: kernel = NULL; break;
    case NO_CONFIG: given = NULL; break;
    case SHORT_ARGS: bytes = 4; break;
    case BAD_OPTION: config.stack_kib = 1; break;
    default: break;
    }
    return dw_launch_sized(kernel, given, &args, bytes); /* @fault */
}

/* A program built against a later release passes a longer config. */
static dw_status launch_from_the_future(const dw_kernel *kernel, dw_launch_config config,
                                        pair_args args)
{
    const struct {
        dw_launch_config known;
        uint64_t unknown;
    } longer = {config, args.faulty};
    const uint32_t line = __LINE__; /* @fault */
    return dw_host_launch(__FILE__, line, kernel, &longer.known, sizeof longer, &args, sizeof args);
}

enum { OVERRUN, SWAPPED, NO_HOST, BOTH_DEVICE, FREED, MIDDLE, HUGE_SIZE, DEVICE_FUNCTION };

static dw_status misuse_memory(uint32_t how, uint32_t *device)
{
    uint32_t host[2] = {0};
    uint32_t *freed = dw_malloc(4); /* @malloc */
    dw_free(freed);                 /* @free */
    switch (how) {
    case OVERRUN: return dw_memset(&device[PAIR_WORDS - 1], 0, 5);       /* @overrun */
    case SWAPPED: return dw_memcpy_to_host(device, host, 4);             /* @swapped */
    case NO_HOST: return dw_memcpy_to_device(device, NULL, 4);           /* @no_host */
    case BOTH_DEVICE: return dw_memcpy_to_device(device, device + 1, 4); /* @both */
    case FREED: return dw_free(freed);                                   /* @freed */
    case MIDDLE: return dw_free(device + 1);                             /* @middle */
    case HUGE_SIZE: return dw_malloc(SIZE_MAX) == NULL ? DW_ERROR_OUT_OF_MEMORY : DW_OK; /* @huge */
    default: return dw_laneid() == 0 ? DW_ERROR_INVALID_ARGUMENT : DW_OK; /* @device */
    }
}

static dw_status launch_then_misuse(const dw_kernel *kernel, dw_launch_config config,
                                    pair_args args)
{
    const dw_status status = dw_launch(kernel, &config, &args);
    return args.faulty ? misuse_memory(args.variant, args.in) : status;
}

#define BAD_LAUNCH(how, error)                                                                     \
    &counts_threads, .variant = (how), .launch = launch_badly, .status = (error), .seeds = 2,      \
                     .results = {1}
#define MISUSE(how, error)                                                                         \
    &counts_threads, .variant = (how), .launch = launch_then_misuse, .status = (error),            \
                     .on_host = true, .seeds = 2, .results = {1}
#define ARGUMENT ": error[invalid-argument]: "

/* clang-format off */
static const pair pairs[] = {
    {BAD_LAUNCH(THREADS, DW_ERROR_INVALID_LAUNCH), .report =
     "@fault: error[invalid-launch]: kernel `counts_threads` cannot be launched: a block of "
     "1025x1x1 exceeds the limit of 1024x1024x64\n"},
    {BAD_LAUNCH(NO_KERNEL, DW_ERROR_INVALID_ARGUMENT), .report =
     "@fault" ARGUMENT "dw_launch is given NULL for the kernel"},
    {BAD_LAUNCH(NO_CONFIG, DW_ERROR_INVALID_ARGUMENT), .report =
     "@fault" ARGUMENT "dw_launch is given NULL for the config"},
    {BAD_LAUNCH(SHORT_ARGS, DW_ERROR_INVALID_ARGUMENT), .report =
     "@fault" ARGUMENT "kernel `counts_threads` takes 24 bytes of arguments, and is given 4"},
    {BAD_LAUNCH(BAD_OPTION, DW_ERROR_INVALID_ARGUMENT), .report =
     "@fault" ARGUMENT "dw_launch_config.stack_kib is '1', but must be a whole number from 32 to "
     "16384, or 0 for the default"},
    {&counts_threads, .launch = launch_from_the_future, .status = DW_ERROR_INVALID_ARGUMENT,
     .results = {1}, .report =
     "@fault" ARGUMENT "the config sets an option that this release of drywarp does not have"},

    {MISUSE(OVERRUN, DW_ERROR_INVALID_ARGUMENT), .report =
     "@overrun" ARGUMENT "dw_memset is given 5 bytes at offset 16380 of an allocation, which is "
     "out of bounds"},
    {MISUSE(SWAPPED, DW_ERROR_INVALID_ARGUMENT), .report =
     "@swapped" ARGUMENT "dw_memcpy_to_host is given a device pointer that did not come from "
     "dw_malloc"},
    {MISUSE(NO_HOST, DW_ERROR_INVALID_ARGUMENT), .report =
     "@no_host" ARGUMENT "dw_memcpy_to_device is given NULL as its host pointer"},
    {MISUSE(BOTH_DEVICE, DW_ERROR_INVALID_ARGUMENT), .report =
     "@both" ARGUMENT "dw_memcpy_to_device is given device memory as its host pointer"},
    {MISUSE(FREED, DW_ERROR_INVALID_ARGUMENT), .report =
     "@freed" ARGUMENT "dw_free is given device memory that was freed\n"
     "@malloc: note: its 4 bytes were allocated here\n"
     "@free: note: and freed here\n"},
    {MISUSE(MIDDLE, DW_ERROR_INVALID_ARGUMENT), .report =
     "@middle" ARGUMENT "dw_free is given a pointer into the middle of an allocation"},
    {MISUSE(HUGE_SIZE, DW_ERROR_OUT_OF_MEMORY), .report =
     "@huge: error[out-of-memory]: the host refuses an allocation of 18446744073709551615 bytes"},
    {MISUSE(DEVICE_FUNCTION, DW_ERROR_INVALID_ARGUMENT), .report =
     "@device: error[outside-kernel]: host code calls a device function\n"
     "  help: device functions work only under dw_launch\n"},
    {&calls_the_host, .status = DW_ERROR_LIMIT, .results = {1}, .report =
     "@fault: error[unsupported]: dw_free is a host function, and a kernel calls it"},
};
/* clang-format on */

ADD_PAIRS("host", pairs)
