/* Loading a module, listing its kernels, and unloading it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ptx/load/common/catalog.h"
#include "report/demangle.h"

enum { FIRST_CAPACITY = 1 << 16 };

static bool is_kernel(const dw_ptx_symbol *symbol)
{
    const dw_ptx_function *function = symbol->function;
    return symbol->kind == DW_PTX_FUNCTION && function->is_kernel && function->body != NULL &&
           function->symbol == symbol;
}

static bool list_kernels(dw_module *module)
{
    size_t count = 0;
    for (const dw_ptx_symbol *each = module->ptx->symbols; each != NULL; each = each->next) {
        count += is_kernel(each);
    }
    module->kernels = calloc(count + 1, sizeof *module->kernels);
    for (const dw_ptx_symbol *each = module->ptx->symbols; each != NULL; each = each->next) {
        if (module->kernels != NULL && is_kernel(each)) {
            module->kernels[module->kernel_count++].function = each->function;
        }
    }
    return module->kernels != NULL;
}

static bool load(dw_module **loaded, const char *name, const char *text, size_t bytes,
                 dw_refusal *refusal)
{
    dw_module *module = malloc(sizeof *module);
    if (module == NULL) {
        return dw_refuse_for_memory(refusal);
    }
    dw_ptx_problem problem;
    *module = (dw_module){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .name = strdup(name),
                          .ptx = dw_ptx_read(text, bytes, &problem)};
    const bool is_read = module->ptx != NULL;
    if (is_read && module->name != NULL && list_kernels(module)) {
        *loaded = module;
        return true;
    }
    dw_module_unload(module);
    return is_read ? dw_refuse_for_memory(refusal) : dw_refuse_text(refusal, name, &problem);
}

dw_status dw_host_module_load(const char *file, uint32_t line, dw_module **module, const char *name,
                              const char *text, size_t bytes)
{
    dw_refusal refusal = {.site = {file, line, 0}};
    if (module != NULL) {
        *module = NULL;
    }
    if (module == NULL || name == NULL || text == NULL) {
        dw_refuse_call(&refusal, DW_ERROR_INVALID_ARGUMENT,
                       "dw_module_load is given NULL for the %s",
                       module == NULL ? "module" : (name == NULL ? "name" : "text"));
    } else if (load(module, name, text, bytes, &refusal)) {
        return DW_OK;
    }
    return dw_report_refusal(&refusal);
}

/* The stream may be a pipe, and may never end. On failure errno says why. */
static bool read_stream(FILE *stream, char **text, size_t *bytes)
{
    for (size_t capacity = FIRST_CAPACITY; !feof(stream); capacity *= 2) {
        capacity = capacity < DW_PTX_MOST_BYTES ? capacity : DW_PTX_MOST_BYTES + 1;
        char *grown = realloc(*text, capacity);
        if (grown == NULL) {
            return false;
        }
        *text = grown;
        *bytes += fread(grown + *bytes, 1, capacity - *bytes, stream);
        if (ferror(stream) || *bytes > DW_PTX_MOST_BYTES) {
            errno = ferror(stream) ? errno : EFBIG;
            return false;
        }
    }
    return true;
}

static bool load_file(dw_module **module, const char *path, dw_refusal *refusal)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = fopen(path, "rbe");
    const bool loaded = stream != NULL && read_stream(stream, &text, &bytes)
                            ? load(module, path, text, bytes, refusal)
                            : dw_refuse_call(refusal, DW_ERROR_INVALID_ARGUMENT,
                                             "cannot read '%.300s': %s", path, strerror(errno));
    if (stream != NULL) {
        (void)fclose(stream);
    }
    free(text);
    return loaded;
}

dw_status dw_host_module_load_file(const char *file, uint32_t line, dw_module **module,
                                   const char *path)
{
    dw_refusal refusal = {.site = {file, line, 0}};
    if (module != NULL) {
        *module = NULL;
    }
    if (module == NULL || path == NULL) {
        dw_refuse_call(&refusal, DW_ERROR_INVALID_ARGUMENT,
                       "dw_module_load_file is given NULL for the %s",
                       module == NULL ? "module" : "path");
    } else if (load_file(module, path, &refusal)) {
        return DW_OK;
    }
    return dw_report_refusal(&refusal);
}

void dw_module_unload(dw_module *module)
{
    if (module == NULL) {
        return;
    }
    dw_release_back_end(module);
    for (size_t i = 0; i < module->kernel_count; i++) {
        free(module->kernels[i].demangled);
    }
    free(module->kernels);
    dw_ptx_release(module->ptx);
    pthread_mutex_destroy(&module->lock);
    free(module->name);
    free(module);
}

size_t dw_module_kernel_count(const dw_module *module)
{
    return module != NULL ? module->kernel_count : 0;
}

const char *dw_module_kernel_name(const dw_module *module, size_t index)
{
    return index < dw_module_kernel_count(module) ? module->kernels[index].function->symbol->name
                                                  : NULL;
}

const char *dw_module_kernel_demangled(dw_module *module, size_t index)
{
    const char *name = dw_module_kernel_name(module, index);
    if (name == NULL) {
        return NULL;
    }
    dw_listed_kernel *kernel = &module->kernels[index];
    pthread_mutex_lock(&module->lock);
    if (kernel->demangled == NULL) {
        kernel->demangled = dw_demangled(name);
    }
    name = kernel->demangled != NULL ? kernel->demangled : name;
    pthread_mutex_unlock(&module->lock);
    return name;
}
