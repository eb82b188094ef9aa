/* The driver's calls on streams and events. */
#include "cudart/device/streams.h"
#include "cudart/driver/api.h"

DW_API dw_cuda_error cuStreamCreate(void **stream, uint32_t flags)
{
    return CALL(dw_cuda_create(stream, DW_CUDA_STREAM, flags, 0));
}

DW_API dw_cuda_error cuStreamCreateWithPriority(void **stream, uint32_t flags, int32_t priority)
{
    return CALL(dw_cuda_create(stream, DW_CUDA_STREAM, flags, priority));
}

DW_API dw_cuda_error cuStreamDestroy_v2(void *stream)
{
    return CALL(dw_cuda_destroy(stream, DW_CUDA_STREAM));
}

DW_API dw_cuda_error cuStreamSynchronize(void *stream)
{
    return CALL_WAITING(DW_CUDA_IN(stream, DW_CUDA_SUCCESS));
}
ALSO_PTSZ(cuStreamSynchronize);
DW_CUDA_ALIAS(cuStreamSynchronize, cuStreamQuery);
DW_CUDA_ALIAS(cuStreamSynchronize, cuStreamQuery_ptsz);

DW_API dw_cuda_error cuStreamWaitEvent(void *stream, void *event)
{
    return CALL(DW_CUDA_IN(stream, DW_CUDA_WITH(event, DW_CUDA_EVENT, DW_CUDA_SUCCESS)));
}
ALSO_PTSZ(cuStreamWaitEvent);

DW_API dw_cuda_error cuEventCreate(void **event, uint32_t flags)
{
    return CALL(dw_cuda_create(event, DW_CUDA_EVENT, flags, 0));
}

DW_API dw_cuda_error cuEventDestroy_v2(void *event)
{
    return CALL(dw_cuda_destroy(event, DW_CUDA_EVENT));
}

DW_API dw_cuda_error cuEventRecord(void *event, void *stream)
{
    return CALL(DW_CUDA_IN(stream, dw_cuda_record(event)));
}
ALSO_PTSZ(cuEventRecord);

DW_API dw_cuda_error cuEventSynchronize(void *event)
{
    return CALL_WAITING(DW_CUDA_WITH(event, DW_CUDA_EVENT, DW_CUDA_SUCCESS));
}
DW_CUDA_ALIAS(cuEventSynchronize, cuEventQuery);

DW_API dw_cuda_error cuEventElapsedTime(float *milliseconds, void *start, void *end)
{
    return CALL(dw_cuda_elapsed(milliseconds, start, end));
}
DW_CUDA_ALIAS(cuEventElapsedTime, cuEventElapsedTime_v2);
