#include "outcome.h"

#include "command.h"
#include "omissions.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *no_start_hint(const char *program, int error)
{
    const bool is_here = access(program, F_OK) == 0;
    if (error == ENOENT && is_here && !strchr(program, '/'))
        return keep_format("; for the file in this directory, write ./%s", program);
    if (error == ENOENT && is_here)
        return "; the file exists, but its interpreter does not";
    return error == EACCES && is_here ? "; it is not an executable file" : "";
}

void outcome_no_start(report *all, int error)
{
    const char *program = all->command.words[0];
    const bool lacks_resources =
        error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENFILE;
    report_obstacle(all, lacks_resources ? DW_RECORD_GAVE_UP : DW_RECORD_BAD_USAGE,
                    lacks_resources ? "limit" : "invalid-argument",
                    keep_format("cannot run '%s': %s%s", program, strerror(error),
                                no_start_hint(program, error)));
    all->launches.digest = NULL;
}

static bool was_misused(const report *all)
{
    return report_count(all, DW_RECORD_BAD_USAGE) > 0 || all->problems.count > 0;
}

/* An interrupted launch reports a limit, but that is not why the run ended. */
static bool gave_up(const report *all)
{
    return report_count(all, DW_RECORD_GAVE_UP) > 0 && all->signal != SIGINT;
}

static bool left_work_undone(const report *all)
{
    return gave_up(all) || report_missing_shards(all);
}

/* The worst of the launches' verdicts. A run that was cut short is at best incomplete. */
dw_record outcome_verdict(const report *all)
{
    if (report_count(all, DW_RECORD_ERROR) > 0)
        return DW_RECORD_FAILED;
    if (all->signal != 0 || left_work_undone(all) || was_misused(all))
        return DW_RECORD_INCOMPLETE;
    return all->launches.worst;
}

/* A killed program may have been in its first launch, so that does not count as "no kernel". */
static bool ran_no_kernel(const report *all)
{
    return all->launches.count == 0 && all->signal == 0;
}

int outcome_status(const report *all)
{
    if (outcome_verdict(all) == DW_RECORD_FAILED)
        return EXIT_FINDING;
    if (was_misused(all))
        return EXIT_USAGE;
    if (left_work_undone(all) || ran_no_kernel(all))
        return EXIT_GAVE_UP;
    return all->signal != 0 ? EXIT_SIGNAL_BASE + all->signal : all->exit_status;
}

static const char *finding_counts(const report *all)
{
    const size_t suppressed = report_count(all, DW_RECORD_SUPPRESSED);
    return keep_format("%s, %s%s", counted(report_count(all, DW_RECORD_ERROR), "error", "errors"),
                       counted(report_count(all, DW_RECORD_WARNING), "warning", "warnings"),
                       suppressed > 0 ? keep_format(", %zu suppressed", suppressed) : "");
}

static const char *search_clause(const launches *all)
{
    if (all->schedules == 0)
        return "";
    const char *extent = all->exhaustive == all->count ? ", exhaustive" : "";
    if (all->exhaustive > 0 && all->exhaustive < all->count)
        extent = keep_format(", exhaustive for %s", counted(all->exhaustive, "launch", "launches"));
    return keep_format("; %s%s", counted(all->schedules, "schedule", "schedules"), extent);
}

static const char *shard_clause(const report *all)
{
    const char *missing = report_missing_shards(all);
    if (missing)
        return keep_format("; missing %s %s of %u", strpbrk(missing, ",-") ? "shards" : "shard",
                           missing, all->shard_count);
    if (all->shard_count <= 1)
        return "";
    if (all->merged)
        return keep_format("; all %u shards", all->shard_count);
    uint32_t shard = 1;
    while (shard < all->shard_count && !all->has_shard[shard])
        shard++;
    return keep_format("; shard %u of %u", shard, all->shard_count);
}

static const char *caveat_clause(const report *all)
{
    const dw_record verdict = outcome_verdict(all);
    if (all->problems.count > 0)
        return keep_format("; %s could not be merged",
                           counted(all->problems.count, "report", "reports"));
    if (was_misused(all))
        return "; an option was wrong";
    if (all->skipped.timed_out)
        return "; the time limit ran out";
    if (omissions_are_total(all))
        return "; no launch was chosen";
    if (gave_up(all))
        return "; the emulator gave up";
    if (ran_no_kernel(all))
        return "; no kernel ran on the emulator";
    if (verdict == DW_RECORD_INCOMPLETE && all->launches.unchecked)
        return keep_format("; unchecked: %s", all->launches.unchecked);
    if (verdict >= DW_RECORD_SAMPLED && all->launches.assume_leader)
        return "; assumes that the lowest lane is elected";
    return "";
}

static const char *program_clause(const report *all)
{
    if (all->signal != 0)
        return keep_format("; the program was killed by signal %d (%s)", all->signal,
                           strsignal(all->signal));
    if (all->exit_status != 0)
        return keep_format("; the program exited with status %d", all->exit_status);
    return "";
}

const char *outcome_summary(const report *all)
{
    return keep_format("%s: %s, %s%s%s%s%s%s", dw_record_name(outcome_verdict(all)),
                       counted(all->launches.count, "launch", "launches"), finding_counts(all),
                       search_clause(&all->launches), shard_clause(all),
                       omissions_clause(&all->skipped), caveat_clause(all), program_clause(all));
}
