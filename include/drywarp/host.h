/* The host side: device memory and launches. Every call is synchronous and thread-safe. A call
 * that fails says why on stderr, and never ends the program. */
#ifndef DRYWARP_HOST_H
#define DRYWARP_HOST_H

#include <drywarp/detail/forms.h>

typedef enum dw_status {
    DW_OK = 0,
    DW_ERROR_KERNEL = 1,           /* an error finding; on a GPU, a fault or a trap */
    DW_ERROR_INVALID_LAUNCH = 2,   /* the target cannot run this launch */
    DW_ERROR_INVALID_ARGUMENT = 3, /* a bad pointer, size or option */
    DW_ERROR_LIMIT = 4,            /* the run met a limit before it ended */
    DW_ERROR_OUT_OF_MEMORY = 5,
    DW_ERROR_NO_DEVICE = 6 /* the GPU back end found no usable GPU */
} dw_status;

typedef enum dw_arch {
    DW_ARCH_DEFAULT = 0, /* sm_90a */
    DW_SM_75 = 750,
    DW_SM_80 = 800,
    DW_SM_86 = 860,
    DW_SM_89 = 890,
    DW_SM_90 = 900,
    DW_SM_90A = 901
} dw_arch;

/* Start from dw_config() or from zeros. Zero means the default, which for a dimension is 1; only
 * grid.x and block.x must be given. */
typedef struct dw_launch_config {
    dw_dim3 grid;    /* in CTAs */
    dw_dim3 block;   /* in threads */
    dw_dim3 cluster; /* in CTAs; divides the grid (sm_90) */
    uint32_t dynamic_shared_bytes;

    /* The emulator's options, which a GPU ignores. The `drywarp run` option or DRYWARP_ variable
     * of the same name overrides each. */
    dw_arch arch;
    uint32_t workers;      /* host threads; one for each core */
    uint64_t seed;         /* decides the schedule; 1 */
    uint64_t poll_budget;  /* steps of fruitless polling that make a deadlock */
    uint64_t max_steps;    /* steps without a cluster finishing that end the run */
    uint32_t stack_kib;    /* each thread's stack */
    uint32_t spin_seconds; /* CPU time that a thread may compute without one step */
    uint32_t no_check;     /* nonzero: skip the checks that execution does not need */
    uint32_t strict;       /* nonzero: also report idioms that depart from the letter of the ISA */

    /* The search for a failing schedule. */
    uint64_t schedules;  /* try this many, even if the first proves the launch; else as needed */
    uint64_t exhaustive; /* the most schedules that an attempt to try them all may run */
    uint32_t shard;      /* this launch does part `shard`, from 1, of a search in `shards` parts */
    uint32_t shards;
    const char *replay;     /* a replay file, whose schedule is run instead of a search */
    const char *replay_dir; /* where to write replay files; the current directory */

    /* Findings to leave out; docs/reports.md gives the rules' form. */
    const char *suppress;     /* rules, separated by commas */
    const char *suppressions; /* a file of rules */

    /* These two are for both back ends. */
    uint32_t cooperative;      /* nonzero: all CTAs are resident at once, or the launch fails */
    uint32_t explicit_cluster; /* nonzero: even a cluster of one CTA counts as given (sm_90) */

    /* Checking part of a big program; docs/command.md has the details. */
    const char *kernel;         /* check only kernels that these patterns name; commas separate */
    const char *exclude_kernel; /* and none that these name */
    uint64_t first_launch;      /* of each kernel, check from this launch on; 1 */
    uint64_t max_launches;      /* and no more than this many */
    uint64_t sample_clusters;   /* of each launch, check this many clusters */
    uint32_t skip_rest;         /* nonzero: what those five leave out does not even run */
    uint32_t time_limit;        /* seconds from the program's start, after which launches fail */

    uint64_t pes; /* for both back ends: run the grid on each of this many PEs; see shmem.h */

    uint64_t bank_conflicts; /* nonzero: the emulator counts them, and lists them at exit */

    /* A timeline of the program's launches; docs/timeline.md describes it. */
    const char *trace;     /* the file: a page if it ends in .html, and else Chrome trace JSON */
    uint64_t trace_events; /* the most to keep of each cluster; 10,000 */
} dw_launch_config;

