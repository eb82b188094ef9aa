#include "identify.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* Only NVML knows the driver's release. It comes with the driver, so it cannot be linked with. */
static bool ask_nvml(char *release, unsigned size)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (library == NULL) {
        return false;
    }
    int (*initialise)(void) = NULL;
    int (*get_release)(char *, unsigned) = NULL;
    *(void **)&initialise = dlsym(library, "nvmlInit_v2");
    *(void **)&get_release = dlsym(library, "nvmlSystemGetDriverVersion");
    return initialise != NULL && get_release != NULL && initialise() == 0 &&
           get_release(release, size) == 0;
}

static const char *driver_release(void)
{
    static char release[80];
    int cuda = 0;
    if (!ask_nvml(release, sizeof release) && cudaDriverGetVersion(&cuda) == cudaSuccess) {
        snprintf(release, sizeof release, "for CUDA %d.%d", cuda / 1000, cuda % 1000 / 10);
    }
    return release;
}

bool identify_gpu(recording_origin *origin)
{
    static struct cudaDeviceProp gpu;
    const cudaError_t error = cudaGetDeviceProperties(&gpu, 0);
    if (error != cudaSuccess) {
        fprintf(stderr, "difftest: no usable GPU: %s\n", cudaGetErrorString(error));
        return false;
    }
    if (gpu.major != 9 || strcmp(DIFFTEST_TARGET, "90a") != 0) {
        fprintf(stderr, "difftest: this needs a Hopper GPU and code for sm_90a, not %s and sm_%s\n",
                gpu.name, DIFFTEST_TARGET);
        return false;
    }
    origin->gpu = gpu.name;
    origin->driver = driver_release();
    origin->nvcc = DIFFTEST_NVCC;
    origin->target = "sm_" DIFFTEST_TARGET;
    return true;
}
