/* Recordings: what a GPU gave for one case, as text. docs/difftest.md describes the format. */
#ifndef DIFFTEST_RECORDING_H
#define DIFFTEST_RECORDING_H

#include "case.h"

#define RECORDING_MAGIC "drywarp-recording"
enum { RECORDING_VERSION = 1 };

/* Where a recording comes from. Each text is one line. */
typedef struct recording_origin {
    const char *case_name;
    const char *gpu;
    const char *driver;
    const char *nvcc;
    const char *target;
    uint64_t input_seed;
} recording_origin;

/* FOLDER/CASE.txt. The caller frees it. */
char *recording_path(const char *folder, const char *case_name);

/* recording_write.c. Failures are explained on stderr. */

typedef struct recording_writer recording_writer;

/* NULL on failure. Until recording_finish, any older file at `path` stays as it is. */
recording_writer *recording_start(const char *path, const recording_origin *origin);

/* Digests the whole table, and keeps up to `kept_rows` of it in full. */
void recording_add(recording_writer *writer, uint32_t batch, const case_table *table,
                   size_t kept_rows);

/* Frees the writer. Returns whether `keep` was true and the file is now in place. */
bool recording_finish(recording_writer *writer, bool keep);

/* recording_read.c */

typedef struct recorded_table {
    struct recorded_table *next;
    const char *label;
    uint64_t batch;
    uint64_t rows;
    uint64_t output_words;
    uint64_t kept_rows;
    uint64_t input_digest;
    uint64_t output_digest;
    uint32_t *outputs; /* the kept rows */
} recorded_table;

typedef struct recording {
    recording_origin origin;
    recorded_table *tables;
    char *text; /* holds the strings */
} recording;

/* NULL, with the reason on stderr, if the file is missing, damaged, or not of this case. */
recording *recording_read(const char *path, const char *case_name);
void recording_free(recording *recorded);

#endif
