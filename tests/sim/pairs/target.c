/* Primitives that a target lacks. The faulty form runs on the last target without each, and the
 * twin on the first that the ISA's Target ISA Notes allow. */
#include "pairs/scratch.h"

static dw_status launch_too_early(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    if (args.faulty) {
        config.arch = config.arch == DW_SM_80   ? DW_SM_75
                      : config.arch == DW_SM_89 ? DW_SM_86
                                                : DW_SM_89;
    }
    return dw_launch(kernel, &config, &args);
}

/* A kernel whose statement needs a newer target, and makes the result 1. */
#define NEEDING(name, statement)                                                                   \
    DW_KERNEL_WITH_SHARED(needs_##name, pair_args, args, scratch, s)                               \
    {                                                                                              \
        if (dw_target_sm() >= 80) {                                                                \
            set_up(s, 32);                                                                         \
        }                                                                                          \
        const uint32_t zeros[4] DW_MAYBE_UNUSED = {0};                                             \
        float sums[4] DW_MAYBE_UNUSED = {0};                                                       \
        (void)(statement);                                                                         \
        dw_st_relaxed(args->out, 1U, DW_SCOPE_GPU);                                                \
    }

/* clang-format off */
NEEDING(init, dw_mbarrier_init(dw_cvta_to_shared(s->data) + 8 * dw_laneid(), 1)) /* @init */
NEEDING(cp_async, dw_cp_async_ca(&s->data[dw_laneid()], args->in, 4)) /* @cp_async */
NEEDING(commit, dw_cp_async_commit_group()) /* @commit */
NEEDING(wait_group, dw_cp_async_wait_group(1)) /* @wait_group */
NEEDING(wait_all, dw_cp_async_wait_all()) /* @wait_all */
NEEDING(redux, dw_redux_sync_add(DW_FULL_MASK, 1)) /* @redux */
NEEDING(f16, dw_mma_m16n8k16_f32_f16(sums, zeros, zeros, sums)) /* @f16 */
NEEDING(bf16, dw_mma_m16n8k16_f32_bf16(sums, zeros, zeros, sums)) /* @bf16 */
NEEDING(cvt_bf16, dw_cvt_bf16_f32(1.0F)) /* @cvt_bf16 */
NEEDING(relu, dw_cvt_f16_f32_explicit(1.0F, DW_CVT_RELU)) /* @relu */
NEEDING(k16, dw_mma_m16n8k16_f32_e4m3(sums, zeros, zeros, sums)) /* @k16 */
NEEDING(k32, dw_mma_m16n8k32_f32_e4m3(sums, zeros, zeros, sums)) /* @k32 */
NEEDING(cvt_e4m3, dw_cvt_e4m3x2_f32(1.0F, 2.0F)) /* @cvt_e4m3 */
NEEDING(tf32, dw_mma_m16n8k8_f32_tf32(sums, zeros, zeros, sums)) /* @tf32 */
NEEDING(cvt_rna, dw_cvt_rna_tf32_f32(1.0F)) /* @cvt_rna */
NEEDING(cvt_e5m2, dw_cvt_e5m2x2_f32(1.0F, 2.0F)) /* @cvt_e5m2 */
NEEDING(cvt_tf32, dw_cvt_tf32_f32(1.0F)) /* @cvt_tf32 */
NEEDING(stmatrix, dw_stmatrix_x1(&s->data[(size_t)dw_laneid() * 4], zeros)) /* @stmatrix */
NEEDING(relaxed, dw_mbarrier_arrive_explicit(&s->bar, 1, DW_RELAXED, DW_SCOPE_CTA)) /* @relaxed */
NEEDING(scope, dw_mbarrier_arrive_explicit(&s->bar, 1, DW_RELEASE, DW_SCOPE_CLUSTER)) /* @scope */
NEEDING(remote, dw_mbarrier_arrive_remote(&s->bar)) /* @remote */
NEEDING(arrive_tx, dw_mbarrier_arrive_expect_tx(&s->bar, 0)) /* @arrive_tx */
NEEDING(expect_tx, dw_mbarrier_expect_tx(&s->bar, 4)) /* @expect_tx */
NEEDING(complete_tx, dw_mbarrier_complete_tx(&s->bar, 4)) /* @complete_tx */
NEEDING(try_wait, dw_mbarrier_try_wait_parity(&s->bar, 1)) /* @try_wait */
NEEDING(cluster_sync, dw_cluster_sync()) /* @cluster_sync */
NEEDING(clusterid, dw_clusterid()) /* @clusterid */
NEEDING(ctarank, dw_cluster_ctarank()) /* @ctarank */
NEEDING(mapa, dw_mapa(s, 0)) /* @mapa */
NEEDING(getctarank, dw_getctarank(s)) /* @getctarank */
NEEDING(elect, dw_elect_sync(DW_FULL_MASK)) /* @elect */
NEEDING(load, dw_ld_acquire(args->in, DW_SCOPE_CLUSTER)) /* @load */
NEEDING(store, dw_st_release(args->in, 1U, DW_SCOPE_CLUSTER)) /* @store */
NEEDING(red, dw_red_explicit(DW_ADD, args->in, 1U, DW_RELAXED, DW_SCOPE_CLUSTER)) /* @red */
NEEDING(fence, dw_fence(DW_SCOPE_CLUSTER)) /* @fence */
NEEDING(acquire, dw_fence_explicit(DW_ACQUIRE, DW_SCOPE_GPU)) /* @acquire */
NEEDING(fence_init, dw_fence_mbarrier_init()) /* @fence_init */
NEEDING(proxy, dw_fence_proxy_async()) /* @proxy */
NEEDING(bulk, dw_cp_async_bulk_to_shared(s->data, args->in, 0, &s->bar)) /* @bulk */
NEEDING(bulk_commit, dw_cp_async_bulk_commit_group()) /* @bulk_commit */
NEEDING(bulk_wait, dw_cp_async_bulk_wait_group(0)) /* @bulk_wait */
NEEDING(tensormap, dw_prefetch_tensormap(NULL)) /* @tensormap */
/* clang-format on */

#define LACKS(name, feature, sm, older)                                                            \
    {                                                                                              \
        &needs_##name, .threads = 32, .options.arch = DW_SM_##sm, .launch = launch_too_early,      \
                       .seeds = 2, .results = {1},                                                 \
                       .report = "@" #name ": error[target]: `" feature "` needs sm_" #sm          \
                                 ", and the target is sm_" #older                                  \
    }

static const pair pairs[] = {
    LACKS(init, "mbarrier.init", 80, 75),
    LACKS(cp_async, "cp.async", 80, 75),
    LACKS(commit, "cp.async.commit_group", 80, 75),
    LACKS(wait_group, "cp.async.wait_group", 80, 75),
    LACKS(wait_all, "cp.async.wait_all", 80, 75),
    LACKS(redux, "redux.sync", 80, 75),
    LACKS(f16, "mma.m16n8k16.f32.f16.f16.f32", 80, 75),
    LACKS(bf16, "mma.m16n8k16.f32.bf16.bf16.f32", 80, 75),
    LACKS(cvt_bf16, "cvt.bf16.f32", 80, 75),
    LACKS(relu, "cvt.relu", 80, 75),
    LACKS(k16, "mma.m16n8k16.f32.e4m3.e4m3.f32", 89, 86),
    LACKS(k32, "mma.m16n8k32.f32.e4m3.e4m3.f32", 89, 86),
    LACKS(cvt_e4m3, "cvt.e4m3x2.f32", 89, 86),
    LACKS(tf32, "mma.m16n8k8.f32.tf32.tf32.f32", 80, 75),
    LACKS(cvt_rna, "cvt.rna.tf32.f32", 80, 75),
    LACKS(cvt_e5m2, "cvt.e5m2x2.f32", 89, 86),
    LACKS(cvt_tf32, "cvt.tf32.f32", 90, 89),
    LACKS(stmatrix, "stmatrix", 90, 89),
    LACKS(relaxed, "mbarrier.relaxed", 90, 89),
    LACKS(scope, ".cluster", 90, 89),
    LACKS(remote, "mbarrier.arrive.shared::cluster", 90, 89),
    LACKS(arrive_tx, "mbarrier.arrive.expect_tx", 90, 89),
    LACKS(expect_tx, "mbarrier.expect_tx", 90, 89),
    LACKS(complete_tx, "mbarrier.complete_tx", 90, 89),
    LACKS(try_wait, "mbarrier.try_wait", 90, 89),
    LACKS(cluster_sync, "barrier.cluster.arrive", 90, 89),
    LACKS(clusterid, "%clusterid", 90, 89),
    LACKS(ctarank, "%cluster_ctarank", 90, 89),
    LACKS(mapa, "mapa", 90, 89),
    LACKS(getctarank, "getctarank", 90, 89),
    LACKS(elect, "elect.sync", 90, 89),
    LACKS(load, ".cluster", 90, 89),
    LACKS(store, ".cluster", 90, 89),
    LACKS(red, ".cluster", 90, 89),
    LACKS(fence, ".cluster", 90, 89),
    LACKS(acquire, "fence.acquire", 90, 89),
    LACKS(fence_init, "fence.mbarrier_init", 90, 89),
    LACKS(proxy, "fence.proxy.async", 90, 89),
    LACKS(bulk, "cp.async.bulk", 90, 89),
    LACKS(bulk_commit, "cp.async.bulk.commit_group", 90, 89),
    LACKS(bulk_wait, "cp.async.bulk.wait_group", 90, 89),
    LACKS(tensormap, "prefetch.tensormap", 90, 89),
};

ADD_PAIRS("target", pairs)
