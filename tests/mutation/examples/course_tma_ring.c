#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"dw_mbarrier_arrive_expect_tx", RELAXED,
     .reason = "the arrival has nothing to publish; each copy publishes its own data"},
    {"dw_fence_proxy_async", REMOVED, .fails_strict = true, .warns = true,
     .reason = "production kernels refill a stage that was only read without a proxy fence"},
    {"dw_fence_proxy_async", WRONG_SPACE, .fails_strict = true, .warns = true,
     .reason = "production kernels refill a stage that was only read without a proxy fence"},
};

MUTATE_EXAMPLE(survivors, "course_tma_ring");
