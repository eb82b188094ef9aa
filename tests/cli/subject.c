/* A program for `drywarp run` to run. Each argument is one thing to do; unknown ones do nothing.
 * Like a careless user's program, it ignores every status. */
#include <drywarp/drywarp.h>

#include <stdlib.h>
#include <string.h>

typedef struct subject_args {
    uint32_t rounds;
} subject_args;

DW_KERNEL(say_target, subject_args, args)
{
    dw_printf("sm_%u\n", dw_target_sm());
}

DW_KERNEL(take_steps, subject_args, args)
{
    for (uint32_t round = 0; round < args->rounds; round++)
        dw_syncthreads();
}

DW_KERNEL(trap, subject_args, args)
{
    dw_trap();
}

static void launch(const dw_kernel *kernel, uint32_t threads, uint32_t rounds)
{
    const dw_launch_config config = dw_config(1, threads);
    const subject_args args = {rounds};
    dw_launch(kernel, &config, &args);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "clean") == 0)
            launch(&take_steps, 64, 1);
        if (strcmp(argv[i], "long") == 0)
            launch(&take_steps, 64, 10000);
        if (strcmp(argv[i], "target") == 0)
            launch(&say_target, 1, 0);
        if (strcmp(argv[i], "trap") == 0)
            launch(&trap, 1, 0);
        if (strcmp(argv[i], "bad-free") == 0)
            dw_free(argv);
        if (strcmp(argv[i], "abort") == 0)
            abort();
        if (strcmp(argv[i], "exit-3") == 0)
            return 3;
    }
    return 0;
}
