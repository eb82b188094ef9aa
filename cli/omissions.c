#include "omissions.h"

#include "flags.h"
#include "options/patterns.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMES_SHOWN = 20, LONGEST_NAME_SHOWN = 160 };

void omissions_note_launching(omissions *skipped, launch_log *log, char *fields)
{
    const char *kernel = "";
    const char *fate = "";
    const char *name = NULL;
    char *value = NULL;
    while (dw_journal_take_field(&fields, &name, &value)) {
        if (strcmp(name, "matched") == 0)
            word_list_add_once(&log->matched, value);
        kernel = strcmp(name, "kernel") == 0 ? value : kernel;
        fate = strcmp(name, "fate") == 0 ? value : fate;
    }
    word_list_add_once(&log->kernels, kernel);
    log->latest = keep_text(kernel);
    const bool is_unchecked = strcmp(fate, "unchecked") == 0;
    const bool is_skipped = strcmp(fate, "skipped") == 0;
    skipped->unchecked += is_unchecked;
    skipped->not_run += is_skipped;
    if (is_unchecked || is_skipped)
        word_list_add_once(&skipped->kernels, kernel);
}

void omissions_note_sample(omissions *skipped, const char *name, uint64_t value)
{
    if (strcmp(name, "clusters") == 0) {
        skipped->sampled++;
        skipped->clusters += value;
    } else if (strcmp(name, "checked") == 0) {
        skipped->clusters_checked += value;
    } else if (strcmp(name, "started") == 0) {
        skipped->clusters_run += value;
    } else if (strcmp(name, "widened") == 0) {
        skipped->widened += value != 0;
    }
}

static void call_out_unmatched(omissions *skipped, const launch_log *log, const char *flag)
{
    const char *list = dw_option_from_environment(find_option(flag));
    for (dw_pattern pattern; dw_pattern_take(&list, &pattern);) {
        const char *text = keep_format("%.*s", (int)pattern.length, pattern.text);
        if (!word_list_has(&log->matched, text)) {
            fprintf(stderr, "drywarp: %s '%s' matches no kernel that was launched\n", flag, text);
            word_list_add_once(&skipped->unmatched, text);
        }
    }
}

static void list_kernels(const word_list *kernels)
{
    fputs("  help: a pattern spells a whole name, as 'gemm' or '*gemm*' may; these were seen:\n",
          stderr);
    for (size_t i = 0; i < kernels->count && i < MOST_NAMES_SHOWN; i++)
        fprintf(stderr, "    %.*s%s\n", LONGEST_NAME_SHOWN, kernels->words[i],
                strlen(kernels->words[i]) > LONGEST_NAME_SHOWN ? "..." : "");
    if (kernels->count > MOST_NAMES_SHOWN)
        fprintf(stderr, "    and %zu more\n", kernels->count - MOST_NAMES_SHOWN);
}

static const char *whereabouts(const report *all, const launch_log *log)
{
    if (log->latest)
        return keep_format("launch %" PRIu64 ", of kernel `%s`", all->launches.count + 1,
                           log->latest);
    return keep_format("host code, after %s", counted(all->launches.count, "launch", "launches"));
}

void omissions_conclude(report *all, const launch_log *log)
{
    if (log->kernels.count > 0) {
        call_out_unmatched(&all->skipped, log, "--kernel");
        call_out_unmatched(&all->skipped, log, "--exclude-kernel");
    }
    if (all->skipped.unmatched.count > 0)
        list_kernels(&log->kernels);
    /* A program that ends by itself a moment late, with all its launches done, is let off. */
    all->skipped.timed_out &= all->was_stopped || report_count(all, DW_RECORD_GAVE_UP) > 0;
    if (all->was_stopped)
        report_obstacle(all, DW_RECORD_GAVE_UP, "limit",
                        keep_format("the time limit has run out, and the program was ended in %s",
                                    whereabouts(all, log)));
    else if (omissions_are_total(all))
        report_obstacle(all, DW_RECORD_GAVE_UP, "invalid-argument",
                        "the options choose none of the program's launches");
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Each shard leaves out the same, as far as it gets. */
void omissions_merge(omissions *all, const omissions *part)
{
    omissions joined = part->sampled > all->sampled ? *part : *all;
    joined.unchecked = larger(all->unchecked, part->unchecked);
    joined.not_run = larger(all->not_run, part->not_run);
    joined.timed_out = all->timed_out || part->timed_out;
    joined.kernels = part->kernels.count > all->kernels.count ? part->kernels : all->kernels;
    joined.unmatched =
        part->unmatched.count > all->unmatched.count ? part->unmatched : all->unmatched;
    *all = joined;
}

bool omissions_are_total(const report *all)
{
    return all->launches.count > 0 &&
           all->skipped.unchecked + all->skipped.not_run >= all->launches.count;
}

static const char *clause_if_any(uint64_t launch_count, const char *what)
{
    return launch_count > 0
               ? keep_format("; %s %s", counted(launch_count, "launch", "launches"), what)
               : "";
}

static const char *sample_clause(const omissions *skipped)
{
    if (skipped->sampled == 0)
        return "";
    const uint64_t not_run = skipped->clusters - skipped->clusters_run;
    return keep_format("; checked %" PRIu64 " of %" PRIu64 " clusters in %s%s",
                       skipped->clusters_checked, skipped->clusters,
                       counted(skipped->sampled, "launch", "launches"),
                       not_run > 0 ? keep_format(", and did not run %" PRIu64, not_run) : "");
}

const char *omissions_clause(const omissions *skipped)
{
    const size_t unmatched = skipped->unmatched.count;
    return keep_format(
        "%s%s%s%s%s", clause_if_any(skipped->unchecked, "ran unchecked"),
        clause_if_any(skipped->not_run, "did not run"), sample_clause(skipped),
        clause_if_any(skipped->widened, "needed more than the sample, as clusters communicate"),
        unmatched > 0
            ? keep_format("; %s matched no kernel", counted(unmatched, "pattern", "patterns"))
            : "");
}
