/* The cluster barrier, st.async and red.async. */
#include "bounded.h"
#include "clusters.h"
#include "exits.h"

enum { CLUSTER_SUMS = 4 };

/* Sums are in global memory, since a CTA that exits takes its shared memory with it. */
DW_KERNEL(sync_cluster, case_args, args)
{
    if (dw_target_sm() < 90 || should_exit(args)) {
        return;
    }
    uint32_t *out = case_out(args);
    uint32_t *sums = args->scratch;
    const uint32_t *in = case_in(args);
    dw_red(DW_ADD, &sums[0], in[0]);
    dw_cluster_sync();
    case_put(&out, sums[0]);

    dw_red(DW_ADD, &sums[1], in[1]);
    if (dw_laneid() % 2 == 0) {
        dw_cluster_arrive();
        dw_cluster_wait();
        case_put(&out, sums[1]);
    } else {
        dw_cluster_sync();
        case_put(&out, ~sums[1]);
    }
    dw_cluster_arrive_relaxed();
    dw_cluster_wait();

    dw_syncwarp(DW_FULL_MASK);
    dw_red(DW_ADD, &sums[2], in[2]);
    dw_cluster_sync_aligned();
    dw_red(DW_ADD, &sums[3], in[3]);
    dw_cluster_arrive_aligned();
    case_put(&out, sums[2]);
    dw_cluster_wait_aligned();
    case_put(&out, sums[3]);
    dw_cluster_arrive_relaxed_aligned();
    dw_cluster_wait_aligned();
}

CASE(cluster_barrier)
{
    case_launch launch = cluster_shape(&sync_cluster, 3, 38, CLUSTER_SUMS, CLUSTER_SUMS);
    launch.scratch_words = CLUSTER_SUMS;
    run_with_exits(test, launch, EXIT_ALL_BUT_ONE_THREAD);
    launch.config = cluster_shape(&sync_cluster, 16, 3, 0, 0).config;
    case_run(test, "16 CTAs", &launch);
    launch.config = dw_config(1, 3);
    case_run(test, "no cluster shape", &launch);
}

enum { ASYNC_THREADS = 8, ASYNC_WORDS = 16 };

typedef struct async_target {
    alignas(16) uint32_t words[ASYNC_THREADS][ASYNC_WORDS];
    dw_mbarrier landed;
} async_target;

/* A thread's inputs are what its words hold at first, and then its operands. The barrier expects
 * exactly `bytes` from each thread. Returns the target that lies `variant` ranks away. */
DW_DEVICE async_target *prepare_target(const case_args *args, async_target *own, uint32_t bytes)
{
    for (uint32_t i = 0; i < ASYNC_WORDS; i++) {
        own->words[dw_tid().x][i] = case_in(args)[i];
    }
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&own->landed, 1);
        dw_mbarrier_arrive_expect_tx(&own->landed, bytes * ASYNC_THREADS);
    }
    dw_cluster_sync();
    return dw_mapa(own, rank_after(args->variant));
}

DW_DEVICE void report_target(const case_args *args, async_target *own)
{
    POLL_UNTIL(dw_mbarrier_try_wait_parity_explicit(&own->landed, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER));
    for (uint32_t i = 0; i < ASYNC_WORDS; i++) {
        case_out(args)[i] = own->words[dw_tid().x][i];
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(store_async, case_args, args, async_target, own)
{
    if (dw_target_sm() < 90) {
        return;
    }
    async_target *peer = prepare_target(args, own, 14 * sizeof(uint32_t));
    uint32_t *to = peer->words[dw_tid().x];
    const uint32_t *in = case_in(args) + ASYNC_WORDS;
    const uint32_t bar = dw_cvta_to_shared(&peer->landed);
    dw_st_async_v4(&to[0], in[0], in[1], in[2], in[3], bar);
    dw_st_async_v2(&to[4], case_get64(&in[4]), case_get64(&in[6]), bar);
    dw_st_async_v2(dw_cvta_to_shared(&to[8]), dw_uint_as_float(in[8]), -1.5F, bar);
    dw_st_async(&to[10], (double)in[10], &peer->landed);
    dw_st_async(&to[12], (int32_t)in[12], bar);
    dw_st_async(&to[14], dw_uint_as_float(0x7F800001), bar);
    report_target(args, own);
}

DW_KERNEL_WITH_SHARED(reduce_async, case_args, args, async_target, own)
{
    if (dw_target_sm() < 90) {
        return;
    }
    async_target *peer = prepare_target(args, own, ASYNC_WORDS * sizeof(uint32_t));
    uint32_t *to = peer->words[dw_tid().x];
    const uint32_t *in = case_in(args) + ASYNC_WORDS;
    dw_mbarrier *bar = &peer->landed;
    dw_red_async(DW_ADD, &to[0], case_get64(&in[0]), bar);
    dw_red_async(DW_ADD, &to[2], (int64_t)case_get64(&in[2]), bar);
    dw_red_async(DW_ADD, &to[4], in[4], bar);
    dw_red_async(DW_ADD, &to[5], (int32_t)in[5], bar);
    dw_red_async(DW_MIN, &to[6], in[6], bar);
    dw_red_async(DW_MIN, &to[7], (int32_t)in[7], bar);
    dw_red_async(DW_MAX, &to[8], in[8], bar);
    dw_red_async(DW_MAX, &to[9], (int32_t)in[9], bar);
    dw_red_async(DW_INC, &to[10], in[10], bar);
    dw_red_async(DW_DEC, &to[11], in[11], bar);
    dw_red_async(DW_AND, &to[12], in[12], bar);
    dw_red_async(DW_OR, &to[13], (int32_t)in[13], bar);
    dw_red_async(DW_XOR, &to[14], in[14], bar);
    /* All threads meet in one word. */
    dw_red_async(DW_ADD, &peer->words[0][15], in[15], bar);
    report_target(args, own);
}

static case_launch async_shape(const dw_kernel *kernel, uint32_t distance)
{
    case_launch launch = cluster_shape(kernel, 3, ASYNC_THREADS, 2 * ASYNC_WORDS, ASYNC_WORDS);
    launch.variant = distance;
    return launch;
}

CASE(cluster_st_async)
{
    case_launch launch = async_shape(&store_async, 1);
    case_run(test, "to the next CTA", &launch);
    launch = async_shape(&store_async, 0);
    case_run(test, "to the CTA itself", &launch);
}

CASE(cluster_red_async)
{
    case_launch launch = async_shape(&reduce_async, 2);
    case_run(test, "random words", &launch);

    /* -1, 0, 1 and 2, where inc and dec wrap round. */
    const size_t words = (size_t)3 * ASYNC_THREADS * launch.input_words;
    uint32_t *inputs = case_words(test, words);
    for (size_t i = 0; i < words; i++) {
        inputs[i] = case_random(test) % 4 - 1;
    }
    launch.inputs = inputs;
    case_run(test, "words near zero", &launch);
}
