/* The copies and fills of memory.h. */
#include <string.h>

#include "cudart/device/memory.h"

/* Host memory that CUDA does not know cannot be checked. */
static dw_cuda_error check_range(const char *role, const void *start, size_t bytes, bool on_device)
{
    dw_cuda_refusal refusal = dw_cuda_misuse(DW_CUDA_INVALID_VALUE);
    dw_allocation allocation;
    if (start == NULL) {
        return dw_cuda_refuse(refusal, "is given NULL as its %s", role);
    }
    if (!dw_stand_in_find(start, &allocation)) {
        return on_device ? dw_cuda_refuse(refusal, "is given a %s that is not device memory", role)
                         : DW_CUDA_SUCCESS;
    }
    refusal.allocation = &allocation;
    if (allocation.freed.file != NULL) {
        return dw_cuda_refuse(refusal, "is given a %s that was freed", role);
    }
    if (!dw_allocation_holds(&allocation, (uintptr_t)start, bytes)) {
        return dw_cuda_refuse(
            refusal,
            "is given a %s of %zu bytes at offset %td of an allocation, which is out of bounds",
            role, bytes, (ptrdiff_t)((uintptr_t)start - (uintptr_t)allocation.base));
    }
    return DW_CUDA_SUCCESS;
}

static dw_cuda_error check_ends(const void *to, size_t to_bytes, const void *from,
                                size_t from_bytes, dw_cuda_direction direction)
{
    const bool both = direction == DW_CUDA_DEVICE_TO_DEVICE;
    const dw_cuda_error error =
        check_range("destination", to, to_bytes, both || direction == DW_CUDA_HOST_TO_DEVICE);
    return error != DW_CUDA_SUCCESS ? error
                                    : check_range("source", from, from_bytes,
                                                  both || direction == DW_CUDA_DEVICE_TO_HOST);
}

static dw_cuda_error check_direction(dw_cuda_direction direction)
{
    return (uint32_t)direction <= DW_CUDA_ANY_DIRECTION
               ? DW_CUDA_SUCCESS
               : dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_MEMCPY_DIRECTION),
                                "is given %d, which is no cudaMemcpyKind", (int)direction);
}

dw_cuda_error dw_cuda_copy(void *to, const void *from, size_t bytes, dw_cuda_direction direction)
{
    dw_cuda_error error = check_direction(direction);
    if (error != DW_CUDA_SUCCESS || bytes == 0) {
        return error;
    }
    error = check_ends(to, bytes, from, bytes, direction);
    if (error == DW_CUDA_SUCCESS && !dw_cuda_has_faulted()) {
        memmove(to, from, bytes);
    }
    return error;
}

static bool is_empty(dw_cuda_extent extent)
{
    return extent.x == 0 || extent.y == 0 || extent.z == 0;
}

static uint8_t *row_of(const dw_cuda_copy_end *end, size_t y, size_t z)
{
    const size_t row = (end->at.z + z) * end->memory.rows + end->at.y + y;
    return (uint8_t *)((uintptr_t)end->memory.base + row * end->memory.pitch + end->at.x);
}

/* From a box's first byte to its last; SIZE_MAX if that overflows. */
static size_t span_of(const dw_cuda_pitched *memory, dw_cuda_extent extent)
{
    size_t span = 0;
    const bool overflows = __builtin_mul_overflow(extent.z - 1, memory->rows, &span) ||
                           __builtin_add_overflow(span, extent.y - 1, &span) ||
                           __builtin_mul_overflow(span, memory->pitch, &span) ||
                           __builtin_add_overflow(span, extent.x, &span);
    return overflows ? SIZE_MAX : span;
}

static dw_cuda_error check_shape(const dw_cuda_copy_end *end, dw_cuda_extent extent,
                                 dw_cuda_error if_narrow)
{
    if (end->array != NULL) {
        return dw_cuda_refuse(dw_cuda_unsupported(DW_CUDA_NOT_SUPPORTED, "use linear memory"),
                              "is given an array, which drywarp does not provide");
    }
    if (extent.x > end->memory.pitch) {
        return dw_cuda_refuse(dw_cuda_misuse(extent.y > 1 ? if_narrow : DW_CUDA_INVALID_VALUE),
                              "is given rows of %zu bytes and a pitch of %zu", extent.x,
                              end->memory.pitch);
    }
    if (extent.z > 1 && extent.y > end->memory.rows) {
        return dw_cuda_refuse(dw_cuda_misuse(if_narrow), "is given %zu rows, and slices of %zu",
                              extent.y, end->memory.rows);
    }
    return DW_CUDA_SUCCESS;
}

static dw_cuda_error check_box_copy(const dw_cuda_copy_3d *copy)
{
    dw_cuda_error error = check_shape(&copy->to, copy->extent, DW_CUDA_INVALID_PITCH_VALUE);
    if (error == DW_CUDA_SUCCESS) {
        error = check_shape(&copy->from, copy->extent, DW_CUDA_INVALID_PITCH_VALUE);
    }
    return error != DW_CUDA_SUCCESS
               ? error
               : check_ends(row_of(&copy->to, 0, 0), span_of(&copy->to.memory, copy->extent),
                            row_of(&copy->from, 0, 0), span_of(&copy->from.memory, copy->extent),
                            copy->direction);
}

dw_cuda_error dw_cuda_copy_box(const dw_cuda_copy_3d *copy)
{
    dw_cuda_error error = copy != NULL ? check_direction(copy->direction) : DW_CUDA_INVALID_VALUE;
    if (copy == NULL || error != DW_CUDA_SUCCESS || is_empty(copy->extent)) {
        return error;
    }
    error = check_box_copy(copy);
    for (size_t z = 0; error == DW_CUDA_SUCCESS && !dw_cuda_has_faulted() && z < copy->extent.z;
         z++) {
        for (size_t y = 0; y < copy->extent.y; y++) {
            memmove(row_of(&copy->to, y, z), row_of(&copy->from, y, z), copy->extent.x);
        }
    }
    return error;
}

dw_cuda_error dw_cuda_fill(void *to, const void *element, size_t element_bytes, size_t count)
{
    if (count == 0) {
        return DW_CUDA_SUCCESS;
    }
    if ((uintptr_t)to % element_bytes != 0) {
        return dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_VALUE),
                              "is given a destination that is not aligned to %zu bytes",
                              element_bytes);
    }
    const size_t bytes = count <= SIZE_MAX / element_bytes ? count * element_bytes : SIZE_MAX;
    const dw_cuda_error error = check_range("destination", to, bytes, true);
    if (error == DW_CUDA_SUCCESS) {
        memcpy(to, element, element_bytes);
        for (size_t done = element_bytes; done < bytes; done *= 2) {
            memcpy((uint8_t *)to + done, to, done < bytes - done ? done : bytes - done);
        }
    }
    return error;
}

dw_cuda_error dw_cuda_fill_box(dw_cuda_pitched to, uint8_t byte, dw_cuda_extent extent)
{
    if (is_empty(extent)) {
        return DW_CUDA_SUCCESS;
    }
    const dw_cuda_copy_end end = {.memory = to};
    dw_cuda_error error = check_shape(&end, extent, DW_CUDA_INVALID_VALUE);
    if (error == DW_CUDA_SUCCESS) {
        error = check_range("destination", to.base, span_of(&to, extent), true);
    }
    for (size_t z = 0; error == DW_CUDA_SUCCESS && z < extent.z; z++) {
        for (size_t y = 0; y < extent.y; y++) {
            memset(row_of(&end, y, z), byte, extent.x);
        }
    }
    return error;
}
