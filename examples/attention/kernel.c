/* Attention with the ping-pong schedule of FlashAttention-3 (Shah and others, 2024).
 *
 * Each of a CTA's two consumer warpgroups owns 64 queries, and goes through the keys in blocks of
 * 64, which a producer warp loads with TMA. For block j a consumer needs two products and, between
 * them, a softmax:
 *
 *     S = Q * K[j]^T        both from shared memory
 *     P = weights of S      in registers; softmax.h
 *     O = O + P * V[j]      P from registers, and V transposed by wgmma
 *
 * The softmax leaves the tensor cores idle. So the warpgroups take turns: one starts S for block j
 * and O for block j - 1, and computes its softmax while the other's products run. */
#include "../common/program.h"
#include "attention.h"
#include "softmax.h"

enum {
    STAGES = 2,
    CONSUMERS = 2, /* warpgroups 0 and 1; the producer is the warp after them */
    CONSUMER_THREADS = CONSUMERS * DW_WARPGROUP_SIZE,
};

/* Named barriers. Each consumer has one of each kind. */
enum { TURN_BARRIERS = 1, OUTPUT_BARRIERS = TURN_BARRIERS + CONSUMERS };

typedef struct attention_args {
    dw_tensor_map q, k, v, o;
    uint32_t keys;
} attention_args;

/* K and V have a ring each, since a block of V is needed one turn later than its K. */
typedef struct ring {
    panel blocks[STAGES];
    dw_mbarrier full[STAGES];  /* the block has landed */
    dw_mbarrier empty[STAGES]; /* every consumer warp has read it */
} ring;

typedef struct workspace {
    ring k, v;
    panel q[CONSUMERS], o[CONSUMERS];
    dw_mbarrier q_full;
} workspace;

/* A consumer thread's registers. */
typedef struct fragments {
    float s[PANEL_SUMS];
    uint32_t p[SLICES][SLICE_REGISTERS];
    float o[PANEL_SUMS];
    softmax_row rows[2];
} fragments;

DW_DEVICE void open_ring(ring *r)
{
    for (uint32_t slot = 0; slot < STAGES; slot++) {
        dw_mbarrier_init(&r->full[slot], 1);
        dw_mbarrier_init(&r->empty[slot], CONSUMERS * 4);
    }
}

DW_DEVICE void load_block(ring *r, const dw_tensor_map *map, uint32_t block)
{
    const uint32_t slot = block % STAGES;
    /* The flipped parity waits for the previous lap, and lets the first lap through. */
    dw_mbarrier_wait_parity(&r->empty[slot], dw_mbarrier_ring_parity(block, STAGES) ^ 1);
    dw_mbarrier_arrive_expect_tx(&r->full[slot], sizeof(panel));
    dw_cp_async_bulk_tensor_to_shared(&r->blocks[slot], map, &r->full[slot], 0, block * PANEL);
}

DW_DEVICE const panel *await_block(ring *r, uint32_t block)
{
    dw_mbarrier_wait_parity(&r->full[block % STAGES], dw_mbarrier_ring_parity(block, STAGES));
    return &r->blocks[block % STAGES];
}

/* A wgmma wait speaks only for its own warp, so one lane of every warp arrives. */
DW_DEVICE void free_block(ring *r, uint32_t block)
{
    if (dw_laneid() == 0)
        dw_mbarrier_arrive(&r->empty[block % STAGES]);
}

DW_DEVICE uint32_t first_query(uint32_t consumer)
{
    return (dw_ctaid().x * CONSUMERS + consumer) * PANEL;
}

/* One thread does all of this. */
DW_DEVICE void produce(const attention_args *args, workspace *shared)
{
    dw_mbarrier *full = &shared->q_full;
    dw_mbarrier_arrive_expect_tx(full, sizeof shared->q);
    for (uint32_t i = 0; i < CONSUMERS; i++)
        dw_cp_async_bulk_tensor_to_shared(&shared->q[i], &args->q, full, 0, first_query(i));
    for (uint32_t block = 0; block < panels_in(args->keys); block++) {
        load_block(&shared->k, &args->k, block);
        load_block(&shared->v, &args->v, block);
    }
}

/* A turn's barrier completes when its owner waits there and the other warpgroup has arrived. The
 * turns guard no data: they only keep one warpgroup's products out of the other's way. */
DW_DEVICE void await_turn(void)
{
    dw_bar_sync(TURN_BARRIERS + warpgroup(), CONSUMER_THREADS);
}

DW_DEVICE void pass_turn(void)
{
    dw_bar_arrive(TURN_BARRIERS + (warpgroup() ^ 1), CONSUMER_THREADS);
}

/* Starts S = Q * K^T as one group. K's rows are keys, so the transpose costs nothing. */
DW_DEVICE void start_scores(fragments *own, const panel *q, const panel *k)
{
    dw_wgmma_pin(own->s, PANEL_SUMS);
    dw_wgmma_fence(); /* the softmax has used S */
    for (uint32_t slice = 0; slice < SLICES; slice++)
        dw_wgmma_ss(DW_WGMMA_F32_F16, PANEL, own->s, slice_of_columns(q, slice),
                    slice_of_columns(k, slice), slice > 0);
    dw_wgmma_commit_group(); /* S */
}

/* Starts O += P * V as one group. */
DW_DEVICE void start_output(fragments *own, const panel *v)
{
    for (uint32_t slice = 0; slice < SLICES; slice++)
        dw_wgmma_pin(own->p[slice], SLICE_REGISTERS);
    dw_wgmma_pin(own->o, PANEL_SUMS);
    dw_wgmma_fence(); /* P is new, and O has been scaled */
    for (uint32_t slice = 0; slice < SLICES; slice++)
        dw_wgmma_rs_explicit(DW_WGMMA_F32_F16, ATTENTION_WIDTH, own->o, own->p[slice],
                             slice_of_rows(v, slice), true, DW_WGMMA_TRANSPOSE_B);
    dw_wgmma_commit_group(); /* O */
}

