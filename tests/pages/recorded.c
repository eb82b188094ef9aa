/* Gives the explorer's test the inputs and outputs of the GPU's recordings of mma and wgmma.
 *
 * A recording keeps only digests of most of its words. So each case runs on the emulator, and its
 * tables are written only if their digests are the GPU's. Each becomes the file CASE.LABEL.words:
 * the numbers of rows, input words and output words, then the inputs, then the outputs. */
#include "runner/common.h"
#include "runner/compare.h"
#include "runner/registry.h"
#include "runner/stages.h"

#include <stdio.h>
#include <stdlib.h>

static void write_table(FILE *file, const case_table *table)
{
    const uint32_t sizes[] = {(uint32_t)table->rows, table->input_words, table->output_words};
    fwrite(sizes, sizeof sizes, 1, file);
    fwrite(table->inputs, sizeof(uint32_t), table->rows * table->input_words, file);
    fwrite(table->outputs, sizeof(uint32_t), table->rows * table->output_words, file);
}

static bool keep_table(void *receiver, uint32_t batch, const case_table *table)
{
    const comparison *progress = receiver;
    if (!compare_table(receiver, batch, table) || progress->differs) {
        return false;
    }
    char *path = format_text("%s.%s.words", progress->plan->entry->name, table->label);
    FILE *file = fopen(path, "wb");
    free(path);
    if (file == NULL) {
        return false;
    }
    write_table(file, table);
    return fclose(file) == 0;
}

static bool write_case(const case_entry *entry)
{
    char *path = recording_path(stage_defaults().recordings, entry->name);
    recording *gpu = recording_read(path, entry->name);
    free(path);
    if (gpu == NULL) {
        return false;
    }
    comparison progress = {.next = gpu->tables, .shown_per_table = 1};
    const case_plan plan = {entry, gpu->origin.input_seed, 1, false, keep_table, &progress};
    progress.plan = &plan;
    const bool written = case_execute(&plan);
    recording_free(gpu);
    return written;
}

/* The arguments are the cases. */
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const case_entry *entry = registry_find(argv[i]);
        if (entry == NULL || !write_case(entry)) {
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
