/* Where shared memory lies, and its addresses as seen from the CTA and from its peers. */
#include "clusters.h"

DW_DEVICE void put_addresses(const case_args *args, const void *fixed)
{
    uint32_t *out = case_out(args);
    uint8_t *dynamic = (uint8_t *)dw_dynamic_shared();
    const uint32_t size = dw_dynamic_shared_size();
    case_put(&out, fixed != NULL ? dw_cvta_to_shared(fixed) : 0);
    case_put(&out, dw_cvta_to_shared(dynamic));
    case_put(&out, size);
    case_put(&out, dw_cvta_from_shared(dw_cvta_to_shared(dynamic)) == dynamic);
    *(uint32_t *)&dynamic[size - 4] = 0;
    dynamic[size - 1] = 0x5A;
    case_put(&out, dw_ld_volatile((const uint32_t *)&dynamic[size - 4]) >> 24);
}

#define LAYOUT_KERNEL(name, size, alignment)                                                       \
    typedef struct name##_shared {                                                                 \
        alignas(alignment) uint8_t bytes[size];                                                    \
    } name##_shared;                                                                               \
    DW_KERNEL_WITH_SHARED(name, case_args, args, name##_shared, shared)                            \
    {                                                                                              \
        put_addresses(args, shared);                                                               \
    }

LAYOUT_KERNEL(static_1, 1, 1)
LAYOUT_KERNEL(static_16, 16, 16)
LAYOUT_KERNEL(static_17, 17, 1)
LAYOUT_KERNEL(static_24, 24, 8)
LAYOUT_KERNEL(static_100, 100, 4)
LAYOUT_KERNEL(static_aligned_128, 128, 128)
LAYOUT_KERNEL(static_aligned_1024, 1024, 1024)
LAYOUT_KERNEL(static_aligned_2048, 2048, 2048)
LAYOUT_KERNEL(static_48_kib, 48 * 1024, 4)

/* Only for sm_90a does ptxas allow more. */
#if !defined(__CUDA_ARCH__) || defined(__CUDA_ARCH_FEAT_SM90_ALL)
LAYOUT_KERNEL(static_200_kib, 200 * 1024, 4)
#else
LAYOUT_KERNEL(static_200_kib, 4, 4)
#endif

DW_KERNEL(static_none, case_args, args)
{
    put_addresses(args, NULL);
}

DW_KERNEL_WITH_SHARED(static_unused, case_args, args, static_100_shared, shared)
{
    put_addresses(args, NULL);
}

CASE(memory_shared_layout)
{
    const dw_kernel *const kernels[] = {
        &static_none,         &static_unused,       &static_1,      &static_16,
        &static_17,           &static_24,           &static_100,    &static_aligned_128,
        &static_aligned_1024, &static_aligned_2048, &static_48_kib, &static_200_kib};
    for (size_t i = 0; i < CASE_LENGTH(kernels); i++) {
        case_launch launch = case_shape(kernels[i], 2, 1, 0, 5);
        launch.config.dynamic_shared_bytes = 20;
        case_run(test, kernels[i]->name, &launch);
        launch.config.cluster.x = 2;
        launch.config.dynamic_shared_bytes = 27 * 1024;
        case_run(test, case_text(test, "%s in a cluster", kernels[i]->name), &launch);
    }
}

enum { PEER_THREADS = 3 };

typedef struct peer_words {
    uint32_t by_pointer[PEER_THREADS];
    uint32_t by_address[PEER_THREADS];
} peer_words;

DW_KERNEL_WITH_SHARED(map_to_peers, case_args, args, peer_words, shared)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t *out = case_out(args);
    uint32_t *own = &shared->by_pointer[dw_tid().x];
    const uint32_t rank = case_in(args)[0] % dw_cluster_nctarank();
    uint32_t *pointer = dw_mapa(own, rank);
    const uint32_t address = dw_mapa_shared(dw_cvta_to_shared(own), rank);
    case_put(&out, address);
    case_put(&out, dw_mapa_shared(own, rank));
    case_put(&out, dw_cvta_to_shared(pointer));
    case_put(&out, dw_mapa_shared(address, rank_after(1)));
    case_put(&out, dw_getctarank(own));
    case_put(&out, dw_getctarank(pointer));
    case_put(&out, dw_getctarank_shared(own));
    case_put(&out, dw_getctarank_shared(address));
    case_put(&out, dw_cvta_from_shared(address) == pointer);
    case_put(&out, dw_mapa(pointer, dw_cluster_ctarank()) == own);
}

/* Writes to the next CTA, and reads from the one after it. */
DW_KERNEL_WITH_SHARED(touch_peers, case_args, args, peer_words, shared)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const uint32_t *in = case_in(args);
    uint32_t *out = case_out(args);
    uint32_t *by_pointer = &shared->by_pointer[dw_tid().x];
    uint32_t *by_address = &shared->by_address[dw_tid().x];
    dw_cluster_sync();
    *dw_mapa(by_pointer, rank_after(1)) = in[0];
    dw_st_shared_u32(dw_mapa_shared(by_address, rank_after(1)), in[1]);
    dw_cluster_sync();
    case_put(&out, *by_address);
    case_put(&out, dw_ld_shared_u32(dw_mapa(by_pointer, rank_after(2))));
    case_put(&out, *(uint32_t *)dw_cvta_from_shared(dw_mapa_shared(by_address, rank_after(2))));
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(touch_own_by_address, case_args, args, peer_words, shared)
{
    const uint32_t thread = dw_tid().x;
    const uint32_t first = dw_cvta_to_shared(shared->by_address);
    dw_st_shared_u32(first + 4 * thread, case_in(args)[0]);
    dw_syncthreads();
    case_out(args)[0] = dw_ld_shared_u32(first + 4 * ((thread + 1) % PEER_THREADS));
}

CASE(memory_peer_addresses)
{
    static const uint32_t sizes[] = {1, 2, 5, 16};
    for (size_t i = 0; i < CASE_LENGTH(sizes); i++) {
        case_launch launch = cluster_shape(&map_to_peers, sizes[i], PEER_THREADS, 1, 10);
        case_run(test, case_text(test, "mapping among %u CTAs", sizes[i]), &launch);
        launch = cluster_shape(&touch_peers, sizes[i], PEER_THREADS, 2, 3);
        launch.config.grid.x *= 2;
        case_run(test, case_text(test, "accesses among %u CTAs", sizes[i]), &launch);
    }
    const case_launch launch = case_shape(&touch_own_by_address, 2, PEER_THREADS, 1, 1);
    case_run(test, "accesses without a cluster", &launch);
}
