/* `drywarp debug`: becomes gdb, with the script loaded and the options in the environment. */
#include "command.h"
#include "cuda.h"
#include "executable.h"
#include "files.h"
#include "flags.h"
#include "options/options.h"
#include "ptx/bare.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INVOCATION "drywarp debug"
#define SCRIPT "drywarp.py"

typedef struct session {
    const char *gdb;
    word_list commands;
    bool is_batch;
} session;

static int print_help(void)
{
    puts("Usage: drywarp debug [OPTIONS] PROGRAM [ARGS...]\n"
         "       drywarp debug [OPTIONS] FILE.ptx [KERNEL] [SHAPE FLAGS] [ARGUMENT...]\n"
         "       drywarp debug --script\n"
         "\n"
         "Runs a program in gdb, and stops at each error finding in the frame of its GPU thread.\n"
         "There, `help dw` lists the commands for GPU threads and mbarriers.\n"
         "\n"
         "Options, besides the emulator's in `drywarp run --help`:");
    print_flag("--ex COMMAND", "give gdb this command instead of `run`; may be repeated");
    print_flag("--batch", "quit after the commands");
    print_flag("--gdb PROGRAM", "the gdb to start (default: gdb)");
    print_flag("--script", "print the path of the script, for `source` in plain gdb");
    puts("\n"
         "Examples:\n"
         "  drywarp debug --seed 7 ./gemm 128 128 64\n"
         "  drywarp debug --ex 'dw break gemm.cu:40 thread 5' --ex run ./gemm\n"
         "  drywarp debug --batch --ex run --ex 'dw threads' --ex 'dw mbarrier' ./gemm");
    return EXIT_SUCCESS;
}

/* Says so if there is none. */
static const char *find_script(void)
{
    const char *folder = find_own_folder(DRYWARP_INSTALLED_GDB, "../share/drywarp/gdb", SCRIPT);
    if (!folder)
        fputs("drywarp: the gdb script is missing; build or install all of drywarp\n", stderr);
    return folder ? keep_format("%s/" SCRIPT, folder) : NULL;
}

static int print_script(void)
{
    const char *script = find_script();
    return script && puts(script) >= 0 ? EXIT_SUCCESS : EXIT_GAVE_UP;
}

/* gdb starts the program through this, so that only the program gets the stand-in CUDA libraries.
 * As under `drywarp run`, the runner of a PTX file takes that file's name. */
static int become_program(char **words)
{
    if (!words[0])
        return usage_error(INVOCATION, "give a program to run");
    const bool is_runner =
        words[1] && is_ptx(words[1]) && strcmp(basename(words[0]), BARE_RUNNER) == 0;
    cuda_prepare();
    execv(words[0], words + is_runner);
    fprintf(stderr, "drywarp: cannot run '%s': %s\n", words[0], strerror(errno));
    return EXIT_USAGE;
}

/* gdb gives the wrapper to a shell. */
static const char *wrapper_setting(void)
{
    char self[PATH_MAX] = "drywarp";
    const char *quoted = "";
    for (const char *each = realpath("/proc/self/exe", self); each && *each; each++)
        quoted =
            *each == '\'' ? keep_format("%s'\\''", quoted) : keep_format("%s%c", quoted, *each);
    return keep_format("set exec-wrapper '%s' debug --exec", quoted);
}

static void add_pair(word_list *list, const char *flag, const char *value)
{
    word_list_add(list, flag);
    word_list_add(list, value);
}

static word_list gdb_words(const session *wanted, const char *script)
{
    word_list list = {NULL, 0};
    add_pair(&list, wanted->gdb, wanted->is_batch ? "-batch" : "-quiet");
    add_pair(&list, "-x", script);
    add_pair(&list, "-ex", wrapper_setting());
    /* A translated kernel is loaded only when it is launched. */
    add_pair(&list, "-ex", "set breakpoint pending on");
    for (size_t i = 0; i < wanted->commands.count; i++)
        add_pair(&list, "-ex", wanted->commands.words[i]);
    if (wanted->commands.count == 0)
        add_pair(&list, "-ex", "run");
    word_list_add(&list, "--args");
    return list;
}

static int become_gdb(const session *wanted, char **words)
{
    const char *script = find_script();
    const char *runner = is_ptx(*words) ? bare_runner() : NULL;
    if (!script || (is_ptx(*words) && !runner))
        return EXIT_GAVE_UP;
    word_list list = gdb_words(wanted, script);
    if (runner)
        word_list_add(&list, runner);
    for (; *words; words++)
        word_list_add(&list, *words);
    char **ended = (char **)keep((list.count + 1) * sizeof *ended);
    memcpy((void *)ended, (const void *)list.words, list.count * sizeof *ended);
    execvp(wanted->gdb, ended);
    fprintf(stderr, "drywarp: cannot start '%s': %s; install gdb 12 or later, with Python\n",
            wanted->gdb, strerror(errno));
    return EXIT_GAVE_UP;
}

static int check_and_debug(const session *wanted, char **words)
{
    dw_launch_config config = {0};
    executable facts;
    if (!*words)
        return usage_error(INVOCATION, "give a program to run");
    int status = check_options(&config, INVOCATION);
    if (status == EXIT_SUCCESS && is_ptx(*words))
        status = bare_check_files(words, &(outputs){0}, INVOCATION);
    else if (status == EXIT_SUCCESS && !executable_read(*words, &facts))
        status = usage_error(INVOCATION, "'%s' is missing, or not a 64-bit executable", *words);
    if (status == EXIT_SUCCESS)
        status = make_paths_absolute();
    return status == EXIT_SUCCESS ? become_gdb(wanted, words) : status;
}

static int take_option(char ***words, session *wanted)
{
    const char *word = **words;
    if (find_option(word))
        return take_flag(words, &(outputs){0}, INVOCATION);
    if (strcmp(word, "--batch") == 0) {
        wanted->is_batch = true;
        (*words)++;
        return EXIT_SUCCESS;
    }
    if (!is_flag(word, "ex") && !is_flag(word, "gdb"))
        return usage_error(INVOCATION, "there is no option '%s'", word);
    const char *value = take_value(words, INVOCATION);
    if (value && is_flag(word, "ex"))
        word_list_add(&wanted->commands, value);
    else
        wanted->gdb = value;
    return value ? EXIT_SUCCESS : EXIT_USAGE;
}

static int debug_main(char **words)
{
    session wanted = {.gdb = "gdb"};
    while (*words && **words == '-' && strcmp(*words, "--") != 0) {
        if (asks_for_help(*words))
            return print_help();
        if (strcmp(*words, "--script") == 0)
            return print_script();
        if (strcmp(*words, "--exec") == 0)
            return become_program(words + 1);
        const int status = take_option(&words, &wanted);
        if (status != EXIT_SUCCESS)
            return status;
    }
    return check_and_debug(&wanted, *words && strcmp(*words, "--") == 0 ? words + 1 : words);
}

const command debug_command = {
    .name = "debug",
    .summary = "run a program in gdb, and stop at a finding in its GPU thread",
    .main = debug_main,
};