/* For when the wait has covered S. The weights stay in S, since P may still be in use. */
DW_DEVICE void finish_scores(fragments *own, workspace *shared, uint32_t block, uint32_t keys)
{
    dw_wgmma_pin(own->s, PANEL_SUMS);
    free_block(&shared->k, block);
    weigh_block(own->rows, own->s, keys - block * PANEL);
}

DW_DEVICE void finish_output(fragments *own, workspace *shared, uint32_t block)
{
    dw_wgmma_wait_group(0); /* O and P belong to the thread again */
    dw_wgmma_pin(own->o, PANEL_SUMS);
    free_block(&shared->v, block);
}

DW_DEVICE void pack_weights(fragments *own)
{
    for (size_t slice = 0; slice < SLICES; slice++)
        pack_slice(own->p[slice], &own->s[slice * SLICE_SUMS]);
}

/* Nothing can overlap the first block's scores. */
DW_DEVICE void attend_to_first(fragments *own, workspace *shared, uint32_t keys)
{
    dw_mbarrier_wait_parity(&shared->q_full, 0);
    const panel *k = await_block(&shared->k, 0);
    await_turn();
    start_scores(own, &shared->q[warpgroup()], k);
    pass_turn();
    dw_wgmma_wait_group(0); /* the first S */
    finish_scores(own, shared, 0, keys);
    pack_weights(own);
}

DW_DEVICE void attend_to_next(fragments *own, workspace *shared, uint32_t block, uint32_t keys)
{
    const panel *k = await_block(&shared->k, block);
    const panel *v = await_block(&shared->v, block - 1);
    await_turn();
    start_scores(own, &shared->q[warpgroup()], k);
    start_output(own, v);
    pass_turn();

    /* Groups complete in order, so this leaves only O's running under the softmax. */
    dw_wgmma_wait_group(1);
    finish_scores(own, shared, block, keys);
    finish_output(own, shared, block - 1);
    scale_rows(own->o, own->rows[0].shrinkage, own->rows[1].shrinkage);
    pack_weights(own);
}

DW_DEVICE void store_output(const attention_args *args, panel *out, fragments *own)
{
    scale_rows(own->o, 1 / total_weight(&own->rows[0]), 1 / total_weight(&own->rows[1]));
    write_panel(out, own->o);
    /* Those were ordinary writes, which TMA does not see without a proxy fence. */
    dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
    dw_bar_sync(OUTPUT_BARRIERS + warpgroup(), DW_WARPGROUP_SIZE);
    if (leads_warpgroup()) {
        dw_cp_async_bulk_tensor_to_global(&args->o, out, 0, first_query(warpgroup()));
        dw_cp_async_bulk_commit_group();
        dw_cp_async_bulk_wait_group(0); /* the store's source must outlive it */
    }
}

DW_DEVICE void consume(const attention_args *args, workspace *shared)
{
    const uint32_t blocks = panels_in(args->keys);
    fragments own = {{0}, {{0}}, {0}, {{LOWEST_SCORE, 0, 0}, {LOWEST_SCORE, 0, 0}}};

    if (warpgroup() == 1)
        pass_turn(); /* warpgroup 0 goes first */
    attend_to_first(&own, shared, args->keys);
    for (uint32_t block = 1; block < blocks; block++)
        attend_to_next(&own, shared, block, args->keys);

    start_output(&own, await_block(&shared->v, blocks - 1));
    finish_output(&own, shared, blocks - 1);
    store_output(args, &shared->o[warpgroup()], &own);
}

DW_KERNEL_WITH_SHARED(attention, attention_args, args, workspace, shared)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&shared->q_full, 1);
        open_ring(&shared->k);
        open_ring(&shared->v);
    }
    dw_syncthreads();

    if (warpgroup() < CONSUMERS)
        consume(args, shared);
    else if (leads_warpgroup())
        produce(args, shared);
}

bool attention_run(attention_shape shape, uint64_t seed, const uint16_t *inputs, uint16_t *o)
{
    const size_t q_count = (size_t)shape.queries * ATTENTION_WIDTH;
    const size_t k_count = (size_t)shape.keys * ATTENTION_WIDTH;
    uint16_t *in = (uint16_t *)example_upload(inputs, sizeof *in * attention_input_count(shape));
    uint16_t *out = (uint16_t *)dw_malloc(sizeof *o * q_count);

    const uint32_t ctas = (shape.queries + CONSUMERS * PANEL - 1) / (CONSUMERS * PANEL);
    dw_launch_config config = dw_config(ctas, CONSUMER_THREADS + DW_WARP_SIZE);
    config.seed = seed;
    attention_args args;
    args.keys = shape.keys;

    const bool ran = in && out && map_panels(&args.q, in, shape.queries, ATTENTION_WIDTH) &&
                     map_panels(&args.k, &in[q_count], shape.keys, ATTENTION_WIDTH) &&
                     map_panels(&args.v, &in[q_count + k_count], shape.keys, ATTENTION_WIDTH) &&
                     map_panels(&args.o, out, shape.queries, ATTENTION_WIDTH) &&
                     dw_launch(&attention, &config, &args) == DW_OK &&
                     dw_memcpy_to_host(o, out, sizeof *o * q_count) == DW_OK;
    dw_free(in);
    dw_free(out);
    return ran;
}
