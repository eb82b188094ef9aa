/* Types and plumbing of drywarp/shmem.h and drywarp/team.h. Not for direct use. */
#ifndef DRYWARP_DETAIL_SHMEM_H
#define DRYWARP_DETAIL_SHMEM_H

#include <drywarp/detail/backend.h>
#include <drywarp/detail/shmem_forms.h>
#include <drywarp/host.h>

DW_API void *dw_host_shmem_malloc(const char *file, uint32_t line, uint32_t pes, size_t bytes);
DW_API dw_status dw_host_shmem_free(const char *file, uint32_t line, void *symmetric);
DW_API void *dw_host_shmem_copy_of(const char *file, uint32_t line, const void *symmetric,
                                   int32_t pe);

#ifndef __CUDACC__
DW_API int32_t dw_op_shmem_my_pe(const dw_site *site);
DW_API int32_t dw_op_shmem_n_pes(const dw_site *site);
DW_API void *dw_op_shmem_ptr(const dw_site *site, const volatile void *symmetric, int32_t pe);
DW_API void dw_op_shmem_put(const dw_site *site, bool nbi, volatile void *to,
                            const volatile void *from, dw_shmem_extent extent, int32_t pe);
DW_API void dw_op_shmem_put_signal(const dw_site *site, bool nbi, dw_operation operation,
                                   volatile void *to, const volatile void *from,
                                   dw_shmem_extent extent, volatile uint64_t *signal,
                                   uint64_t value, int32_t pe);
DW_API void dw_op_shmem_get(const dw_site *site, bool nbi, volatile void *to,
                            const volatile void *from, dw_shmem_extent extent, int32_t pe);
DW_API void dw_op_shmem_p(const dw_site *site, dw_type type, volatile void *to, uint64_t value,
                          int32_t pe);
DW_API uint64_t dw_op_shmem_g(const dw_site *site, dw_type type, const volatile void *from,
                              int32_t pe);
DW_API void dw_op_shmem_atomic(const dw_site *site, dw_operation operation, dw_type type,
                               volatile void *to, uint64_t value, int32_t pe);
DW_API uint64_t dw_op_shmem_fetch_op(const dw_site *site, dw_operation operation, dw_type type,
                                     volatile void *at, uint64_t value, uint64_t compare,
                                     int32_t pe);
DW_API uint64_t dw_op_shmem_fetch(const dw_site *site, dw_type type, const volatile void *at,
                                  int32_t pe);
DW_API uint64_t dw_op_shmem_wait(const dw_site *site, dw_type type, const volatile void *word,
                                 dw_shmem_comparison comparison, uint64_t value);
DW_API bool dw_op_shmem_test(const dw_site *site, dw_type type, const volatile void *word,
                             dw_shmem_comparison comparison, uint64_t value);
DW_API void dw_op_shmem_fence(const dw_site *site);
DW_API void dw_op_shmem_quiet(const dw_site *site);
DW_API int64_t *dw_op_shmem_world_psync(const dw_site *site);
/* Tells the emulator that a PE enters a collective; nothing on a GPU. */
DW_API void dw_op_team_enter(const dw_site *site, dw_team_collective collective, dw_team team,
                             const int64_t *psync, dw_team_algorithm algorithm);
#endif

DW_INLINE dw_shmem_extent dw_shmem_extent_of(size_t count, size_t element_bytes, size_t alignment)
{
    const dw_shmem_extent extent = {count, element_bytes, alignment};
    return extent;
}

#define DW_SHMEM_EXTENT(to, from, count)                                                           \
    (DW_REQUIRE(sizeof *(to) == sizeof *(from), "the two ends have elements of different sizes"),  \
     dw_shmem_extent_of(count, sizeof *(to), __alignof__(__typeof__(*(to)))))

#define DW_SHMEM_PUT(nbi, to, from, count, pe)                                                     \
    DW_OPQ(shmem_put, (nbi), to, from, DW_SHMEM_EXTENT(to, from, count), pe)
