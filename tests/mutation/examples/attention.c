#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"sizeof(panel)", RELAXED, .reason = "the arrival has nothing to publish"},
    {"sizeof shared->q", RELAXED, .reason = "the arrival has nothing to publish"},
    {"dw_cp_async_bulk_commit_group", REMOVED, .fails_strict = true, .reason = EXITS_DURING_STORE},
    {"must outlive it", READS_ONLY, .reason = "the kernel's end completes the store's writes"},
    {"must outlive it", REMOVED, .fails_strict = true, .reason = EXITS_DURING_STORE},
    {"must outlive it", COUNT_HIGHER, .fails_strict = true, .reason = EXITS_DURING_STORE},
};

/* Five blocks make more than two laps of the rings. */
MUTATE_EXAMPLE(survivors, "attention", "72", "264");
