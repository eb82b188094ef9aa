#include "report/render.h"

#include <stdlib.h>
#include <string.h>

#include "report/chain.h"
#include "report/demangle.h"
#include "report/glossary.h"
#include "report/source.h"

/* A report being written. */
typedef struct page {
    const dw_kernel *kernel;
    dw_text *text;
    dw_entry *entry;
} page;

static void append_variable(dw_text *out, const dw_kernel *kernel, size_t offset)
{
    dw_text name = {0};
    if (dw_source_variable(kernel, offset, &name)) {
        dw_text_append(out, "`%s`", dw_text_string(&name));
    } else {
        dw_text_append(out, "static shared memory + %zu", offset);
    }
    dw_text_release(&name);
}

dw_text dw_with_names(const dw_kernel *kernel, const char *rest)
{
    dw_text out = {0};
    for (const char *mark = strstr(rest, DW_VARIABLE_MARK); mark != NULL;
         mark = strstr(rest, DW_VARIABLE_MARK)) {
        dw_text_append(&out, "%.*s", (int)(mark - rest), rest);
        char *end = NULL;
        const size_t offset = strtoul(mark + 1, &end, 10);
        const bool whole = *end == DW_VARIABLE_MARK[0];
        if (whole) {
            append_variable(&out, kernel, offset);
        }
        rest = whole ? end + 1 : mark + 1;
    }
    dw_text_append(&out, "%s", rest);
    if (dw_translation_of(kernel) != NULL) {
        dw_reword_for_ptx(&out);
    }
    return out;
}

static void append_remark(const page *out, dw_remark_kind kind, dw_where where, const char *words)
{
    static const char *const names[] = {
        [DW_REMARK_DETAIL] = "detail", [DW_REMARK_NOTE] = "note", [DW_REMARK_HELP] = "help"};
    const dw_source_line at = dw_source_line_of(out->kernel, where);
    dw_text text = dw_with_names(out->kernel, words);
    if (at.file == NULL) {
        dw_text_append(out->text, "  ");
    } else {
        dw_text_append(out->text, "%s:%u: ", at.file, at.line);
    }
    if (kind != DW_REMARK_DETAIL) {
        dw_text_append(out->text, "%s: ", names[kind]);
    }
    dw_text_append(out->text, "%s\n", dw_text_string(&text));
    dw_entry_place(out->entry, "remark-at", at.file, at.line);
    dw_entry_text(out->entry, names[kind], dw_text_string(&text));
    dw_text_release(&text);
}

/* Says how a translated kernel came to a place, as one detail for each line. */
static void append_chain(const page *out, dw_where where,
                         void (*describe)(const dw_kernel *, dw_where, dw_text *))
{
    dw_text lines = {0};
    describe(out->kernel, where, &lines);
    char *rest = NULL;
    const char *line = lines.length > 0 ? strtok_r(lines.bytes, "\n", &rest) : NULL;
    for (; line != NULL; line = strtok_r(NULL, "\n", &rest)) {
        append_remark(out, DW_REMARK_DETAIL, DW_NOWHERE, line);
    }
    dw_text_release(&lines);
}

/* Returns the first remark that is not one of the headline's own details. */
static const dw_remark *append_details(const page *out, const dw_remark *remark)
{
    for (; remark != NULL && remark->kind == DW_REMARK_DETAIL; remark = remark->next) {
        append_remark(out, remark->kind, remark->where, dw_text_string(&remark->text));
    }
    return remark;
}

/* Appends either the advice or everything else, and returns whether there was any. */
static bool append_remarks(const page *out, const dw_remark *remark, bool advice)
{
    bool any = false;
    for (; remark != NULL; remark = remark->next) {
        if ((remark->kind == DW_REMARK_HELP) == advice) {
            append_remark(out, remark->kind, remark->where, dw_text_string(&remark->text));
            append_chain(out, remark->where, dw_describe_callers);
            any = true;
        }
    }
    return any;
}

static void append_body(const page *out, const dw_diagnosis *diagnosis, const char *replay)
{
    const char *help = dw_kinds[diagnosis->kind].help;
    const dw_remark *rest = append_details(out, diagnosis->remarks);
    append_chain(out, diagnosis->where, dw_describe_chain);
    (void)append_remarks(out, rest, false);
    if (diagnosis->occurrences > 1) {
        dw_text_append(out->text, "  note: this happened %llu times\n",
                       (unsigned long long)diagnosis->occurrences);
    }
    if (!append_remarks(out, rest, true) && help != NULL) {
        append_remark(out, DW_REMARK_HELP, DW_NOWHERE, help);
    }
    if (replay != NULL) {
        dw_text_append(out->text, "  replay: %s\n", replay);
    }
}

dw_rendering dw_render(const dw_report_context *context, const dw_diagnosis *diagnosis,
                       dw_entry *entry)
{
    const dw_kernel *kernel = context->kernel;
    const dw_source_line at = dw_source_line_of(kernel, diagnosis->where);
    dw_rendering rendering = {
        .line = at.line, .message = dw_with_names(kernel, dw_text_string(&diagnosis->headline))};
    dw_entry unheard = {0};
    const page out = {kernel, &rendering.text, entry != NULL ? entry : &unheard};
    dw_text_append(&rendering.file, "%s", at.file);
    dw_text_append(out.text, "%s:%u: %s[%s]: %s\n", at.file, at.line,
                   diagnosis->severity == DW_SEVERITY_ERROR ? "error" : "warning",
                   dw_kinds[diagnosis->kind].name, dw_text_string(&rendering.message));
    append_body(&out, diagnosis, context->replay);
    char *whole_name =
        kernel != NULL && entry != NULL ? dw_demangled(dw_kernel_symbol(kernel)) : NULL;
    dw_entry_text(out.entry, "kernel", whole_name);
    free(whole_name);
    dw_entry_text(out.entry, "message", dw_text_string(&rendering.message));
    dw_entry_text(out.entry, "text", dw_text_string(out.text));
    dw_entry_text(out.entry, "replay", context->replay);
    return rendering;
}

void dw_rendering_release(dw_rendering *rendering)
{
    dw_text_release(&rendering->file);
    dw_text_release(&rendering->message);
    dw_text_release(&rendering->text);
}
