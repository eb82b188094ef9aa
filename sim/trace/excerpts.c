#include "trace/excerpts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "report/chain.h"
#include "trace/json.h"

enum { LINES_AROUND = 4, MOST_LINE_BYTES = 200, MOST_CALLERS = 3 };

static void write_place(FILE *out, dw_source_line at)
{
    dw_text place = {0};
    dw_text_append(&place, "%s:%u", at.file, at.line);
    dw_json_string(out, dw_text_string(&place));
    dw_text_release(&place);
}

static void cite(dw_excerpts *excerpts, FILE *out, dw_source_line at)
{
    write_place(out, at);
    for (uint32_t i = 0; i < excerpts->count; i++) {
        if (excerpts->places[i].line == at.line && strcmp(excerpts->places[i].file, at.file) == 0) {
            return;
        }
    }
    if (excerpts->count < DW_MOST_EXCERPTS) {
        excerpts->places[excerpts->count++] = at;
    }
}

void dw_excerpts_cite(dw_excerpts *excerpts, FILE *out, const char *name, dw_where where)
{
    const dw_source_line at = dw_source_line_of(excerpts->kernel, where);
    if (at.file != NULL) {
        fprintf(out, ",\"%s\":", name);
        cite(excerpts, out, at);
    }
}

void dw_excerpts_cite_callers(dw_excerpts *excerpts, FILE *out, dw_where where)
{
    const dw_location *frame = dw_first_caller(excerpts->kernel, where);
    if (frame == NULL) {
        return;
    }
    for (uint32_t i = 0; frame != NULL && i < MOST_CALLERS; i++, frame = dw_caller_of(frame)) {
        fputs(i == 0 ? ",\"callers\":[" : ",", out);
        cite(excerpts, out, (dw_source_line){frame->file, frame->line, true});
    }
    fputc(']', out);
}

/* A line directive may name anything, and only a plain file is sure to end. */
static FILE *open_under(const char *root, const char *file)
{
    dw_text path = {0};
    dw_text_append(&path, "%s%s", file[0] == '/' ? "" : root, file);
    struct stat status;
    FILE *source = stat(dw_text_string(&path), &status) == 0 && S_ISREG(status.st_mode)
                       ? fopen(dw_text_string(&path), "re")
                       : NULL;
    dw_text_release(&path);
    return source;
}

static void write_excerpt(FILE *out, FILE *source, dw_source_line at)
{
    const uint32_t first = at.line > LINES_AROUND ? at.line - LINES_AROUND : 1;
    fprintf(out, ",\n{\"ph\":\"M\",\"pid\":0,\"name\":\"drywarp_source\",\"args\":{\"first\":%u",
            first);
    fputs(",\"source\":", out);
    write_place(out, at);
    fputs(",\"lines\":[", out);
    char *line = NULL;
    size_t capacity = 0;
    for (uint64_t number = 1;
         number <= (uint64_t)at.line + LINES_AROUND && getline(&line, &capacity, source) > 0;
         number++) {
        if (number >= first) {
            const size_t length = strcspn(line, "\r\n");
            line[length < MOST_LINE_BYTES ? length : MOST_LINE_BYTES] = '\0';
            fputs(number > first ? "," : "", out);
            dw_json_string(out, line);
        }
    }
    free(line);
    fputs("]}}", out);
}

void dw_excerpts_write(const dw_excerpts *excerpts, FILE *out)
{
    dw_text root = {0};
    dw_source_root(excerpts->kernel, &root);
    for (uint32_t i = 0; i < excerpts->count; i++) {
        const dw_source_line at = excerpts->places[i];
        FILE *source = open_under(dw_text_string(&root), at.file);
        source = source != NULL ? source : open_under("", at.file);
        if (source != NULL) {
            write_excerpt(out, source, at);
            fclose(source);
        }
    }
    dw_text_release(&root);
}
