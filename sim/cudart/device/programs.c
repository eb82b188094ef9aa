#include "cudart/device/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cudart/device/caller.h"
#include "cudart/device/image.h"
#include "cudart/device/kernels.h"
#include "cudart/device/memory.h"

typedef struct variable {
    struct variable *next;
    void *host;
    const char *name;
    bool is_managed;
    void *placed; /* a managed one's address, once the program has been told it */
} variable;

struct dw_cuda_program {
    dw_cuda_program *next;
    const void *wrapper; /* NULL if the program loaded it itself */
    dw_cuda_error failure;
    dw_cuda_code code;
    dw_cuda_kernel *kernels;
    variable *variables;
};

static dw_cuda_program *programs;

/* The link at the end of the list if `program` is not in it. */
static dw_cuda_program **link_to(const dw_cuda_program *program)
{
    dw_cuda_program **link = &programs;
    while (*link != NULL && *link != program) {
        link = &(*link)->next;
    }
    return link;
}

/* Several may register one template's instance, and the first must stay the one that is found. */
dw_cuda_error dw_cuda_register_program(dw_cuda_program **program, const void *wrapper)
{
    *program = calloc(1, sizeof **program);
    if (*program == NULL) {
        return DW_CUDA_MEMORY_ALLOCATION;
    }
    (*program)->wrapper = wrapper;
    *link_to(NULL) = *program;
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_register_kernel(dw_cuda_program *program, const void *host_function,
                                      const char *name)
{
    dw_cuda_kernel *kernel = program != NULL ? malloc(sizeof *kernel) : NULL;
    if (kernel == NULL) {
        return DW_CUDA_MEMORY_ALLOCATION;
    }
    *kernel = (dw_cuda_kernel){
        .next = program->kernels, .program = program, .host_function = host_function, .name = name};
    program->kernels = kernel;
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_register_variable(dw_cuda_program *program, void *host, const char *name,
                                        bool is_managed)
{
    variable *added = program != NULL ? malloc(sizeof *added) : NULL;
    if (added == NULL) {
        return DW_CUDA_MEMORY_ALLOCATION;
    }
    *added = (variable){program->variables, host, name, is_managed, NULL};
    program->variables = added;
    return DW_CUDA_SUCCESS;
}

/* A failure is reported once. */
static dw_cuda_error load(dw_cuda_program *program)
{
    if (*link_to(program) == NULL) {
        return DW_CUDA_INVALID_RESOURCE_HANDLE;
    }
    if (program->code.count == 0 && program->failure == DW_CUDA_SUCCESS) {
        program->failure = dw_cuda_code_load(&program->code, dw_cuda_object_name(program->wrapper),
                                             program->wrapper, SIZE_MAX);
    }
    return program->failure;
}

static dw_cuda_error load_now(dw_cuda_program **program, const char *name, const void *image,
                              size_t bytes)
{
    if (program == NULL || image == NULL) {
        return DW_CUDA_INVALID_VALUE;
    }
    dw_cuda_code code = {0};
    dw_cuda_error error = dw_cuda_code_load(&code, name, image, bytes);
    if (error == DW_CUDA_SUCCESS) {
        error = dw_cuda_register_program(program, NULL);
    }
    if (error == DW_CUDA_SUCCESS) {
        (*program)->code = code;
    } else {
        dw_cuda_code_unload(&code);
    }
    return error;
}

dw_cuda_error dw_cuda_load_program(dw_cuda_program **program, const void *image)
{
    return load_now(program, "module", image, SIZE_MAX);
}

dw_cuda_error dw_cuda_load_program_file(dw_cuda_program **program, const char *path)
{
    FILE *file = path != NULL ? fopen(path, "rbe") : NULL;
    if (file == NULL) {
        return DW_CUDA_FILE_NOT_FOUND;
    }
    struct stat facts;
    const bool fits = fstat(fileno(file), &facts) == 0 && facts.st_size <= DW_FATBIN_MOST_BYTES;
    char *image = fits ? malloc((size_t)facts.st_size + 1) : NULL;
    const dw_cuda_error error =
        image != NULL ? load_now(program, path, image, fread(image, 1, (size_t)facts.st_size, file))
                      : DW_CUDA_MEMORY_ALLOCATION;
    free(image);
    (void)fclose(file);
    return error;
}

static void unload_code(dw_cuda_program *program)
{
    for (variable *each = program->variables; each != NULL; each = each->next) {
        dw_cuda_forget_variable(each->placed);
        each->placed = NULL;
    }
    for (dw_cuda_kernel *each = program->kernels; each != NULL; each = each->next) {
        each->info = NULL;
    }
    dw_cuda_code_unload(&program->code);
}

dw_cuda_error dw_cuda_unload_program(dw_cuda_program *program)
{
    dw_cuda_program **link = link_to(program);
    if (*link == NULL) {
        return DW_CUDA_INVALID_RESOURCE_HANDLE;
    }
    *link = program->next;
    unload_code(program);
    while (program->kernels != NULL) {
        dw_cuda_kernel *kernel = program->kernels;
        program->kernels = kernel->next;
        free(kernel);
    }
    while (program->variables != NULL) {
        variable *first = program->variables;
        program->variables = first->next;
        free(first);
    }
    free(program);
    return DW_CUDA_SUCCESS;
}

void dw_cuda_reset_programs(void)
{
    for (dw_cuda_program *each = programs; each != NULL; each = each->next) {
        bool had_placed = false;
        for (const variable *one = each->variables; one != NULL; one = one->next) {
            had_placed |= one->placed != NULL;
        }
        if (each->wrapper != NULL) {
            unload_code(each);
        }
        if (had_placed) {
            (void)dw_cuda_place_managed_variables(each);
        }
    }
}

dw_cuda_kernel *dw_cuda_kernel_handle(const void *key)
{
    for (dw_cuda_program *each = programs; key != NULL && each != NULL; each = each->next) {
        for (dw_cuda_kernel *kernel = each->kernels; kernel != NULL; kernel = kernel->next) {
            if (kernel == key || kernel->host_function == key) {
                return kernel;
            }
        }
    }
    return NULL;
}

dw_cuda_error dw_cuda_find_kernel(const void *key, dw_cuda_kernel **kernel)
{
    *kernel = dw_cuda_kernel_handle(key);
    if (*kernel == NULL) {
        return dw_cuda_refuse(dw_cuda_misuse(key == NULL ? DW_CUDA_INVALID_DEVICE_FUNCTION
                                                         : DW_CUDA_INVALID_RESOURCE_HANDLE),
                              "is given a function that is not a kernel");
    }
    const dw_cuda_error error = load((*kernel)->program);
    return error != DW_CUDA_SUCCESS || (*kernel)->info != NULL
               ? error
               : dw_cuda_describe_kernel(*kernel, &(*kernel)->program->code);
}

dw_cuda_error dw_cuda_named_kernel(dw_cuda_program *program, const char *name,
                                   dw_cuda_kernel **kernel)
{
    dw_cuda_error error = kernel != NULL && name != NULL ? load(program) : DW_CUDA_INVALID_VALUE;
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    size_t index = 0;
    const dw_module *module = dw_cuda_code_kernel(&program->code, name, &index);
    if (module == NULL) {
        return DW_CUDA_SYMBOL_NOT_FOUND;
    }
    const char *kept = dw_module_kernel_name(module, index);
    for (*kernel = program->kernels; *kernel != NULL; *kernel = (*kernel)->next) {
        if (strcmp((*kernel)->name, kept) == 0) {
            return DW_CUDA_SUCCESS;
        }
    }
    error = dw_cuda_register_kernel(program, NULL, kept);
    *kernel = program->kernels;
    return error;
}

dw_cuda_error dw_cuda_named_variable(dw_cuda_program *program, const char *name, void **address,
                                     size_t *bytes)
{
    const dw_cuda_error error = name != NULL ? load(program) : DW_CUDA_INVALID_VALUE;
    if (error != DW_CUDA_SUCCESS) {
        return error;
    }
    const dw_site site = dw_cuda_site();
    void *found = NULL;
    size_t size = 0;
    dw_module *module = dw_cuda_code_variable(&program->code, name);
    if (module == NULL ||
        dw_host_module_variable(site.file, site.line, module, name, &found, &size) != DW_OK) {
        return DW_CUDA_SYMBOL_NOT_FOUND;
    }
    (void)DW_CUDA_ANSWER(address, found);
    (void)DW_CUDA_ANSWER(bytes, size);
    return DW_CUDA_SUCCESS;
}

dw_cuda_error dw_cuda_place_managed_variables(dw_cuda_program *program)
{
    dw_cuda_error error = *link_to(program) != NULL ? DW_CUDA_SUCCESS : DW_CUDA_INVALID_VALUE;
    for (variable *each = error == DW_CUDA_SUCCESS ? program->variables : NULL;
         each != NULL && error == DW_CUDA_SUCCESS; each = each->next) {
        if (each->is_managed && each->placed == NULL) {
            error = dw_cuda_named_variable(program, each->name, &each->placed, NULL);
            *(void **)each->host = each->placed;
            error = error == DW_CUDA_SUCCESS ? dw_cuda_manage_variable(each->placed) : error;
        }
    }
    return error;
}

dw_cuda_error dw_cuda_find_variable(const void *host, void **address, size_t *bytes)
{
    for (dw_cuda_program *each = programs; host != NULL && each != NULL; each = each->next) {
        for (const variable *one = each->variables; one != NULL; one = one->next) {
            if (one->host == host || one->placed == host) {
                return dw_cuda_named_variable(each, one->name, address, bytes);
            }
        }
    }
    dw_cuda_refusal refusal = dw_cuda_misuse(DW_CUDA_INVALID_SYMBOL);
    refusal.help = "pass the variable itself, not its name or its address";
    return dw_cuda_refuse(refusal,
                          "is given a symbol that is no __device__ or __constant__ variable");
}
