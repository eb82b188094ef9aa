/* `drywarp run`. Options reach the emulator inside the program through the environment, and the
 * outcome comes back through a journal. */
#include "child.h"
#include "command.h"
#include "cuda.h"
#include "flags.h"
#include "options/deadline.h"
#include "options/options.h"
#include "outcome.h"
#include "ptx/bare.h"
#include "sources.h"
#include "timeline.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INVOCATION "drywarp run"

/* Time for a launch to notice the limit and say where it is, before the program is killed. */
enum { GRACE_MS = 1000 };

static void print_options(bool narrowing)
{
    for (size_t i = 0; i < dw_option_count; i++)
        if (dw_options[i].narrows == narrowing)
            print_option(&dw_options[i]);
}

static int print_help(void)
{
    puts("Usage: drywarp run [OPTIONS] PROGRAM [ARGS...]\n"
         "       drywarp run [OPTIONS] FILE.ptx [KERNEL] [SHAPE FLAGS] [ARGUMENT...]\n"
         "\n"
         "Runs a program that is linked with the emulator, or a script that runs several, and\n"
         "sums up what the emulator found. The program owns stdout; drywarp writes to stderr.\n"
         "\n"
         "Options:");
    print_options(false);
    puts("\nFor big programs:");
    print_options(true);
    puts("\n"
         "Each option is also a variable, for use under ctest and gdb: --poll-budget N is\n"
         "DRYWARP_POLL_BUDGET=N, and --strict is DRYWARP_STRICT=1.\n"
         "\n"
         "Report files:");
    print_output_flags();
    print_flag("--source-root DIR", "what their paths are relative to (default: the repository)");
    bare_print_help();
    puts("\n"
         "Exit status:\n"
         "  66     there was an error finding, even if the program ignored it\n"
         "  2      wrong usage\n"
         "  67     drywarp could not do the job: it met a limit, or no kernel ran\n"
         "  128+N  signal N killed the program\n"
         "  Otherwise the program's own.\n"
         "\n"
         "Examples:\n"
         "  drywarp run ./gemm                        run, and check\n"
         "  drywarp run --seed 7 ./gemm 128 128 64    try another schedule\n"
         "  drywarp run --arch sm_80 --strict ./gemm  hold it to the letter of Ampere's ISA\n"
         "  drywarp run ctest --test-dir build        fail if any test has a finding\n"
         "  drywarp run --sarif gemm.sarif ./gemm     report to code scanning\n"
         "  drywarp run --trace gemm.html ./gemm      see its barriers and copies over time\n"
         "  drywarp run --kernel gemm --max-launches 1 --sample-clusters 4 ./app\n"
         "  drywarp run add.ptx --grid 8 random:f32:1024 zeros:f32:1024,out=sum.bin 1024");
    return EXIT_SUCCESS;
}

/* Paths are as they were given, so that shards may run in different directories. */
static report describe_run(char **words, const dw_launch_config *config)
{
    report all = report_create(config->shards);
    all.has_shard[config->shard] = true;
    for (; *words; words++)
        word_list_add(&all.command, *words);
    for (const dw_option *option = dw_options; option < dw_options + dw_option_count; option++) {
        char room[DW_OPTION_TEXT_SIZE];
        const char *value = dw_option_spell(option, config, room);
        const bool is_idle = option->narrows && !dw_option_from_environment(option);
        if (value && !is_idle && option->replay != DW_REPLAY_NEVER &&
            option->kind != DW_OPTION_SHARD)
            word_list_add(&all.options, keep_format("--%s=%s", option->flag, value));
    }
    return all;
}

/* The path is absolute, since the program may change directory. */
static FILE *create_journal(char path[PATH_MAX])
{
    const char *directory = getenv("TMPDIR");
    if (!directory || *directory == '\0')
        directory = P_tmpdir;
    int file = -1;
    if (realpath(directory, path)) {
        const size_t used = strlen(path);
        snprintf(path + used, PATH_MAX - used, "/drywarp-journal-XXXXXX");
        file = mkostemp(path, O_CLOEXEC);
    }
    FILE *journal = file >= 0 ? fdopen(file, "r") : NULL;
    if (!journal)
        fprintf(stderr, "drywarp: cannot create a file in %s: %s; set TMPDIR to another place\n",
                directory, strerror(errno));
    return journal;
}

