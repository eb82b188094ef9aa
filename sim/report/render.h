/* Diagnoses as text. */
#ifndef DW_REPORT_RENDER_H
#define DW_REPORT_RENDER_H

#include "engine/diagnosis.h"
#include "options/journal.h"

typedef struct dw_report_context {
    const dw_kernel *kernel; /* NULL for a mistake outside any launch */
    const char *replay;      /* the command, or NULL */
} dw_report_context;

/* The strings behind a public dw_finding. */
typedef struct dw_rendering {
    dw_text file;
    uint32_t line;
    dw_text message;
    dw_text text;
} dw_rendering;

/* A diagnosis's words, with variables by their names. */
dw_text dw_with_names(const dw_kernel *kernel, const char *rest);

/* Unless `entry` is NULL, the report's parts are also added to it. */
dw_rendering dw_render(const dw_report_context *context, const dw_diagnosis *diagnosis,
                       dw_entry *entry);
void dw_rendering_release(dw_rendering *rendering);

#endif
