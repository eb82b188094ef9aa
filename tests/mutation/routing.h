/* Include this before an example's kernel. Every device operation that the kernel uses needs a
 * ROUTE_ line, or it does not compile: MUTATED if it synchronises, with a function in mutants.c,
 * and otherwise KEPT. */
#ifndef TESTS_MUTATION_ROUTING_H
#define TESTS_MUTATION_ROUTING_H

#include "mutants.h"

#define ROUTE_mbarrier_init MUTATED
#define ROUTE_mbarrier_arrive MUTATED
#define ROUTE_mbarrier_wait MUTATED
#define ROUTE_barrier MUTATED
#define ROUTE_cluster_arrive MUTATED
#define ROUTE_cluster_wait MUTATED
#define ROUTE_st_async MUTATED
#define ROUTE_syncwarp MUTATED
#define ROUTE_cp_async_commit_group MUTATED
#define ROUTE_cp_async_wait_group MUTATED
#define ROUTE_cp_async_wait_all MUTATED
#define ROUTE_cp_async_mbarrier_arrive MUTATED
#define ROUTE_fence_mbarrier_init MUTATED
#define ROUTE_fence_proxy_async MUTATED
#define ROUTE_bulk_load MUTATED
#define ROUTE_tensor_load MUTATED
#define ROUTE_bulk_commit_group MUTATED
#define ROUTE_bulk_wait_group MUTATED
#define ROUTE_wgmma_fence MUTATED
#define ROUTE_wgmma_commit_group MUTATED
#define ROUTE_wgmma_wait_group MUTATED
#define ROUTE_setmaxnreg MUTATED
#define ROUTE_shmem_quiet MUTATED
#define ROUTE_shmem_wait MUTATED
#define ROUTE_shmem_atomic MUTATED

#define ROUTE_register KEPT
#define ROUTE_scalar_register KEPT
#define ROUTE_mapa KEPT
#define ROUTE_mapa_shared KEPT
#define ROUTE_cp_async KEPT
#define ROUTE_ldmatrix KEPT
#define ROUTE_mma KEPT
#define ROUTE_stmatrix KEPT
#define ROUTE_cvt KEPT
#define ROUTE_shfl KEPT
#define ROUTE_tensor_store KEPT
#define ROUTE_wgmma_ss KEPT
#define ROUTE_wgmma_rs KEPT
#define ROUTE_wgmma_descriptor KEPT
#define ROUTE_wgmma_pin KEPT
#define ROUTE_shmem_my_pe KEPT
#define ROUTE_shmem_n_pes KEPT
#define ROUTE_shmem_ptr KEPT
#define ROUTE_shmem_put KEPT
#define ROUTE_shmem_world_psync KEPT
#define ROUTE_team_enter KEPT
/* A team barrier's fences share a line; tests/shmem removes them one at a time. */
#define ROUTE_fence KEPT

#define KEPT(name, ...) dw_op_##name(__VA_ARGS__)
#define MUTATED(name, ...) (LIST_THIS_CALL, mutable_##name(__VA_ARGS__))
#define LIST_THIS_CALL                                                                             \
    __extension__({                                                                                \
        static call here = {__FILE__, __LINE__, 0};                                                \
        static call *const listed __attribute__((used, section("example_calls"))) = &here;         \
        (void)listed;                                                                              \
    })

#undef DW_OP0
#undef DW_OP
#undef DW_OPQ0
#undef DW_OPQ
#define DW_OP0(name) ROUTE_##name(name, DW_SITE)
#define DW_OP(name, ...) ROUTE_##name(name, DW_SITE, __VA_ARGS__)
#define DW_OPQ0(name, qualifiers) ROUTE_##name(name, DW_SITE, DW_LIST qualifiers)
#define DW_OPQ(name, qualifiers, ...) ROUTE_##name(name, DW_SITE, DW_LIST qualifiers, __VA_ARGS__)

/* Defines `mutated_example`, for a program without arguments whose every mutant is faulty. */
#define MUTATE_EXAMPLE_WITHOUT_SURVIVORS(program)                                                  \
    const example mutated_example = {{program}, NULL, 0, DW_HAS_HOOKS, false}

/* The same for a program with PEs, whose launches are searched rather than proved. */
#define MUTATE_SEARCHED_EXAMPLE(...)                                                               \
    const example mutated_example = {{__VA_ARGS__}, NULL, 0, DW_HAS_HOOKS, true}

/* Defines `mutated_example`, from an array of survivors and the program's arguments. */
#define MUTATE_EXAMPLE(survivors, ...)                                                             \
    const example mutated_example = {                                                              \
        {__VA_ARGS__}, survivors, sizeof(survivors) / sizeof *(survivors), DW_HAS_HOOKS, false}

#endif
