/* Running the user's program to its end. It inherits stdin, stdout and stderr. */
#ifndef DRYWARP_CLI_CHILD_H
#define DRYWARP_CLI_CHILD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct child_end {
    int start_error; /* an errno value if the program never started; then the rest is zero */
    int exit_status;
    int signal;       /* that killed it, or 0 */
    bool interrupted; /* by Ctrl-C at the terminal */
    bool stopped;     /* at the deadline; then it has no status or signal of its own */
} child_end;

/* Runs `words`, found as a shell would find it, with one more variable in its environment.
 * Signals that ask this process to stop are passed on. They stay blocked afterwards, so that the
 * caller can clean up and report. At `deadline`, as in options/deadline.h, the program is killed.
 * `program` is words[0], unless another file is to run under that name. */
child_end child_run(const char *program, char **words, const char *variable, const char *value,
                    uint64_t deadline);

/* Ends this process as Ctrl-C would have. A shell stops a loop or a script only if it sees that. */
void child_repeat_interrupt(void);

#endif
