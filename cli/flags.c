#include "flags.h"

#include "command.h"
#include "options/options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *take_value(char ***words, const char *invocation)
{
    const char *word = *(*words)++;
    const char *equals = strchr(word, '=');
    if (equals)
        return equals + 1;
    if (**words)
        return *(*words)++;
    usage_error(invocation, "%s needs a value", word);
    return NULL;
}

const dw_option *find_option(const char *word)
{
    for (size_t i = 0; i < dw_option_count; i++)
        if (is_flag(word, dw_options[i].flag))
            return &dw_options[i];
    return NULL;
}

/* Lists add up over the flags. As with any option, the flags replace the variable. */
static const char *with_earlier_items(const dw_option *option, const char *text)
{
    static word_list given;
    const char *earlier =
        word_list_has(&given, option->flag) ? dw_option_from_environment(option) : NULL;
    word_list_add_once(&given, option->flag);
    return earlier ? keep_format("%s,%s", earlier, text) : text;
}

static int export_option(const dw_option *option, const char *text, const char *invocation)
{
    uint64_t value = 0;
    if (!dw_option_is_text(option) && !dw_option_parse(option, text, &value)) {
        char message[DW_OPTIONS_ERROR_SIZE];
        dw_option_explain(option, "--", option->flag, text, message, sizeof message);
        return usage_error(invocation, "%s", message);
    }
    if (option->kind >= DW_OPTION_RULES)
        text = with_earlier_items(option, text);
    if (setenv(option->variable, text, 1) != 0)
        out_of_memory();
    return EXIT_SUCCESS;
}

int take_flag(char ***words, outputs *wanted, const char *invocation)
{
    const char *word = **words;
    const dw_option *option = find_option(word);
    if (!option && !is_flag(word, "json") && !is_flag(word, "sarif"))
        return usage_error(invocation, "there is no option '%s'", word);
    if (option && option->kind == DW_OPTION_SWITCH && !strchr(word, '=')) {
        (*words)++;
        return export_option(option, "1", invocation);
    }
    const char *text = take_value(words, invocation);
    if (!text)
        return EXIT_USAGE;
    if (option)
        return export_option(option, text, invocation);
    *(is_flag(word, "json") ? &wanted->json : &wanted->sarif) = text;
    return EXIT_SUCCESS;
}

int check_options(dw_launch_config *config, const char *invocation)
{
    char message[DW_OPTIONS_ERROR_SIZE];
    if (!dw_options_resolve(config, message, sizeof message))
        return usage_error(invocation, "%s", message);
    if (config->replay && access(config->replay, R_OK) != 0)
        return usage_error(invocation, "cannot read the replay file '%s': %s", config->replay,
                           strerror(errno));
    return EXIT_SUCCESS;
}

static bool is_path(const dw_option *option)
{
    return option->kind == DW_OPTION_FILE || option->kind == DW_OPTION_DIRECTORY;
}

int make_paths_absolute(void)
{
    char here[PATH_MAX];
    for (const dw_option *option = dw_options; option < dw_options + dw_option_count; option++) {
        const char *path = dw_option_from_environment(option);
        if (is_path(option) && path && *path != '/' &&
            (!getcwd(here, sizeof here) ||
             setenv(option->variable, keep_format("%s/%s", here, path), 1) != 0)) {
            perror("drywarp: cannot make a path absolute");
            return EXIT_GAVE_UP;
        }
    }
    return EXIT_SUCCESS;
}

void print_flag(const char *usage, const char *help)
{
    printf("  %-23s%s\n", usage, help);
}

void print_option(const dw_option *option)
{
    static const char *const operands[] = {
        [DW_OPTION_NUMBER] = "N",      [DW_OPTION_SWITCH] = "",    [DW_OPTION_ARCH] = "sm_XX",
        [DW_OPTION_COLOR] = "WHEN",    [DW_OPTION_SHARD] = "I/N",  [DW_OPTION_FILE] = "FILE",
        [DW_OPTION_DIRECTORY] = "DIR", [DW_OPTION_RULES] = "RULE", [DW_OPTION_PATTERNS] = "NAME"};
    char preset[DW_OPTION_TEXT_SIZE];
    dw_option_format(option, option->preset, preset);
    print_flag(keep_format("--%s %s", option->flag, operands[option->kind]),
               option->preset != 0 ? keep_format("%s (default: %s)", option->help, preset)
                                   : option->help);
}

void print_output_flags(void)
{
    print_flag("--json FILE", "write the report as JSON");
    print_flag("--sarif FILE", "write it as SARIF 2.1.0, for code scanning");
}
