/* `drywarp run`. Options reach the emulator inside the program through the environment, and the
 * outcome comes back through a journal. */
#include "child.h"
#include "command.h"
#include "options/journal.h"
#include "options/options.h"
#include "options/table.h"
#include "outcome.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INVOCATION "drywarp run"

static void print_option(const dw_option *option)
{
    static const char *const operands[] = {
        [DW_OPTION_NUMBER] = "N",  [DW_OPTION_SWITCH] = "",   [DW_OPTION_ARCH] = "sm_XX",
        [DW_OPTION_SHARD] = "I/N", [DW_OPTION_FILE] = "FILE", [DW_OPTION_DIRECTORY] = "DIR",
        [DW_OPTION_RULES] = "RULE"};
    char usage[32];
    snprintf(usage, sizeof usage, "--%s %s", option->flag, operands[option->kind]);
    printf("  %-21s%s", usage, option->help);
    if (option->preset != 0) {
        char preset[DW_OPTION_TEXT_SIZE];
        dw_option_format(option, option->preset, preset);
        printf(" (default: %s)", preset);
    }
    putchar('\n');
}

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
         "  drywarp run ctest --test-dir build        fail if any test has a finding");
    return EXIT_SUCCESS;
}

/* `word` is --FLAG or --FLAG=VALUE. */
static const dw_option *find_option(const char *word)
{
    if (strncmp(word, "--", 2) != 0)
        return NULL;
    const char *flag = word + 2;
    const size_t length = strcspn(flag, "=");
    for (size_t i = 0; i < dw_option_count; i++)
        if (strlen(dw_options[i].flag) == length && strncmp(dw_options[i].flag, flag, length) == 0)
            return &dw_options[i];
    return NULL;
}

/* Moves the option at `*words` into the environment and steps past it. Returns an exit status. */
static int export_option(char ***words)
{
    const char *word = *(*words)++;
    const dw_option *option = find_option(word);
    if (!option)
        return usage_error(INVOCATION, "there is no option '%s'", word);

    const char *equals = strchr(word, '=');
    const char *text = equals ? equals + 1 : "1";
    if (!equals && option->kind != DW_OPTION_SWITCH)
        text = *(*words)++;
    if (!text)
        return usage_error(INVOCATION, "%s needs a value", word);

    uint64_t value = 0;
    if (!dw_option_is_text(option) && !dw_option_parse(option, text, &value)) {
        char message[DW_OPTIONS_ERROR_SIZE];
        dw_option_explain(option, "--", option->flag, text, message, sizeof message);
        return usage_error(INVOCATION, "%s", message);
    }
    if (setenv(option->variable, text, 1) != 0) {
        perror("drywarp: cannot set the environment");
        return EXIT_GAVE_UP;
    }
    return EXIT_SUCCESS;
}

/* Programs change directory. */
static bool make_paths_absolute(void)
{
    for (const dw_option *option = dw_options; option < dw_options + dw_option_count; option++) {
        const char *path = dw_option_from_environment(option);
        if ((option->kind != DW_OPTION_FILE && option->kind != DW_OPTION_DIRECTORY) || !path ||
            *path == '/')
            continue;
        char here[PATH_MAX];
        char absolute[2 * PATH_MAX];
        if (!getcwd(here, sizeof here))
            return false;
        snprintf(absolute, sizeof absolute, "%s/%s", here, path);
        if (setenv(option->variable, absolute, 1) != 0)
            return false;
    }
    return true;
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

static int run_program(char **words)
{
    char path[PATH_MAX];
    FILE *journal = create_journal(path);
    if (!journal)
        return EXIT_GAVE_UP;
    const child_end end = child_run(words, DW_JOURNAL_VARIABLE, path);
    unlink(path);
    const dw_journal_tally tally = dw_journal_read(journal);
    fclose(journal);

    signal(SIGPIPE, SIG_IGN); /* the status must get out even if nobody reads stderr any more */
    const int status = outcome_report(words[0], &end, &tally);
    if (end.interrupted)
        child_repeat_interrupt();
    return status;
}

static int run_main(char **words)
{
    while (*words && **words == '-' && strcmp(*words, "--") != 0) {
        if (asks_for_help(*words))
            return print_help();
        const int status = export_option(&words);
        if (status != EXIT_SUCCESS)
            return status;
    }
    if (*words && strcmp(*words, "--") == 0)
        words++;
    if (!*words)
        return usage_error(INVOCATION, "give a program to run");

    /* Refuse a bad variable now, not when the program reaches its first launch. */
    dw_launch_config config = {0};
    char message[DW_OPTIONS_ERROR_SIZE];
    if (!dw_options_resolve(&config, message, sizeof message))
        return usage_error(INVOCATION, "%s", message);
    if (!make_paths_absolute()) {
        perror("drywarp: cannot make a path absolute");
        return EXIT_GAVE_UP;
    }
    return run_program(words);
}

const command run_command = {
    .name = "run",
    .summary = "run a program on the emulator, and sum up the findings",
    .main = run_main,
};
