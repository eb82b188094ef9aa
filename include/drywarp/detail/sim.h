/* The emulator's side of the API's macros. Not for direct use. */
#ifndef DRYWARP_DETAIL_SIM_H
#define DRYWARP_DETAIL_SIM_H

#define DW_SITE                                                                                    \
    __extension__({                                                                                \
        static const dw_site dw_here = {__FILE__, __LINE__, __COUNTER__};                          \
        &dw_here;                                                                                  \
    })

#define DW_OP0(name) dw_op_##name(DW_SITE)
#define DW_OP(name, ...) dw_op_##name(DW_SITE, __VA_ARGS__)
/* For an operation with no result. Unlike DW_SITE it leaves no temporary on the stack, which would
 * make a retry loop seem to keep state. */
#define DW_OP_VOID(name, ...)                                                                      \
    __extension__({                                                                                \
        static const dw_site dw_call = {__FILE__, __LINE__, __COUNTER__};                          \
        dw_op_##name(&dw_call, __VA_ARGS__);                                                       \
    })
#define DW_OPQ0(name, qualifiers) dw_op_##name(DW_SITE, DW_LIST qualifiers)
#define DW_OPQ(name, qualifiers, ...) dw_op_##name(DW_SITE, DW_LIST qualifiers, __VA_ARGS__)

/* A generic pointer, or a shared address with DW_ADDRESS_IS_SHARED set. */
typedef uint64_t dw_address;
#define DW_ADDRESS_IS_SHARED (UINT64_C(1) << 63)

DW_INLINE dw_address dw_address_of_integer(uint64_t shared)
{
    return shared | DW_ADDRESS_IS_SHARED;
}
DW_INLINE dw_address dw_address_of_pointer(const volatile void *pointer)
{
    return (uintptr_t)pointer & ~DW_ADDRESS_IS_SHARED;
}
#define DW_ADDRESS(address)                                                                        \
    DW_BY_ADDRESS_KIND(address, dw_address_of_integer, dw_address_of_pointer)

#define DW_BACKEND_DEVICE static inline DW_MAYBE_UNUSED
#define DW_BACKEND_DEVICE_MEMBER inline
#define DW_BACKEND_HOST_DEVICE static inline DW_MAYBE_UNUSED
#define DW_BACKEND_CONSTANT static const
#define DW_BACKEND_MAXNREG(registers)

/* drywarp_target_kernels() defines this along with the flags that make it true. */
#ifndef DW_HAS_HOOKS
#define DW_HAS_HOOKS 0
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define DW_BACKEND_KERNEL(name, args_type, shared_type, shared_bytes, registers, attribute)        \
    static void name##_body(const args_type *, shared_type *);                                     \
    static void name##_entry(const void *dw_args, void *dw_shared)                                 \
    {                                                                                              \
        name##_body((const args_type *)dw_args, (shared_type *)dw_shared);                         \
    }                                                                                              \
    const dw_kernel name = {sizeof(dw_kernel),                                                     \
                            DW_HAS_HOOKS,                                                          \
                            #name,                                                                 \
                            {__FILE__, __LINE__, 0},                                               \
                            name##_entry,                                                          \
                            (void (*)(void))name##_body,                                           \
                            sizeof(args_type),                                                     \
                            shared_bytes,                                                          \
                            alignof(shared_type),                                                  \
                            registers};                                                            \
    static void name##_body
/* NOLINTEND(bugprone-macro-parentheses) */

/* grid */
DW_API dw_dim3 dw_op_register(const dw_site *site, dw_register which);
DW_API uint32_t dw_op_scalar_register(const dw_site *site, dw_scalar_register which);

/* mbarrier */
DW_API void dw_op_mbarrier_init(const dw_site *site, dw_address bar, uint32_t count);
DW_API void dw_op_mbarrier_inval(const dw_site *site, dw_address bar);
DW_API dw_token dw_op_mbarrier_arrive(const dw_site *site, uint32_t form, dw_order order,
                                      dw_scope scope, dw_address bar, uint32_t count,
                                      uint32_t bytes);
DW_API void dw_op_mbarrier_expect_tx(const dw_site *site, dw_scope scope, dw_address bar,
                                     uint32_t bytes);
DW_API void dw_op_mbarrier_complete_tx(const dw_site *site, dw_scope scope, dw_address bar,
                                       uint32_t bytes);
DW_API bool dw_op_mbarrier_wait(const dw_site *site, dw_wait_form form, dw_wait_operand by,
                                dw_order order, dw_scope scope, dw_address bar, uint64_t operand,
                                uint32_t hint_ns);
DW_API uint32_t dw_op_mbarrier_pending_count(const dw_site *site, dw_token token);
DW_API bool dw_op_mbarrier_is_local(const dw_site *site, dw_address bar);

/* barrier */
DW_API uint32_t dw_op_barrier(const dw_site *site, dw_barrier_form form, dw_alignment alignment,
                              uint32_t id, uint32_t threads, bool predicate);

