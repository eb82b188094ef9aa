#include "host/stand_in.h"

#include <string.h>

#include "engine/address.h"
#include "host/outcome.h"
#include "options/options.h"
#include "ptx/load/program.h"
#include "report/source.h"

void dw_stand_in_report(dw_site site, dw_kind kind, const char *message,
                        const dw_allocation *allocation, const char *help)
{
    dw_diagnoses diagnoses = {0};
    dw_diagnosis *diagnosis = dw_diagnose(&diagnoses, kind, dw_where_site(&site), "%s", message);
    dw_note_allocation(diagnosis, allocation);
    if (help != NULL) {
        dw_help(diagnosis, "%s", help);
    }
    (void)dw_publish_host_findings(&diagnoses);
}

bool dw_stand_in_line(uintptr_t code, char **file, uint32_t *line)
{
    static const dw_kernel no_kernel = {.site = {.file = "?"}};
    dw_report_begin();
    const dw_source_line found = dw_source_line_of(&no_kernel, dw_where_code(code));
    *file = found.exact ? strdup(found.file) : NULL;
    *line = found.line;
    dw_report_end();
    return *file != NULL;
}

dw_kind dw_stand_in_ending(void)
{
    dw_kind kind = 0;
    while (kind < DW_KIND_COUNT && dw_kinds[kind].name != dw_outcome_ending()) {
        kind++;
    }
    return kind;
}

/* A bad option is left for the first launch to report. */
const dw_target *dw_stand_in_target(void)
{
    dw_launch_config config = {0};
    char error[1];
    return dw_target_of(dw_options_resolve(&config, error, sizeof error) ? config.arch : DW_SM_90A);
}

bool dw_stand_in_has_variable(const dw_module *module, const char *name)
{
    const dw_ptx_symbol *symbol = dw_ptx_find(module->ptx, name);
    return symbol != NULL && symbol->kind == DW_PTX_VARIABLE && !symbol->is_extern;
}

bool dw_stand_in_find(const void *address, dw_allocation *found)
{
    return dw_heap_find(address, found);
}

bool dw_stand_in_adopt(void *base, size_t bytes, dw_site site)
{
    return dw_heap_adopt(base, bytes, site);
}
