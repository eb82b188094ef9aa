/* A loaded module, as both back ends keep it: its PTX, and what is known of each kernel.
 *
 * This folder implements all of module.h that needs no device. It uses the reader and nothing of
 * the translator, so it describes a kernel that the emulator would refuse. */
#ifndef DW_PTX_CATALOG_H
#define DW_PTX_CATALOG_H

#include <drywarp/module.h>
#include <pthread.h>

#include "ptx/read/module.h"

typedef struct dw_listed_kernel {
    dw_ptx_function *function;
    char *demangled;     /* NULL until it is asked for */
    dw_kernel_info info; /* its name is NULL until then */
    void *code;          /* the back end's */
} dw_listed_kernel;

struct dw_module {
    pthread_mutex_t lock; /* of all that is filled in on first use, and of the PTX's arena */
    char *name;
    dw_ptx_module *ptx;
    dw_listed_kernel *kernels;
    size_t kernel_count;
    void *state; /* the back end's */
};

/* Why a call fails. DW_ERROR_LIMIT stands for what is not supported. */
typedef struct dw_refusal {
    dw_status status;
    dw_site site;
    char message[512];
    char help[512];
} dw_refusal;

/* Each back end defines these two. The first reports a refusal and returns its status. */
dw_status dw_report_refusal(const dw_refusal *refusal);
void dw_release_back_end(dw_module *module);

/* These return false. The first leaves the site as it is; the second moves it into the PTX. */
bool dw_refuse_call(dw_refusal *refusal, dw_status status, const char *format, ...)
    DW_PRINTF_LIKE(3);
bool dw_refuse_text(dw_refusal *refusal, const char *name, const dw_ptx_problem *problem);
bool dw_refuse_for_memory(dw_refusal *refusal);

void dw_advise(dw_refusal *refusal, const char *format, ...) DW_PRINTF_LIKE(2);

/* The kernel, with its info, or NULL. `call` names the user's call. */
dw_listed_kernel *dw_described_kernel(dw_module *module, const char *name, const char *call,
                                      dw_refusal *refusal);

/* The same for a launch, whose other arguments must be there too. */
dw_listed_kernel *dw_kernel_to_launch(dw_module *module, const char *name,
                                      const dw_launch_config *config, void *const *parameters,
                                      dw_refusal *refusal);

/* A variable in global or constant memory, or NULL. */
const dw_ptx_symbol *dw_variable_to_find(dw_module *module, const char *name, void **device,
                                         size_t *bytes, dw_refusal *refusal);

/* Fills in a kernel's info, under the lock. False if memory has run out. */
bool dw_describe(dw_ptx_module *ptx, dw_listed_kernel *kernel);

/* Advises the kernels that `name` may have meant. */
void dw_suggest_kernels(const dw_module *module, const char *name, dw_refusal *refusal);

/* Gives a config with no cluster shape the one that the kernel requires. */
void dw_adopt_cluster(const dw_kernel_info *info, dw_launch_config *config);

#endif
