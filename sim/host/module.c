/* The calls on PTX modules that need the emulator. The others are in ptx/load/common. */
#include <stdlib.h>
#include <string.h>

#include "host/directives.h"
#include "host/launch.h"
#include "host/outcome.h"
#include "isa/instruction.h"
#include "options/options.h"
#include "ptx/load/program.h"
#include "report/demangle.h"

/* A launch under way. Findings point into it. */
typedef struct module_launch {
    dw_module *module;
    dw_listed_kernel *kernel;
    dw_site call;
    dw_phrase name;
    dw_translated_kernel outline; /* stands for the kernel until that has code */
    dw_translated_site refused;
} module_launch;

static void diagnose_refusal(dw_diagnoses *diagnoses, const dw_refusal *refusal,
                             const dw_site *site)
{
    const dw_kind kind = refusal->status == DW_ERROR_LIMIT           ? DW_KIND_UNSUPPORTED
                         : refusal->status == DW_ERROR_OUT_OF_MEMORY ? DW_KIND_OUT_OF_MEMORY
                                                                     : DW_KIND_INVALID_ARGUMENT;
    dw_diagnosis *diagnosis =
        dw_diagnose(diagnoses, kind, dw_where_site(site), "%s", refusal->message);
    if (refusal->help[0] != '\0') {
        dw_help(diagnosis, "%s", refusal->help);
    }
}

dw_status dw_report_refusal(const dw_refusal *refusal)
{
    dw_diagnoses diagnoses = {0};
    diagnose_refusal(&diagnoses, refusal, &refusal->site);
    return dw_publish_host_findings(&diagnoses);
}

/* Unlike other calls' refusals, this one gives a verdict. */
static dw_status refuse_launch(const dw_refusal *refusal)
{
    dw_diagnoses diagnoses = {0};
    dw_launch_config config = {0};
    char error[DW_OPTIONS_ERROR_SIZE];
    diagnose_refusal(&diagnoses, refusal, &refusal->site);
    const bool has_options = dw_options_resolve(&config, error, sizeof error);
    return dw_outcome_publish(&diagnoses, NULL, has_options ? &config : NULL, NULL);
}

static bool give_code(module_launch *launch, dw_run *run, dw_diagnoses *diagnoses)
{
    dw_refusal refusal = {0};
    const dw_translated_kernel *runnable = dw_runnable(launch->module, launch->kernel, &refusal);
    if (runnable != NULL) {
        run->kernel = &runnable->kernel;
        return true;
    }
    launch->refused =
        (dw_translated_site){refusal.site, dw_location_of_line(launch->module, refusal.site.line)};
    launch->outline.sites = &launch->refused;
    launch->outline.site_count = 1;
    diagnose_refusal(diagnoses, &refusal, &launch->refused.site);
    dw_note(diagnoses->first, DW_NOWHERE, "kernel `%s` did not run", launch->name.text);
    return false;
}

static bool prepare(void *context, dw_run *run, dw_diagnoses *diagnoses)
{
    module_launch *launch = context;
    dw_phrase problem;
    dw_adopt_cluster(&launch->kernel->info, &run->config);
    if (dw_meets_directives(&launch->kernel->info, &run->config, &problem)) {
        return give_code(launch, run, diagnoses);
    }
    dw_diagnosis *diagnosis =
        dw_diagnose(diagnoses, DW_KIND_INVALID_LAUNCH, dw_where_site(&launch->call),
                    "kernel `%s` cannot be launched: %s", launch->name.text, problem.text);
    dw_note(diagnosis, dw_where_site(&launch->outline.kernel.site), "it is defined here");
    return false;
}

static void draw_outline(module_launch *launch)
{
    const dw_kernel_info *info = &launch->kernel->info;
    launch->name = dw_short_name(info->name, DW_NAME_WIDTH);
    launch->outline.mangled_name = info->name;
    launch->outline.kernel =
        (dw_kernel){.size = sizeof(dw_kernel),
                    .has_hooks = DW_TRANSLATED,
                    .name = launch->name.text,
                    .site = {launch->module->name, launch->kernel->function->symbol->line, 0},
                    .args_bytes = info->parameter_bytes};
}

/* NULL if memory has run out. Of more than any launch may have, nothing is read. */
static uint8_t *packed(const dw_kernel_info *info, void *const *parameters)
{
    const bool fits = info->parameter_bytes <= DW_MOST_ARGS_BYTES;
    uint8_t *args = calloc(1, fits ? info->parameter_bytes + 1 : 1);
    for (size_t i = 0; args != NULL && fits && i < info->parameter_count; i++) {
        memcpy(args + info->parameters[i].offset, parameters[i], info->parameters[i].bytes);
    }
    return args;
}

dw_status dw_host_module_launch(const char *file, uint32_t line, dw_module *module,
                                const char *kernel, const dw_launch_config *config,
                                size_t config_bytes, void *const *parameters)
{
    dw_require_host("dw_module_launch", __builtin_return_address(0));
    dw_outcome_reset();
    dw_refusal refusal = {.site = {file, line, 0}};
    module_launch launch = {.module = module,
                            .kernel =
                                dw_kernel_to_launch(module, kernel, config, parameters, &refusal),
                            .call = {file, line, 0}};
    if (launch.kernel == NULL) {
        return refuse_launch(&refusal);
    }
    uint8_t *args = packed(&launch.kernel->info, parameters);
    if (args == NULL) {
        dw_refuse_for_memory(&refusal);
        return refuse_launch(&refusal);
    }
    draw_outline(&launch);
    const dw_kernel *outline = &launch.outline.kernel;
    const dw_launch_request request = {outline, config, config_bytes, args, outline->args_bytes,
                                       prepare, &launch};
    const dw_status status = dw_launch_requested(&request, dw_where_site(&launch.call));
    free(args);
    return status;
}

dw_status dw_host_module_variable(const char *file, uint32_t line, dw_module *module,
                                  const char *name, void **device, size_t *bytes)
{
    dw_require_host("dw_module_variable", __builtin_return_address(0));
    dw_refusal refusal = {.site = {file, line, 0}};
    const dw_ptx_symbol *symbol = dw_variable_to_find(module, name, device, bytes, &refusal);
    if (symbol == NULL) {
        return dw_report_refusal(&refusal);
    }
    pthread_mutex_lock(&module->lock);
    *device = dw_variable_address(module, symbol, &refusal);
    pthread_mutex_unlock(&module->lock);
    if (*device == NULL) {
        return dw_report_refusal(&refusal);
    }
    *bytes = symbol->bytes;
    return DW_OK;
}
