/* The emulator's options, as the library sees them. table.c lists them. */
#ifndef DRYWARP_OPTIONS_OPTIONS_H
#define DRYWARP_OPTIONS_OPTIONS_H

#include <drywarp/host.h>

/* Room for what is wrong with an option, which may quote a path. */
enum { DW_OPTIONS_ERROR_SIZE = 1024 };

/* Settles every option: the environment overrides `config`, and a zero becomes the default, so
 * that `workers` is a real count, the switches are 0 or 1, and an empty text is NULL. On a bad
 * value from either source it leaves `config` alone and puts into `error` the variable or field,
 * the value and what is allowed. */
bool dw_options_resolve(dw_launch_config *config, char *error, size_t error_size);

/* Such as "sm_90a"; "unknown" if `arch` is no target. */
const char *dw_arch_name(dw_arch arch);

/* The shell command that runs this process again with the same options. With `replay` set it
 * leaves out those of the search. The caller frees it. NULL if memory runs out. */
char *dw_replay_command(const dw_launch_config *resolved);

#endif
