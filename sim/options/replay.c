/* The command that ends every finding. */
#include "options/options.h"
#include "options/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_shell_word(FILE *out, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789_-+=/.,:@%";
    if (*word != '\0' && word[strspn(word, harmless)] == '\0') {
        fprintf(out, " %s", word);
        return;
    }
    fputs(" '", out);
    for (const char *c = word; *c != '\0'; c++) {
        if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    }
    fputc('\'', out);
}

/* A default that came from the environment is kept too: it may have overridden the program. */
static bool is_replayed(const dw_option *option, uint64_t value)
{
    if (option->replay != DW_REPLAY_IF_CHANGED)
        return option->replay == DW_REPLAY_ALWAYS;
    return value != option->preset || dw_option_from_environment(option);
}

static void write_option(FILE *out, const dw_option *option, uint64_t value)
{
    fprintf(out, " --%s", option->flag);
    if (option->kind != DW_OPTION_SWITCH) {
        char text[DW_OPTION_TEXT_SIZE];
        dw_option_format(option, value, text);
        write_shell_word(out, text);
    } else if (value == 0) {
        fputs("=0", out);
    }
}

static void write_command_line(FILE *out)
{
    if (program_invocation_name[0] == '-')
        fputs(" --", out);
    FILE *arguments = fopen("/proc/self/cmdline", "re");
    if (!arguments) {
        write_shell_word(out, program_invocation_name);
        fputs(" ARGS...", out);
        return;
    }
    char *word = NULL;
    size_t capacity = 0;
    while (getdelim(&word, &capacity, '\0', arguments) > 0)
        write_shell_word(out, word);
    free(word);
    fclose(arguments);
}

char *dw_replay_command(const dw_launch_config *resolved)
{
    char *command = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&command, &length);
    if (!out)
        return NULL;
    fputs("drywarp run", out);
    for (size_t i = 0; i < dw_option_count; i++) {
        const uint64_t value = dw_option_get(&dw_options[i], resolved);
        if (is_replayed(&dw_options[i], value))
            write_option(out, &dw_options[i], value);
    }
    write_command_line(out);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(command);
        return NULL;
    }
    return command;
}
