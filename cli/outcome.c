#include "outcome.h"

#include "command.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static int report_no_start(const char *program, int error)
{
    fprintf(stderr, "drywarp: cannot run '%s': %s", program, strerror(error));
    const bool is_here = access(program, F_OK) == 0;
    if (error == ENOENT && is_here && !strchr(program, '/'))
        fprintf(stderr, "; for the file in this directory, write ./%s", program);
    else if (error == ENOENT && is_here)
        fputs("; the file exists, but its interpreter does not", stderr);
    else if (error == EACCES && is_here)
        fputs("; it is not an executable file", stderr);
    fputc('\n', stderr);
    const bool lacks_resources =
        error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENFILE;
    return lacks_resources ? EXIT_GAVE_UP : EXIT_USAGE;
}

static uint64_t launch_count(const dw_journal_tally *tally)
{
    uint64_t launches = 0;
    for (dw_record verdict = DW_RECORD_FAILED; verdict <= DW_RECORD_PROVED; verdict++)
        launches += tally->count[verdict];
    return launches;
}

/* The worst of the launches' verdicts. A run that was cut short is at best incomplete. */
static dw_record overall_verdict(const child_end *end, const dw_journal_tally *tally)
{
    if (tally->count[DW_RECORD_ERROR] > 0)
        return DW_RECORD_FAILED;
    if (end->signal != 0 || tally->count[DW_RECORD_GAVE_UP] > 0 ||
        tally->count[DW_RECORD_BAD_USAGE] > 0)
        return DW_RECORD_INCOMPLETE;
    for (dw_record verdict = DW_RECORD_FAILED; verdict <= DW_RECORD_PROVED; verdict++)
        if (tally->count[verdict] > 0)
            return verdict;
    return DW_RECORD_INCOMPLETE;
}

/* A killed program may have been in its first launch, so that does not count as "no kernel". */
static bool ran_no_kernel(const child_end *end, const dw_journal_tally *tally)
{
    return launch_count(tally) == 0 && end->signal == 0;
}

static int exit_status(const child_end *end, const dw_journal_tally *tally)
{
    if (tally->count[DW_RECORD_ERROR] > 0)
        return EXIT_FINDING;
    if (tally->count[DW_RECORD_BAD_USAGE] > 0)
        return EXIT_USAGE;
    if (tally->count[DW_RECORD_GAVE_UP] > 0 || ran_no_kernel(end, tally))
        return EXIT_GAVE_UP;
    return end->signal != 0 ? EXIT_SIGNAL_BASE + end->signal : end->exit_status;
}

static void print_count(const char *before, uint64_t count, const char *one, const char *many)
{
    fprintf(stderr, "%s%" PRIu64 " %s", before, count, count == 1 ? one : many);
}

static void print_summary(const child_end *end, const dw_journal_tally *tally)
{
    const dw_record verdict = overall_verdict(end, tally);
    fprintf(stderr, "drywarp: %s", dw_record_name(verdict));
    print_count(": ", launch_count(tally), "launch", "launches");
    print_count(", ", tally->count[DW_RECORD_ERROR], "error", "errors");
    print_count(", ", tally->count[DW_RECORD_WARNING], "warning", "warnings");

    if (tally->count[DW_RECORD_BAD_USAGE] > 0)
        fputs("; an option was wrong", stderr);
    else if (tally->count[DW_RECORD_GAVE_UP] > 0)
        fputs("; the emulator gave up", stderr);
    else if (ran_no_kernel(end, tally))
        fputs("; no kernel ran on the emulator", stderr);
    else if (verdict == DW_RECORD_INCOMPLETE && tally->unchecked[0] != '\0')
        fprintf(stderr, "; unchecked: %s", tally->unchecked);

    if (end->signal != 0)
        fprintf(stderr, "; the program was killed by signal %d (%s)", end->signal,
                strsignal(end->signal));
    else if (end->exit_status != 0)
        fprintf(stderr, "; the program exited with status %d", end->exit_status);
    fputc('\n', stderr);
}

int outcome_report(const char *program, const child_end *end, const dw_journal_tally *tally)
{
    if (end->start_error != 0)
        return report_no_start(program, end->start_error);
    print_summary(end, tally);
    return exit_status(end, tally);
}
