/* A recording is read whole, and its checksum tested, before any of it is believed. */
#include "common.h"
#include "recording.h"
#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRAILER_LENGTH = sizeof "end 0123456789abcdef\n" - 1, MOST_TABLE_WORDS = 1 << 28 };

/* Each take_ function consumes its item at `*at`, or returns false. */

static bool take_text(char **at, const char *text)
{
    const size_t length = strlen(text);
    if (strncmp(*at, text, length) != 0) {
        return false;
    }
    *at += length;
    return true;
}

/* Also takes one space after the number. */
static bool take_number(char **at, int base, uint64_t *value)
{
    const char *start = *at;
    if (!isxdigit((unsigned char)*start)) {
        return false;
    }
    *value = strtoull(start, at, base);
    const bool found = *at != start;
    take_text(at, " ");
    return found;
}

static bool take_line(char **at, const char *key, const char **rest)
{
    char *end = strchr(*at, '\n');
    if (end == NULL || !take_text(at, key)) {
        return false;
    }
    *end = '\0';
    *rest = *at;
    *at = end + 1;
    return true;
}

static bool take_origin(char **at, recording_origin *origin)
{
    return take_line(at, "case ", &origin->case_name) && take_line(at, "gpu ", &origin->gpu) &&
           take_line(at, "driver ", &origin->driver) && take_line(at, "nvcc ", &origin->nvcc) &&
           take_line(at, "target ", &origin->target) && take_text(at, "input-seed ") &&
           take_number(at, 10, &origin->input_seed) && take_text(at, "\n");
}

static bool take_row(char **at, uint32_t *row, size_t words, uint64_t *repeats)
{
    for (size_t i = 0; i < words; i++) {
        uint64_t word = 0;
        if (!take_number(at, 16, &word) || word > UINT32_MAX) {
            return false;
        }
        row[i] = (uint32_t)word;
    }
    *repeats = 1;
    return (!take_text(at, "*") || take_number(at, 10, repeats)) && take_text(at, "\n");
}

static bool take_rows(char **at, recorded_table *table)
{
    const size_t words = table->output_words;
    table->outputs = allocate(table->kept_rows * words, sizeof(uint32_t));
    for (uint64_t row = 0, repeats = 0; row < table->kept_rows; row += repeats) {
        uint32_t *first = &table->outputs[row * words];
        if (!take_row(at, first, words, &repeats) || repeats == 0 ||
            repeats > table->kept_rows - row) {
            return false;
        }
        for (size_t copy = 1; copy < repeats; copy++) {
            memcpy(&first[copy * words], first, words * sizeof *first);
        }
    }
    return true;
}

static bool take_table(char **at, recorded_table *table)
{
    return take_text(at, "table ") && take_number(at, 10, &table->batch) &&
           take_number(at, 10, &table->rows) && take_number(at, 10, &table->output_words) &&
           take_number(at, 10, &table->kept_rows) && take_number(at, 16, &table->input_digest) &&
           take_number(at, 16, &table->output_digest) && take_line(at, "", &table->label) &&
           table->output_words != 0 && table->kept_rows <= table->rows &&
           table->kept_rows <= MOST_TABLE_WORDS / table->output_words && take_rows(at, table);
}

static bool take_tables(char **at, recorded_table **link)
{
    for (; **at != '\0'; link = &(*link)->next) {
        *link = allocate(1, sizeof **link);
        if (!take_table(at, *link)) {
            return false;
        }
    }
    return true;
}

/* Cuts the trailer off, and returns whether it vouches for the rest. */
static bool check_trailer(char *text, size_t length)
{
    if (length < TRAILER_LENGTH) {
        return false;
    }
    const size_t body = length - TRAILER_LENGTH;
    char *expected =
        format_text("end %016" PRIx64 "\n", digest_more(DIGEST_OF_NOTHING, text, body));
    const bool intact = strcmp(&text[body], expected) == 0;
    free(expected);
    text[body] = '\0';
    return intact;
}

/* What is wrong with the text, or NULL. */
static const char *parse(recording *recorded, size_t length, const char *case_name)
{
    char *at = recorded->text;
    uint64_t version = 0;
    if (!take_text(&at, RECORDING_MAGIC " ") || !take_number(&at, 10, &version) ||
        !take_text(&at, "\n")) {
        return "it is not a recording";
    }
    if (version != RECORDING_VERSION) {
        return "its format is of a version that this release cannot read";
    }
    if (!check_trailer(recorded->text, length)) {
        return "it is damaged: its checksum is missing or wrong";
    }
    if (!take_origin(&at, &recorded->origin) || !take_tables(&at, &recorded->tables)) {
        return "it is damaged: a line is malformed";
    }
    return strcmp(recorded->origin.case_name, case_name) == 0 ? NULL : "it is of another case";
}

static const char *load(recording *recorded, const char *path, const char *case_name)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return strerror(errno);
    }
    /* A recording holds no NUL, so this reads all of it. */
    size_t capacity = 0;
    const ssize_t length = getdelim(&recorded->text, &capacity, '\0', file);
    const char *failure = ferror(file) ? strerror(errno) : "it is empty";
    fclose(file);
    return length > 0 ? parse(recorded, (size_t)length, case_name) : failure;
}

recording *recording_read(const char *path, const char *case_name)
{
    recording *recorded = allocate(1, sizeof *recorded);
    const char *problem = load(recorded, path, case_name);
    if (problem == NULL) {
        return recorded;
    }
    fprintf(stderr,
            "%s: cannot use the recording %s: %s\n"
            "  help: restore it, or make it on a GPU with %s\n",
            case_name, path, problem, difftest_settings.record_command);
    recording_free(recorded);
    return NULL;
}

void recording_free(recording *recorded)
{
    while (recorded->tables != NULL) {
        recorded_table *next = recorded->tables->next;
        free(recorded->tables->outputs);
        free(recorded->tables);
        recorded->tables = next;
    }
    free(recorded->text);
    free(recorded);
}
