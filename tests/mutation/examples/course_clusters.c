#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

static const survivor survivors[] = {
    {"so we may exit", RELAXED,
     .reason = "the last barrier only keeps CTAs alive, which needs no memory order"},
};

MUTATE_EXAMPLE(survivors, "course_clusters");
