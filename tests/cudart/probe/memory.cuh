/* Memory, variables, streams and events, used rightly and wrongly. */
#include <cstdlib>

#include "probe.h"

__device__ int counters[4] = {1, 2, 3, 4};
__constant__ int factor;
__managed__ int total = 7;

__global__ void accumulate(int *first, int *second)
{
    total += counters[3] * factor + *first;
    *second = total;
}

static void show_pointer(const char *name, const void *pointer)
{
    cudaPointerAttributes about = {};
    const cudaError_t error = cudaPointerGetAttributes(&about, pointer);
    printf("%s: error %d, type %d, device %d, device pointer %d, host pointer %d\n", name, error,
           about.type, about.device, about.devicePointer == pointer, about.hostPointer == pointer);
}

static void probe_allocation()
{
    int *device = nullptr, *pinned = nullptr, *managed = nullptr, *other = nullptr;
    int *plain = static_cast<int *>(aligned_alloc(4096, 8192));
    unsigned flags = 0;
    ASK(cudaMalloc(&device, 0));
    SHOW(device == nullptr);
    ASK(cudaMalloc(&device, size_t(1) << 40));
    ASK(cudaMalloc(&device, 4096));
    ASK(cudaMallocHost(&pinned, 4096));
    ASK(cudaMallocManaged(&managed, 0));
    ASK(cudaMallocManaged(&managed, 4096, 0));
    ASK(cudaMallocManaged(&managed, 4096));
    ASK(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    show_pointer("device", device + 1);
    show_pointer("pinned", pinned + 1);
    show_pointer("managed", managed + 1);
    show_pointer("managed variable", &total);
    show_pointer("plain", plain);
    ASK(cudaHostGetDevicePointer(&other, plain, 0));
    ASK(cudaHostUnregister(plain));
    ASK(cudaHostRegister(plain, 8192, cudaHostRegisterMapped));
    ASK(cudaHostRegister(plain, 4096, 0));
    ASK(cudaHostRegister(pinned, 4096, 0));
    ASK(cudaHostGetDevicePointer(&other, plain, 0));
    show_pointer("registered", plain);
    *pinned = 100;
    const int five = 5;
    ASK(cudaMemcpyToSymbol(factor, &five, sizeof five));
    ASK_LAUNCH(accumulate<<<1, 1>>>(pinned, other));
    ASK_LAUNCH(accumulate<<<1, 1>>>(other, managed));
    ASK(cudaDeviceSynchronize());
    SHOW(*plain);
    SHOW(*managed);
    SHOW(total);
    ASK(cudaFreeHost(plain));
    ASK(cudaHostUnregister(plain));
    ASK(cudaFree(plain));
    ASK(cudaFree(pinned));
    ASK(cudaFreeHost(device));
    ASK(cudaFree(device + 1));
    ASK(cudaFree(nullptr));
    ASK(cudaFreeHost(nullptr));
    ASK(cudaFree(device));
    ASK(cudaFree(device));
    ASK(cudaFree(managed));
    ASK(cudaFreeHost(pinned));
}

static void probe_copies()
{
    int *device = nullptr, host[2048] = {};
    size_t size = 0;
    cudaMalloc(&device, 4096);
    ASK(cudaMemcpy(device, host, 8192, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(host, device + 1, 4096, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
    ASK(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(device, device + 8, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(host, device, 4, cudaMemcpyHostToHost));
    ASK(cudaMemcpy(host, host + 8, 4, cudaMemcpyDefault));
    ASK(cudaMemset(device, 1, 8192));
    ASK(cudaMemset(host, 1, 4));
    ASK(cudaMemcpy2D(device, 16, host, 64, 32, 2, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(device, 16, host, 64, 32, 1, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(device, 2048, host, 64, 32, 3, cudaMemcpyHostToDevice));
    ASK(cudaMemset2D(device, 16, 0, 32, 2));
    ASK(cudaMemcpyToSymbol(counters, host, 16, 4));
    ASK(cudaMemcpyToSymbol(counters, host, 4, 0, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpyToSymbol(host, host, 4));
    ASK(cudaMemcpyFromSymbol(host, counters, 8, 8));
    SHOW(host[1]);
    ASK(cudaGetSymbolSize(&size, counters));
    SHOW(size);
    ASK(cudaMemcpyFromSymbol(host, total, 4));
    SHOW(host[0]);

    cudaMemcpy3DParms copy = {};
    ASK(cudaMalloc3D(&copy.dstPtr, make_cudaExtent(20, 4, 3)));
    SHOW(copy.dstPtr.pitch);
    ASK(cudaMemset3D(copy.dstPtr, 9, make_cudaExtent(20, 4, 3)));
    unsigned char bytes[12 * 6];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = static_cast<unsigned char>(i + 100);
    copy.srcPtr = make_cudaPitchedPtr(bytes, 8, 8, 3);
    copy.srcPos = make_cudaPos(2, 1, 1);
    copy.dstPos = make_cudaPos(1, 2, 0);
    copy.extent = make_cudaExtent(3, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    ASK(cudaMemcpy3D(&copy));
    ASK(cudaMemcpy2D(bytes, 6, copy.dstPtr.ptr, copy.dstPtr.pitch, 6, 12, cudaMemcpyDefault));
    for (unsigned char byte : bytes)
        printf("%d ", byte);
    printf("is the box\n");
}

static void probe_streams()
{
    cudaStream_t stream = nullptr;
    cudaEvent_t start = nullptr, end = nullptr, untimed = nullptr;
    float time = 0;
    int number = 0, *device = nullptr;
    ASK(cudaStreamCreateWithFlags(&stream, 4));
    ASK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -99));
    ASK(cudaStreamGetPriority(stream, &number));
    SHOW(number);
    ASK(cudaEventCreateWithFlags(&start, 64));
    ASK(cudaEventCreate(&start));
    ASK(cudaEventCreate(&end));
    ASK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    ASK(cudaEventQuery(start));
    ASK(cudaEventElapsedTime(&time, start, end));
    ASK(cudaEventRecord(nullptr, stream));
    ASK(cudaEventRecord(start, stream));
    ASK(cudaMallocAsync(&device, 64, stream));
    ASK(cudaMemsetAsync(device, 1, 64, stream));
    ASK(cudaMemcpyAsync(&number, device, 4, cudaMemcpyDefault, stream));
    ASK(cudaFreeAsync(device, stream));
    const cudaHostFn_t twice = [](void *data) { *static_cast<int *>(data) *= 2; };
    const cudaStreamCallback_t next = [](cudaStream_t, cudaError_t status, void *data) {
        *static_cast<int *>(data) += status + 1;
    };
    ASK(cudaLaunchHostFunc(stream, twice, &number));
    ASK(cudaStreamAddCallback(stream, next, &number, 0));
    ASK(cudaEventRecord(end, stream));
    ASK(cudaEventRecord(untimed, stream));
    ASK(cudaStreamWaitEvent(cudaStreamPerThread, end));
    ASK(cudaStreamSynchronize(stream));
    SHOW(number);
    ASK(cudaEventElapsedTime(&time, start, end));
    SHOW(time > 0);
    ASK(cudaEventElapsedTime(&time, start, untimed));
    ASK(cudaEventDestroy(start));
    ASK(cudaEventDestroy(nullptr));
    ASK(cudaStreamDestroy(stream));
    ASK(cudaStreamDestroy(nullptr));
}
