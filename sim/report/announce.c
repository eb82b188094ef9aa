#include "report/announce.h"

#include "options/color.h"
#include "report/chain.h"
#include "report/memo.h"
#include "report/sift.h"
#include "report/source.h"

static bool is_power_of_ten(uint64_t number)
{
    while (number >= 10 && number % 10 == 0) {
        number /= 10;
    }
    return number == 1;
}

static void print(const dw_rendering *strings, dw_kind kind, uint64_t repeats)
{
    if (strings->text.truncated) {
        (void)fprintf(stderr, "%s\ndrywarp: the host has no memory for the rest of a `%s` report\n",
                      dw_text_string(&strings->text), dw_kinds[kind].name);
    } else if (repeats == 0) {
        dw_print_finding(dw_text_string(&strings->text));
    } else if (is_power_of_ten(repeats)) {
        (void)fprintf(stderr, "drywarp: not shown: %llu %s of the `%s` at %s:%u\n",
                      (unsigned long long)repeats, repeats == 1 ? "repeat" : "repeats",
                      dw_kinds[kind].name, dw_text_string(&strings->file), strings->line);
    }
}

dw_rendering dw_announce_finding(const dw_report_context *context, const dw_diagnosis *diagnosis,
                                 dw_record record)
{
    const dw_source_line at = dw_source_line_of(context->kernel, diagnosis->where);
    const dw_source_line other = dw_source_line_of(context->kernel, diagnosis->other);
    dw_entry entry;
    dw_entry_begin(&entry, record);
    dw_entry_text(&entry, "kind", dw_kinds[diagnosis->kind].name);
    dw_entry_place(&entry, "at", at.file, at.line);
    dw_entry_place(&entry, "other", other.file, other.line);
    const uint64_t callers = dw_callers_identity(context->kernel, diagnosis->where) +
                             dw_callers_identity(context->kernel, diagnosis->other);
    if (callers != 0) {
        dw_entry_number(&entry, "callers", callers);
    }
    dw_entry_number(&entry, "occurrences", diagnosis->occurrences);
    if (diagnosis->suppressed) {
        dw_entry_end(&entry);
        return (dw_rendering){.line = 0};
    }
    const uint64_t repeats = dw_sift_repeat(diagnosis, context->kernel);
    const dw_rendering strings = dw_render(context, diagnosis, repeats == 0 ? &entry : NULL);
    dw_entry_end(&entry); /* first, since a closed stderr may end the program */
    print(&strings, diagnosis->kind, repeats);
    return strings;
}

/* What all shards of one search agree on, on whatever machine. */
static uint64_t launch_identity(const dw_kernel *kernel, const dw_launch_config *config)
{
    const dw_dim3 shapes[] = {config->grid, config->block, config->cluster};
    const uint64_t numbers[] = {config->dynamic_shared_bytes,
                                config->arch,
                                config->seed,
                                config->schedules,
                                config->strict,
                                config->no_check};
    uint64_t hash = dw_hash_text(kernel->site.line, dw_kernel_symbol(kernel));
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        hash = dw_hash_number(dw_hash_number(hash, shapes[i].x), shapes[i].y);
        hash = dw_hash_number(hash, shapes[i].z);
    }
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        hash = dw_hash_number(hash, numbers[i]);
    }
    return config->pes > 0 ? dw_hash_number(hash, config->pes) : hash;
}

static void add_coverage(dw_entry *entry, const dw_conclusion *conclusion)
{
    const dw_coverage *coverage = &conclusion->coverage;
    if (conclusion->left_out) {
        dw_entry_number(entry, "left-out", 1);
    } else if (coverage->clusters > 0) {
        dw_entry_number(entry, "clusters", coverage->clusters);
        dw_entry_number(entry, "checked", coverage->checked);
        dw_entry_number(entry, "started", coverage->started);
        dw_entry_number(entry, "widened", coverage->widened);
    }
}

void dw_announce_launch(const dw_kernel *kernel, const dw_launch_config *config,
                        const dw_conclusion *conclusion)
{
    static const dw_record records[] = {
        [DW_VERDICT_INCOMPLETE] = DW_RECORD_INCOMPLETE,
        [DW_VERDICT_FAILED] = DW_RECORD_FAILED,
        [DW_VERDICT_SAMPLED] = DW_RECORD_SAMPLED,
        [DW_VERDICT_PROVED] = DW_RECORD_PROVED,
    };
    dw_entry entry;
    dw_entry_begin(&entry, records[conclusion->verdict]);
    dw_entry_text(&entry, "unchecked", conclusion->unchecked);
    dw_entry_number(&entry, "schedules", conclusion->schedules);
    dw_entry_number(&entry, "exhaustive", conclusion->exhaustive);
    dw_entry_number(&entry, "leader", conclusion->assumes_leader);
    add_coverage(&entry, conclusion);
    if (config != NULL && config->replay != NULL) {
        dw_entry_number(&entry, "replayed", conclusion->replayed);
    }
    if (kernel != NULL && config != NULL) {
        dw_entry_number(&entry, "identity", launch_identity(kernel, config));
    }
    dw_entry_end(&entry);
}

void dw_announce_lost_finding(void)
{
    dw_entry entry;
    dw_entry_begin(&entry, DW_RECORD_GAVE_UP);
    dw_entry_end(&entry);
    (void)fputs("drywarp: out of memory; a finding was lost\n", stderr);
}
