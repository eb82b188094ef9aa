#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"sizeof(panel)", RELAXED, .reason = "the arrival has nothing to publish"},
    {"sizeof shared->q", RELAXED, .reason = "the arrival has nothing to publish"},
    {"must outlive it", READS_ONLY, .reason = "the kernel's end completes the store's writes"},
};

/* Five blocks make more than two laps of the rings. */
MUTATE_EXAMPLE(survivors, "attention", "72", "264");
