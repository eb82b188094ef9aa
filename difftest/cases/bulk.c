/* Bulk copies in every direction, and their groups. */
#include "bulk_waits.h"
#include "clusters.h"

enum { PART_WORDS = 8, PART_BYTES = PART_WORDS * sizeof(uint32_t), MOST_RANKS = 4 };
enum { LOADED, LOADED_BY_PEER, SENT, SUMMED, MULTICAST, PARTS = MULTICAST + MOST_RANKS };

typedef struct bulk_parts {
    alignas(16) uint32_t own[PART_WORDS];
    uint32_t parts[PARTS][PART_WORDS];
    dw_mbarrier landed;
} bulk_parts;

/* Each rank's mask is a digit of `variant`. */
DW_DEVICE uint32_t mask_of(const case_args *args, uint32_t rank)
{
    return args->variant >> 4 * rank & 0xFU;
}

DW_DEVICE void prepare_parts(const case_args *args, bulk_parts *s)
{
    for (uint32_t i = 0; i < PART_WORDS; i++) {
        s->own[i] = ~case_in(args)[i];
        for (uint32_t part = 0; part < PARTS; part++) {
            s->parts[part][i] = part;
        }
    }
    dw_mbarrier_init(&s->landed, 1);
    dw_fence_proxy_async();
    dw_cluster_sync();
}

/* Returns the bytes that come to the caller. */
DW_DEVICE uint32_t issue_parts(const case_args *args, bulk_parts *s)
{
    const uint32_t *in = case_in(args);
    const uint32_t rank = dw_cluster_ctarank();
    bulk_parts *next = dw_mapa(s, rank_after(1));
    uint32_t copies = 2;
    dw_cp_async_bulk_prefetch(in, 1024 * 1024);
    dw_cp_async_bulk_to_shared(s->own, NULL, args->input_words % 2, &s->landed);
    dw_cp_async_bulk_to_shared(dw_cvta_to_shared(s->parts[LOADED]), in, PART_BYTES, &s->landed);
    dw_cp_async_bulk_to_shared(next->parts[LOADED_BY_PEER], in + 4, PART_BYTES, &next->landed);
    dw_cp_async_bulk_multicast(next->parts[MULTICAST + rank], in + 8, PART_BYTES, &s->landed,
                               mask_of(args, rank));
    if (next != s) {
        dw_cp_async_bulk_to_peer(next->parts[SENT], s->own, PART_BYTES, &next->landed);
        dw_cp_reduce_async_bulk_to_peer(DW_ADD, DW_DATA_U32, s->parts[SUMMED], s->own, PART_BYTES,
                                        &s->landed);
        copies += 2;
    }
    for (uint32_t sender = 0; sender < dw_cluster_nctarank(); sender++) {
        copies += mask_of(args, sender) >> rank & 1U;
    }
    return copies * PART_BYTES;
}

DW_KERNEL_WITH_SHARED(copy_inward, case_args, args, bulk_parts, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    prepare_parts(args, s);
    await_bytes(&s->landed, 0, issue_parts(args, s));
    for (uint32_t i = 0; i < PARTS * PART_WORDS; i++) {
        case_out(args)[i] = s->parts[i / PART_WORDS][i % PART_WORDS];
    }
    dw_cluster_sync();
}

static void run_inward(case_context *test, uint32_t ranks, uint32_t masks)
{
    case_launch launch = cluster_shape(&copy_inward, ranks, 1, 2 * PART_WORDS, PARTS * PART_WORDS);
    launch.variant = masks;
    case_run(test, case_text(test, "%u CTAs, masks %x", ranks, masks), &launch);
}

/* Among the masks are an empty one, and some that leave out their sender. */
CASE(bulk_to_shared)
{
    run_inward(test, MOST_RANKS, 0xF06AU);
    run_inward(test, 2, 0x13U);
}

CASE(bulk_without_cluster)
{
    run_inward(test, 1, 1);
}

enum { STORE_THREADS = 4, STORE_ROUNDS = 5, STORE_SLOTS = 2 };

typedef struct store_slots {
    alignas(16) uint32_t words[STORE_THREADS][STORE_SLOTS][PART_WORDS];
} store_slots;

/* Each thread streams through two slots of its own, and leaves its last store to the kernel's end.
 */
DW_KERNEL_WITH_SHARED(copy_outward, case_args, args, store_slots, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t *out = case_out(args);
    for (size_t round = 0; round < STORE_ROUNDS; round++) {
        uint32_t *slot = s->words[dw_tid().x][round % STORE_SLOTS];
        dw_cp_async_bulk_wait_group_read(STORE_SLOTS - 1);
        for (size_t i = 0; i < PART_WORDS; i++) {
            slot[i] = case_in(args)[round * PART_WORDS + i];
        }
        dw_fence_proxy_async();
        dw_cp_async_bulk_to_global(&out[round * PART_WORDS], slot, PART_BYTES);
        dw_cp_async_bulk_commit_group();
    }
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(2);
    out[0] += out[(size_t)(STORE_ROUNDS - 2) * PART_WORDS];
    dw_cp_async_bulk_wait_group_read(0);
}

CASE(bulk_to_global)
{
    const uint32_t words = STORE_ROUNDS * PART_WORDS;
    const case_launch launch = case_shape(&copy_outward, 2, STORE_THREADS, words, words);
    case_run(test, "two slots for each thread", &launch);
}
