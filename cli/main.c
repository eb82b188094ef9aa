/* The `drywarp` command: picks the sub-command. */
#include "command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&run_command,     &debug_command,  &merge_command,
                                          &explain_command, &layout_command, NULL};

static int print_help(void)
{
    puts("Usage: drywarp COMMAND [ARGS...]\n"
         "       drywarp --help | --version\n"
         "\n"
         "Runs GPU kernels on the CPU, and checks their synchronisation.\n"
         "\n"
         "Commands:");
    for (const command *const *each = commands; *each; each++)
        printf("  %-10s%s\n", (*each)->name, (*each)->summary);
    puts("\n"
         "Examples:\n"
         "  drywarp run ./gemm\n"
         "  drywarp run --help\n"
         "  drywarp explain race\n"
         "  drywarp layout m16n8k16.f16 A");
    return EXIT_SUCCESS;
}

static int dispatch(char **words)
{
    if (asks_for_help(words[0]))
        return print_help();
    if (strcmp(words[0], "--version") == 0) {
        puts("drywarp " DRYWARP_VERSION);
        return EXIT_SUCCESS;
    }
    for (const command *const *each = commands; *each; each++)
        if (strcmp(words[0], (*each)->name) == 0)
            return (*each)->main(&words[1]);
    return usage_error("drywarp", "there is no command '%s'", words[0]);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return usage_error("drywarp", "give a command, as in `drywarp run PROGRAM`");
    const int status = dispatch(&argv[1]);
    if (fflush(stdout) != 0) {
        fprintf(stderr, "drywarp: cannot write to stdout: %s\n", strerror(errno));
        return EXIT_GAVE_UP;
    }
    return status;
}
