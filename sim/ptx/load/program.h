/* A loaded module: its PTX, and those of its kernels and variables that have been used. */
#ifndef DW_PTX_PROGRAM_H
#define DW_PTX_PROGRAM_H

#include <drywarp/module.h>
#include <pthread.h>

#include "ptx/emit/translation.h"

typedef struct dw_loaded_kernel {
    struct dw_loaded_kernel *next;
    dw_ptx_function *function;
    dw_translation translation;
    dw_ptx_problem problem;
    bool is_refused;
    void *library; /* NULL until it has been compiled */
} dw_loaded_kernel;

struct dw_module {
    pthread_mutex_t lock; /* of all that is filled in on first use */
    char *name;
    dw_ptx_module *ptx;
    dw_loaded_kernel *kernels;
    struct dw_loaded_variable *variables;
};

/* The rest need the module's lock. */

/* Translates a kernel, once. NULL if memory has run out. */
dw_loaded_kernel *dw_translated(dw_module *module, dw_ptx_function *function);

/* Compiles a translated kernel and gives it its variables, once. */
bool dw_make_runnable(dw_module *module, dw_loaded_kernel *kernel, dw_ptx_problem *problem);

/* A variable in global or constant memory, which gets its initial value on first use. */
void *dw_variable_address(dw_module *module, const dw_ptx_symbol *variable,
                          dw_ptx_problem *problem);
void dw_free_variables(dw_module *module);

/* Compiles translated C, and opens the result with dlopen. NULL on failure. */
void *dw_compile(const dw_text *code, dw_ptx_problem *problem);

/* Fills in a problem, and returns NULL. */
void *dw_problem(dw_ptx_problem *problem, const char *format, ...) DW_PRINTF_LIKE(2);

#endif
