/* Comparing a finding with its expected text, in which source lines go by their labels. */
#include "harness/testing.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return end + (*end != '\0');
}

/* Writes the label of a source line, or its place if it has none. */
static void write_label(FILE *out, const char *file, int file_length, unsigned long number)
{
    char path[1024];
    snprintf(path, sizeof path, "%s%.*s", file[0] == '/' ? "" : SOURCE_ROOT "/", file_length, file);
    char *source = read_file(path);
    const char *line = source;
    for (unsigned long i = 1; i < number; i++) {
        line = next_line(line);
    }
    const char *label = strstr(line, "/* @");
    if (label != NULL && label < next_line(line)) {
        label = strchr(label, '@');
        fprintf(out, "%.*s", (int)strcspn(label, " "), label);
    } else {
        fprintf(out, "%.*s:%lu", file_length, file, number);
    }
    free(source);
}

char *labelled(const char *text)
{
    char *result = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&result, &length);
    const char *replay = strstr(text, "  replay: drywarp run --seed ");
    for (const char *line = text; *line != '\0' && line != replay; line = next_line(line)) {
        if (*line != ' ') {
            const int file_length = (int)strcspn(line, ":");
            char *rest = NULL;
            write_label(out, line, file_length, strtoul(line + file_length + 1, &rest, 10));
            line = rest;
        }
        fprintf(out, "%.*s", (int)(next_line(line) - line), line);
    }
    fclose(out);
    return result;
}

static bool matches(const char *text, const char *pattern)
{
    const bool whole = pattern[strlen(pattern) - 1] == '\n';
    for (; *pattern != '\0'; pattern++) {
        if (*pattern == '#' && isdigit((unsigned char)*text)) {
            text += strspn(text, "0123456789");
        } else if (*text++ != *pattern) {
            return false;
        }
    }
    return *text == (whole ? '\0' : '\n');
}

static void assert_fields_match_text(const dw_finding *finding)
{
    char headline[1024];
    const int length =
        snprintf(headline, sizeof headline, "%s:%u: %s[%s]: %s\n", finding->file, finding->line,
                 finding->severity == DW_SEVERITY_ERROR ? "error" : "warning", finding->kind,
                 finding->message);
    assert_int_equal(strncmp(finding->text, headline, (size_t)length), 0);
}

void assert_report(const char *expected)
{
    if (dw_finding_count() != 1) {
        fail_msg("%zu findings instead of:\n%s", dw_finding_count(), expected);
    }
    const dw_finding *finding = dw_finding_at(0);
    assert_fields_match_text(finding);
    char kind[64];
    snprintf(kind, sizeof kind, "[%s]: ", finding->kind);
    char *text = labelled(finding->text);
    /* Without libdw, reports lack variables' names and plain accesses' lines. */
    const bool as_expected = HAS_LIBDW ? matches(text, expected) : strstr(expected, kind) != NULL;
    if (!as_expected) {
        print_error("expected:\n%s\n", expected);
        print_error("reported:\n%s\n", text);
    }
    free(text);
    assert_true(as_expected);
}
