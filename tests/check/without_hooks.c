/* A correct kernel, whose file is built without hooks. */
#include "harness/pair.h"

DW_KERNEL(without_hooks, pair_args, args)
{
    args->out[dw_linear_tid()] = 1;
    dw_syncthreads();
}
