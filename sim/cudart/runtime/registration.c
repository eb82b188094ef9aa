/* What the constructors that nvcc and clang generate call, and modules that a program loads. */
#include "cudart/device/programs.h"
#include "cudart/runtime/api.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers choose these names. */

DW_API dw_cuda_program *__cudaRegisterFatBinary(const void *wrapper)
{
    dw_cuda_program *program = NULL;
    (void)CALL_ALWAYS(dw_cuda_register_program(&program, wrapper));
    return program;
}

DW_API void __cudaRegisterFatBinaryEnd(dw_cuda_program *program)
{
    (void)program;
}

DW_API void __cudaUnregisterFatBinary(dw_cuda_program *program)
{
    (void)DW_CUDA_CALL_ALWAYS(dw_cuda_unload_program(program));
}

/* These three are given more arguments, which repeat what the PTX says. */
DW_API void __cudaRegisterFunction(dw_cuda_program *program, const void *host_function,
                                   const char *device_function, const char *name)
{
    (void)device_function;
    (void)CALL_ALWAYS(dw_cuda_register_kernel(program, host_function, name));
}

DW_API void __cudaRegisterVar(dw_cuda_program *program, void *host, const char *device,
                              const char *name)
{
    (void)device;
    (void)CALL_ALWAYS(dw_cuda_register_variable(program, host, name, false));
}

DW_API void __cudaRegisterManagedVar(dw_cuda_program *program, void **host, const char *device,
                                     const char *name)
{
    (void)device;
    (void)CALL_ALWAYS(dw_cuda_register_variable(program, host, name, true));
}

/* The host is about to use a managed variable. */
DW_API char __cudaInitModule(dw_cuda_program *program)
{
    return (char)(CALL_ALWAYS((dw_cuda_rename_call("a __managed__ variable", NULL),
                               dw_cuda_place_managed_variables(program))) == DW_CUDA_SUCCESS);
}

DW_API dw_cuda_error __cudaGetKernel(dw_cuda_kernel **kernel, const void *host_function)
{
    return CALL_ALWAYS(dw_cuda_kernel_handle(host_function) != NULL
                           ? DW_CUDA_ANSWER(kernel, dw_cuda_kernel_handle(host_function))
                           : DW_CUDA_INVALID_DEVICE_FUNCTION);
}

/* NOLINTEND(bugprone-reserved-identifier) */

DW_CUDA_ALIAS(__cudaGetKernel, cudaGetKernel);
DW_CUDA_ALIAS(__cudaGetKernel, cudaGetFuncBySymbol);

/* The options that follow are for a compiler that does not run here. */
DW_API dw_cuda_error cudaLibraryLoadData(dw_cuda_program **library, const void *image)
{
    return CALL(dw_cuda_load_program(library, image));
}

DW_API dw_cuda_error cudaLibraryLoadFromFile(dw_cuda_program **library, const char *path)
{
    return CALL(dw_cuda_load_program_file(library, path));
}

DW_API dw_cuda_error cudaLibraryUnload(dw_cuda_program *library)
{
    return CALL_ALWAYS(dw_cuda_unload_program(library));
}

DW_API dw_cuda_error cudaLibraryGetKernel(dw_cuda_kernel **kernel, dw_cuda_program *library,
                                          const char *name)
{
    return CALL(dw_cuda_named_kernel(library, name, kernel));
}

DW_API dw_cuda_error cudaLibraryGetGlobal(void **address, size_t *bytes, dw_cuda_program *library,
                                          const char *name)
{
    return CALL(dw_cuda_named_variable(library, name, address, bytes));
}
DW_CUDA_ALIAS(cudaLibraryGetGlobal, cudaLibraryGetManaged);
