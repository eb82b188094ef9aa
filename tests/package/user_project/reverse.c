/* A user's whole program in one file. Given an argument, it leaves out its barrier. */
#include <drywarp/drywarp.h>

#include <stdio.h>

enum { THREADS = 64 };

typedef struct reverse_args {
    uint32_t *out;
    uint32_t is_hasty;
} reverse_args;

typedef struct reverse_shared {
    uint32_t values[THREADS];
} reverse_shared;

DW_KERNEL_WITH_SHARED(reverse, reverse_args, args, reverse_shared, shared)
{
    const uint32_t thread = dw_tid().x;
    shared->values[thread] = thread;
    if (!args->is_hasty)
        dw_syncthreads();
    args->out[thread] = shared->values[THREADS - 1 - thread];
}

int main(int argc, char **argv)
{
    (void)argv;
    uint32_t out[THREADS];
    const reverse_args args = {(uint32_t *)dw_malloc(sizeof out), argc > 1 ? 1U : 0U};
    const dw_launch_config config = dw_config(1, THREADS);
    if (dw_launch(&reverse, &config, &args) != DW_OK ||
        dw_memcpy_to_host(out, args.out, sizeof out) != DW_OK)
        return 1;
    printf("reversed on %s: %u ... %u\n", dw_backend(), out[0], out[THREADS - 1]);
    return dw_free(args.out) != DW_OK;
}
