/* Operations on the mbarrier of another CTA. */
#include "bounded.h"
#include "clusters.h"

enum { REMOTE_FORMS = 10, REMOTE_EXPECTED = 100 };

DW_DEVICE void operate_remotely(uint32_t form, dw_mbarrier *bar)
{
    const uint32_t address = dw_cvta_to_shared(bar);
    switch (form) {
    case 0: dw_mbarrier_arrive_remote(bar); break;
    case 1: dw_mbarrier_arrive_remote_explicit(address, 3, DW_RELAXED, DW_SCOPE_CLUSTER); break;
    case 2: dw_mbarrier_arrive_drop_remote(address); break;
    case 3: dw_mbarrier_arrive_drop_remote_explicit(bar, 5, DW_RELEASE, DW_SCOPE_CLUSTER); break;
    case 4: dw_mbarrier_arrive_expect_tx_remote(address, 0x3000); break;
    case 5:
        dw_mbarrier_arrive_expect_tx_remote_explicit(bar, 0x5000, 7, DW_RELEASE, DW_SCOPE_CLUSTER);
        break;
    case 6: dw_mbarrier_complete_tx(bar, 0x20000); break;
    case 7: dw_mbarrier_expect_tx(address, 0x7001); break;
    case 8: dw_mbarrier_expect_tx_explicit(bar, 0x40000, DW_SCOPE_CLUSTER); break;
    default: dw_mbarrier_complete_tx_explicit(address, 0x1802, DW_SCOPE_CLUSTER); break;
    }
}

/* The barrier is `variant` ranks away. After each operation its owner arrives, to get a token. */
DW_KERNEL_WITH_SHARED(operate_on_peer, case_args, args, dw_mbarrier, own)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t *out = case_out(args);
    dw_mbarrier *peer = dw_mapa(own, rank_after(args->variant));
    case_put(&out, dw_mbarrier_is_local(own));
    case_put(&out, dw_mbarrier_is_local(peer));
    case_put(&out, dw_mbarrier_is_local(dw_mapa_shared(own, 0)));
    dw_mbarrier_init(own, REMOTE_EXPECTED + dw_cluster_ctarank());
    for (uint32_t form = 0; form < REMOTE_FORMS; form++) {
        dw_cluster_sync();
        operate_remotely(form, peer);
        dw_cluster_sync();
        case_put(&out, (uint32_t)(dw_mbarrier_arrive(own) >> 32));
    }
    dw_mbarrier_inval(own);
    case_put64(&out, own->opaque);
}

CASE(mbarrier_remote_state)
{
    case_launch launch = cluster_shape(&operate_on_peer, 3, 1, 0, REMOTE_FORMS + 5);
    case_run(test, "the CTA's own barrier", &launch);
    launch.variant = 1;
    case_run(test, "the next CTA's barrier", &launch);
}

enum { MOST_RANKS = 16 };

typedef struct inbox {
    dw_mbarrier full;
    uint32_t from_rank[MOST_RANKS];
} inbox;

/* Thread t writes to rank t and arrives there. */
DW_KERNEL_WITH_SHARED(gather_from_all, case_args, args, inbox, own)
{
    if (dw_target_sm() < 90) {
        return;
    }
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&own->full, dw_cluster_nctarank());
        dw_fence_mbarrier_init();
    }
    dw_cluster_arrive_relaxed();
    dw_cluster_wait();

    inbox *peer = dw_mapa(own, dw_tid().x);
    peer->from_rank[dw_cluster_ctarank()] = case_in(args)[0];
    dw_mbarrier_arrive_remote_explicit(&peer->full, 1, DW_RELEASE, DW_SCOPE_CLUSTER);
    POLL_UNTIL(dw_mbarrier_try_wait_parity_explicit(&own->full, 0, DW_ACQUIRE, DW_SCOPE_CLUSTER));
    case_out(args)[0] = own->from_rank[dw_tid().x];
    dw_cluster_sync();
}

CASE(mbarrier_remote_publishes)
{
    case_launch launch = cluster_shape(&gather_from_all, 2, 2, 1, 1);
    case_run(test, "2 CTAs", &launch);
    launch = cluster_shape(&gather_from_all, MOST_RANKS, MOST_RANKS, 1, 1);
    case_run(test, "16 CTAs", &launch);
}
