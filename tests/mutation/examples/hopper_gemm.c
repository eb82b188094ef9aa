#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

#define AT_CTA_SCOPE "production kernels run a multicast ring at CTA scope"

static const survivor survivors[] = {
    {"dw_mbarrier_arrive_expect_tx", RELAXED, .reason = "the arrival has nothing to publish"},
    {"wait_parity_explicit(empty", NARROWED, .fails_strict = true, .reason = AT_CTA_SCOPE},
    {"wait_parity_explicit(full", NARROWED, .fails_strict = true, .reason = AT_CTA_SCOPE},
    {"dw_mbarrier_arrive_remote", NARROWED, .fails_strict = true, .reason = AT_CTA_SCOPE},
    {"must outlive it", READS_ONLY, .reason = "the kernel's end completes the store's writes"},
    {"dw_setmaxnreg_inc", REMOVED,
     .reason = "the consumers then make do with the registers they have"},
    {"neither CTA may exit", RELAXED,
     .reason = "the last barrier only keeps CTAs alive, which needs no memory order"},
};

/* Two tiles of four steps make more than two laps of the ring. Most of each is beyond the edge. */
MUTATE_EXAMPLE(survivors, "hopper_gemm", "264", "8", "200", "1");
