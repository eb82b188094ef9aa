/* The calls on PTX modules that need a GPU. The driver compiles the whole text at the first of
 * them, with its default options. */
#include "launch.h"

#include <stdlib.h>
#include <string.h>

#include "ptx/load/common/catalog.h"

enum { LOG_BYTES = 2048, OPTIONS = 2 };

/* With lazy loading the driver may compile, and so write the log, long after the load. */
typedef struct library {
    cudaLibrary_t handle; /* NULL until it is loaded */
    enum cudaJitOption options[OPTIONS];
    void *values[OPTIONS];
    char log[LOG_BYTES + 1];
} library;

dw_status dw_report_refusal(const dw_refusal *refusal)
{
    const hw_call call = {refusal->site.file, refusal->site.line};
    return dw_hw_fail(call, refusal->status, "%s%s%s", refusal->message,
                      refusal->help[0] != '\0' ? "\n  help: " : "", refusal->help);
}

void dw_release_back_end(dw_module *module)
{
    library *loaded = module->state;
    if (loaded != NULL && loaded->handle != NULL &&
        cudaLibraryUnload(loaded->handle) != cudaSuccess) {
        (void)cudaGetLastError();
    }
    free(loaded);
}

static cudaError_t load(dw_module *module)
{
    if (module->state == NULL && (module->state = calloc(1, sizeof(library))) == NULL) {
        return cudaErrorMemoryAllocation;
    }
    library *loaded = module->state;
    if (loaded->handle != NULL) {
        return cudaSuccess;
    }
    *loaded = (library){.options = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes},
                        .values = {loaded->log, (void *)(uintptr_t)LOG_BYTES}};
    const char *text = module->ptx->text;
    text += strspn(text, "\xEF\xBB\xBF"); /* a byte order mark */
    cudaLibrary_t handle = NULL;
    const cudaError_t error =
        cudaLibraryLoadData(&handle, text, loaded->options, loaded->values, OPTIONS, NULL, NULL, 0);
    loaded->handle = error == cudaSuccess ? handle : NULL;
    return error;
}

static dw_status check_driver(hw_call call, const dw_module *module, cudaError_t error)
{
    const library *loaded = module->state;
    const char *log = loaded != NULL ? loaded->log : "";
    return dw_hw_check(call, error, DW_ERROR_INVALID_ARGUMENT, "the driver cannot load %s%s%s",
                       module->name, *log != '\0' ? ":\n" : "", log);
}

/* Asking for the attributes makes the driver compile, if it has put that off. */
static dw_status find_function(hw_call call, dw_module *module, hw_kernel *kernel)
{
    cudaKernel_t handle = NULL;
    struct cudaFuncAttributes attributes;
    pthread_mutex_lock(&module->lock);
    cudaError_t error = load(module);
    if (error == cudaSuccess) {
        error = cudaLibraryGetKernel(&handle, ((library *)module->state)->handle, kernel->name);
    }
    if (error == cudaSuccess) {
        error = cudaFuncGetAttributes(&attributes, handle);
    }
    const dw_status status = check_driver(call, module, error);
    pthread_mutex_unlock(&module->lock);
    kernel->function = handle;
    return status;
}

static dw_status launch(hw_call call, dw_module *module, const char *name,
                        const dw_launch_config *given, size_t config_bytes, void *const *parameters)
{
    dw_refusal refusal = {.site = {call.file, call.line, 0}};
    const dw_listed_kernel *listed = dw_kernel_to_launch(module, name, given, parameters, &refusal);
    if (listed == NULL) {
        return dw_report_refusal(&refusal);
    }
    hw_kernel kernel = {name, NULL, listed->info.static_shared_bytes};
    dw_launch_config config;
    dw_status status = dw_hw_read_config(call, &config, given, config_bytes);
    if (status == DW_OK && config.pes != 0) {
        return dw_hw_fail(call, DW_ERROR_INVALID_LAUNCH,
                          "a module's kernel cannot be launched with `pes`: PTX has no PEs");
    }
    if (status == DW_OK) {
        dw_adopt_cluster(&listed->info, &config);
        status = find_function(call, module, &kernel);
    }
    return status == DW_OK ? dw_hw_run(call, &kernel, &config, parameters) : status;
}

dw_status dw_host_module_launch(const char *file, uint32_t line, dw_module *module,
                                const char *kernel, const dw_launch_config *config,
                                size_t config_bytes, void *const *parameters)
{
    const dw_status status =
        launch((hw_call){file, line}, module, kernel, config, config_bytes, parameters);
    dw_hw_note_launch(status);
    return status;
}

dw_status dw_host_module_variable(const char *file, uint32_t line, dw_module *module,
                                  const char *name, void **device, size_t *bytes)
{
    dw_refusal refusal = {.site = {file, line, 0}};
    if (dw_variable_to_find(module, name, device, bytes, &refusal) == NULL) {
        return dw_report_refusal(&refusal);
    }
    pthread_mutex_lock(&module->lock);
    cudaError_t error = load(module);
    if (error == cudaSuccess) {
        error = cudaLibraryGetGlobal(device, bytes, ((library *)module->state)->handle, name);
    }
    const dw_status status = check_driver((hw_call){file, line}, module, error);
    pthread_mutex_unlock(&module->lock);
    return status;
}
