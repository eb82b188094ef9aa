#include "options/journal.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const record_names[DW_RECORD_UNKNOWN] = {
    [DW_RECORD_FAILED] = "failed",         [DW_RECORD_INCOMPLETE] = "incomplete",
    [DW_RECORD_SAMPLED] = "sampled",       [DW_RECORD_PROVED] = "proved",
    [DW_RECORD_ERROR] = "error",           [DW_RECORD_WARNING] = "warning",
    [DW_RECORD_SUPPRESSED] = "suppressed", [DW_RECORD_GAVE_UP] = "gave-up",
    [DW_RECORD_BAD_USAGE] = "bad-usage",   [DW_RECORD_LAUNCHING] = "launching",
    [DW_RECORD_TRACE] = "trace",
};

const char *dw_record_name(dw_record record)
{
    return record_names[record];
}

dw_record dw_record_named(const char *name)
{
    dw_record record = 0;
    while (record < DW_RECORD_UNKNOWN && strcmp(name, record_names[record]) != 0)
        record++;
    return record;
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

static const char *journal_path(void)
{
    const char *path = getenv(DW_JOURNAL_VARIABLE);
    return path && *path != '\0' ? path : NULL;
}

/* The file is opened anew each time, since a program may close descriptors that are not its own.
 * It is never created: once the command has removed it, nobody is listening. */
static void append_line(const char *line)
{
    const char *path = journal_path();
    if (!path)
        return;
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    const size_t length = strlen(line);
    if (file < 0 || write(file, line, length) != (ssize_t)length)
        warn_once(path);
    if (file >= 0)
        close(file);
}

uint64_t dw_journal_bytes(void)
{
    const char *path = journal_path();
    struct stat status;
    return path && stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

void dw_entry_begin(dw_entry *entry, dw_record record)
{
    *entry = (dw_entry){.record = record};
    if (journal_path())
        entry->stream = open_memstream(&entry->line, &entry->length);
    if (entry->stream)
        fputs(record_names[record], entry->stream);
}

static void write_escaped(FILE *stream, const char *text)
{
    for (; *text != '\0'; text++) {
        if (strchr("\t\n%", *text))
            fprintf(stream, "%%%02X", (unsigned)*text);
        else
            fputc(*text, stream);
    }
}

void dw_entry_text(dw_entry *entry, const char *name, const char *text)
{
    if (entry->stream && text) {
        fprintf(entry->stream, "\t%s=", name);
        write_escaped(entry->stream, text);
    }
}

void dw_entry_number(dw_entry *entry, const char *name, uint64_t number)
{
    if (entry->stream)
        fprintf(entry->stream, "\t%s=%" PRIu64, name, number);
}

void dw_entry_place(dw_entry *entry, const char *name, const char *file, uint32_t line)
{
    if (entry->stream && file) {
        fprintf(entry->stream, "\t%s=%" PRIu32 ":", name, line);
        write_escaped(entry->stream, file);
    }
}

void dw_entry_end(dw_entry *entry)
{
    bool whole = entry->stream && fputc('\n', entry->stream) != EOF && !ferror(entry->stream);
    if (entry->stream && fclose(entry->stream) != 0)
        whole = false;
    char bare[32];
    snprintf(bare, sizeof bare, "%s\n", record_names[entry->record]);
    append_line(whole && entry->line ? entry->line : bare);
    free(entry->line);
}

dw_record dw_journal_take_record(char **line)
{
    append_line(*line);
    (*line)[strcspn(*line, "\n")] = '\0';
    return dw_record_named(strsep(line, "\t"));
}

static void unescape(char *text)
{
    const char *from = text;
    for (; *from != '\0'; text++, from++) {
        *text = *from;
        if (*from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *text = (char)strtoul((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        }
    }
    *text = '\0';
}

bool dw_journal_take_field(char **line, const char **name, char **value)
{
    while (*line) {
        *value = strsep(line, "\t");
        *name = strsep(value, "=");
        if (*value) {
            unescape(*value);
            return true;
        }
    }
    return false;
}
