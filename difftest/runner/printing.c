/* Turns what a kernel prints into tables. A GPU orders threads' lines as it likes, so they are
 * sorted. */
#include "context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WORDS = 32, LINE_BYTES = LINE_WORDS * sizeof(uint32_t), MOST_LINES = 256 };

static int compare_lines(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void report_lines(case_context *test, const char *label, FILE *printed)
{
    uint32_t *lines = case_words(test, (size_t)MOST_LINES * LINE_WORDS);
    size_t count = 0;
    rewind(printed);
    while (count < MOST_LINES && fgets((char *)&lines[count * LINE_WORDS], LINE_BYTES, printed)) {
        count++;
    }
    if (count == MOST_LINES) {
        case_fail(test, label, "the kernel prints too many lines");
    }
    qsort(lines, count, LINE_BYTES, compare_lines);
    case_report_word(test, case_text(test, "lines printed by %s", label), (uint32_t)count);
    case_report(test, &(case_table){.label = case_text(test, "text printed by %s", label),
                                    .rows = count,
                                    .output_words = LINE_WORDS,
                                    .outputs = lines});
}

static bool point_stdout_at(int descriptor)
{
    return fflush(stdout) == 0 && dup2(descriptor, STDOUT_FILENO) >= 0;
}

void case_run_printing(case_context *test, const char *label, const case_launch *launch)
{
    FILE *printed = tmpfile();
    const int original = dup(STDOUT_FILENO);
    bool captured = printed != NULL && original >= 0 && point_stdout_at(fileno(printed));
    if (captured) {
        case_run(test, label, launch);
        captured = point_stdout_at(original);
    }
    if (captured) {
        report_lines(test, label, printed);
    } else {
        case_fail(test, label, "cannot capture stdout in a temporary file");
    }
    if (original >= 0) {
        close(original);
    }
    if (printed != NULL) {
        fclose(printed);
    }
}
