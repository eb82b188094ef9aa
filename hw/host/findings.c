/* A GPU checks nothing, so a launch has either failed or left everything unchecked. */
#include "failure.h"

#include <drywarp/findings.h>

static _Thread_local bool last_launch_failed;

void dw_hw_note_launch(dw_status status)
{
    last_launch_failed = status == DW_ERROR_KERNEL || status == DW_ERROR_INVALID_LAUNCH ||
                         status == DW_ERROR_INVALID_ARGUMENT;
}

dw_verdict dw_last_verdict(void)
{
    return last_launch_failed ? DW_VERDICT_FAILED : DW_VERDICT_INCOMPLETE;
}

const char *dw_last_unchecked(void)
{
    return last_launch_failed ? "" : "everything: the GPU back end makes no checks";
}

uint64_t dw_last_schedule_count(void)
{
    return 0;
}

size_t dw_finding_count(void)
{
    return 0;
}

const dw_finding *dw_finding_at(size_t index)
{
    (void)index;
    return NULL;
}