static child_end run_child(const char *program, char **words, const char *journal,
                           uint32_t time_limit, report *all)
{
    const uint64_t start = dw_now(); /* not that of an outer `drywarp run` */
    const uint64_t deadline = dw_deadline(start, time_limit);
    if (deadline != 0 && setenv(DW_START_VARIABLE, keep_format("%" PRIu64, start), 1) != 0)
        out_of_memory();
    const child_end end = child_run(program, words, DW_JOURNAL_VARIABLE, journal,
                                    deadline != 0 ? deadline + GRACE_MS : 0);
    all->exit_status = end.exit_status;
    all->signal = end.signal;
    all->was_stopped = end.stopped;
    all->skipped.timed_out = dw_has_passed(deadline);
    if (end.stopped && isatty(STDERR_FILENO))
        fputc('\n', stderr); /* it may have been showing progress */
    return end;
}

static int run_program(char **words, uint32_t time_limit, report *all, const outputs *wanted)
{
    char path[PATH_MAX];
    const char *program = is_ptx(words[0]) ? bare_runner() : words[0];
    FILE *journal = program ? create_journal(path) : NULL;
    if (!journal)
        return EXIT_GAVE_UP;
    cuda_prepare();
    const child_end end = run_child(program, words, path, time_limit, all);
    unlink(path);
    signal(SIGPIPE, SIG_IGN); /* the status must get out even if nobody reads stderr any more */
    report_gather(all, journal);
    fclose(journal);
    if (end.start_error == 0) {
        cuda_diagnose(all);
        timeline_write(all);
    }

    if (end.start_error != 0)
        outcome_no_start(all, end.start_error);
    else
        fprintf(stderr, "drywarp: %s\n", outcome_summary(all));
    const int status = outputs_write(wanted, all);
    if (end.interrupted)
        child_repeat_interrupt();
    return status;
}

static int check_and_run(char **words, const outputs *wanted)
{
    dw_launch_config config = {0};
    int status = check_options(&config, INVOCATION);
    if (status == EXIT_SUCCESS)
        status = outputs_check(wanted, INVOCATION);
    if (status == EXIT_SUCCESS)
        status = timeline_check(config.trace, wanted, INVOCATION);
    if (status == EXIT_SUCCESS && is_ptx(words[0]))
        status = bare_check_files(words, wanted, INVOCATION);
    if (status != EXIT_SUCCESS)
        return status;
    report all = describe_run(words, &config);
    if (make_paths_absolute() != EXIT_SUCCESS)
        return EXIT_GAVE_UP;
    timeline_prepare(config.trace_events);
    return run_program(words, config.time_limit, &all, wanted);
}

static int take_source_root(char ***words)
{
    const char *directory = take_value(words, INVOCATION);
    if (directory && !source_root_set(directory))
        return usage_error(INVOCATION, "--source-root is '%s': %s", directory, strerror(errno));
    return directory ? EXIT_SUCCESS : EXIT_USAGE;
}

static int take_option(char ***words, outputs *wanted)
{
    if (shape_flag_of(**words) < SHAPE_FLAGS)
        return usage_error(INVOCATION, "'%s' belongs after the name of a .ptx file", **words);
    return is_flag(**words, "source-root") ? take_source_root(words)
                                           : take_flag(words, wanted, INVOCATION);
}

/* A PTX file has no options of its own, so the command's may follow it too. */
static int take_later_options_and_run(char **words, outputs *wanted)
{
    char **kept = words + 1;
    for (char **rest = words + 1; *rest;) {
        if (asks_for_help(*rest))
            return print_help();
        if (strncmp(*rest, "--", 2) != 0 || shape_flag_of(*rest) < SHAPE_FLAGS) {
            *kept++ = *rest++;
            continue;
        }
        const int status = take_option(&rest, wanted);
        if (status != EXIT_SUCCESS)
            return status;
    }
    *kept = NULL;
    return check_and_run(words, wanted);
}

static int run_main(char **words)
{
    outputs wanted = {NULL, NULL};
    while (*words && **words == '-' && strcmp(*words, "--") != 0) {
        if (asks_for_help(*words))
            return print_help();
        const int status = take_option(&words, &wanted);
        if (status != EXIT_SUCCESS)
            return status;
    }
    if (*words && strcmp(*words, "--") == 0)
        words++;
    if (!*words)
        return usage_error(INVOCATION, "give a program to run");
    return is_ptx(*words) ? take_later_options_and_run(words, &wanted)
                          : check_and_run(words, &wanted);
}

const command run_command = {
    .name = "run",
    .summary = "run a program on the emulator, and sum up the findings",
    .main = run_main,
};
