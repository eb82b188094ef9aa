/* Limits are from the CUDA C++ Programming Guide, Technical Specifications. */
#include "engine/target.h"

#include <assert.h>

enum { KIB = 1024, SHARED_GRANULE = 128 };

static const dw_target targets[] = {
    {DW_SM_75, 75, "T4", 40, 1024, 16, 64 * KIB, 0, 0, 48 * KIB},
    {DW_SM_80, 80, "A100", 108, 2048, 32, 164 * KIB, KIB, 0, 48 * KIB},
    {DW_SM_86, 86, "A40", 84, 1536, 16, 100 * KIB, KIB, 0, 48 * KIB},
    {DW_SM_89, 89, "L40", 142, 1536, 24, 100 * KIB, KIB, 0, 48 * KIB},
    {DW_SM_90, 90, "H100", 132, 2048, 32, 228 * KIB, KIB, KIB, 48 * KIB},
    {DW_SM_90A, 90, "H100", 132, 2048, 32, 228 * KIB, KIB, KIB, 227 * KIB},
};

const dw_target *dw_target_of(dw_arch arch)
{
    size_t i = 0;
    while (i + 1 < sizeof targets / sizeof *targets && targets[i].arch != arch) {
        i++;
    }
    assert(targets[i].arch == arch);
    return &targets[i];
}

static uint32_t round_up(uint32_t value, uint32_t unit)
{
    return (value + unit - 1) / unit * unit;
}

uint32_t dw_target_resident_ctas(const dw_target *target, uint32_t threads, uint32_t shared_bytes)
{
    uint32_t per_sm = target->ctas_per_sm;
    const uint32_t by_threads = target->threads_per_sm / round_up(threads, DW_WARP_SIZE);
    if (by_threads < per_sm) {
        per_sm = by_threads;
    }
    const uint32_t footprint = round_up(shared_bytes + target->shared_reserved, SHARED_GRANULE);
    if (footprint > 0 && target->shared_per_sm / footprint < per_sm) {
        per_sm = target->shared_per_sm / footprint;
    }
    return per_sm * target->multiprocessors;
}
