#include "compare.h"

#include "common.h"
#include "settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_heading(const comparison *progress, uint64_t batch, const char *label)
{
    const case_plan *plan = progress->plan;
    fprintf(stderr, "%s: \"%s\"", plan->entry->name, label);
    if (plan->entry->batches != 0) {
        fprintf(stderr, ", batch %" PRIu64 " of input seed %" PRIu64, batch, plan->input_seed);
    }
    fprintf(stderr, ", schedule seed %" PRIu64 ": ", plan->schedule_seed);
}

static void print_stale(const comparison *progress, uint64_t batch, const char *label,
                        const char *difference)
{
    print_heading(progress, batch, label);
    fprintf(stderr, "%s\n  help: if the case has changed, record it again with %s\n", difference,
            difftest_settings.record_command);
}

static void print_inputs(const case_table *table, size_t row)
{
    for (size_t i = 0; i < table->input_words; i++) {
        fprintf(stderr, " %08" PRIx32, table->inputs[row * table->input_words + i]);
    }
    fputc('\n', stderr);
}

static void print_warp_inputs(const case_table *table, size_t row)
{
    const size_t thread = row % table->rows_per_cta;
    const size_t own_lane = thread % DW_WARP_SIZE;
    const size_t threads_left = table->rows_per_cta - (thread - own_lane);
    for (size_t lane = 0; lane < DW_WARP_SIZE && lane < threads_left; lane++) {
        fprintf(stderr, "    inputs of lane %2zu:", lane);
        print_inputs(table, row - own_lane + lane);
    }
}

static void print_mismatch(const case_table *table, size_t index, uint32_t from_gpu, bool is_first)
{
    const size_t row = index / table->output_words;
    if (table->rows_per_cta == 0) {
        fprintf(stderr, "  %s %zu", table->output_words > 1 ? "row" : "word", row);
    } else {
        const size_t thread = row % table->rows_per_cta;
        fprintf(stderr, "  CTA %zu, warp %zu, lane %zu", row / table->rows_per_cta,
                thread / DW_WARP_SIZE, thread % DW_WARP_SIZE);
    }
    if (table->rows_per_cta != 0 || table->output_words > 1) {
        fprintf(stderr, ", output %zu", index % table->output_words);
    }
    fprintf(stderr, ": GPU %08" PRIx32 ", emulator %08" PRIx32 "\n", from_gpu,
            table->outputs[index]);
    if (table->show_warp_inputs && table->rows_per_cta != 0 && is_first) {
        print_warp_inputs(table, row);
    } else if (table->input_words != 0) {
        fputs("    inputs:", stderr);
        print_inputs(table, row);
    }
}

static void explain(const comparison *progress, const recorded_table *gpu, const case_table *table)
{
    const size_t kept = gpu->kept_rows * gpu->output_words;
    size_t mismatches = 0;
    print_heading(progress, gpu->batch, table->label);
    fputs("the emulator's outputs differ from the GPU's\n", stderr);
    for (size_t i = 0; i < kept; i++) {
        if (gpu->outputs[i] != table->outputs[i] && mismatches++ < progress->shown_per_table) {
            print_mismatch(table, i, gpu->outputs[i], mismatches == 1);
        }
    }
    if (mismatches != 0) {
        fprintf(stderr, "  %zu of %zu outputs differ\n", mismatches, kept);
    } else {
        fprintf(stderr,
                "  the difference lies beyond the %" PRIu64 " rows that are recorded in full\n"
                "  help: to see it, run on a GPU: difftest live --input-seed %" PRIu64 " %s\n",
                gpu->kept_rows, progress->plan->input_seed, progress->plan->entry->name);
    }
}

/* Why the GPU's table cannot be compared with this one, or NULL. */
static const char *find_obstacle(const recorded_table *gpu, uint32_t batch, const case_table *table)
{
    if (gpu == NULL || gpu->batch != batch || strcmp(gpu->label, table->label) != 0) {
        return "the GPU did not report this table at this point";
    }
    if (gpu->rows != table->rows || gpu->output_words != table->output_words) {
        return "the GPU's table has another shape";
    }
    if (gpu->input_digest != digest_words(table->inputs, table->rows * table->input_words)) {
        return "the GPU was given other inputs";
    }
    return NULL;
}

bool compare_table(void *receiver, uint32_t batch, const case_table *table)
{
    comparison *progress = receiver;
    const recorded_table *gpu = progress->next;
    const char *obstacle = find_obstacle(gpu, batch, table);
    if (obstacle != NULL) {
        print_stale(progress, batch, table->label, obstacle);
        return false;
    }
    const size_t words = table->rows * table->output_words;
    const size_t kept_bytes = gpu->kept_rows * gpu->output_words * sizeof(uint32_t);
    if (gpu->output_digest != digest_words(table->outputs, words) ||
        memcmp(gpu->outputs, table->outputs, kept_bytes) != 0) {
        explain(progress, gpu, table);
        progress->differs = true;
    }
    progress->outputs += words;
    progress->next = gpu->next;
    return true;
}

bool compare_is_complete(const comparison *progress)
{
    const recorded_table *left = progress->next;
    const case_entry *entry = progress->plan->entry;
    const bool ran_all = progress->plan->all_batches || entry->batches == 0;
    if (left == NULL || (!ran_all && left->batch >= entry->replayed)) {
        return true;
    }
    print_stale(progress, left->batch, left->label, "only the GPU reported this table");
    return false;
}
