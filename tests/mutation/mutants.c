/* How each operation is removed, weakened or miscounted. This file has no hooks, so kernels may
 * reach its variables. */
#include "mutants.h"

#include <string.h>

static const call *selected_call;
static mutation selected_change;

call *call_on_line(const char *file, uint32_t line)
{
    call *const *each = first_call;
    while ((*each)->line != line || strcmp((*each)->file, file) != 0) {
        each++;
    }
    return *each;
}

void select_mutant(const call *changed, mutation change)
{
    selected_call = changed;
    selected_change = change;
}

/* Offers a change, and returns whether to make it. */
static bool is(const dw_site *site, mutation change)
{
    call *here = call_on_line(site->file, site->line);
    here->offers |= 1U << change;
    return here == selected_call && change == selected_change;
}

static dw_order order_at(const dw_site *site, dw_order order)
{
    return order != DW_RELAXED && is(site, RELAXED) ? DW_RELAXED : order;
}

static dw_scope scope_at(const dw_site *site, dw_scope scope)
{
    return scope != DW_SCOPE_CTA && is(site, NARROWED) ? (dw_scope)(scope - 1) : scope;
}

/* A count of 0 would be refused at once, or mean something else. */
static uint32_t count_at(const dw_site *site, uint32_t count, uint32_t unit)
{
    return count + unit * is(site, COUNT_HIGHER) - unit * (count > unit && is(site, COUNT_LOWER));
}

static uint64_t parity_at(const dw_site *site, uint64_t parity)
{
    return parity ^ (is(site, PARITY_FLIPPED) || is(site, parity == 0 ? PARITY_1 : PARITY_0));
}

void mutable_mbarrier_init(const dw_site *site, dw_address bar, uint32_t count)
{
    if (!is(site, REMOVED)) {
        dw_op_mbarrier_init(site, bar, count_at(site, count, 1));
    }
}

dw_token mutable_mbarrier_arrive(const dw_site *site, uint32_t form, dw_order order, dw_scope scope,
                                 dw_address bar, uint32_t count, uint32_t bytes)
{
    if (is(site, REMOVED)) {
        return 0;
    }
    if ((form & DW_ARRIVE_EXPECT_TX) != 0) {
        bytes = bytes + 4U * is(site, BYTES_MORE) - 4U * is(site, BYTES_FEWER);
    }
    if ((form & DW_ARRIVE_REMOTE) != 0 && is(site, NOT_REMOTE)) {
        const uint32_t own_rank = dw_op_scalar_register(site, DW_REGISTER_CLUSTER_CTARANK);
        bar = dw_address_of_integer(dw_op_mapa_shared(site, bar, own_rank));
    }
    return dw_op_mbarrier_arrive(site, form, order_at(site, order), scope_at(site, scope), bar,
                                 count_at(site, count, 1), bytes);
}

bool mutable_mbarrier_wait(const dw_site *site, dw_wait_form form, dw_wait_operand by,
                           dw_order order, dw_scope scope, dw_address bar, uint64_t operand,
                           uint32_t hint_ns)
{
    if (is(site, REMOVED)) {
        return true;
    }
    const bool once = is(site, TRIED_ONCE);
    return dw_op_mbarrier_wait(site, once ? DW_WAIT_TRY : form, by, order_at(site, order),
                               scope_at(site, scope), bar,
                               by == DW_BY_PARITY ? parity_at(site, operand) : operand, hint_ns) ||
           once;
}

uint32_t mutable_barrier(const dw_site *site, dw_barrier_form form, dw_alignment alignment,
                         uint32_t id, uint32_t threads, bool predicate)
{
    if (is(site, REMOVED)) {
        return 0;
    }
    if (is(site, NARROWED)) {
        dw_op_syncwarp(site, DW_FULL_MASK);
        return 0;
    }
    const dw_dim3 block = dw_op_register(site, DW_REGISTER_NTID);
    const uint32_t count = threads != DW_WHOLE_CTA ? threads : block.x * block.y * block.z;
    if (form == DW_BARRIER_SYNC && is(site, WAIT_REMOVED)) {
        return dw_op_barrier(site, DW_BARRIER_ARRIVE, alignment, id, count, predicate);
    }
    const uint32_t changed = count_at(site, count, DW_WARP_SIZE);
    return dw_op_barrier(site, form, alignment, id, changed != count ? changed : threads,
                         predicate);
}

/* Narrowed, a cluster barrier becomes a CTA barrier at its wait. */
void mutable_cluster_arrive(const dw_site *site, dw_order order, dw_alignment alignment)
{
    if (!is(site, REMOVED) && !is(site, ARRIVAL_REMOVED) && !is(site, NARROWED)) {
        dw_op_cluster_arrive(site, order_at(site, order), alignment);
    }
}

void mutable_cluster_wait(const dw_site *site, dw_alignment alignment)
{
    if (is(site, NARROWED)) {
        dw_op_barrier(site, DW_BARRIER_SYNC, alignment, 0, DW_WHOLE_CTA, false);
    } else if (!is(site, REMOVED) && !is(site, WAIT_REMOVED)) {
        dw_op_cluster_wait(site, alignment);
    }
}

void mutable_st_async(const dw_site *site, dw_type type, uint32_t elements, dw_address to,
                      dw_address bar, uint64_t x, uint64_t y, uint64_t z, uint64_t w)
{
    if (!is(site, REMOVED)) {
        dw_op_st_async(site, type, elements, to, bar, x, y, z, w);
    }
}

