/* The sub-commands of `drywarp`. Each has a file of its own and a row in main.c. */
#ifndef DRYWARP_CLI_COMMAND_H
#define DRYWARP_CLI_COMMAND_H

#include <stdbool.h>

enum {
    EXIT_USAGE = 2,
    EXIT_FINDING = 66,
    EXIT_GAVE_UP = 67, /* drywarp could not do the job */
    EXIT_SIGNAL_BASE = 128
};

typedef struct command {
    const char *name;
    const char *summary;
    /* Takes the words after the sub-command's name, ended by NULL. Returns the exit status. */
    int (*main)(char **words);
} command;

extern const command run_command;
extern const command debug_command;
extern const command merge_command;
extern const command explain_command;
extern const command layout_command;

bool asks_for_help(const char *word);

/* Whether `word` is --FLAG or --FLAG=VALUE. */
bool is_flag(const char *word, const char *flag);

/* Says what is wrong and points to `invocation --help`. Returns EXIT_USAGE. */
int usage_error(const char *invocation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
