#include "engine/cxx.h"

#ifdef __FAST_MATH__
#error "the target's -ffast-math has reached a kernel"
#endif

template <class Value, uint32_t Count> struct exchange {
    dw_mbarrier full;
    Value parts[Count];
};
using two_parts = exchange<uint32_t, 2>;

template <class Value> DW_DEVICE Value warp_sum(Value value)
{
    for (uint32_t distance = 1; distance < DW_WARP_SIZE; distance *= 2) {
        value += dw_shfl_sync_bfly(DW_FULL_MASK, value, distance);
    }
    return value;
}

DW_KERNEL_WITH_SHARED(cxx_sum, sum_args, args, two_parts, s)
{
    const auto leads = [] { return dw_linear_tid() == 0; };
    if (leads()) {
        dw_mbarrier_init(&s->full, 2);
    }
    dw_syncthreads();
    const auto part = static_cast<uint32_t>(warp_sum(static_cast<double>(dw_linear_tid())));
    if (dw_elect_sync(DW_FULL_MASK)) {
        s->parts[dw_warpid()] = part;
        dw_mbarrier_arrive(dw_cvta_to_shared(&s->full));
    }
    if (leads()) {
        dw_mbarrier_wait_parity(&s->full, 0);
        dw_atom_add(args->total, s->parts[0] + s->parts[1]);
        if (args->faulty) {
            dw_mbarrier_init(&s->full, 2); /* @fault */
        }
    }
}

DW_KERNEL(cxx_store, sum_args, args)
{
    store(&args->total[args->faulty ? 1 : 0], 7U);
}
