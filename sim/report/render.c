#include "report/render.h"

#include <stdlib.h>
#include <string.h>

/* Debug information has full paths, where __FILE__ may have been shortened by the build. */
static const char *as_in_kernel(const char *path, const dw_kernel *kernel)
{
    const size_t length = strlen(path);
    const size_t short_length = strlen(kernel->site.file);
    const bool same = length > short_length && path[length - short_length - 1] == '/' &&
                      strcmp(path + length - short_length, kernel->site.file) == 0;
    return same ? kernel->site.file : path;
}

/* Without debug information, a plain access is known only to be in the kernel. */
dw_site dw_resolve(const dw_report_context *context, dw_where where)
{
    if ((where & DW_WHERE_IS_CODE) == 0) {
        return *dw_site_of(where);
    }
    dw_site site;
    if (!dw_symbols_line(context->symbols, where & ~DW_WHERE_IS_CODE, &site)) {
        return context->kernel->site;
    }
    site.file = as_in_kernel(site.file, context->kernel);
    return site;
}

static void append_variable(dw_text *out, const dw_report_context *context, size_t offset)
{
    dw_text name = {0};
    if (context->kernel != NULL &&
        dw_symbols_variable(context->symbols, context->kernel, offset, &name)) {
        dw_text_append(out, "`%s`", dw_text_string(&name));
    } else {
        dw_text_append(out, "static shared memory + %zu", offset);
    }
    dw_text_release(&name);
}

static void append_with_names(dw_text *out, const dw_report_context *context, const dw_text *text)
{
    const char *rest = dw_text_string(text);
    for (const char *mark = strstr(rest, DW_VARIABLE_MARK); mark != NULL;
         mark = strstr(rest, DW_VARIABLE_MARK)) {
        dw_text_append(out, "%.*s", (int)(mark - rest), rest);
        char *end = NULL;
        const size_t offset = strtoul(mark + 1, &end, 10);
        const bool whole = *end == DW_VARIABLE_MARK[0];
        if (whole) {
            append_variable(out, context, offset);
        }
        rest = whole ? end + 1 : mark + 1;
    }
    dw_text_append(out, "%s", rest);
}

static void append_remark(dw_text *out, const dw_report_context *context, const dw_remark *remark)
{
    static const char *const labels[] = {
        [DW_REMARK_DETAIL] = "", [DW_REMARK_NOTE] = "note: ", [DW_REMARK_HELP] = "help: "};
    if (remark->where == DW_NOWHERE) {
        dw_text_append(out, "  %s", labels[remark->kind]);
    } else {
        const dw_site site = dw_resolve(context, remark->where);
        dw_text_append(out, "%s:%u: %s", site.file, site.line, labels[remark->kind]);
    }
    append_with_names(out, context, &remark->text);
    dw_text_append(out, "\n");
}

/* Appends either the advice or everything else, and returns whether there was any. */
static bool append_remarks(dw_text *out, const dw_report_context *context,
                           const dw_diagnosis *diagnosis, bool advice)
{
    bool any = false;
    for (const dw_remark *remark = diagnosis->remarks; remark != NULL; remark = remark->next) {
        if ((remark->kind == DW_REMARK_HELP) == advice) {
            append_remark(out, context, remark);
            any = true;
        }
    }
    return any;
}

dw_rendering dw_render(const dw_report_context *context, const dw_diagnosis *diagnosis)
{
    const dw_kind_info *kind = &dw_kinds[diagnosis->kind];
    const dw_site site = dw_resolve(context, diagnosis->where);
    dw_rendering rendering = {.line = site.line};
    dw_text *text = &rendering.text;
    dw_text_append(&rendering.file, "%s", site.file);
    append_with_names(&rendering.message, context, &diagnosis->headline);
    dw_text_append(text, "%s:%u: %s[%s]: %s\n", site.file, site.line,
                   diagnosis->severity == DW_SEVERITY_ERROR ? "error" : "warning", kind->name,
                   dw_text_string(&rendering.message));
    (void)append_remarks(text, context, diagnosis, false);
    if (diagnosis->occurrences > 1) {
        dw_text_append(text, "  note: this happened %llu times\n",
                       (unsigned long long)diagnosis->occurrences);
    }
    if (!append_remarks(text, context, diagnosis, true) && kind->help != NULL) {
        dw_text_append(text, "  help: %s\n", kind->help);
    }
    if (context->replay != NULL) {
        dw_text_append(text, "  replay: %s\n", context->replay);
    }
    return rendering;
}

void dw_rendering_release(dw_rendering *rendering)
{
    dw_text_release(&rendering->file);
    dw_text_release(&rendering->message);
    dw_text_release(&rendering->text);
}
