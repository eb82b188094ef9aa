#include "routing.h"

#include EXAMPLE_KERNEL /* NOLINT(bugprone-suspicious-include) */

MUTATE_EXAMPLE_WITHOUT_SURVIVORS("course_cp_async_ring");