#define DW_SHMEM_GET(nbi, to, from, count, pe)                                                     \
    DW_OPQ(shmem_get, (nbi), to, from, DW_SHMEM_EXTENT(to, from, count), pe)
#define DW_SHMEM_PUT_SIGNAL(nbi, to, from, count, signal, value, operation, pe)                    \
    (DW_REQUIRE(DW_IS(operation, DW_EXCH) || DW_IS(operation, DW_ADD),                             \
                "a signal's operation is DW_SHMEM_SIGNAL_SET or DW_SHMEM_SIGNAL_ADD"),             \
     DW_OPQ(shmem_put_signal, (nbi, operation), to, from, DW_SHMEM_EXTENT(to, from, count),        \
            signal, value, pe))

#define DW_SHMEM_P(at, to, value, pe)                                                              \
    __extension__({                                                                                \
        DW_AUTO at = (to);                                                                         \
        DW_OPQ(shmem_p, (DW_TYPE_OF(*(at))), at, DW_TO_BITS(*(at), value), pe);                    \
    })

/* `name` is shmem_g or shmem_fetch. */
#define DW_SHMEM_READ(at, name, from, pe)                                                          \
    __extension__({                                                                                \
        DW_AUTO at = (from);                                                                       \
        DW_FROM_BITS(*(at), DW_OPQ(name, (DW_TYPE_OF(*(at))), at, pe));                            \
    })

#define DW_REQUIRE_REMOTE_ATOMIC(operation, last, type)                                            \
    DW_REQUIRE((DW_IS(operation, DW_ADD) || DW_IS_BETWEEN(operation, DW_AND, last)) &&             \
                   (!DW_TYPE_IS_FLOAT(type) || DW_IS(operation, DW_EXCH)),                         \
               "there is no such remote atomic operation on this type")

#define DW_SHMEM_ATOMIC(at, operation, to, value, pe)                                              \
    __extension__({                                                                                \
        DW_AUTO at = (to);                                                                         \
        DW_REQUIRE_REMOTE_ATOMIC(operation, DW_EXCH, DW_TYPE_OF(*(at)));                           \
        DW_OPQ(shmem_atomic, (operation, DW_TYPE_OF(*(at))), at, DW_TO_BITS(*(at), value), pe);    \
    })

#define DW_SHMEM_FETCH_OP(at, operation, to, value, compare, pe)                                   \
    __extension__({                                                                                \
        DW_AUTO at = (to);                                                                         \
        DW_REQUIRE_REMOTE_ATOMIC(operation, DW_CAS, DW_TYPE_OF(*(at)));                            \
        DW_FROM_BITS(*(at), DW_OPQ(shmem_fetch_op, (operation, DW_TYPE_OF(*(at))), at,             \
                                   DW_TO_BITS(*(at), value), DW_TO_BITS(*(at), compare), pe));     \
    })

#define DW_SHMEM_COMPARE(name, at, comparison, value)                                              \
    (DW_REQUIRE(!DW_TYPE_IS_FLOAT(DW_TYPE_OF(*(at))), "only an integer can be waited for"),        \
     DW_OPQ(name, (DW_TYPE_OF(*(at))), at, comparison, DW_TO_BITS(*(at), value)))

#define DW_SHMEM_WAIT(at, word, comparison, value)                                                 \
    __extension__({                                                                                \
        DW_AUTO at = (word);                                                                       \
        DW_FROM_BITS(*(at), DW_SHMEM_COMPARE(shmem_wait, at, comparison, value));                  \
    })

#define DW_SHMEM_TEST(at, word, comparison, value)                                                 \
    __extension__({                                                                                \
        DW_AUTO at = (word);                                                                       \
        DW_SHMEM_COMPARE(shmem_test, at, comparison, value);                                       \
    })

#endif