/* Relaxed, the lanes still meet. Narrowed, each half of the warp meets by itself. */
void mutable_syncwarp(const dw_site *site, uint32_t mask)
{
    const bool lower = dw_op_scalar_register(site, DW_REGISTER_LANEID) < DW_WARP_SIZE / 2;
    if (is(site, RELAXED)) {
        dw_op_vote(site, DW_VOTE_ALL, mask, true);
    } else if (is(site, NARROWED)) {
        dw_op_syncwarp(site, mask & (lower ? 0x0000FFFFU : 0xFFFF0000U));
    } else if (!is(site, REMOVED)) {
        dw_op_syncwarp(site, mask);
    }
}

void mutable_cp_async_mbarrier_arrive(const dw_site *site, bool noinc, dw_address bar)
{
    if (noinc && is(site, NOT_ASYNC)) {
        dw_op_mbarrier_arrive(site, DW_ARRIVE_PLAIN, DW_RELEASE, DW_SCOPE_CTA, bar, 1, 0);
    } else if (!is(site, REMOVED)) {
        dw_op_cp_async_mbarrier_arrive(site, noinc != is(site, noinc ? COUNT_LOWER : COUNT_HIGHER),
                                       bar);
    }
}

/* These have no operand to change. */
#define ONLY_REMOVABLE(name)                                                                       \
    void mutable_##name(const dw_site *site)                                                       \
    {                                                                                              \
        if (!is(site, REMOVED)) {                                                                  \
            dw_op_##name(site);                                                                    \
        }                                                                                          \
    }

ONLY_REMOVABLE(cp_async_commit_group)
ONLY_REMOVABLE(cp_async_wait_all)
ONLY_REMOVABLE(fence_mbarrier_init)
ONLY_REMOVABLE(bulk_commit_group)
ONLY_REMOVABLE(wgmma_fence)
ONLY_REMOVABLE(wgmma_commit_group)

void mutable_fence_proxy_async(const dw_site *site, dw_proxy_space space)
{
    const dw_proxy_space other = space == DW_PROXY_GLOBAL ? DW_PROXY_SHARED_CTA : DW_PROXY_GLOBAL;
    if (!is(site, REMOVED)) {
        dw_op_fence_proxy_async(site, is(site, WRONG_SPACE) ? other : space);
    }
}

/* Without its lowest rank, or with the lowest that it lacks. */
static uint16_t mask_at(const dw_site *site, uint32_t mask)
{
    if (is(site, MASK_NARROWER)) {
        return (uint16_t)(mask & (mask - 1));
    }
    return (uint16_t)(is(site, MASK_WIDER) ? mask | (mask + 1) : mask);
}

void mutable_bulk_load(const dw_site *site, bool multicast, dw_address to, const void *from,
                       uint32_t bytes, dw_address bar, uint16_t mask)
{
    if (!is(site, REMOVED)) {
        dw_op_bulk_load(site, multicast, to, from, bytes - 16U * is(site, BYTES_FEWER),
                        bar + sizeof(dw_mbarrier) * is(site, NEXT_BARRIER),
                        multicast ? mask_at(site, mask) : mask);
    }
}

void mutable_tensor_load(const dw_site *site, uint32_t rank, bool multicast, dw_address to,
                         const dw_tensor_map *map, dw_address bar, uint16_t mask, int32_t c0,
                         int32_t c1, int32_t c2, int32_t c3, int32_t c4)
{
    if (!is(site, REMOVED)) {
        dw_op_tensor_load(site, rank, multicast, to, map,
                          bar + sizeof(dw_mbarrier) * is(site, NEXT_BARRIER),
                          multicast ? mask_at(site, mask) : mask, c0, c1, c2, c3, c4);
    }
}

/* A group wait with a lower count only waits for longer, so none is offered. */
void mutable_bulk_wait_group(const dw_site *site, uint32_t newest, bool only_reads)
{
    if (!is(site, REMOVED)) {
        dw_op_bulk_wait_group(site, newest + is(site, COUNT_HIGHER),
                              only_reads || is(site, READS_ONLY));
    }
}

void mutable_cp_async_wait_group(const dw_site *site, uint32_t newest)
{
    if (!is(site, REMOVED)) {
        dw_op_cp_async_wait_group(site, newest + is(site, COUNT_HIGHER));
    }
}

void mutable_wgmma_wait_group(const dw_site *site, uint32_t newest)
{
    if (!is(site, REMOVED)) {
        dw_op_wgmma_wait_group(site, newest + is(site, COUNT_HIGHER));
    }
}

void mutable_setmaxnreg(const dw_site *site, dw_setmaxnreg_action action, uint32_t registers)
{
    if (!is(site, REMOVED)) {
        dw_op_setmaxnreg(site, action, registers + 8U * is(site, COUNT_HIGHER));
    }
}

void mutable_shmem_quiet(const dw_site *site)
{
    if (is(site, QUIET_AS_FENCE)) {
        dw_op_shmem_fence(site);
    } else if (!is(site, REMOVED)) {
        dw_op_shmem_quiet(site);
    }
}

uint64_t mutable_shmem_wait(const dw_site *site, dw_type type, const volatile void *word,
                            dw_shmem_comparison comparison, uint64_t value)
{
    if (is(site, REMOVED) || is(site, WAIT_REMOVED)) {
        return value;
    }
    if (is(site, TRIED_ONCE)) {
        (void)dw_op_shmem_test(site, type, word, comparison, value);
        return value;
    }
    return dw_op_shmem_wait(site, type, word, comparison, value + is(site, COUNT_HIGHER));
}

void mutable_shmem_atomic(const dw_site *site, dw_operation operation, dw_type type,
                          volatile void *to, uint64_t value, int32_t pe)
{
    if (!is(site, REMOVED) && !is(site, SIGNAL_REMOVED)) {
        dw_op_shmem_atomic(site, operation, type, to, value, pe);
    }
}
