#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"dw_cp_async_wait_all", REMOVED,
     .reason = "the consumers wait for every copy, so none is in flight when the CTA ends"},
};

/* Eight steps make more than two laps of the ring, so each parity comes round again. */
MUTATE_EXAMPLE(survivors, "gemm", "64", "64", "256");
