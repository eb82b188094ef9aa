/* A program with many launches and blocks. Each argument is one thing to do, in order. */
#include <drywarp/drywarp.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BLOCKS = 40, FAULTY_BLOCK = 17 };

typedef struct memory {
    uint32_t visits[BLOCKS];
    uint32_t flags[BLOCKS];
    uint32_t message;
    uint32_t arrivals;
} memory;

typedef struct big_args {
    memory *global;
    uint32_t faulty_block;
} big_args;

DW_KERNEL(visit, big_args, args)
{
    if (dw_tid().x == 0)
        args->global->visits[dw_ctaid().x]++;
}

DW_KERNEL(visit_racily, big_args, args)
{
    if (dw_tid().x == 0)
        args->global->visits[dw_ctaid().x]++;
    if (dw_ctaid().x == args->faulty_block)
        args->global->message = dw_tid().x;
}

/* The first block's message reaches the last through every block between them. */
DW_KERNEL(look_back, big_args, args)
{
    memory *global = args->global;
    const uint32_t block = dw_ctaid().x;
    if (dw_tid().x != 0)
        return;
    while (block > 0 && dw_ld_acquire(&global->flags[block - 1], DW_SCOPE_GPU) == 0) {
    }
    if (block == 0)
        global->message = 1;
    global->visits[block] += block == BLOCKS - 1 ? global->message : 1;
    dw_st_release(&global->flags[block], 1U, DW_SCOPE_GPU);
}

/* Waits for as many arrivals as the grid has blocks, and `faulty_block` more. */
DW_KERNEL(meet, big_args, args)
{
    memory *global = args->global;
    if (dw_tid().x != 0)
        return;
    global->visits[dw_ctaid().x]++;
    (void)dw_atom_explicit(DW_ADD, &global->arrivals, 1U, DW_RELEASE, DW_SCOPE_GPU);
    while (dw_ld_acquire(&global->arrivals, DW_SCOPE_GPU) < BLOCKS + args->faulty_block) {
    }
    global->flags[dw_ctaid().x] = global->visits[BLOCKS - 1 - dw_ctaid().x];
}

DW_KERNEL(endless, big_args, args)
{
    for (;;) {
        args->global->visits[dw_ctaid().x * 2 + dw_tid().x]++;
        dw_syncthreads();
    }
}

static const struct launch {
    const char *word;
    const dw_kernel *kernel;
    uint32_t blocks;
    uint32_t faulty_block;
} launches[] = {
    {"visit", &visit, BLOCKS, 0},
    {"race", &visit_racily, BLOCKS, FAULTY_BLOCK},
    {"race-in-last", &visit_racily, BLOCKS, BLOCKS - 1},
    {"look-back", &look_back, BLOCKS, 0},
    {"meet", &meet, BLOCKS, 0},
    {"meet-in-vain", &meet, BLOCKS, 1},
    {"endless", &endless, 3, 0},
};

static void print_visits(const memory *global)
{
    memory copy;
    dw_memcpy_to_host(&copy, global, sizeof copy);
    for (size_t i = 0; i < BLOCKS; i++)
        printf("%u", copy.visits[i]);
    putchar('\n');
}

int main(int argc, char **argv)
{
    memory *global = dw_malloc(sizeof *global);
    dw_launch_config config = dw_config(1, 2);
    dw_memset(global, 0, sizeof *global);
    for (int i = 1; i < argc; i++) {
        for (size_t which = 0; which < sizeof launches / sizeof launches[0]; which++) {
            const big_args args = {global, launches[which].faulty_block};
            config.grid.x = launches[which].blocks;
            if (strcmp(argv[i], launches[which].word) == 0)
                dw_launch(launches[which].kernel, &config, &args);
        }
        if (strcmp(argv[i], "by-fields") == 0) {
            config.exclude_kernel = "*racily";
            config.sample_clusters = 2;
            config.skip_rest = 1;
        }
        if (strcmp(argv[i], "hang") == 0)
            pause();
    }
    print_visits(global);
    return dw_free(global) != DW_OK;
}
