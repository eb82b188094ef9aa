/* A program that never ends: its first warp waits, and its second works for ever. It makes the
 * file `started` once all its blocks are running. Its arguments are the number of blocks, and
 * `silent` for a loop with no step, or `handled` for a program with a handler of its own. */
#include <drywarp/drywarp.h>

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct stuck_args {
    uint32_t *count;
    bool is_silent;
} stuck_args;

DW_KERNEL_WITH_SHARED(stuck, stuck_args, args, dw_mbarrier, never)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(never, 1);
        dw_red(DW_ADD, args->count, 1U);
        while (dw_ld_relaxed(args->count, DW_SCOPE_GPU) < dw_nctaid().x) {
        }
    }
    dw_syncthreads();
    if (dw_warpid() == 0) {
        dw_mbarrier_wait_parity(never, 0);
    }
    const bool is_silent = args->is_silent;
    (void)close(creat("started", 0600));
    for (;;) {
        if (!is_silent) {
            dw_atom_add(&args->count[1], 1U);
        }
    }
}

static void leave(int signal)
{
    _exit(signal + 1);
}

int main(int argc, char **argv)
{
    const char *manner = argc > 2 ? argv[2] : "";
    /* A shell starts its background jobs with the signal ignored. */
    (void)signal(SIGINT, strcmp(manner, "handled") == 0 ? leave : SIG_DFL);
    const stuck_args args = {dw_malloc(2 * sizeof(uint32_t)), strcmp(manner, "silent") == 0};
    dw_memset(args.count, 0, 2 * sizeof(uint32_t));
    const dw_launch_config config = dw_config((uint32_t)strtoul(argv[1], NULL, 10), 64);
    return (int)dw_launch(&stuck, &config, &args);
}
