#include "options/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const record_names[DW_RECORD_KINDS] = {
    [DW_RECORD_FAILED] = "failed",   [DW_RECORD_INCOMPLETE] = "incomplete",
    [DW_RECORD_SAMPLED] = "sampled", [DW_RECORD_PROVED] = "proved",
    [DW_RECORD_ERROR] = "error",     [DW_RECORD_WARNING] = "warning",
    [DW_RECORD_GAVE_UP] = "gave-up", [DW_RECORD_BAD_USAGE] = "bad-usage",
};

const char *dw_record_name(dw_record record)
{
    return record_names[record];
}

static void warn_once(const char *path)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        fprintf(stderr,
                "drywarp: cannot append to %s (%s), so `drywarp run` will miss this "
                "program's outcome\n",
                path, strerror(errno));
}

/* The file is opened anew each time, since a program may close descriptors that are not its own.
 * It is never created: once the command has removed it, nobody is listening. */
static void append_line(const char *line)
{
    const char *path = getenv(DW_JOURNAL_VARIABLE);
    if (!path || *path == '\0')
        return;
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    const size_t length = strlen(line);
    if (file < 0 || write(file, line, length) != (ssize_t)length)
        warn_once(path);
    if (file >= 0)
        close(file);
}

static void append(dw_record record, const char *text)
{
    enum { TEXT_LIMIT = DW_JOURNAL_LINE_SIZE - 32 };
    const size_t first_line = strcspn(text, "\n");
    char line[DW_JOURNAL_LINE_SIZE];
    snprintf(line, sizeof line, "%s %.*s\n", record_names[record],
             first_line < TEXT_LIMIT ? (int)first_line : TEXT_LIMIT, text);
    append_line(line);
}

void dw_journal_launch(dw_verdict verdict, const char *unchecked)
{
    static const dw_record records[] = {
        [DW_VERDICT_INCOMPLETE] = DW_RECORD_INCOMPLETE,
        [DW_VERDICT_FAILED] = DW_RECORD_FAILED,
        [DW_VERDICT_SAMPLED] = DW_RECORD_SAMPLED,
        [DW_VERDICT_PROVED] = DW_RECORD_PROVED,
    };
    append(records[verdict], unchecked ? unchecked : "");
}

void dw_journal_finding(dw_severity severity)
{
    append(severity == DW_SEVERITY_ERROR ? DW_RECORD_ERROR : DW_RECORD_WARNING, "");
}

void dw_journal_gave_up(void)
{
    append(DW_RECORD_GAVE_UP, "");
}

void dw_journal_bad_usage(void)
{
    append(DW_RECORD_BAD_USAGE, "");
}

static void count_line(dw_journal_tally *tally, char *line)
{
    char *rest = line;
    const char *name = strsep(&rest, " \n");
    const char *text = rest ? strsep(&rest, "\n") : "";
    for (size_t record = 0; record < DW_RECORD_KINDS; record++) {
        if (strcmp(name, record_names[record]) != 0)
            continue;
        tally->count[record]++;
        if (record == DW_RECORD_INCOMPLETE && tally->unchecked[0] == '\0')
            snprintf(tally->unchecked, sizeof tally->unchecked, "%s", text);
    }
}

dw_journal_tally dw_journal_read(FILE *journal)
{
    dw_journal_tally tally = {0};
    char line[DW_JOURNAL_LINE_SIZE];
    while (fgets(line, sizeof line, journal)) {
        append_line(line);
        count_line(&tally, line);
    }
    return tally;
}
