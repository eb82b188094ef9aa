/* Copies and fills, and the variables that they may name. */
#include "cudart/device/memory.h"
#include "cudart/device/programs.h"
#include "cudart/device/properties.h"
#include "cudart/device/streams.h"
#include "cudart/runtime/api.h"

DW_API dw_cuda_error cudaMemcpy(void *to, const void *from, size_t bytes,
                                dw_cuda_direction direction)
{
    return CALL_WAITING(dw_cuda_copy(to, from, bytes, direction));
}
ALSO_PTDS(cudaMemcpy);

DW_API dw_cuda_error cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                     dw_cuda_direction direction, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_copy(to, from, bytes, direction)));
}
ALSO_PTSZ(cudaMemcpyAsync);

DW_API dw_cuda_error cudaMemcpyPeer(void *to, int32_t to_device, const void *from,
                                    int32_t from_device, size_t bytes)
{
    return CALL(DW_CUDA_ON(to_device | from_device,
                           dw_cuda_copy(to, from, bytes, DW_CUDA_DEVICE_TO_DEVICE)));
}
DW_CUDA_ALIAS(cudaMemcpyPeer, cudaMemcpyPeerAsync);

static dw_cuda_error copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t width, size_t rows, dw_cuda_direction direction)
{
    const dw_cuda_copy_3d copy = {.from.memory = {(void *)from, from_pitch, width, rows},
                                  .to.memory = {to, to_pitch, width, rows},
                                  .extent = {width, rows, 1},
                                  .direction = direction};
    return dw_cuda_copy_box(&copy);
}

DW_API dw_cuda_error cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                  size_t width, size_t rows, dw_cuda_direction direction)
{
    return CALL_WAITING(copy_rows(to, to_pitch, from, from_pitch, width, rows, direction));
}
ALSO_PTDS(cudaMemcpy2D);

DW_API dw_cuda_error cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from,
                                       size_t from_pitch, size_t width, size_t rows,
                                       dw_cuda_direction direction, void *stream)
{
    return CALL(
        DW_CUDA_IN(stream, copy_rows(to, to_pitch, from, from_pitch, width, rows, direction)));
}
ALSO_PTSZ(cudaMemcpy2DAsync);

DW_API dw_cuda_error cudaMemcpy3D(const dw_cuda_copy_3d *copy)
{
    return CALL_WAITING(dw_cuda_copy_box(copy));
}
ALSO_PTDS(cudaMemcpy3D);

DW_API dw_cuda_error cudaMemcpy3DAsync(const dw_cuda_copy_3d *copy, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_copy_box(copy)));
}
ALSO_PTSZ(cudaMemcpy3DAsync);

DW_API dw_cuda_error cudaMemset(void *to, int32_t value, size_t bytes)
{
    const uint8_t byte = (uint8_t)value;
    return CALL(dw_cuda_fill(to, &byte, 1, bytes));
}
ALSO_PTDS(cudaMemset);

DW_API dw_cuda_error cudaMemsetAsync(void *to, int32_t value, size_t bytes, void *stream)
{
    const uint8_t byte = (uint8_t)value;
    return CALL(DW_CUDA_IN(stream, dw_cuda_fill(to, &byte, 1, bytes)));
}
ALSO_PTSZ(cudaMemsetAsync);

static dw_cuda_error fill_rows(void *to, size_t pitch, int32_t value, size_t width, size_t rows)
{
    return dw_cuda_fill_box((dw_cuda_pitched){to, pitch, width, rows}, (uint8_t)value,
                            (dw_cuda_extent){width, rows, 1});
}

DW_API dw_cuda_error cudaMemset2D(void *to, size_t pitch, int32_t value, size_t width, size_t rows)
{
    return CALL(fill_rows(to, pitch, value, width, rows));
}
ALSO_PTDS(cudaMemset2D);

DW_API dw_cuda_error cudaMemset2DAsync(void *to, size_t pitch, int32_t value, size_t width,
                                       size_t rows, void *stream)
{
    return CALL(DW_CUDA_IN(stream, fill_rows(to, pitch, value, width, rows)));
}
ALSO_PTSZ(cudaMemset2DAsync);

DW_API dw_cuda_error cudaMemset3D(dw_cuda_pitched to, int32_t value, dw_cuda_extent extent)
{
    return CALL(dw_cuda_fill_box(to, (uint8_t)value, extent));
}
ALSO_PTDS(cudaMemset3D);

DW_API dw_cuda_error cudaMemset3DAsync(dw_cuda_pitched to, int32_t value, dw_cuda_extent extent,
                                       void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_fill_box(to, (uint8_t)value, extent)));
}
ALSO_PTSZ(cudaMemset3DAsync);

/* `usual` is the direction in which the other end is on the host. */
static dw_cuda_error copy_symbol(const void *symbol, size_t offset, void *other, size_t bytes,
                                 dw_cuda_direction direction, dw_cuda_direction usual)
{
    void *base = NULL;
    const dw_cuda_error error = dw_cuda_find_variable(symbol, &base, NULL);
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    if (direction < DW_CUDA_DEVICE_TO_DEVICE && direction != usual) {
        return dw_cuda_refuse(dw_cuda_misuse(DW_CUDA_INVALID_MEMCPY_DIRECTION),
                              "is given a direction that puts the variable on the host");
    }
    void *place = (void *)((uintptr_t)base + offset);
    return usual == DW_CUDA_HOST_TO_DEVICE ? dw_cuda_copy(place, other, bytes, direction)
                                           : dw_cuda_copy(other, place, bytes, direction);
}

DW_API dw_cuda_error cudaMemcpyToSymbol(const void *symbol, void *from, size_t bytes, size_t offset,
                                        dw_cuda_direction direction)
{
    return CALL_WAITING(
        copy_symbol(symbol, offset, from, bytes, direction, DW_CUDA_HOST_TO_DEVICE));
}
ALSO_PTDS(cudaMemcpyToSymbol);

DW_API dw_cuda_error cudaMemcpyToSymbolAsync(const void *symbol, void *from, size_t bytes,
                                             size_t offset, dw_cuda_direction direction,
                                             void *stream)
{
    return CALL(DW_CUDA_IN(
        stream, copy_symbol(symbol, offset, from, bytes, direction, DW_CUDA_HOST_TO_DEVICE)));
}
ALSO_PTSZ(cudaMemcpyToSymbolAsync);

DW_API dw_cuda_error cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                          dw_cuda_direction direction)
{
    return CALL_WAITING(copy_symbol(symbol, offset, to, bytes, direction, DW_CUDA_DEVICE_TO_HOST));
}
ALSO_PTDS(cudaMemcpyFromSymbol);

DW_API dw_cuda_error cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes,
                                               size_t offset, dw_cuda_direction direction,
                                               void *stream)
{
    return CALL(DW_CUDA_IN(
        stream, copy_symbol(symbol, offset, to, bytes, direction, DW_CUDA_DEVICE_TO_HOST)));
}
ALSO_PTSZ(cudaMemcpyFromSymbolAsync);

DW_API dw_cuda_error cudaGetSymbolAddress(void **address, const void *symbol)
{
    return CALL(address != NULL ? dw_cuda_find_variable(symbol, address, NULL)
                                : DW_CUDA_INVALID_VALUE);
}

DW_API dw_cuda_error cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    return CALL(bytes != NULL ? dw_cuda_find_variable(symbol, NULL, bytes) : DW_CUDA_INVALID_VALUE);
}
