/* What production kernels do with bulk copies and wgmma against the letter of the ISA. The "faulty"
 * form is the idiom, and the twin keeps to the letter. */
#include "product.h"

/* CTA 0 sends 16 bytes to both. */
DW_DEVICE void multicast_chunk(const pair_args *args, scratch *s)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, 16);
    if (dw_cluster_ctarank() == 0) {
        dw_cp_async_bulk_multicast(s->data, args->in, 16, &s->bar, 3); /* @multicast */
    }
}

DW_KERNEL_WITH_SHARED(multicast_at_cta_scope, pair_args, args, scratch, s)
{
    set_up_for_copies(s, 1);
    dw_cluster_sync();
    multicast_chunk(args, s);
    if (args->faulty) {
        dw_mbarrier_wait_parity(&s->bar, 0);
    } else {
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    }
    tally(args, sum_of(s->data, 4));
    dw_cluster_sync();
}

/* CTA 1 tells CTA 0, on `other`, that it has read its chunk. */
DW_DEVICE void hand_back(const pair_args *args, scratch *s)
{
    const uint32_t empty = dw_mapa_shared(&s->other, 0);
    if (dw_cluster_ctarank() == 1) {
        args->faulty ? dw_mbarrier_arrive_remote(empty)
                     : dw_mbarrier_arrive_remote_explicit(empty, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    } else {
        args->faulty ? dw_mbarrier_wait_parity(empty, 0)
                     : dw_mbarrier_wait_parity_explicit(empty, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    }
}

DW_KERNEL_WITH_SHARED(stage_freed_at_cta_scope, pair_args, args, scratch, s)
{
    set_up_for_copies(s, 1);
    dw_cluster_sync();
    for (uint32_t step = 0; step < 2; step++) {
        multicast_chunk(args, s);
        dw_mbarrier_wait_parity_explicit(&s->bar, step, DW_ACQUIRE, DW_SCOPE_CLUSTER);
        tally(args, sum_of(s->data, 4));
        dw_fence_proxy_async();
        step == 0 ? hand_back(args, s) : dw_cluster_sync();
    }
}

DW_KERNEL_WITH_SHARED(cp_async_feeds_wgmma, pair_args, args, scratch, s)
{
    product p = new_product;
    set_up_for_copies(s, B_BYTES / 16);
    if (dw_linear_tid() < B_BYTES / 16) {
        copy_chunk(s->data, args->in, dw_linear_tid());
        dw_cp_async_mbarrier_arrive_noinc(&s->bar);
    }
    dw_mbarrier_wait_parity(&s->bar, 0);
    if (!args->faulty) {
        dw_fence_proxy_async();
    }
    multiply(&p, s->data);
    tally_product(args, &p);
}

/* Whether each thread also reads a word of the stage by itself, after the wgmma. */
enum { ONLY_WGMMA, ALSO_PLAIN_READS };

/* Thread 0 refills the stage, as a producer would after that thread's arrival. */
DW_KERNEL_WITH_SHARED(one_thread_frees_stage, pair_args, args, scratch, s)
{
    product p = new_product;
    set_up_for_copies(s, 1);
    for (uint32_t step = 0; step < 2; step++) {
        load_operand(args, s, step);
        multiply(&p, s->data);
        if (args->variant == ALSO_PLAIN_READS) {
            tally(args, sum_of(s->data, 1));
            dw_fence_proxy_async();
        }
        if (!args->faulty) {
            dw_syncthreads();
        }
    }
    tally_product(args, &p);
}

typedef struct scaled_stage {
    alignas(16) uint32_t b[B_WORDS];
    uint32_t scale;
    dw_mbarrier empty;
} scaled_stage;

/* Every lane reads the scale before the wgmma. Once each warp has arrived, thread 0 replaces it. */
DW_KERNEL_WITH_SHARED(wgmma_orders_the_warp, pair_args, args, scaled_stage, t)
{
    product p = new_product;
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&t->empty, 4);
        t->scale = 3;
    }
    fill_operand(t->b, B_WORDS, FOUR_ONES);
    const uint32_t scale = t->scale; /* @read */
    multiply(&p, t->b);
    if (!args->faulty) {
        dw_syncwarp(DW_FULL_MASK);
    }
    if (dw_laneid() == 0) {
        dw_mbarrier_arrive(&t->empty);
    }
    if (dw_linear_tid() == 0) {
        dw_mbarrier_wait_parity(&t->empty, 0);
        t->scale = 4; /* @replace */
    }
    tally(args, scale * (uint32_t)p.sums[0]);
}

