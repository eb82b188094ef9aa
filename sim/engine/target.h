/* What each architecture allows. */
#ifndef DW_ENGINE_TARGET_H
#define DW_ENGINE_TARGET_H

#include <drywarp/host.h>

enum {
    DW_MAX_CTA_THREADS = 1024,
    DW_MAX_CLUSTER_CTAS = 16,
    DW_CTA_BARRIERS = 16,
    DW_RESERVED_SHARED_END = 0x120, /* of the system's bytes that are in use, and of all */
    DW_RESERVED_SHARED_CAP = 0x400,
    DW_RANK_SHIFT = 24 /* a shared address is rank << 24 | offset */
};

typedef struct dw_target {
    dw_arch arch;
    uint32_t sm;
    const char *gpu; /* the model whose size limits residency */
    uint32_t multiprocessors;
    uint32_t threads_per_sm;
    uint32_t ctas_per_sm;
    uint32_t shared_per_sm;
    uint32_t shared_reserved; /* by the system, for each CTA */
    uint32_t shared_origin;   /* the offset of a CTA's first variable */
    uint32_t max_static_shared;
} dw_target;

/* `arch` must be a real architecture, not DW_ARCH_DEFAULT. */
const dw_target *dw_target_of(dw_arch arch);

static inline uint32_t dw_target_max_shared(const dw_target *target)
{
    return target->shared_per_sm - target->shared_reserved;
}

/* The most CTAs that the GPU can hold at once. Registers, which C does not show, may make it
 * fewer. */
uint32_t dw_target_resident_ctas(const dw_target *target, uint32_t threads, uint32_t shared_bytes);

#endif
