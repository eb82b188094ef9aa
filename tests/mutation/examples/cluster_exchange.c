#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"dw_mbarrier_arrive_expect_tx", RELAXED,
     .reason = "the arrival has nothing to publish; the cluster barrier publishes the init"},
    {"dw_mbarrier_wait_parity_explicit", NARROWED, .fails_strict = true,
     .reason = "production kernels wait for a peer's st.async at CTA scope"},
    {"none may exit while others read", RELAXED,
     .reason = "the last barrier only keeps CTAs alive, which needs no memory order"},
};

MUTATE_EXAMPLE(survivors, "cluster_exchange");
