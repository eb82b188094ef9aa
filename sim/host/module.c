/* The host's calls on PTX modules. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/diagnosis.h"
#include "host/outcome.h"
#include "ptx/emit/storage.h"
#include "ptx/load/program.h"

DW_PRINTF_LIKE(3)
static dw_status refuse(dw_site site, dw_kind kind, const char *format, ...)
{
    dw_diagnoses diagnoses = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)dw_vdiagnose(&diagnoses, kind, dw_where_site(&site), format, arguments);
    va_end(arguments);
    return dw_publish_host_findings(&diagnoses);
}

static dw_status refuse_ptx(const char *name, const dw_ptx_problem *problem)
{
    return refuse((dw_site){name, problem->line, 0},
                  problem->out_of_memory ? DW_KIND_OUT_OF_MEMORY : DW_KIND_UNSUPPORTED, "%s",
                  problem->text);
}

dw_status dw_host_module_load(const char *file, uint32_t line, dw_module **module, const char *name,
                              const char *text, size_t bytes)
{
    const dw_site site = {file, line, 0};
    if (module == NULL || name == NULL || text == NULL) {
        return refuse(site, DW_KIND_INVALID_ARGUMENT, "dw_module_load is given NULL");
    }
    *module = NULL;
    dw_ptx_problem problem;
    dw_ptx_module *ptx = dw_ptx_read(text, bytes, &problem);
    if (ptx == NULL) {
        return refuse_ptx(name, &problem);
    }
    dw_module *loaded = calloc(1, sizeof *loaded);
    *loaded = (dw_module){.lock = PTHREAD_MUTEX_INITIALIZER, .name = strdup(name), .ptx = ptx};
    *module = loaded;
    return DW_OK;
}

dw_status dw_host_module_load_file(const char *file, uint32_t line, dw_module **module,
                                   const char *path)
{
    FILE *stream = fopen(path, "rb");
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t bytes = stream != NULL ? getdelim(&text, &capacity, '\0', stream) : -1;
    const dw_status status =
        bytes < 0 ? refuse((dw_site){file, line, 0}, DW_KIND_INVALID_ARGUMENT,
                           "cannot read '%s': %s", path, strerror(errno))
                  : dw_host_module_load(file, line, module, path, text, (size_t)bytes);
    if (stream != NULL) {
        (void)fclose(stream);
    }
    free(text);
    return status;
}

dw_status dw_host_module_launch(const char *file, uint32_t line, dw_module *module,
                                const char *kernel, const dw_launch_config *config,
                                size_t config_bytes, void *const *parameters)
{
    dw_outcome_reset();
    const dw_ptx_symbol *symbol = dw_ptx_find(module->ptx, kernel);
    if (symbol == NULL || symbol->function == NULL || !symbol->function->is_kernel ||
        symbol->function->body == NULL) {
        return refuse((dw_site){file, line, 0}, DW_KIND_INVALID_ARGUMENT, "%s has no kernel `%s`",
                      module->name, kernel);
    }
    dw_ptx_problem problem = {symbol->line, true, "the host has no memory for this kernel"};
    pthread_mutex_lock(&module->lock);
    dw_loaded_kernel *loaded = dw_translated(module, symbol->function);
    const bool runnable = loaded != NULL && dw_make_runnable(module, loaded, &problem);
    pthread_mutex_unlock(&module->lock);
    if (!runnable) {
        return refuse_ptx(module->name, &problem);
    }
    const dw_kernel *translated = &loaded->translation.result.kernel;
    uint8_t *args = calloc(1, translated->args_bytes + 1);
    const dw_ptx_symbol *parameter = symbol->function->symbols;
    for (uint32_t i = 0; i < symbol->function->parameter_count; i++, parameter = parameter->next) {
        memcpy(args + loaded->translation.routines->offsets[i], parameters[i], parameter->bytes);
    }
    const dw_status status =
        dw_host_launch(file, line, translated, config, config_bytes, args, translated->args_bytes);
    free(args);
    return status;
}

dw_status dw_host_module_variable(const char *file, uint32_t line, dw_module *module,
                                  const char *name, void **device, size_t *bytes)
{
    const dw_ptx_symbol *symbol = dw_ptx_find(module->ptx, name);
    if (symbol == NULL || symbol->kind != DW_PTX_VARIABLE) {
        return refuse((dw_site){file, line, 0}, DW_KIND_INVALID_ARGUMENT, "%s has no variable `%s`",
                      module->name, name);
    }
    dw_ptx_problem problem = {.line = symbol->line};
    pthread_mutex_lock(&module->lock);
    *device = dw_variable_address(module, symbol, &problem);
    pthread_mutex_unlock(&module->lock);
    *bytes = symbol->bytes;
    return *device != NULL ? DW_OK : refuse_ptx(module->name, &problem);
}
