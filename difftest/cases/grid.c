/* Special registers, in grids and clusters of three dimensions. */
#include "case.h"

typedef struct shape {
    dw_dim3 grid, block, cluster;
} shape;

/* Reads as ZZYYYXXX in hexadecimal. */
DW_DEVICE uint32_t pack(dw_dim3 dim)
{
    return dim.z << 24 | dim.y << 12 | dim.x;
}

DW_KERNEL(read_grid_registers, case_args, args)
{
    uint32_t *out = case_out(args);
    case_put(&out, pack(dw_tid()));
    case_put(&out, pack(dw_ntid()));
    case_put(&out, pack(dw_ctaid()));
    case_put(&out, pack(dw_nctaid()));
    case_put(&out, dw_linear_tid());
    case_put(&out, dw_warpid() << 8 | dw_laneid());
    case_put(&out, dw_target_sm());
    /* Shows which threads really share a warp. */
    case_put(&out, dw_shfl_sync_idx(DW_FULL_MASK, pack(dw_tid()), 0));
}

DW_KERNEL(read_cluster_registers, case_args, args)
{
    if (dw_target_sm() < 90) {
        return;
    }
    uint32_t *out = case_out(args);
    case_put(&out, pack(dw_clusterid()));
    case_put(&out, pack(dw_nclusterid()));
    case_put(&out, pack(dw_cluster_ctaid()));
    case_put(&out, pack(dw_cluster_nctaid()));
    case_put(&out, dw_cluster_ctarank());
    case_put(&out, dw_cluster_nctarank());
}

static void run_shapes(case_context *test, case_launch launch, const shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        launch.config.grid = shapes[i].grid;
        launch.config.block = shapes[i].block;
        launch.config.cluster = shapes[i].cluster;
        case_run(test, case_text(test, "shape %zu", i), &launch);
    }
}

CASE(grid_registers)
{
    static const shape shapes[] = {
        {{1, 0, 0}, {1, 0, 0}, {0, 0, 0}},  {{2, 3, 2}, {3, 2, 2}, {0, 0, 0}},
        {{1, 2, 1}, {5, 3, 7}, {0, 0, 0}},  {{1, 1, 2}, {1, 1, 64}, {0, 0, 0}},
        {{2, 1, 1}, {33, 1, 1}, {0, 0, 0}}, {{1, 1, 1}, {4, 16, 16}, {0, 0, 0}}};
    run_shapes(test, case_shape(&read_grid_registers, 1, 1, 0, 8), shapes, CASE_LENGTH(shapes));
}

CASE(cluster_registers)
{
    static const shape shapes[] = {
        {{3, 2, 2}, {1, 1, 1}, {0, 0, 0}},  {{2, 2, 1}, {1, 1, 1}, {1, 1, 1}},
        {{6, 1, 1}, {2, 1, 1}, {2, 0, 0}},  {{4, 4, 4}, {1, 1, 1}, {2, 2, 2}},
        {{6, 2, 4}, {1, 1, 1}, {3, 2, 2}},  {{2, 10, 1}, {1, 1, 1}, {0, 5, 0}},
        {{1, 2, 14}, {1, 1, 1}, {1, 1, 7}}, {{32, 1, 1}, {1, 1, 1}, {16, 1, 1}},
        {{4, 8, 2}, {1, 1, 1}, {2, 4, 2}},  {{1, 1, 16}, {1, 1, 1}, {1, 1, 16}}};
    run_shapes(test, case_shape(&read_cluster_registers, 1, 1, 0, 6), shapes, CASE_LENGTH(shapes));
}
