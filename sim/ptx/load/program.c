#include "ptx/load/program.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void *dw_problem(dw_ptx_problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return NULL;
}

dw_loaded_kernel *dw_translated(dw_module *module, dw_ptx_function *function)
{
    dw_loaded_kernel *kernel = module->kernels;
    while (kernel != NULL && kernel->function != function) {
        kernel = kernel->next;
    }
    if (kernel == NULL && (kernel = calloc(1, sizeof *kernel)) != NULL) {
        kernel->next = module->kernels;
        kernel->function = function;
        kernel->is_refused = !dw_translate(&kernel->translation, module->ptx, module->name,
                                           function, &kernel->problem);
        module->kernels = kernel;
    }
    return kernel;
}

static bool bind_variables(dw_module *module, dw_translation *translation, dw_ptx_problem *problem)
{
    const dw_symbol_list *wanted = &translation->variables;
    uint64_t *addresses = dw_arena_take(&translation->arena, wanted->count * sizeof *addresses);
    problem->out_of_memory = addresses == NULL;
    for (uint32_t i = 0; addresses != NULL && i < wanted->count; i++) {
        addresses[i] = (uintptr_t)dw_variable_address(module, wanted->symbols[i], problem);
        if (addresses[i] == 0) {
            return false;
        }
    }
    translation->result.variables = addresses;
    return addresses != NULL;
}

bool dw_make_runnable(dw_module *module, dw_loaded_kernel *kernel, dw_ptx_problem *problem)
{
    dw_translation *translation = &kernel->translation;
    *problem = kernel->problem;
    if (kernel->is_refused || kernel->library != NULL) {
        return !kernel->is_refused;
    }
    problem->line = kernel->function->symbol->line;
    if (!bind_variables(module, translation, problem)) {
        return false;
    }
    kernel->library = dw_compile(&translation->code, problem);
    if (kernel->library != NULL) {
        const void *entry = dlsym(kernel->library, DW_TRANSLATED_ENTRY);
        memcpy((void *)&translation->result.kernel.entry, (const void *)&entry, sizeof entry);
    }
    return kernel->library != NULL;
}

void dw_module_unload(dw_module *module)
{
    if (module == NULL) {
        return;
    }
    while (module->kernels != NULL) {
        dw_loaded_kernel *kernel = module->kernels;
        module->kernels = kernel->next;
        if (kernel->library != NULL) {
            (void)dlclose(kernel->library);
        }
        dw_translation_release(&kernel->translation);
        free(kernel);
    }
    dw_free_variables(module);
    dw_ptx_release(module->ptx);
    pthread_mutex_destroy(&module->lock);
    free(module->name);
    free(module);
}
