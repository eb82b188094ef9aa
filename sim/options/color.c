#include "options/color.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define PLAIN "\033[0m"

typedef struct label {
    const char *start; /* it runs from after the blank to the next colon */
    const char *paint;
} label;

static const label labels[] = {
    {" error[", "\033[1;31m"}, {" warning[", "\033[1;35m"}, {" note:", "\033[1;36m"},
    {" help:", "\033[1;32m"},  {" replay:", "\033[1;34m"},
};

bool dw_color_parse(const char *text, uint64_t *color)
{
    static const char *const names[] = {
        [DW_COLOR_AUTO] = "auto", [DW_COLOR_ALWAYS] = "always", [DW_COLOR_NEVER] = "never"};
    for (uint64_t each = DW_COLOR_AUTO; each <= DW_COLOR_NEVER; each++) {
        if (strcasecmp(text, names[each]) == 0) {
            *color = each;
            return true;
        }
    }
    return false;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

bool dw_wants_color(int descriptor)
{
    uint64_t color = DW_COLOR_AUTO;
    if (dw_color_parse(variable(DW_COLOR_VARIABLE), &color) && color != DW_COLOR_AUTO)
        return color == DW_COLOR_ALWAYS;
    return *variable("NO_COLOR") == '\0' && strcmp(variable("TERM"), "dumb") != 0 &&
           isatty(descriptor);
}

/* A label comes after a line's indent, or after its FILE:LINE. */
static const char *label_position(const char *line, size_t length)
{
    if (strncmp(line, "  ", 2) == 0)
        return line + 1;
    const char *separator = memmem(line, length, ": ", 2);
    return separator ? separator + 1 : line;
}

static void paint_line(FILE *out, const char *line, size_t length, bool is_headline)
{
    const char *at = label_position(line, length);
    for (const label *each = labels; each < labels + sizeof labels / sizeof labels[0]; each++) {
        const size_t label_length = strcspn(at, ":\n") + 1;
        if (strncmp(at, each->start, strlen(each->start)) == 0 && at[label_length - 1] == ':') {
            const char *rest = at + label_length;
            fprintf(out, BOLD "%.*s%s%.*s" PLAIN "%s%.*s" PLAIN "\n", (int)(at + 1 - line), line,
                    each->paint, (int)label_length - 1, at + 1, is_headline ? BOLD : "",
                    (int)(line + length - rest), rest);
            return;
        }
    }
    fprintf(out, "%.*s\n", (int)length, line);
}

/* NULL if memory runs out. */
static char *painted(const char *text)
{
    char *result = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&result, &size);
    if (!out)
        return NULL;
    for (const char *line = text; *line != '\0';) {
        const size_t length = strcspn(line, "\n");
        paint_line(out, line, length, line == text);
        line += length + (line[length] == '\n');
    }
    fclose(out);
    return result;
}

void dw_print_finding(const char *text)
{
    char *colored = dw_wants_color(STDERR_FILENO) ? painted(text) : NULL;
    fputs(colored ? colored : text, stderr);
    free(colored);
}
