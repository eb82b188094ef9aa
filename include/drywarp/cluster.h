/* Clusters of CTAs (sm_90). PTX ISA: barrier.cluster, mapa, getctarank, st.async, red.async.
 *
 * A peer's shared memory may be touched only after the peer has started and before it exits,
 * which usually takes a cluster barrier on each side. A launch without a cluster shape has
 * clusters of one CTA. */
#ifndef DRYWARP_CLUSTER_H
#define DRYWARP_CLUSTER_H

#include <drywarp/detail/backend.h>

/* Each a dw_dim3: the cluster's place in the grid, the grid's size in clusters, the CTA's place
 * in its cluster, and the cluster's shape. */
#define dw_clusterid() DW_OPQ0(register, (DW_REGISTER_CLUSTERID))
#define dw_nclusterid() DW_OPQ0(register, (DW_REGISTER_NCLUSTERID))
#define dw_cluster_ctaid() DW_OPQ0(register, (DW_REGISTER_CLUSTER_CTAID))
#define dw_cluster_nctaid() DW_OPQ0(register, (DW_REGISTER_CLUSTER_NCTAID))

/* The CTA's rank in its cluster, x running fastest, and the number of ranks. */
#define dw_cluster_ctarank() DW_OPQ0(scalar_register, (DW_REGISTER_CLUSTER_CTARANK))
#define dw_cluster_nctarank() DW_OPQ0(scalar_register, (DW_REGISTER_CLUSTER_NCTARANK))

/* The barrier over all live threads of the cluster, in two halves that each thread must
 * alternate. A relaxed arrival publishes nothing. Both halves wait for the caller's warp; the
 * aligned forms require its lanes to reach the same call. */
#define dw_cluster_arrive() DW_OPQ0(cluster_arrive, (DW_RELEASE, DW_UNALIGNED))
#define dw_cluster_arrive_relaxed() DW_OPQ0(cluster_arrive, (DW_RELAXED, DW_UNALIGNED))
#define dw_cluster_wait() DW_OPQ0(cluster_wait, (DW_UNALIGNED))
#define dw_cluster_sync() (dw_cluster_arrive(), dw_cluster_wait())
#define dw_cluster_arrive_aligned() DW_OPQ0(cluster_arrive, (DW_RELEASE, DW_ALIGNED))
#define dw_cluster_arrive_relaxed_aligned() DW_OPQ0(cluster_arrive, (DW_RELAXED, DW_ALIGNED))
#define dw_cluster_wait_aligned() DW_OPQ0(cluster_wait, (DW_ALIGNED))
#define dw_cluster_sync_aligned() (dw_cluster_arrive_aligned(), dw_cluster_wait_aligned())

/* The same place in the shared memory of CTA `rank`: a pointer of the same type, which plain
 * loads and stores may use, or a 32-bit shared address. */
#define dw_mapa(pointer, rank) DW_MAPA(DW_UNIQUE, pointer, rank)
#define dw_mapa_shared(address, rank) DW_OP(mapa_shared, DW_ADDRESS(address), rank)

/* The rank of the CTA that owns a pointer, or a 32-bit shared address. */
#define dw_getctarank(pointer) DW_OP(getctarank, pointer)
#define dw_getctarank_shared(address) DW_OP(getctarank_shared, DW_ADDRESS(address))

/* Stores one, two or four values at the shared address `to` some time later, then completes that
 * many bytes on `bar`, which must be in the same CTA as `to`. The first value's type sets the
 * element size: 32 or 64 bits, and 32 for v4. The cluster must have more than one CTA. */
#define dw_st_async(to, value, bar) DW_ST_ASYNC(DW_UNIQUE, 1, to, bar, value, 0, 0, 0)
#define dw_st_async_v2(to, x, y, bar) DW_ST_ASYNC(DW_UNIQUE, 2, to, bar, x, y, 0, 0)
#define dw_st_async_v4(to, x, y, z, w, bar) DW_ST_ASYNC(DW_UNIQUE, 4, to, bar, x, y, z, w)

/* As dw_st_async, but combines `value` with what is there, in a CTA other than the caller's.
 * DW_ADD takes 32-bit or 64-bit integers, DW_INC and DW_DEC uint32_t, and DW_MIN, DW_MAX,
 * DW_AND, DW_OR and DW_XOR 32-bit integers. */
#define dw_red_async(operation, to, value, bar) DW_RED_ASYNC(DW_UNIQUE, operation, to, value, bar)

/* The rest of this file is not for direct use. */

#define DW_MAPA(at, pointer, rank)                                                                 \
    __extension__({                                                                                \
        DW_AUTO at = (pointer);                                                                    \
        (__typeof__(at))DW_OP(mapa, at, rank);                                                     \
    })

#define DW_ST_ASYNC(first, elements, to, bar, x, y, z, w)                                          \
    __extension__({                                                                                \
        const DW_AUTO first = (x);                                                                 \
        DW_STATIC_ASSERT((elements) * sizeof(first) <= 16, "st.async stores at most 16 bytes");    \
        DW_OPQ(st_async, (DW_TYPE_OF(first), elements), DW_ADDRESS(to), DW_ADDRESS(bar),           \
               DW_TO_BITS(first, first), DW_TO_BITS(first, y), DW_TO_BITS(first, z),               \
               DW_TO_BITS(first, w));                                                              \
    })

#define DW_RED_ASYNC(operand, operation, to, value, bar)                                           \
    __extension__({                                                                                \
        const DW_AUTO operand = (value);                                                           \
        DW_STATIC_ASSERT(                                                                          \
            DW_IS_BETWEEN(operation, DW_ADD, DW_XOR) && !DW_TYPE_IS_FLOAT(DW_TYPE_OF(operand)) &&  \
                (sizeof(operand) == 4 || DW_IS(operation, DW_ADD)) &&                              \
                (!DW_IS_BETWEEN(operation, DW_INC, DW_DEC) || DW_TYPE_OF(operand) == DW_TYPE_U32), \
            "red.async has no such operation on this type");                                       \
        DW_OPQ(red_async, (operation, DW_TYPE_OF(operand)), DW_ADDRESS(to), DW_ADDRESS(bar),       \
               DW_TO_BITS(operand, operand));                                                      \
    })

#endif
