#include "common.h"
#include "recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct recording_writer {
    char *path;
    char *draft_path;
    FILE *draft;
    uint64_t checksum; /* of all that is written */
};

char *recording_path(const char *folder, const char *case_name)
{
    return format_text("%s/%s.txt", folder, case_name);
}

static void put(recording_writer *writer, const char *text, size_t length)
{
    writer->checksum = digest_more(writer->checksum, text, length);
    fwrite(text, 1, length, writer->draft);
}

static void put_and_free(recording_writer *writer, char *text)
{
    put(writer, text, strlen(text));
    free(text);
}

static void complain(const recording_writer *writer)
{
    fprintf(stderr, "difftest: cannot write %s: %s\n", writer->path, strerror(errno));
}

static void free_writer(recording_writer *writer)
{
    free(writer->path);
    free(writer->draft_path);
    free(writer);
}

recording_writer *recording_start(const char *path, const recording_origin *origin)
{
    recording_writer *writer = allocate(1, sizeof *writer);
    writer->path = format_text("%s", path);
    writer->draft_path = format_text("%s.%d.draft", path, getpid());
    writer->draft = fopen(writer->draft_path, "w");
    writer->checksum = DIGEST_OF_NOTHING;
    if (writer->draft == NULL) {
        complain(writer);
        free_writer(writer);
        return NULL;
    }
    put_and_free(writer,
                 format_text(RECORDING_MAGIC " %d\ncase %s\ngpu %s\ndriver %s\nnvcc %s\n"
                                             "target %s\ninput-seed %" PRIu64 "\n",
                             RECORDING_VERSION, origin->case_name, origin->gpu, origin->driver,
                             origin->nvcc, origin->target, origin->input_seed));
    return writer;
}

static void put_row(recording_writer *writer, const uint32_t *row, size_t words, size_t repeats)
{
    for (size_t i = 0; i < words; i++) {
        char text[sizeof " ffffffff"];
        const int length = snprintf(text, sizeof text, "%s%" PRIx32, i == 0 ? "" : " ", row[i]);
        put(writer, text, (size_t)length);
    }
    if (repeats > 1) {
        put_and_free(writer, format_text(" *%zu", repeats));
    }
    put(writer, "\n", 1);
}

void recording_add(recording_writer *writer, uint32_t batch, const case_table *table,
                   size_t kept_rows)
{
    const size_t words = table->output_words;
    const size_t kept = kept_rows < table->rows ? kept_rows : table->rows;
    put_and_free(writer,
                 format_text("table %" PRIu32 " %zu %zu %zu %016" PRIx64 " %016" PRIx64 " %s\n",
                             batch, table->rows, words, kept,
                             digest_words(table->inputs, table->rows * table->input_words),
                             digest_words(table->outputs, table->rows * words), table->label));
    for (size_t row = 0, repeats = 0; row < kept; row += repeats) {
        const uint32_t *first = &table->outputs[row * words];
        repeats = 1;
        while (row + repeats < kept &&
               memcmp(first, &first[repeats * words], words * sizeof *first) == 0) {
            repeats++;
        }
        put_row(writer, first, words, repeats);
    }
}

bool recording_finish(recording_writer *writer, bool keep)
{
    fprintf(writer->draft, "end %016" PRIx64 "\n", writer->checksum);
    const bool flushed =
        fflush(writer->draft) == 0 && !ferror(writer->draft) && fsync(fileno(writer->draft)) == 0;
    const bool written = fclose(writer->draft) == 0 && flushed;
    const bool in_place = keep && written && rename(writer->draft_path, writer->path) == 0;
    if (keep && !in_place) {
        complain(writer);
    }
    if (!in_place) {
        unlink(writer->draft_path);
    }
    free_writer(writer);
    return in_place;
}
