/* `drywarp run`. Options reach the emulator inside the program through the environment, and the
 * outcome comes back through a journal. */
#include "child.h"
#include "command.h"
#include "flags.h"
#include "options/options.h"
#include "outcome.h"
#include "sources.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INVOCATION "drywarp run"

static int print_help(void)
{
    puts("Usage: drywarp run [OPTIONS] PROGRAM [ARGS...]\n"
         "\n"
         "Runs a program that is linked with the emulator, or a script that runs several, and\n"
         "sums up what the emulator found. The program owns stdout; drywarp writes to stderr.\n"
         "\n"
         "Options:");
    for (size_t i = 0; i < dw_option_count; i++)
        print_option(&dw_options[i]);
    puts("\n"
         "Each option is also a variable, for use under ctest and gdb: --poll-budget N is\n"
         "DRYWARP_POLL_BUDGET=N, and --strict is DRYWARP_STRICT=1.\n"
         "\n"
         "Report files:");
    print_output_flags();
    print_flag("--source-root DIR", "what their paths are relative to (default: the repository)");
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
         "  drywarp run --sarif gemm.sarif ./gemm     report to code scanning");
    return EXIT_SUCCESS;
}

static bool is_path(const dw_option *option)
{
    return option->kind == DW_OPTION_FILE || option->kind == DW_OPTION_DIRECTORY;
}

/* Programs change directory. */
static bool make_paths_absolute(void)
{
    char here[PATH_MAX];
    for (const dw_option *option = dw_options; option < dw_options + dw_option_count; option++) {
        const char *path = dw_option_from_environment(option);
        if (is_path(option) && path && *path != '/' &&
            (!getcwd(here, sizeof here) ||
             setenv(option->variable, keep_format("%s/%s", here, path), 1) != 0))
            return false;
    }
    return true;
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
        if (value && option->replay != DW_REPLAY_NEVER && option->kind != DW_OPTION_SHARD)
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

static int run_program(char **words, report *all, const outputs *wanted)
{
    char path[PATH_MAX];
    FILE *journal = create_journal(path);
    if (!journal)
        return EXIT_GAVE_UP;
    const child_end end = child_run(words, DW_JOURNAL_VARIABLE, path);
    unlink(path);
    signal(SIGPIPE, SIG_IGN); /* the status must get out even if nobody reads stderr any more */
    all->exit_status = end.exit_status;
    all->signal = end.signal;
    report_gather(all, journal);
    fclose(journal);

    if (end.start_error != 0)
        outcome_no_start(all, end.start_error);
    else
        fprintf(stderr, "drywarp: %s\n", outcome_summary(all));
    const int status = outputs_write(wanted, all);
    if (end.interrupted)
        child_repeat_interrupt();
    return status;
}

/* Refuses a bad option now, not when the program reaches its first launch. */
static int check_and_run(char **words, const outputs *wanted)
{
    dw_launch_config config = {0};
    char message[DW_OPTIONS_ERROR_SIZE];
    if (!dw_options_resolve(&config, message, sizeof message))
        return usage_error(INVOCATION, "%s", message);
    if (config.replay && access(config.replay, R_OK) != 0)
        return usage_error(INVOCATION, "cannot read the replay file '%s': %s", config.replay,
                           strerror(errno));
    const int status = outputs_check(wanted, INVOCATION);
    if (status != EXIT_SUCCESS)
        return status;
    report all = describe_run(words, &config);
    if (!make_paths_absolute()) {
        perror("drywarp: cannot make a path absolute");
        return EXIT_GAVE_UP;
    }
    return run_program(words, &all, wanted);
}

static int take_source_root(char ***words)
{
    const char *directory = take_value(words, INVOCATION);
    if (directory && !source_root_set(directory))
        return usage_error(INVOCATION, "--source-root is '%s': %s", directory, strerror(errno));
    return directory ? EXIT_SUCCESS : EXIT_USAGE;
}

static int run_main(char **words)
{
    outputs wanted = {NULL, NULL};
    while (*words && **words == '-' && strcmp(*words, "--") != 0) {
        if (asks_for_help(*words))
            return print_help();
        const int status = is_flag(*words, "source-root") ? take_source_root(&words)
                                                          : take_flag(&words, &wanted, INVOCATION);
        if (status != EXIT_SUCCESS)
            return status;
    }
    if (*words && strcmp(*words, "--") == 0)
        words++;
    if (!*words)
        return usage_error(INVOCATION, "give a program to run");
    return check_and_run(words, &wanted);
}

const command run_command = {
    .name = "run",
    .summary = "run a program on the emulator, and sum up the findings",
    .main = run_main,
};
