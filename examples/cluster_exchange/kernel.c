/* The CTAs of a cluster add up their vectors through each other's shared memory. CTA r owns slice
 * r of the vector, and the data moves in both of the ways that a cluster offers:
 *
 *     push:  each CTA sends every slice to its owner with st.async; an mbarrier counts the bytes
 *     pull:  each CTA reads every owner's sums with plain loads, after a cluster barrier */
#include "exchange.h"

typedef struct mailbox {
    dw_mbarrier delivered;
    uint32_t from_rank[EXCHANGE_RANKS][EXCHANGE_SLICE];
    uint32_t sums[EXCHANGE_SLICE];
} mailbox;

/* The phase completes when its one arrival has happened and all announced bytes have come. */
DW_DEVICE void open_mailbox(mailbox *own)
{
    dw_mbarrier_init(&own->delivered, 1);
    dw_mbarrier_arrive_expect_tx(&own->delivered, sizeof own->from_rank);
}

/* mapa turns a place in this CTA's shared memory into the same place in a peer's. */
DW_DEVICE void push_slices(const uint32_t *vector, mailbox *own)
{
    const uint32_t thread = dw_tid().x;
    const uint32_t *slot = &own->from_rank[dw_cluster_ctarank()][thread];
    for (uint32_t owner = 0; owner < EXCHANGE_RANKS; owner++)
        dw_st_async(dw_mapa_shared(slot, owner), vector[owner * EXCHANGE_SLICE + thread],
                    dw_mapa_shared(&own->delivered, owner));
}

DW_DEVICE void sum_slice(mailbox *own)
{
    const uint32_t thread = dw_tid().x;
    /* The data comes from other CTAs, so the wait must acquire at cluster scope. */
    dw_mbarrier_wait_parity_explicit(&own->delivered, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER);
    uint32_t sum = 0;
    for (uint32_t rank = 0; rank < EXCHANGE_RANKS; rank++)
        sum += own->from_rank[rank][thread];
    own->sums[thread] = sum;
}

DW_DEVICE void pull_sums(uint32_t *vector, const mailbox *own)
{
    const uint32_t thread = dw_tid().x;
    for (uint32_t owner = 0; owner < EXCHANGE_RANKS; owner++) {
        const mailbox *peer = dw_mapa(own, owner);
        vector[owner * EXCHANGE_SLICE + thread] = peer->sums[thread];
    }
}

DW_KERNEL_WITH_SHARED(cluster_exchange, exchange_args, args, mailbox, own)
{
    if (dw_tid().x == 0)
        open_mailbox(own);
    dw_cluster_sync(); /* every peer has started, and its barrier is ready */

    push_slices(args->in->of_cta[dw_ctaid().x], own);
    sum_slice(own);
    dw_cluster_sync(); /* every peer has written its sums */

    pull_sums(args->out->of_cta[dw_ctaid().x], own);
    dw_cluster_sync(); /* shared memory ends with its CTA, so none may exit while others read */
}

dw_launch_config exchange_config(void)
{
    dw_launch_config config = dw_config(EXCHANGE_CTAS, EXCHANGE_SLICE);
    config.cluster.x = EXCHANGE_RANKS;
    return config;
}
