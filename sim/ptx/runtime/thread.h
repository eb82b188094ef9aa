/* What a translated kernel keeps for each thread.
 *
 * The headers of this folder are the prelude of the generated C. They are expanded when drywarp is
 * built, so that code can use their functions, types and enumerators, but not their macros. */
#ifndef DW_PTX_RUNTIME_THREAD_H
#define DW_PTX_RUNTIME_THREAD_H

#include <drywarp/drywarp.h>

#include "engine/translated.h"

/* A register holds bits, whatever its type. These names are short because the code is long. */
typedef uint8_t dw_b8;
typedef uint16_t dw_b16;
typedef uint32_t dw_b32;
typedef uint64_t dw_b64;
__extension__ typedef unsigned __int128 dw_b128 __attribute__((aligned(1)));

/* The lowest local address. A kernel has fewer bytes of arguments. */
enum { DW_RT_FIRST_LOCAL = 1 << 16 };

/* The local variables and the parameters of one active function. */
typedef struct dw_rt_frame {
    struct dw_rt_frame *caller;
    uint8_t *bytes;
    size_t size;
} dw_rt_frame;

typedef struct dw_rt_thread {
    const dw_translated_site *sites;
    const uint64_t *variables;
    const uint8_t *args;
    dw_rt_frame *frame;
    uint64_t local_window;  /* the generic address of local address 0 */
    uint64_t shared_window; /* and of shared address 0 */
    uint32_t shared_span;   /* of the cluster's windows */
    uint32_t first_shared;  /* the shared address of the first variable */
    uint64_t clock;         /* when it last looked, and how often it has */
    uint64_t looks;
    bool has_exited;
    dw_dim3 vectors[DW_REGISTER_CLUSTER_NCTAID + 1]; /* by dw_register */
    uint32_t scalars[DW_REGISTER_TARGET_SM + 1];     /* by dw_scalar_register */
} dw_rt_thread;

DW_API void dw_rt_begin(dw_rt_thread *c, const void *args);

/* In cycles, of which two make a nanosecond. */
DW_API uint64_t dw_rt_clock(dw_rt_thread *c, const dw_site *site);

/* The special registers that are too rare to keep for each thread. */
typedef enum dw_rt_rare_register {
    DW_RT_SMID,
    DW_RT_NSMID,
    DW_RT_NWARPID,
    DW_RT_GRIDID,
    DW_RT_EXPLICIT_CLUSTER,
    DW_RT_TOTAL_SHARED,
    DW_RT_AGGREGATE_SHARED,
    DW_RT_GRID_WORKSPACE
} dw_rt_rare_register;

DW_API uint64_t dw_rt_register(dw_rt_rare_register which);

/* Takes poisoned local memory, and makes it the innermost frame. */
DW_API uint8_t *dw_rt_enter(dw_rt_thread *c, const dw_site *site, dw_rt_frame *frame,
                            uint64_t bytes, uint32_t alignment);

/* These work on the innermost frame, which began with `fixed_bytes`. */
DW_API uint64_t dw_rt_alloca(dw_rt_thread *c, const dw_site *site, uint64_t bytes,
                             uint32_t alignment);
DW_API uint64_t dw_rt_stacksave(const dw_rt_thread *c);
DW_API void dw_rt_stackrestore(dw_rt_thread *c, const dw_site *site, uint64_t saved,
                               uint64_t fixed_bytes);

/* An indirect call that reaches no function, or one that is only declared. */
DW_API _Noreturn void dw_rt_wild_call(const dw_site *site, uint64_t pointer);
DW_API _Noreturn void dw_rt_undefined_call(const dw_site *site);

/* Ends the launch with a `crash`: what the kernel does has no meaning. */
DW_API _Noreturn void dw_rt_crash(const dw_site *site, const char *what);

#endif
