/* The driver's functions, beside the runtime's. */
#include "probe.h"

static const char ptx[] = R"(
.version 8.0
.target sm_80
.address_size 64
.global .u32 addend = 5;
.visible .entry add(.param .u32 value, .param .u64 out)
{
    .reg .b32 %r<2>;
    .reg .b64 %p;
    ld.param.u32 %r0, [value];
    ld.param.u64 %p, [out];
    ld.global.u32 %r1, [addend];
    add.u32 %r0, %r0, %r1;
    st.u32 [%p], %r0;
    ret;
}
)";

static void probe_modules()
{
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    CUfunction add = nullptr;
    CUdeviceptr out = 0, variable = 0;
    size_t bytes = 0;
    int value = 30;
    ASK_DRIVER(cuInit(0));
    ASK_DRIVER(cuDevicePrimaryCtxRetain(&context, 0));
    ASK_DRIVER(cuCtxSetCurrent(context));
    ASK_DRIVER(cuMemAlloc(&out, 0));
    ASK_DRIVER(cuMemAlloc(&out, 64));
    ASK_DRIVER(cuModuleLoad(&module, "no such file"));
    ASK_DRIVER(cuModuleLoadData(&module, ptx));
    ASK_DRIVER(cuModuleGetFunction(&add, module, "subtract"));
    ASK_DRIVER(cuModuleGetFunction(&add, module, "add"));
    ASK_DRIVER(cuModuleGetGlobal(&variable, &bytes, module, "subtrahend"));
    ASK_DRIVER(cuModuleGetGlobal(&variable, &bytes, module, "addend"));
    void *parameters[] = {&value, &out};
    ASK_DRIVER(cuLaunchKernel(add, 0, 1, 1, 1, 1, 1, 0, nullptr, parameters, nullptr));
    ASK_DRIVER(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    ASK_DRIVER(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters, nullptr));
    ASK_DRIVER(cuMemcpyDtoH(&value, out, 4));
    SHOW(value);
    struct {
        int value;
        CUdeviceptr out;
    } packed = {1, out};
    bytes = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    ASK_DRIVER(cuMemsetD32(variable, 0x10203, 1));
    ASK_DRIVER(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    ASK(cudaMemcpy(&value, reinterpret_cast<void *>(out), 4, cudaMemcpyDeviceToHost));
    SHOW(value);
    ASK_DRIVER(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_PTX_VERSION, add));
    SHOW(value);
    ASK_DRIVER(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, out));
    SHOW(value);
    ASK_DRIVER(cuPointerGetAttribute(&variable, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                     reinterpret_cast<CUdeviceptr>(&value)));
    ASK_DRIVER(cuMemGetAddressRange(&variable, &bytes, out + 8));
    SHOW(variable == out && bytes == 64);
    ASK_DRIVER(cuMemsetD32(out + 1, 0, 1));
    ASK_DRIVER(cuMemFree(out));
    ASK_DRIVER(cuModuleUnload(module));
}

static void probe_tensor_maps()
{
    void *device = nullptr, *function = nullptr;
    cudaMalloc(&device, 65536);
    cudaDriverEntryPointQueryResult outcome = {};
    ASK(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, 0, &outcome));
    SHOW(outcome);
    ASK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, 0, &outcome));
    SHOW(outcome);
    CUtensorMap map;
    const auto encode = [&](decltype(&cuTensorMapEncodeTiled) through, unsigned rank,
                            unsigned width, unsigned first_step, unsigned second_step) {
        const cuuint64_t dims[] = {64, 64}, strides[] = {128};
        const cuuint32_t box[] = {width, 8}, steps[] = {first_step, second_step};
        return through(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, rank, device, dims,
                       rank > 1 ? strides : nullptr, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                       CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                       CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    };
    ASK_DRIVER(encode(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function), 2, 8, 1, 1));
    ASK_DRIVER(encode(cuTensorMapEncodeTiled, 2, 8, 1, 1));
    ASK_DRIVER(encode(cuTensorMapEncodeTiled, 2, 7, 1, 1));
    ASK_DRIVER(encode(cuTensorMapEncodeTiled, 2, 8, 0, 1));
    ASK_DRIVER(encode(cuTensorMapEncodeTiled, 2, 8, 1, 0));
    ASK_DRIVER(encode(cuTensorMapEncodeTiled, 1, 8, 1, 1));
}
