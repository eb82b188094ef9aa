#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

MUTATE_SEARCHED_EXAMPLE("team_barrier", "3");
