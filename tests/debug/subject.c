/* Kernels to debug; the argument names one. The tests find lines by their comments. */
#include <drywarp/drywarp.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t *data;
} subject_args;

typedef struct {
    dw_mbarrier full[2];
    uint32_t value;
    alignas(16) uint32_t tile[4];
} ring;

DW_DEVICE void await_stage(ring *stages, uint32_t stage)
{
    dw_mbarrier_wait_parity(&stages->full[stage], 0); /* the wait */
}

DW_DEVICE void set_up(ring *stages)
{
    if (dw_tid().x == 0) {
        dw_mbarrier_init(&stages->full[0], 1);
        dw_mbarrier_init(&stages->full[1], 2);
        dw_fence_proxy_async();
    }
    dw_syncthreads(); /* the barrier */
}

DW_KERNEL_WITH_SHARED(deadlock, subject_args, args, ring, stages)
{
    const uint32_t mine = 100 + dw_tid().x;
    set_up(stages);
    if (mine == 100) {
        dw_mbarrier_arrive_expect_tx(&stages->full[1], 48);
        dw_cp_async_bulk_to_shared(stages->tile, args->data, 16, &stages->full[1]);
    }
    if (mine >= 132) {
        await_stage(stages, 1); /* the call */
    }
} /* the end */

DW_KERNEL_WITH_SHARED(race, subject_args, args, ring, stages)
{
    const uint32_t mine = 100 + dw_tid().x;
    set_up(stages);
    if (mine == 105 || mine == 140) {
        stages->value = mine; /* the race */
    }
}

DW_KERNEL(fault, subject_args, args)
{
    const uint32_t mine = 100 + dw_tid().x;
    if (mine == 107) {
        abort(); /* the crash */
    }
}

/* The sleep hides the bug from the first schedule. */
DW_KERNEL(late, subject_args, args)
{
    const uint32_t mine = 100 + dw_tid().x;
    if (mine == 100) {
        dw_atom_exch(&args->data[0], 1U);
    } else if (mine == 132) {
        dw_nanosleep(1000);
        const uint32_t seen = dw_atom_add(&args->data[0], 0U);
        args->data[seen == 0 ? 64 : 1] = seen; /* the overrun */
    }
}

DW_KERNEL_WITH_SHARED(correct, subject_args, args, ring, stages)
{
    uint32_t mine = 100 * dw_ctaid().x + dw_tid().x;
    set_up(stages);        /* the set-up */
    if (dw_tid().x == 0) { /* the choice */
        dw_mbarrier_arrive(&stages->full[0]);
    }
    while (!dw_mbarrier_try_wait_parity(&stages->full[0], 0)) {
    }
    mine++; /* the increment */
    dw_atom_add(&args->data[0], mine);
}

int main(int argc, char **argv)
{
    static const dw_kernel *const kernels[] = {&deadlock, &race, &fault, &late, &correct};
    const subject_args args = {(uint32_t *)dw_malloc(64 * sizeof(uint32_t))};
    const char *name = argc > 1 ? argv[1] : "";
    dw_memset(args.data, 0, 64 * sizeof(uint32_t));
    for (size_t i = 0; i < sizeof kernels / sizeof(const dw_kernel *); i++) {
        if (strcmp(name, kernels[i]->name) == 0) {
            const dw_launch_config config = dw_config(kernels[i] == &correct ? 3 : 1, 64);
            return dw_launch(kernels[i], &config, &args) == DW_OK ? 0 : 1;
        }
    }
    if (strcmp(name, "host-crash") == 0) {
        abort();
    }
    const dw_launch_config too_large = dw_config(1, 2048);
    return dw_launch(&correct, &too_large, &args) == DW_OK ? 0 : 1; /* the bad launch */
}
