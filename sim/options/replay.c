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
static bool is_changed(const dw_option *option, const dw_launch_config *config)
{
    if (dw_option_is_text(option))
        return dw_option_get_text(option, config) != NULL;
    return dw_option_get(option, config) != option->preset || dw_option_from_environment(option);
}

static bool is_replayed(const dw_option *option, const dw_launch_config *config)
{
    switch (option->replay) {
    case DW_REPLAY_IF_CHANGED: return is_changed(option, config);
    case DW_REPLAY_IF_SEARCHING: return !config->replay && is_changed(option, config);
    case DW_REPLAY_ALWAYS: return true;
    default: return false;
    }
}

static void write_option(FILE *out, const dw_option *option, const dw_launch_config *config)
{
    char room[DW_OPTION_TEXT_SIZE];
    fprintf(out, " --%s", option->flag);
    if (option->kind != DW_OPTION_SWITCH)
        write_shell_word(out, dw_option_spell(option, config, room));
    else if (dw_option_get(option, config) == 0)
        fputs("=0", out);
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
    for (size_t i = 0; i < dw_option_count; i++)
        if (is_replayed(&dw_options[i], resolved))
            write_option(out, &dw_options[i], resolved);
    write_command_line(out);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(command);
        return NULL;
    }
    return command;
}
