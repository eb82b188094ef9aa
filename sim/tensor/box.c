#include "tensor/box.h"

dw_box dw_box_of_bytes(uint64_t address, uint32_t bytes)
{
    return (dw_box){
        .origin = address, .axes = {{bytes, 0, bytes, 1}}, .rank = 1, .rows = 1, .pitch = bytes};
}

/* How many of `start`, `start + stride` and so on are below `limit`, up to `most`. */
static uint32_t count_below(int64_t start, int64_t stride, int64_t limit, uint32_t most)
{
    const int64_t count = start < limit ? (limit - start + stride - 1) / stride : 0;
    return count < most ? (uint32_t)count : most;
}

static dw_box_axis clip(int64_t start, uint32_t length, uint32_t stride, int64_t extent)
{
    const uint32_t count = count_below(0, stride, length, length);
    const uint32_t first = count_below(start, stride, 0, count);
    return (dw_box_axis){count, first, count_below(start, stride, extent, count) - first, 1};
}

dw_box dw_box_at(const dw_tensor *tensor, const int32_t corner[DW_TENSOR_MAX_RANK])
{
    const uint32_t size = dw_data_type_bytes(tensor->type);
    const int64_t start = (int64_t)corner[0] * size;
    dw_box box = {.rank = tensor->rank, .rows = 1, .swizzle = tensor->swizzle};
    box.axes[0] = clip(start, tensor->box[0] * size, 1, (int64_t)tensor->dims[0] * size);
    box.origin = tensor->base + (uint64_t)start + box.axes[0].first;
    box.pitch = box.swizzle == DW_SWIZZLE_NONE ? box.axes[0].count : dw_swizzle_width(box.swizzle);
    for (uint32_t i = 1; i < box.rank; i++) {
        const uint32_t stride = tensor->element_strides[i];
        dw_box_axis *axis = &box.axes[i];
        *axis = clip(corner[i], tensor->box[i], stride, (int64_t)tensor->dims[i]);
        axis->step = stride * tensor->strides[i - 1];
        box.origin += (uint64_t)corner[i] * tensor->strides[i - 1] + axis->first * axis->step;
        /* The driver accepts some boxes of 2^32 rows. No tile holds nearly so many. */
        if (__builtin_mul_overflow(box.rows, axis->count, &box.rows)) {
            box.rows = UINT32_MAX;
        }
    }
    return box;
}

uint64_t dw_box_far_span(const dw_box *box)
{
    uint64_t span = 1;
    for (uint32_t i = 0; i < box->rank; i++) {
        if (box->axes[i].inside == 0) {
            return 0;
        }
        span += (box->axes[i].inside - 1) * box->axes[i].step;
    }
    return span;
}

uint64_t dw_box_tile_span(const dw_box *box, uint32_t address)
{
    if (box->axes[0].count == box->pitch) {
        return dw_box_bytes(box);
    }
    const uint32_t last = box->rows - 1;
    uint32_t furthest = 0;
    for (uint32_t byte = 0; byte < box->axes[0].count; byte += DW_CHUNK_BYTES) {
        const uint32_t in_row = dw_box_tile_offset(box, address, last, byte) % box->pitch;
        furthest = in_row > furthest ? in_row : furthest;
    }
    return (uint64_t)last * box->pitch + furthest + DW_CHUNK_BYTES;
}
