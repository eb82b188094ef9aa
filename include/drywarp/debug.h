/* Stopping a kernel, and printing from it. */
#ifndef DRYWARP_DEBUG_H
#define DRYWARP_DEBUG_H

#include <drywarp/detail/backend.h>

/* Ends the launch with DW_ERROR_KERNEL. */
#define dw_trap() DW_OP0(trap)

/* Ends the launch with DW_ERROR_KERNEL if the condition is false. NDEBUG does not remove it. */
#define dw_assert(condition)                                                                       \
    ((condition) ? (void)0 : DW_OP(assert_fail, #condition, __FILE__, __LINE__))

/* Prints to stdout before the launch returns. It returns nothing. */
#define dw_printf(...) DW_OP(printf, __VA_ARGS__)

#endif