/* cluster */
DW_API void dw_op_cluster_arrive(const dw_site *site, dw_order order, dw_alignment alignment);
DW_API void dw_op_cluster_wait(const dw_site *site, dw_alignment alignment);
DW_API void *dw_op_mapa(const dw_site *site, const volatile void *pointer, uint32_t rank);
DW_API uint32_t dw_op_mapa_shared(const dw_site *site, dw_address address, uint32_t rank);
DW_API uint32_t dw_op_getctarank(const dw_site *site, const volatile void *pointer);
DW_API uint32_t dw_op_getctarank_shared(const dw_site *site, dw_address address);
DW_API void dw_op_st_async(const dw_site *site, dw_type type, uint32_t elements, dw_address to,
                           dw_address bar, uint64_t x, uint64_t y, uint64_t z, uint64_t w);
DW_API void dw_op_red_async(const dw_site *site, dw_operation operation, dw_type type,
                            dw_address to, dw_address bar, uint64_t value);

/* warp */
DW_API void dw_op_syncwarp(const dw_site *site, uint32_t mask);
DW_API uint32_t dw_op_elect(const dw_site *site, dw_elect_result result, uint32_t mask);
DW_API uint64_t dw_op_shfl(const dw_site *site, dw_shfl_mode mode, dw_type type, uint32_t mask,
                           uint64_t value, uint32_t b, uint32_t c, bool *in_range);
DW_API uint32_t dw_op_vote(const dw_site *site, dw_vote_mode mode, uint32_t mask, bool predicate);
DW_API uint32_t dw_op_match(const dw_site *site, dw_match_mode mode, dw_type type, uint32_t mask,
                            uint64_t value);
DW_API uint64_t dw_op_redux(const dw_site *site, dw_operation operation, dw_type type,
                            uint32_t mask, uint64_t value);
DW_API uint32_t dw_op_activemask(const dw_site *site);
DW_API void dw_op_nanosleep(const dw_site *site, uint32_t nanoseconds);

/* memory */
DW_API void *dw_op_dynamic_shared(const dw_site *site);
DW_API uint32_t dw_op_cvta_to_shared(const dw_site *site, const volatile void *pointer);
DW_API void *dw_op_cvta_from_shared(const dw_site *site, uint32_t address);
DW_API uint32_t dw_op_ld_shared(const dw_site *site, dw_address from);
DW_API void dw_op_st_shared(const dw_site *site, dw_address to, uint32_t value);
DW_API uint64_t dw_op_ld(const dw_site *site, dw_access_form form, dw_order order, dw_scope scope,
                         dw_type type, const volatile void *from);
DW_API void dw_op_st(const dw_site *site, dw_access_form form, dw_order order, dw_scope scope,
                     dw_type type, volatile void *to, uint64_t value);
DW_API uint64_t dw_op_atom(const dw_site *site, dw_operation operation, dw_order order,
                           dw_scope scope, dw_type type, volatile void *at, uint64_t value,
                           uint64_t compare);
DW_API void dw_op_red(const dw_site *site, dw_operation operation, dw_order order, dw_scope scope,
                      dw_type type, volatile void *at, uint64_t value);
DW_API void dw_op_fence(const dw_site *site, dw_order order, dw_scope scope);
DW_API void dw_op_fence_mbarrier_init(const dw_site *site);
DW_API void dw_op_fence_proxy_async(const dw_site *site, dw_proxy_space space);

/* debug */
DW_API void dw_op_trap(const dw_site *site);
DW_API void dw_op_assert_fail(const dw_site *site, const char *condition, const char *file,
                              uint32_t line);
DW_API void dw_op_printf(const dw_site *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* cp_async */
DW_API void dw_op_cp_async(const dw_site *site, dw_cache_level level, uint32_t bytes, dw_address to,
                           const void *from, uint32_t source_bytes);
DW_API void dw_op_cp_async_commit_group(const dw_site *site);
DW_API void dw_op_cp_async_wait_group(const dw_site *site, uint32_t newest);
DW_API void dw_op_cp_async_wait_all(const dw_site *site);
DW_API void dw_op_cp_async_mbarrier_arrive(const dw_site *site, bool noinc, dw_address bar);

/* matrix */
DW_API void dw_op_ldmatrix(const dw_site *site, uint32_t matrices, bool transpose,
                           uint32_t *registers, dw_address row);
DW_API void dw_op_stmatrix(const dw_site *site, uint32_t matrices, bool transpose, dw_address row,
                           const uint32_t *registers);
DW_API uint32_t dw_op_movmatrix(const dw_site *site, uint32_t fragment);
DW_API void dw_op_mma(const dw_site *site, dw_mma_form form, float *d, const uint32_t *a,
                      const uint32_t *b, const float *c);
DW_API void dw_op_mma_sync(const dw_site *site, dw_mma_form form, void *d, const void *a,
                           const void *b, const void *c);

/* convert */
DW_API uint32_t dw_op_cvt(const dw_site *site, dw_cvt_form form, uint32_t modifiers, uint32_t a,
                          uint32_t b);

#endif
