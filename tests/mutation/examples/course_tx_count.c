#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"dw_mbarrier_arrive_expect_tx", RELAXED,
     .reason = "the arrival has nothing to publish; each copy publishes its own data"},
};

MUTATE_EXAMPLE(survivors, "course_tx_count");
