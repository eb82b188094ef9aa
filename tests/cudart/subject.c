/* Does what a program built by nvcc does, so that the stand-ins are tested without nvcc. Its
 * argument chooses what, and it prints the results of its calls. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cudart/abi.h"
#include "images.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__cudaRegisterFatBinary(const dw_cuda_wrapper *wrapper);
void __cudaRegisterFunction(void *program, const void *host, const char *device, const char *name);
void __cudaUnregisterFatBinary(void *program);
/* NOLINTEND(bugprone-reserved-identifier) */
int cudaMalloc(void **base, size_t bytes);
int cudaFree(void *base);
int cudaMemcpy(void *to, const void *from, size_t bytes, dw_cuda_direction direction);
int cudaLaunchKernel(const void *kernel, dw_dim3 grid, dw_dim3 block, void **parameters,
                     size_t shared_bytes, void *stream);
int cudaDeviceSynchronize(void);
int cudaGraphCreate(void **graph, unsigned flags);
int cuGetExportTable(const void **table, const void *id);

static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                          ".entry store(.param .u64 out)\n"
                          "{\n"
                          "    .reg .b32 %r;\n"
                          "    .reg .b64 %p;\n"
                          "    ld.param.u64 %p, [out];\n"
                          "    mov.u32 %r, %tid.x;\n"
                          "    add.u32 %r, %r, 42;\n"
                          "    st.global.u32 [%p], %r;\n"
                          "    ret;\n"
                          "}\n";

static const char *mode;
static buffer fatbin;
static const dw_cuda_wrapper wrapper = {DW_CUDA_WRAPPER_MAGIC, 1, fatbin.data, NULL};
static void *program;

static bool is(const char *name)
{
    return strcmp(mode, name) == 0;
}

static void register_kernel(void)
{
    const buffer cubin = make_cubin((dw_cubin_usage){128, 0, 0});
    add_image(&fatbin, DW_IMAGE_CUBIN, 901, PLAIN, bytes_of(&cubin));
    if (!is("no-ptx"))
        add_image(&fatbin, DW_IMAGE_PTX, is("newer-ptx") ? 1000 : 800, PLAIN, text_bytes(ptx));
    if (is("corrupt"))
        put(&fatbin, FIRST_ENTRY + 4, 0, 4);
    program = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(program, ptx, "store", "store");
}

static void store(uint32_t threads, size_t offset)
{
    void *device = NULL;
    int value = 0;
    cudaMalloc(&device, sizeof value); /* @allocation */
    uintptr_t place = (uintptr_t)device + offset;
    const int launched = cudaLaunchKernel(ptx, (dw_dim3){1, 1, 1}, (dw_dim3){threads, 1, 1},
                                          (void *[]){&place}, 0, NULL);
    const int waited = cudaDeviceSynchronize();
    const size_t bytes = is("long-copy") ? 2 * sizeof value : sizeof value;
    const int copied = cudaMemcpy(&value, device, bytes, DW_CUDA_DEVICE_TO_HOST); /* @copy */
    printf("%d %d %d %d\n", launched, waited, copied, threads == 1 ? value : 0);
    cudaFree(device);
}

static void *store_once(void *unused)
{
    store(1, 0);
    return unused;
}

static void store_from_threads(void)
{
    pthread_t threads[8];
    size_t started = 0;
    while (started < 8 && pthread_create(&threads[started], NULL, store_once, NULL) == 0)
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

/* Programs free memory in destructors that run after their kernels are gone. */
static void clean_up(void)
{
    void *device = NULL;
    __cudaUnregisterFatBinary(program);
    if (!is("overrun") && (cudaMalloc(&device, 4) != 0 || cudaFree(device) != 0))
        abort();
}

int main(int count, char **words)
{
    mode = count > 1 ? words[1] : "";
    register_kernel();
    atexit(clean_up);
    void *handle = NULL;
    if (is("graph"))
        printf("%d\n", cudaGraphCreate(&handle, 0));
    else if (is("static"))
        printf("%d\n", cuGetExportTable((const void **)&handle, NULL));
    else if (is("threads"))
        store_from_threads();
    else if (!is("idle"))
        store(is("race") ? 2 : is("large-block") ? 1024 : 1, is("overrun") ? 4 : 0);
    return 0;
}
