/* Kernels' attributes and occupancy, launches that are refused, and launches that fault. */
#include <cassert>

#include "probe.h"

__global__ void plain()
{
}

__global__ void __launch_bounds__(128) bounded()
{
}

__global__ void __cluster_dims__(2, 1, 1) paired()
{
}

__global__ void with_shared(int *out)
{
    __shared__ int tile[2500];
    tile[threadIdx.x] = 1;
    asm volatile("bar.sync 6;" ::: "memory");
    if (out != nullptr)
        *out = tile[*out];
}

__global__ void with_registers(volatile float *values)
{
    if (values == nullptr)
        return;
    float kept[100];
#pragma unroll
    for (int i = 0; i < 100; i++)
        kept[i] = values[i];
#pragma unroll
    for (int i = 0; i < 100; i++)
        values[i] = kept[99 - i];
}

enum class fault { address, alignment, trap, assertion, shared };

__global__ void faulty(fault which, char *device, int offset)
{
    extern __shared__ int dynamic[];
    if (which == fault::trap)
        __trap();
    assert(which != fault::assertion);
    if (which == fault::shared)
        *reinterpret_cast<int *>(device) = dynamic[offset];
    else
        *reinterpret_cast<volatile int *>(device + offset) = 1;
}

template <typename Kernel> static void show_kernel(const char *name, Kernel kernel)
{
    cudaFuncAttributes a = {};
    cudaFuncGetAttributes(&a, kernel);
    printf("%s: shared %zu + %d, local %zu, threads %d, registers %d, versions %d %d, carveout %d, "
           "cluster %d %dx%dx%d %d %d\n",
           name, a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, a.localSizeBytes,
           a.maxThreadsPerBlock, a.numRegs, a.ptxVersion, a.binaryVersion, a.preferredShmemCarveout,
           a.clusterDimMustBeSet, a.requiredClusterWidth, a.requiredClusterHeight,
           a.requiredClusterDepth, a.clusterSchedulingPolicyPreference,
           a.nonPortableClusterSizeAllowed);
    for (size_t bytes : {0, 7000, 32000, 49153, 115712, 115713}) {
        printf("%s with %zu bytes, blocks:", name, bytes);
        for (int threads : {0, 1, 65, 128, 288, 512, 544, 1024, 1025}) {
            int blocks = 0;
            const cudaError_t error =
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, bytes);
            printf(" %d", error == cudaSuccess ? blocks : -error);
        }
        printf("\n");
    }
    printf("%s, spare bytes:", name);
    for (int blocks : {0, 1, 2, 5, 9, 40}) {
        size_t bytes = 0;
        const cudaError_t error =
            cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, kernel, blocks, 64);
        printf(" %d", error == cudaSuccess ? static_cast<int>(bytes) : -error);
    }
    printf("\n");
}

struct clustered {
    cudaLaunchAttribute attribute = {};
    cudaLaunchConfig_t config = {};

    clustered(unsigned blocks, unsigned cluster, unsigned threads = 32, size_t bytes = 0)
    {
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {cluster, 1, 1};
        config = {dim3(blocks), dim3(threads), bytes, nullptr, &attribute, 1};
    }
};

static cudaError_t launch(void (*kernel)(), unsigned blocks, unsigned cluster)
{
    const clustered shape(blocks, cluster);
    return cudaLaunchKernelEx(&shape.config, kernel);
}

static void show_clusters(unsigned threads, size_t bytes)
{
    printf("%u threads and %zu bytes, clusters:", threads, bytes);
    int count = 0;
    for (unsigned size = 0; size <= 17; size++) {
        const clustered shape(size > 0 ? size * 4 : 4, size, threads, bytes);
        const cudaError_t error = cudaOccupancyMaxActiveClusters(&count, plain, &shape.config);
        printf(" %d", error == cudaSuccess ? count : -error);
    }
    const clustered shape(64, 2, threads, bytes);
    const cudaError_t error = cudaOccupancyMaxPotentialClusterSize(&count, plain, &shape.config);
    printf("; largest %d\n", error == cudaSuccess ? count : -error);
}

