/* Streams, events and callbacks. */
#include "cudart/device/streams.h"
#include "cudart/runtime/api.h"

#define STREAM(handle) dw_cuda_handle_of(handle, DW_CUDA_STREAM)

DW_API dw_cuda_error cudaStreamCreate(void **stream)
{
    return CALL(dw_cuda_create(stream, DW_CUDA_STREAM, 0, 0));
}

DW_API dw_cuda_error cudaStreamCreateWithFlags(void **stream, uint32_t flags)
{
    return CALL(dw_cuda_create(stream, DW_CUDA_STREAM, flags, 0));
}

DW_API dw_cuda_error cudaStreamCreateWithPriority(void **stream, uint32_t flags, int32_t priority)
{
    return CALL(dw_cuda_create(stream, DW_CUDA_STREAM, flags, priority));
}

DW_API dw_cuda_error cudaStreamDestroy(void *stream)
{
    return CALL(dw_cuda_destroy(stream, DW_CUDA_STREAM));
}

DW_API dw_cuda_error cudaStreamSynchronize(void *stream)
{
    return CALL_WAITING(DW_CUDA_IN(stream, DW_CUDA_SUCCESS));
}
ALSO_PTSZ(cudaStreamSynchronize);

DW_API dw_cuda_error cudaStreamQuery(void *stream)
{
    return CALL_WAITING(DW_CUDA_IN(stream, DW_CUDA_SUCCESS));
}
ALSO_PTSZ(cudaStreamQuery);

DW_API dw_cuda_error cudaStreamWaitEvent(void *stream, void *event)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_WITH(event, DW_CUDA_EVENT, DW_CUDA_SUCCESS)));
}
ALSO_PTSZ(cudaStreamWaitEvent);

DW_API dw_cuda_error cudaStreamGetFlags(void *stream, uint32_t *flags)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_ANSWER(flags, STREAM(stream)->flags)));
}
ALSO_PTSZ(cudaStreamGetFlags);

DW_API dw_cuda_error cudaStreamGetPriority(void *stream, int32_t *priority)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_ANSWER(priority, STREAM(stream)->priority)));
}
ALSO_PTSZ(cudaStreamGetPriority);

DW_API dw_cuda_error cudaStreamGetId(void *stream, uint64_t *id)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_ANSWER(id, STREAM(stream)->id)));
}
ALSO_PTSZ(cudaStreamGetId);

DW_API dw_cuda_error cudaStreamGetDevice(void *stream, int32_t *device)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_ANSWER(device, 0)));
}
ALSO_PTSZ(cudaStreamGetDevice);

/* No stream is ever capturing, and then only the status is set. */
DW_API dw_cuda_error cudaStreamIsCapturing(void *stream, uint32_t *status)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_ANSWER(status, 0)));
}
ALSO_PTSZ(cudaStreamIsCapturing);
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo);
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo_ptsz);
#if DW_CUDART_MAJOR == 12
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo_v2);
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo_v2_ptsz);
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo_v3);
DW_CUDA_ALIAS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo_v3_ptsz);
#endif

/* A stream's attributes, and the stream that managed memory belongs to, are hints. */
DW_API dw_cuda_error cudaStreamSetAttribute(void *stream)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_SUCCESS));
}
ALSO_PTSZ(cudaStreamSetAttribute);
DW_CUDA_ALIAS(cudaStreamSetAttribute, cudaStreamAttachMemAsync);
DW_CUDA_ALIAS(cudaStreamSetAttribute, cudaStreamAttachMemAsync_ptsz);

DW_API dw_cuda_error cudaLaunchHostFunc(void *stream, void (*function)(void *data), void *data)
{
    const dw_cuda_error error = CALL(DW_CUDA_IN(stream, dw_cuda_require(function != NULL)));
    if (error == DW_CUDA_SUCCESS && function != NULL && CALL_WAITING(error) == DW_CUDA_SUCCESS) {
        function(data);
    }
    return error;
}
ALSO_PTSZ(cudaLaunchHostFunc);

DW_API dw_cuda_error cudaStreamAddCallback(void *stream,
                                           void (*function)(void *stream, dw_cuda_error status,
                                                            void *data),
                                           void *data, uint32_t flags)
{
    const dw_cuda_error error =
        CALL(DW_CUDA_IN(stream, dw_cuda_require(function != NULL && flags == 0)));
    if (error == DW_CUDA_SUCCESS && function != NULL) {
        function(stream, DW_CUDA_CALL(dw_cuda_wait()), data);
    }
    return error;
}
ALSO_PTSZ(cudaStreamAddCallback);

DW_API dw_cuda_error cudaEventCreate(void **event)
{
    return CALL(dw_cuda_create(event, DW_CUDA_EVENT, 0, 0));
}

DW_API dw_cuda_error cudaEventCreateWithFlags(void **event, uint32_t flags)
{
    return CALL(dw_cuda_create(event, DW_CUDA_EVENT, flags, 0));
}

DW_API dw_cuda_error cudaEventDestroy(void *event)
{
    return CALL(dw_cuda_destroy(event, DW_CUDA_EVENT));
}

DW_API dw_cuda_error cudaEventRecord(void *event, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_record(event)));
}
ALSO_PTSZ(cudaEventRecord);
DW_CUDA_ALIAS(cudaEventRecord, cudaEventRecordWithFlags);
DW_CUDA_ALIAS(cudaEventRecord, cudaEventRecordWithFlags_ptsz);

DW_API dw_cuda_error cudaEventSynchronize(void *event)
{
    return CALL_WAITING(DW_CUDA_WITH(event, DW_CUDA_EVENT, DW_CUDA_SUCCESS));
}

DW_API dw_cuda_error cudaEventQuery(void *event)
{
    return CALL_WAITING(DW_CUDA_WITH(event, DW_CUDA_EVENT, DW_CUDA_SUCCESS));
}

DW_API dw_cuda_error cudaEventElapsedTime(float *milliseconds, void *start, void *end)
{
    return CALL(dw_cuda_elapsed(milliseconds, start, end));
}
#if DW_CUDART_MAJOR == 12
DW_CUDA_ALIAS(cudaEventElapsedTime, cudaEventElapsedTime_v2);
#endif
