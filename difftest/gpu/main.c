/* The GPU's half of `difftest live`. It runs one case, since a kernel that traps leaves its
 * process without a GPU. */
#include "identify.h"
#include "runner/common.h"
#include "runner/context.h"
#include "runner/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BULK_ROWS_KEPT = 64, MOST_SECONDS = 60 };

typedef struct outputs {
    const case_entry *entry;
    recording_writer *every_word;
    recording_writer *for_replay; /* may be NULL */
} outputs;

static size_t rows_to_keep(const case_entry *entry, uint32_t batch)
{
    if (entry->batches == 0) {
        return SIZE_MAX;
    }
    return batch < entry->replayed ? BULK_ROWS_KEPT : 0;
}

static bool write_table(void *receiver, uint32_t batch, const case_table *table)
{
    const outputs *files = receiver;
    recording_add(files->every_word, batch, table, SIZE_MAX);
    if (files->for_replay != NULL) {
        recording_add(files->for_replay, batch, table, rows_to_keep(files->entry, batch));
    }
    return true;
}

static bool record(const case_entry *entry, const recording_origin *origin, const char *file,
                   const char *folder)
{
    outputs files = {entry, recording_start(file, origin), NULL};
    if (files.every_word == NULL) {
        return false;
    }
    if (folder != NULL) {
        char *path = recording_path(folder, entry->name);
        files.for_replay = recording_start(path, origin);
        free(path);
    }
    const case_plan plan = {entry, origin->input_seed, 1, true, write_table, &files};
    bool done = (folder == NULL || files.for_replay != NULL) && case_execute(&plan);
    if (files.for_replay != NULL) {
        done = recording_finish(files.for_replay, done);
    }
    return recording_finish(files.every_word, done);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fputs("usage: difftest_hw CASE INPUT_SEED FILE_FOR_EVERY_WORD [FOLDER_FOR_RECORDING]\n",
              stderr);
        return OUTCOME_BAD_USAGE;
    }
    recording_origin origin = {.case_name = argv[1]};
    const case_entry *entry = registry_find(argv[1]);
    if (entry == NULL || !parse_number("the input seed", argv[2], 0, &origin.input_seed)) {
        return OUTCOME_BAD_USAGE;
    }
    if (!identify_gpu(&origin)) {
        return OUTCOME_SKIPPED;
    }
    alarm(MOST_SECONDS); /* a kernel that hangs ends with its process */
    return record(entry, &origin, argv[3], argv[4]) ? OUTCOME_PASSED : OUTCOME_FAILED;
}
