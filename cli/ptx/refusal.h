/* How drywarp-ptx ends when it cannot go on. */
#ifndef DRYWARP_CLI_PTX_REFUSAL_H
#define DRYWARP_CLI_PTX_REFUSAL_H

#include <drywarp/module.h>

/* What a refusal goes on to show: the module's kernels, or those that have been named. */
typedef struct refusal_context {
    dw_module *module;
    const bool *shown;    /* by kernel; NULL for all */
    const char *argument; /* that is being read, in words; or NULL */
    bool is_under_command;
} refusal_context;

extern refusal_context context;

/* For wrong usage, and for a job that cannot be done. Both tell stderr and the journal. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void give_up(const char *message);

/* Ends with the exit status for what the emulator has reported. */
_Noreturn void end_with(dw_status status);

/* Such as "u64" or "b8[128]". */
const char *parameter_type(const dw_parameter_info *parameter);

#endif
