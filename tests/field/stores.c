/* Tiles that 128 threads write and a bulk copy stores: proxy fences, and sources reused early. */
#include "field.h"

/* The tile goes to the results. */
DW_DEVICE void store_tile(uint32_t *to, const uint32_t *tile)
{
    if (dw_linear_tid() == 0) {
        dw_cp_async_bulk_to_global(to, tile, SCRATCH_WORDS * sizeof *tile); /* @store */
        dw_cp_async_bulk_commit_group();
    }
}

/* `variant` is the loop's trip count. */
DW_KERNEL_WITH_SHARED(fence_in_empty_loop, pair_args, args, scratch, s)
{
    s->data[dw_linear_tid()] = 1; /* @write */
    if (!args->faulty) {
        dw_fence_proxy_async();
    }
    for (uint32_t trip = 0; trip < args->variant; trip++) {
        s->data[dw_linear_tid()] += dw_linear_tid();
        dw_fence_proxy_async();
        dw_syncthreads();
    }
    dw_syncthreads();
    store_tile(args->out, s->data);
    dw_cp_async_bulk_wait_group(0);
}

DW_KERNEL_WITH_SHARED(fence_after_barrier, pair_args, args, scratch, s)
{
    s->data[dw_linear_tid()] = dw_linear_tid() + 1;
    args->faulty ? dw_bar_sync(1, 128) : dw_fence_proxy_async();
    args->faulty ? dw_fence_proxy_async() : dw_bar_sync(1, 128);
    store_tile(args->out, s->data);
    dw_cp_async_bulk_wait_group(0);
}

typedef struct windows {
    alignas(16) uint32_t of_step[2][SCRATCH_WORDS];
} windows;

DW_KERNEL_WITH_SHARED(window_reused, pair_args, args, windows, w)
{
    for (uint32_t step = 0; step < 4; step++) {
        if (!args->faulty) {
            dw_cp_async_bulk_wait_group_read(1);
            dw_syncthreads();
        }
        w->of_step[step % 2][dw_linear_tid()] = step + 1; /* @write */
        dw_fence_proxy_async();
        dw_syncthreads();
        store_tile(&args->out[(size_t)step * SCRATCH_WORDS], w->of_step[step % 2]);
    }
    dw_cp_async_bulk_wait_group(0);
}

DW_KERNEL_WITH_SHARED(exit_after_read_wait, pair_args, args, scratch, s)
{
    s->data[dw_linear_tid()] = dw_linear_tid() + 1;
    dw_fence_proxy_async();
    dw_syncthreads();
    store_tile(args->out, s->data);
    args->faulty ? dw_cp_async_bulk_wait_group_read(0) : dw_cp_async_bulk_wait_group(0);
}

/* clang-format off */
const field_bug store_bugs[] = {
    {"fence-in-empty-loop", .pair = {&fence_in_empty_loop, 0, .threads = 128,
     .results = {1, 1, 1, 1}, .findings = "proxy-fence @store @write"}},
    {"fence-in-busy-loop", .pair = {&fence_in_empty_loop, 2, .threads = 128,
     .results = {1, 3, 5, 7}, .findings = ""}},
    /* The issuer's own fence lies between every write and the copy. */
    {"fence-after-barrier", .pair = {&fence_after_barrier, .threads = 128,
     .results = {1, 2, 3, 4}, .findings = ""}},
    {"window-reused", .pair = {&window_reused, .threads = 128, .results = {1, 1, 1, 1},
     .findings = "async-race @store @write"}},
    {"exit-after-read-wait", .pair = {&exit_after_read_wait, .threads = 128,
     .results = {1, 2, 3, 4}, .findings = ""}},
    {0},
};
/* clang-format on */
