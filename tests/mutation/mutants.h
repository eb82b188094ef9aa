/* Mutants of an example's kernel. A mutant is one change to the calls on one source line.
 *
 * The kernel is compiled once, with its synchronising calls routed through the functions below.
 * Each of those offers the changes that would make a difference to its operands, so a run of the
 * unchanged example yields the list of mutants. */
#ifndef TESTS_MUTATION_MUTANTS_H
#define TESTS_MUTATION_MUTANTS_H

#include <drywarp/drywarp.h>

#define MUTATIONS(X)                                                                               \
    X(REMOVED, "removed")                                                                          \
    X(ARRIVAL_REMOVED, "without its arrival")                                                      \
    X(WAIT_REMOVED, "without its wait")                                                            \
    X(RELAXED, "relaxed")                                                                          \
    X(NARROWED, "narrowed to fewer threads")                                                       \
    X(TRIED_ONCE, "tried only once")                                                               \
    X(PARITY_FLIPPED, "with the other parity")                                                     \
    X(PARITY_0, "always with parity 0")                                                            \
    X(PARITY_1, "always with parity 1")                                                            \
    X(COUNT_HIGHER, "with a higher count")                                                         \
    X(COUNT_LOWER, "with a lower count")                                                           \
    X(BYTES_MORE, "with more bytes")                                                               \
    X(BYTES_FEWER, "with fewer bytes")                                                             \
    X(NOT_ASYNC, "arriving without waiting for the copies")                                        \
    X(NOT_REMOTE, "kept within its own CTA")                                                       \
    X(WRONG_SPACE, "for the wrong memory")                                                         \
    X(READS_ONLY, "waiting only for the reads")                                                    \
    X(NEXT_BARRIER, "completing on the next mbarrier")                                             \
    X(QUIET_AS_FENCE, "with a fence for its quiet")                                                \
    X(SIGNAL_REMOVED, "without its signals")                                                       \
    X(MASK_NARROWER, "with a CTA missing from its mask")                                           \
    X(MASK_WIDER, "with a further CTA in its mask")

#define MUTATION_ENUMERATOR(identifier, description) identifier,
typedef enum mutation { MUTATIONS(MUTATION_ENUMERATOR) MUTATION_COUNT } mutation;

/* One synchronising call. Of those that share a line, the first stands for all. */
typedef struct call {
    const char *file;
    uint32_t line;
    _Atomic uint32_t offers; /* a bit for each mutation */
} call;

/* The linker gathers a pointer to each call, whether it ever runs or not. */
extern call *const first_call[] __asm__("__start_example_calls");
extern call *const end_of_calls[] __asm__("__stop_example_calls");

call *call_on_line(const char *file, uint32_t line);

/* Selects the mutant that launches run; NULL for the example itself. */
void select_mutant(const call *changed, mutation change);

/* A mutant that is a correct kernel. */
typedef struct survivor {
    const char *source; /* a part of its line */
    mutation change;
    bool fails_strict; /* it is correct only as a production idiom */
    bool warns;        /* that idiom gets a warning, so it is not proved */
    const char *reason;
} survivor;

/* What each example's file defines. */
typedef struct example {
    const char *arguments[8]; /* for a small run that still takes every path */
    const survivor *survivors;
    size_t survivor_count;
    bool has_hooks;
    bool is_searched; /* it may end `sampled`, and has no default size */
} example;
extern const example mutated_example;

__typeof__(dw_op_mbarrier_init) mutable_mbarrier_init;
__typeof__(dw_op_mbarrier_arrive) mutable_mbarrier_arrive;
__typeof__(dw_op_mbarrier_wait) mutable_mbarrier_wait;
__typeof__(dw_op_barrier) mutable_barrier;
__typeof__(dw_op_cluster_arrive) mutable_cluster_arrive;
__typeof__(dw_op_cluster_wait) mutable_cluster_wait;
__typeof__(dw_op_st_async) mutable_st_async;
__typeof__(dw_op_syncwarp) mutable_syncwarp;
__typeof__(dw_op_cp_async_commit_group) mutable_cp_async_commit_group;
__typeof__(dw_op_cp_async_wait_group) mutable_cp_async_wait_group;
__typeof__(dw_op_cp_async_wait_all) mutable_cp_async_wait_all;
__typeof__(dw_op_cp_async_mbarrier_arrive) mutable_cp_async_mbarrier_arrive;
__typeof__(dw_op_fence_mbarrier_init) mutable_fence_mbarrier_init;
__typeof__(dw_op_fence_proxy_async) mutable_fence_proxy_async;
__typeof__(dw_op_bulk_load) mutable_bulk_load;
__typeof__(dw_op_tensor_load) mutable_tensor_load;
__typeof__(dw_op_bulk_commit_group) mutable_bulk_commit_group;
__typeof__(dw_op_bulk_wait_group) mutable_bulk_wait_group;
__typeof__(dw_op_wgmma_fence) mutable_wgmma_fence;
__typeof__(dw_op_wgmma_commit_group) mutable_wgmma_commit_group;
__typeof__(dw_op_wgmma_wait_group) mutable_wgmma_wait_group;
__typeof__(dw_op_setmaxnreg) mutable_setmaxnreg;
__typeof__(dw_op_shmem_quiet) mutable_shmem_quiet;
__typeof__(dw_op_shmem_wait) mutable_shmem_wait;
__typeof__(dw_op_shmem_atomic) mutable_shmem_atomic;

#endif
