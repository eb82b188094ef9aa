/* The device's attributes and properties, and the errors' names. */
#include "cudart/runtime/properties.h"
#include "probe.h"

/* Where the card sits, and which one it is. */
static bool is_of_the_machine(int attribute)
{
    return attribute == 33 || attribute == 34 || attribute == 50 || attribute == 134 ||
           attribute == 140;
}

static void show_property(const char *name, const void *field, size_t element_bytes, size_t bytes,
                          int attribute, ...)
{
    if (is_of_the_machine(attribute))
        return;
    printf("%s =", name);
    for (size_t i = 0; i < bytes / element_bytes; i++) {
        printf(" %zu", element_bytes == sizeof(size_t) ? static_cast<const size_t *>(field)[i]
                                                       : static_cast<const unsigned *>(field)[i]);
    }
    printf("\n");
}

static void probe_device()
{
    for (int attribute = 0; attribute < 150; attribute++) {
        int value = 0;
        const cudaError_t error = cudaDeviceGetAttribute(&value, cudaDeviceAttr(attribute), 0);
        if (!is_of_the_machine(attribute))
            printf("attribute %d: %d, error %d\n", attribute, value, error);
    }
    cudaDeviceProp all;
    ASK(cudaGetDeviceProperties(&all, 1));
    ASK(cudaGetDeviceProperties(&all, 0));
    SHOW(all.totalGlobalMem);
#define PROPERTY(type, name, ...)                                                                  \
    show_property(#name, &all.name, sizeof(type), sizeof all.name, __VA_ARGS__);
    DW_CUDART_PROPERTIES(PROPERTY)
    for (int limit = 0; limit < 8; limit++) {
        size_t value = 0;
        const cudaError_t error = cudaDeviceGetLimit(&value, cudaLimit(limit));
        printf("limit %d: %zu, error %d\n", limit, value, error);
    }
    int number = 0, other = 0;
    unsigned flags = 0;
    ASK(cudaSetDevice(1));
    ASK(cudaPeekAtLastError());
    ASK(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    ASK(cudaGetLastError());
    ASK(cudaGetLastError());
    ASK(cudaGetDeviceCount(nullptr));
    ASK(cudaDeviceCanAccessPeer(&number, 0, 0));
    ASK(cudaDeviceEnablePeerAccess(0, 0));
    ASK(cudaDeviceGetStreamPriorityRange(&number, &other));
    SHOW(number);
    SHOW(other);
    cudaRuntimeGetVersion(&number);
    SHOW(number);
}

static void show_error(int code)
{
    const char *name = "", *text = "";
    const CUresult known = cuGetErrorName(CUresult(code), &name);
    cuGetErrorString(CUresult(code), &text);
    printf("error %d: %s, %s; %s, %s\n", code, cudaGetErrorName(cudaError_t(code)),
           cudaGetErrorString(cudaError_t(code)), known == CUDA_SUCCESS ? name : "-",
           known == CUDA_SUCCESS ? text : "-");
}

static void probe_errors()
{
    for (int code : {0,   1,   2,   3,   4,   9,   12,  13,  17,  21,  35,  52,  98,  100,
                     101, 200, 201, 209, 215, 218, 301, 400, 500, 600, 700, 701, 702, 705,
                     710, 712, 713, 715, 716, 717, 719, 720, 801, 912, 999, 998})
        show_error(code);
}
