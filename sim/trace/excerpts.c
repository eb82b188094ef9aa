#include "trace/excerpts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "trace/json.h"

enum { LINES_AROUND = 4, MOST_LINE_BYTES = 200 };

static void write_place(FILE *out, const char *name, dw_source_line at)
{
    dw_text place = {0};
    dw_text_append(&place, "%s:%u", at.file, at.line);
    dw_json_member(out, name, dw_text_string(&place));
    dw_text_release(&place);
}

void dw_excerpts_cite(dw_excerpts *excerpts, FILE *out, const char *name, dw_where where)
{
    const dw_source_line at = dw_source_line_of(excerpts->kernel, where);
    if (at.file == NULL) {
        return;
    }
    write_place(out, name, at);
    for (uint32_t i = 0; i < excerpts->count; i++) {
        if (excerpts->places[i].line == at.line && strcmp(excerpts->places[i].file, at.file) == 0) {
            return;
        }
    }
    if (excerpts->count < DW_MOST_EXCERPTS) {
        excerpts->places[excerpts->count++] = at;
    }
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
    write_place(out, "source", at);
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
