/* An optional limit on waits. In a file compiled with DW_HW_WAIT_LIMIT_MS, a thread traps once one
 * blocking wait on an mbarrier or a symmetric word has taken that many milliseconds. Without it,
 * nothing here leaves any code. CTA and cluster barriers block in hardware, and have no limit. */
#ifndef DRYWARP_HW_WAIT_LIMIT_CUH
#define DRYWARP_HW_WAIT_LIMIT_CUH

#include "debug.cuh"

namespace dw_hw
{

#ifdef DW_HW_WAIT_LIMIT_MS
constexpr uint64_t wait_limit_ns = uint64_t{DW_HW_WAIT_LIMIT_MS} * 1000000;
#else
constexpr uint64_t wait_limit_ns = 0;
#endif

DW_HW_FUNCTION uint64_t global_timer_ns()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* Starts when it is made. It traps rather than asserts, since a call would make ptxas serialise
 * the kernel's wgmma. */
struct wait_limit {
    const uint64_t end_ns;

    __device__ __forceinline__ wait_limit()
        : end_ns(wait_limit_ns == 0 ? 0 : global_timer_ns() + wait_limit_ns)
    {
    }

    __device__ __forceinline__ void enforce() const
    {
        if (wait_limit_ns != 0 && global_timer_ns() > end_ns) {
            op_trap();
        }
    }
};

} // namespace dw_hw

#endif
