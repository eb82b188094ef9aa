/* Streams, events and memory pools. Work is done when it is submitted, so these only remember. */
#ifndef DW_CUDART_DEVICE_STREAMS_H
#define DW_CUDART_DEVICE_STREAMS_H

#include "cudart/device/call.h"

enum { DW_CUDA_HIGHEST_PRIORITY = -5, DW_CUDA_POOL_ATTRIBUTES = 5 };

typedef enum dw_cuda_handle_kind {
    DW_CUDA_STREAM,
    DW_CUDA_EVENT,
    DW_CUDA_POOL
} dw_cuda_handle_kind;

typedef struct dw_cuda_handle {
    struct dw_cuda_handle *next;
    dw_cuda_handle_kind kind;
    uint32_t flags;
    int32_t priority;
    uint64_t id;
    uint64_t recorded_ns; /* zero until an event is recorded */
    uint64_t settings[DW_CUDA_POOL_ATTRIBUTES];
} dw_cuda_handle;

DW_API dw_cuda_error dw_cuda_create(void **handle, dw_cuda_handle_kind kind, uint32_t flags,
                                    int32_t priority);
DW_API dw_cuda_error dw_cuda_destroy(void *handle, dw_cuda_handle_kind kind);
void dw_cuda_destroy_all(void);

/* NULL, with a finding, unless it is a live handle of this kind or a default stream. */
DW_API dw_cuda_handle *dw_cuda_handle_of(void *handle, dw_cuda_handle_kind kind);

/* Evaluates `work`, a dw_cuda_error, if the handle is good. */
#define DW_CUDA_WITH(handle, kind, work)                                                           \
    (dw_cuda_handle_of(handle, kind) != NULL ? (work) : DW_CUDA_INVALID_RESOURCE_HANDLE)
#define DW_CUDA_IN(stream, work) DW_CUDA_WITH(stream, DW_CUDA_STREAM, work)

DW_API void *dw_cuda_default_pool(void);

DW_API dw_cuda_error dw_cuda_record(void *event);

/* The host's time between two records. */
DW_API dw_cuda_error dw_cuda_elapsed(float *milliseconds, void *start, void *end);

#endif
