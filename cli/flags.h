/* The flags of the sub-commands, as --FLAG VALUE or --FLAG=VALUE. */
#ifndef DRYWARP_CLI_FLAGS_H
#define DRYWARP_CLI_FLAGS_H

#include "options/table.h"
#include "outputs.h"

/* Steps past the flag at `*words` and its value. If there is none it says so, and returns NULL. */
const char *take_value(char ***words, const char *invocation);

/* The emulator's option that `word` names, or NULL. */
const dw_option *find_option(const char *word);

/* Takes --json, --sarif, or one of the emulator's options, which goes into the environment.
 * Returns an exit status. */
int take_flag(char ***words, outputs *wanted, const char *invocation);

/* Refuses a bad option now, not when the program reaches its first launch. Returns an exit status.
 */
int check_options(dw_launch_config *config, const char *invocation);

/* Those in the environment, since programs change directory. Returns an exit status. */
int make_paths_absolute(void);

void print_flag(const char *usage, const char *help);
void print_option(const dw_option *option);
void print_output_flags(void);

#endif