typedef struct operands {
    alignas(16) uint32_t a[A_WORDS];
    uint32_t b[B_WORDS];
} operands;

DW_KERNEL_WITH_SHARED(warp_writes_own_rows, pair_args, args, operands, t)
{
    fill_operand(t->b, B_WORDS, FOUR_ONES);
    for (uint32_t i = 0; i < 4; i++) {
        t->a[4 * dw_linear_tid() + i] = (dw_warpid() + 1) * FOUR_ONES;
    }
    dw_fence_proxy_async();
    args->faulty ? dw_syncwarp(DW_FULL_MASK) : dw_syncthreads();
    tally(args, multiply_shared(t->a, t->b));
}

/* The phase cannot complete early, since the arrival is still pending. */
DW_KERNEL_WITH_SHARED(announced_after_the_copy, pair_args, args, scratch, s)
{
    set_up_for_copies(s, 1);
    if (args->faulty) {
        dw_cp_async_bulk_to_shared(s->data, args->in, 16, &s->bar);
        dw_mbarrier_arrive_expect_tx(&s->bar, 16);
    } else {
        load_bytes(s->data, args->in, 16, &s->bar);
    }
    dw_mbarrier_wait_parity(&s->bar, 0);
    tally(args, sum_of(s->data, 4));
}

/* clang-format off */
const field_bug idioms[] = {
    {"multicast-at-cta-scope", .pair = {&multicast_at_cta_scope, TWO_CTAS,
     .results = {2 * SUM_TO(4)}, .findings = ""}, .strict = "narrow-scope @multicast @sum"},
    {"stage-freed-at-cta-scope", .pair = {&stage_freed_at_cta_scope, TWO_CTAS,
     .results = {4 * SUM_TO(4)}, .findings = ""},
     .strict = "narrow-scope @multicast @sum; ?narrow-scope @multicast"},
    {"cp-async-feeds-wgmma", .pair = {&cp_async_feeds_wgmma, .threads = 128,
     .results = {ONE_PRODUCT}, .findings = ""}, .strict = "proxy-fence @wgmma @copy"},
    {"one-thread-frees-stage", .pair = {&one_thread_frees_stage, ONLY_WGMMA, .threads = 128,
     .results = {2 * ONE_PRODUCT}, .findings = ""},
     .strict = "async-race @refill @wgmma; ?mbarrier-lapped"},
    {"one-thread-frees-plain-reads", .pair = {&one_thread_frees_stage, ALSO_PLAIN_READS,
     .threads = 128, .results = {2 * (ONE_PRODUCT + 128)}, .findings = "async-race @refill @sum"},
     .strict = "async-race @refill @sum; ?async-race @refill @wgmma; ?mbarrier-lapped"},
    {"wgmma-orders-the-warp", .pair = {&wgmma_orders_the_warp, .threads = 128,
     .results = {128 * 3 * 32}, .findings = ""}, .strict = "race @read @replace"},
    {"warp-writes-own-rows", .pair = {&warp_writes_own_rows, .threads = 128,
     .results = {32 * 32 * SUM_TO(4)}, .findings = ""}},
    {"announced-after-the-copy", .pair = {&announced_after_the_copy, .results = {SUM_TO(4)},
     .findings = ""}},
    {0},
};
/* clang-format on */