static void probe_occupancy()
{
    show_kernel("plain", plain);
    show_kernel("bounded", bounded);
    show_kernel("paired", paired);
    show_kernel("with_shared", with_shared);
    show_kernel("with_registers", with_registers);
    show_clusters(1024, 0);
    show_clusters(1024, 200000);
    ASK(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
    ASK(cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    show_kernel("plain, opted in", plain);
    show_clusters(384, 200000);
    show_clusters(1024, 0);
    show_clusters(512, 0);
    show_clusters(128, 0);
    for (int percent : {0, 25, 50}) {
        ASK(cudaFuncSetAttribute(plain, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
        show_kernel("plain, carved", plain);
    }
}

static void probe_launches()
{
    const cudaFuncAttribute dynamic = cudaFuncAttributeMaxDynamicSharedMemorySize;
    ASK_LAUNCH(plain<<<0, 1>>>());
    ASK_LAUNCH(plain<<<1, dim3(1, 0)>>>());
    ASK_LAUNCH(plain<<<1, 1025>>>());
    ASK_LAUNCH(plain<<<1, dim3(1, 1, 65)>>>());
    ASK_LAUNCH(plain<<<dim3(1, 65536), 1>>>());
    ASK_LAUNCH(bounded<<<1, 129>>>());
    ASK_LAUNCH(with_registers<<<1, 1024>>>(nullptr));
    ASK_LAUNCH(plain<<<1, 1, 49152>>>());
    ASK_LAUNCH(plain<<<1, 1, 49153>>>());
    ASK_LAUNCH(with_shared<<<1, 32, 39153>>>(nullptr));
    ASK(cudaFuncSetAttribute(plain, dynamic, 232449));
    ASK(cudaFuncSetAttribute(with_shared, dynamic, 222449));
    ASK(cudaFuncSetAttribute(with_shared, dynamic, 222448));
    ASK(cudaFuncSetAttribute(plain, dynamic, 100000));
    ASK_LAUNCH(plain<<<1, 1, 100000>>>());
    ASK_LAUNCH(plain<<<1, 1, 100001>>>());
    ASK(cudaFuncSetAttribute(plain, dynamic, 100));
    ASK_LAUNCH(plain<<<1, 1, 101>>>());
    ASK(cudaFuncSetAttribute(plain, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    ASK(cudaFuncSetAttribute(paired, cudaFuncAttributeRequiredClusterWidth, 4));
    ASK_LAUNCH(paired<<<2, 1>>>());
    ASK_LAUNCH(paired<<<3, 1>>>());
    ASK(launch(paired, 4, 4));
    ASK(launch(paired, 4, 2));
    ASK(launch(plain, 4, 0));
    ASK(launch(plain, 4, 3));
    ASK(launch(plain, 16, 16));
    ASK(cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    ASK(launch(plain, 16, 16));
    ASK(launch(plain, 17, 17));
    ASK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(plain), 2, 1024, nullptr));
    ASK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(plain), 265, 1024, nullptr));
    ASK(cudaLaunchKernel(static_cast<void *>(nullptr), 1, 1, nullptr));
    ASK(cudaLaunchKernel(reinterpret_cast<void *>(launch), 1, 1, nullptr));
    ASK(cudaDeviceSynchronize());
}

template <fault which, int offset> static void probe_fault()
{
    char *device = nullptr;
    cudaMalloc(&device, 64);
    faulty<<<1, 1>>>(which, which == fault::address ? nullptr : device, offset);
    ASK(cudaDeviceSynchronize());
}

static void probe_after_a_fault()
{
    probe_fault<fault::address, 0>();
    int number = 0, *device = nullptr;
    cudaEvent_t event = nullptr;
    ASK(cudaGetLastError());
    ASK(cudaGetLastError());
    ASK(cudaPeekAtLastError());
    ASK(cudaMalloc(&device, 4));
    ASK(cudaEventCreate(&event));
    ASK_LAUNCH(plain<<<1, 1>>>());
    ASK(cudaGetDevice(&number));
    ASK(cudaSetDevice(0));
    ASK(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    ASK(cudaDeviceReset());
    ASK(cudaGetLastError());
    ASK(cudaMalloc(&device, 4));
    ASK(cudaDeviceSynchronize());
}
