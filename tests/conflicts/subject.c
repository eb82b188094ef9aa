/* Kernels with known bank conflicts; the argument names one. */
#include <drywarp/drywarp.h>

#include <string.h>

typedef struct {
    uint32_t *data;
} subject_args;

typedef struct {
    alignas(128) uint32_t words[32][32];
    uint32_t padded[32][33];
} tiles;

DW_KERNEL_WITH_SHARED(transpose, subject_args, args, tiles, shared)
{
    const uint32_t lane = dw_tid().x % 32;
    for (uint32_t row = dw_tid().x / 32; row < 32; row += 2) {
        shared->words[row][lane] = row;
        shared->padded[row][lane] = row;
    }
    dw_syncthreads();
    uint32_t sum = shared->words[0][0];
    for (uint32_t col = dw_tid().x / 32; col < 32; col += 2) {
        sum += shared->words[lane][col];
        sum += shared->padded[lane][col];
    }
    dw_atom_add(args->data, sum);
}

/* Each round has other lanes, and each of those a bank of its own. */
DW_KERNEL_WITH_SHARED(in_turns, subject_args, args, tiles, shared)
{
    const uint32_t tid = dw_tid().x;
    for (uint32_t round = 0; round < 4; round++) {
        if (tid / 8 == round) {
            shared->words[round][tid % 8] = tid;
        }
        dw_syncwarp(DW_FULL_MASK);
    }
}

DW_KERNEL_WITH_SHARED(wide, subject_args, args, tiles, shared)
{
    const size_t lane = dw_tid().x;
    uint32_t fragment[4];
    if (lane >= 32) {
        return;
    }
    dw_cp_async_cg(shared->words[lane], args->data);
    dw_cp_async_wait_all();
    dw_syncwarp(DW_FULL_MASK);
    dw_ldmatrix_x2(fragment, shared->words[lane]);
    dw_syncwarp(DW_FULL_MASK);
    dw_stmatrix_x2(&shared->words[0][lane * 4 % 32] + lane / 8 * 32, fragment);
    dw_syncwarp(DW_FULL_MASK);
    dw_atom_add(shared->words[0], 1U);
}

int main(int argc, char **argv)
{
    static const dw_kernel *const kernels[] = {&transpose, &in_turns, &wide};
    const subject_args args = {(uint32_t *)dw_malloc(16)};
    const dw_launch_config config = dw_config(3, 64);
    dw_memset(args.data, 0, 16);
    for (int word = 1; word < argc; word++) {
        for (size_t i = 0; i < sizeof kernels / sizeof(const dw_kernel *); i++) {
            if (strcmp(argv[word], kernels[i]->name) == 0) {
                (void)dw_launch(kernels[i], &config, &args);
            }
        }
    }
    return 0;
}
