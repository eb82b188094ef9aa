/* Finding the kernel or the variable that a call names. */
#include "ptx/load/common/catalog.h"

static bool is_given(const void *pointer, const char *call, const char *what, dw_refusal *refusal)
{
    return pointer != NULL || dw_refuse_call(refusal, DW_ERROR_INVALID_ARGUMENT,
                                             "%s is given NULL for the %s", call, what);
}

static dw_listed_kernel *listed(const dw_module *module, const char *name)
{
    const dw_ptx_symbol *symbol = dw_ptx_find(module->ptx, name);
    for (size_t i = 0; symbol != NULL && i < module->kernel_count; i++) {
        if (module->kernels[i].function == symbol->function) {
            return &module->kernels[i];
        }
    }
    return NULL;
}

dw_listed_kernel *dw_described_kernel(dw_module *module, const char *name, const char *call,
                                      dw_refusal *refusal)
{
    if (!is_given(module, call, "module", refusal) || !is_given(name, call, "kernel", refusal)) {
        return NULL;
    }
    pthread_mutex_lock(&module->lock);
    dw_listed_kernel *kernel = listed(module, name);
    const bool is_described =
        kernel != NULL && (kernel->info.name != NULL || dw_describe(module->ptx, kernel));
    pthread_mutex_unlock(&module->lock);
    if (kernel == NULL) {
        dw_refuse_call(refusal, DW_ERROR_INVALID_ARGUMENT, "%.250s has no kernel `%.200s`",
                       module->name, name);
        dw_suggest_kernels(module, name, refusal);
    } else if (!is_described) {
        dw_refuse_for_memory(refusal);
    }
    return is_described ? kernel : NULL;
}

dw_listed_kernel *dw_kernel_to_launch(dw_module *module, const char *name,
                                      const dw_launch_config *config, void *const *parameters,
                                      dw_refusal *refusal)
{
    static const char call[] = "dw_module_launch";
    dw_listed_kernel *kernel = dw_described_kernel(module, name, call, refusal);
    if (kernel == NULL || !is_given(config, call, "config", refusal)) {
        return NULL;
    }
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        if (parameters == NULL || parameters[i] == NULL) {
            dw_refuse_call(refusal, DW_ERROR_INVALID_ARGUMENT,
                           "%s is given NULL for parameter %zu of %zu", call, i + 1,
                           kernel->info.parameter_count);
            dw_advise(refusal, "pass the address of each value, even if the value is a pointer");
            return NULL;
        }
    }
    return kernel;
}

dw_status dw_host_module_kernel_info(const char *file, uint32_t line, dw_module *module,
                                     const char *kernel, const dw_kernel_info **info)
{
    static const char call[] = "dw_module_kernel_info";
    dw_refusal refusal = {.site = {file, line, 0}};
    if (!is_given((const void *)info, call, "info", &refusal)) {
        return dw_report_refusal(&refusal);
    }
    const dw_listed_kernel *found = dw_described_kernel(module, kernel, call, &refusal);
    *info = found != NULL ? &found->info : NULL;
    return found != NULL ? DW_OK : dw_report_refusal(&refusal);
}

const dw_ptx_symbol *dw_variable_to_find(dw_module *module, const char *name, void **device,
                                         size_t *bytes, dw_refusal *refusal)
{
    static const char call[] = "dw_module_variable";
    if (!is_given(module, call, "module", refusal) || !is_given(name, call, "name", refusal) ||
        !is_given((void *)device, call, "address", refusal) ||
        !is_given(bytes, call, "size", refusal)) {
        return NULL;
    }
    *device = NULL;
    *bytes = 0;
    pthread_mutex_lock(&module->lock);
    const dw_ptx_symbol *symbol = dw_ptx_find(module->ptx, name);
    pthread_mutex_unlock(&module->lock);
    if (symbol == NULL || symbol->kind != DW_PTX_VARIABLE || symbol->is_extern ||
        (symbol->space != DW_PTX_GLOBAL && symbol->space != DW_PTX_CONST)) {
        dw_refuse_call(refusal, DW_ERROR_INVALID_ARGUMENT,
                       "%.250s defines no variable `%.150s` in global or constant memory",
                       module->name, name);
        return NULL;
    }
    return symbol;
}

void dw_adopt_cluster(const dw_kernel_info *info, dw_launch_config *config)
{
    if (info->reqnctapercluster.x == 0) {
        return;
    }
    const dw_dim3 given = config->cluster;
    if (given.x <= 1 && given.y <= 1 && given.z <= 1 && !config->explicit_cluster) {
        config->cluster = info->reqnctapercluster;
    }
    config->explicit_cluster = 1;
}
