/* cudaDeviceProp, whose fields differ between the major versions. */
#ifndef DW_CUDART_RUNTIME_PROPERTIES_H
#define DW_CUDART_RUNTIME_PROPERTIES_H

#include <stddef.h>
#include <stdint.h>

#if DW_CUDART_MAJOR == 12
#define DW_CUDART_12(field) field
#define DW_CUDART_13(field)
#else
#define DW_CUDART_12(field)
#define DW_CUDART_13(field) field
#endif

/* X(type, CUDA's name, the cudaDeviceAttr of each element), in the struct's order. */
/* clang-format off */
#define DW_CUDART_PROPERTIES(X) \
    X(size_t, sharedMemPerBlock, 8) X(int32_t, regsPerBlock, 12) X(int32_t, warpSize, 10) \
    X(size_t, memPitch, 11) X(int32_t, maxThreadsPerBlock, 1) X(int32_t, maxThreadsDim, 2, 3, 4) \
    X(int32_t, maxGridSize, 5, 6, 7) DW_CUDART_12(X(int32_t, clockRate, 13)) \
    X(size_t, totalConstMem, 9) X(int32_t, major, 75) X(int32_t, minor, 76) \
    X(size_t, textureAlignment, 14) X(size_t, texturePitchAlignment, 51) \
    DW_CUDART_12(X(int32_t, deviceOverlap, 15)) X(int32_t, multiProcessorCount, 16) \
    DW_CUDART_12(X(int32_t, kernelExecTimeoutEnabled, 17)) X(int32_t, integrated, 18) \
    X(int32_t, canMapHostMemory, 19) DW_CUDART_12(X(int32_t, computeMode, 20)) \
    X(int32_t, maxTexture1D, 21) X(int32_t, maxTexture1DMipmap, 77) \
    DW_CUDART_12(X(int32_t, maxTexture1DLinear, 69)) X(int32_t, maxTexture2D, 22, 23) \
    X(int32_t, maxTexture2DMipmap, 73, 74) X(int32_t, maxTexture2DLinear, 70, 71, 72) \
    X(int32_t, maxTexture2DGather, 45, 46) X(int32_t, maxTexture3D, 24, 25, 26) \
    X(int32_t, maxTexture3DAlt, 47, 48, 49) X(int32_t, maxTextureCubemap, 52) \
    X(int32_t, maxTexture1DLayered, 42, 43) X(int32_t, maxTexture2DLayered, 27, 28, 29) \
    X(int32_t, maxTextureCubemapLayered, 53, 54) X(int32_t, maxSurface1D, 55) \
    X(int32_t, maxSurface2D, 56, 57) X(int32_t, maxSurface3D, 58, 59, 60) \
    X(int32_t, maxSurface1DLayered, 61, 62) X(int32_t, maxSurface2DLayered, 63, 64, 65) \
    X(int32_t, maxSurfaceCubemap, 66) X(int32_t, maxSurfaceCubemapLayered, 67, 68) \
    X(size_t, surfaceAlignment, 30) X(int32_t, concurrentKernels, 31) X(int32_t, ECCEnabled, 32) \
    X(int32_t, pciBusID, 33) X(int32_t, pciDeviceID, 34) X(int32_t, pciDomainID, 50) \
    X(int32_t, tccDriver, 35) X(int32_t, asyncEngineCount, 40) X(int32_t, unifiedAddressing, 41) \
    DW_CUDART_12(X(int32_t, memoryClockRate, 36)) X(int32_t, memoryBusWidth, 37) \
    X(int32_t, l2CacheSize, 38) X(int32_t, persistingL2CacheMaxSize, 108) \
    X(int32_t, maxThreadsPerMultiProcessor, 39) X(int32_t, streamPrioritiesSupported, 78) \
    X(int32_t, globalL1CacheSupported, 79) X(int32_t, localL1CacheSupported, 80) \
    X(size_t, sharedMemPerMultiprocessor, 81) X(int32_t, regsPerMultiprocessor, 82) \
    X(int32_t, managedMemory, 83) X(int32_t, isMultiGpuBoard, 84) \
    X(int32_t, multiGpuBoardGroupID, 85) X(int32_t, hostNativeAtomicSupported, 86) \
    DW_CUDART_12(X(int32_t, singleToDoublePrecisionPerfRatio, 87)) \
    X(int32_t, pageableMemoryAccess, 88) X(int32_t, concurrentManagedAccess, 89) \
    X(int32_t, computePreemptionSupported, 90) X(int32_t, canUseHostPointerForRegisteredMem, 91) \
    X(int32_t, cooperativeLaunch, 95) DW_CUDART_12(X(int32_t, cooperativeMultiDeviceLaunch, 96)) \
    X(size_t, sharedMemPerBlockOptin, 97) X(int32_t, pageableMemoryAccessUsesHostPageTables, 100) \
    X(int32_t, directManagedMemAccessFromHost, 101) X(int32_t, maxBlocksPerMultiProcessor, 106) \
    X(int32_t, accessPolicyMaxWindowSize, 109) X(size_t, reservedSharedMemPerBlock, 111) \
    X(int32_t, hostRegisterSupported, 99) X(int32_t, sparseCudaArraySupported, 112) \
    X(int32_t, hostRegisterReadOnlySupported, 113) \
    X(int32_t, timelineSemaphoreInteropSupported, 114) X(int32_t, memoryPoolsSupported, 115) \
    X(int32_t, gpuDirectRDMASupported, 116) X(int32_t, gpuDirectRDMAFlushWritesOptions, 117) \
    X(int32_t, gpuDirectRDMAWritesOrdering, 118) X(int32_t, memoryPoolSupportedHandleTypes, 119) \
    X(int32_t, deferredMappingCudaArraySupported, 121) X(int32_t, ipcEventSupported, 125) \
    X(int32_t, clusterLaunch, 120) X(int32_t, unifiedFunctionPointers, 129) \
    DW_CUDART_13(X(int32_t, deviceNumaConfig, 130)) DW_CUDART_13(X(int32_t, deviceNumaId, 131)) \
    DW_CUDART_13(X(int32_t, mpsEnabled, 133)) DW_CUDART_13(X(int32_t, hostNumaId, 134)) \
    DW_CUDART_13(X(int32_t, gpuPciDeviceID, 139)) \
    DW_CUDART_13(X(int32_t, gpuPciSubsystemID, 140)) \
    DW_CUDART_13(X(int32_t, hostNumaMultinodeIpcSupported, 143))
/* clang-format on */

#define DW_CUDART_FOURTH(a, b, c, d, ...) d
#define DW_CUDART_FIELD(type, name, ...) type name[DW_CUDART_FOURTH(__VA_ARGS__, 3, 2, 1, 0)];

typedef struct dw_cudart_properties {
    char name[256];
    char uuid[16];
    char luid[8];
    uint32_t luidDeviceNodeMask;
    size_t totalGlobalMem;
    DW_CUDART_PROPERTIES(DW_CUDART_FIELD)
    int32_t reserved[DW_CUDART_MAJOR == 12 ? 63 : 56];
} dw_cudart_properties;

#endif