/* A one-dimensional launch with all defaults. */
static inline dw_launch_config dw_config(uint32_t ctas, uint32_t threads)
{
#ifdef __cplusplus
    dw_launch_config config = {};
#else
    dw_launch_config config = {0};
#endif
    config.grid.x = ctas;
    config.block.x = threads;
    return config;
}

static inline dw_dim3 dw_dim(uint32_t x, uint32_t y, uint32_t z)
{
    const dw_dim3 dim = {x, y, z};
    return dim;
}

/* Runs a kernel to its end and returns a dw_status. All three arguments are pointers; `*args` is
 * copied. The second form is for arguments behind a void pointer. */
#define dw_launch(kernel, config, args) dw_launch_sized(kernel, config, args, sizeof *(args))
#define dw_launch_sized(kernel, config, args, args_bytes)                                          \
    dw_host_launch(__FILE__, __LINE__, kernel, config, sizeof(dw_launch_config), args, args_bytes)

/* Global memory, aligned to 256 bytes, with undefined contents; NULL on failure. Only kernels and
 * the functions below may touch it. */
#define dw_malloc(bytes) dw_host_malloc(__FILE__, __LINE__, bytes)

/* These return a dw_status. Freeing NULL does nothing. */
#define dw_free(device) dw_host_free(__FILE__, __LINE__, device)
#define dw_memcpy_to_device(device, host, bytes)                                                   \
    dw_host_memcpy_to_device(__FILE__, __LINE__, device, host, bytes)
#define dw_memcpy_to_host(host, device, bytes)                                                     \
    dw_host_memcpy_to_host(__FILE__, __LINE__, host, device, bytes)
#define dw_memset(device, byte, bytes) dw_host_memset(__FILE__, __LINE__, device, byte, bytes)

/* A short description, such as "the kernel failed". */
static inline const char *dw_status_string(dw_status status)
{
    switch (status) {
    case DW_OK: return "success";
    case DW_ERROR_KERNEL: return "the kernel failed";
    case DW_ERROR_INVALID_LAUNCH: return "invalid launch";
    case DW_ERROR_INVALID_ARGUMENT: return "invalid argument";
    case DW_ERROR_LIMIT: return "the run met a limit";
    case DW_ERROR_OUT_OF_MEMORY: return "out of memory";
    case DW_ERROR_NO_DEVICE: return "no usable GPU";
    }
    return "unknown status";
}

/* "sim" or "hw": the back end that the program is linked with. */
DW_API const char *dw_backend(void);

/* Conversions for preparing and reading buffers. They round to nearest even, and fp8 saturates.
 * A NaN stays a NaN, with unspecified bits. A tf32 is the 19 high bits of its word. */
DW_API uint16_t dw_f16_from_float(float value);
DW_API uint16_t dw_bf16_from_float(float value);
DW_API uint8_t dw_e4m3_from_float(float value);
DW_API uint8_t dw_e5m2_from_float(float value);
DW_API uint32_t dw_tf32_from_float(float value);
DW_API float dw_float_from_f16(uint16_t bits);
DW_API float dw_float_from_bf16(uint16_t bits);
DW_API float dw_float_from_e4m3(uint8_t bits);
DW_API float dw_float_from_e5m2(uint8_t bits);
DW_API float dw_float_from_tf32(uint32_t bits);

/* The rest of this file is not for direct use. */

DW_API dw_status dw_host_launch(const char *file, uint32_t line, const dw_kernel *kernel,
                                const dw_launch_config *config, size_t config_bytes,
                                const void *args, size_t args_bytes);
DW_API void *dw_host_malloc(const char *file, uint32_t line, size_t bytes);
DW_API dw_status dw_host_free(const char *file, uint32_t line, void *device);
DW_API dw_status dw_host_memcpy_to_device(const char *file, uint32_t line, void *device,
                                          const void *host, size_t bytes);
DW_API dw_status dw_host_memcpy_to_host(const char *file, uint32_t line, void *host,
                                        const void *device, size_t bytes);
DW_API dw_status dw_host_memset(const char *file, uint32_t line, void *device, uint8_t byte,
                                size_t bytes);

#endif
