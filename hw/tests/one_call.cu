/* Makes the API call CALL on targets from FROM_SM on. */
#include <drywarp/drywarp.h>

DW_KERNEL_WITH_SHARED(one_call, uint32_t, args, dw_mbarrier, bar)
{
    if (dw_target_sm() >= FROM_SM) {
        CALL;
    }
}
