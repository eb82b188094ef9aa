/* Runs shell commands as a user would type them: in an empty directory, with `drywarp` and
 * `cli_subject` on PATH and no DRYWARP_ variables. */
#ifndef DRYWARP_TESTS_CLI_SHELL_H
#define DRYWARP_TESTS_CLI_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct shell_output {
    char out[8192];
    char err[8192];
} shell_output;

/* Fails the test unless the script exits with `status`. The output lasts until the next call. */
const shell_output *shell(int status, const char *script);

/* Fails the test, showing both, unless `text` contains `part`. */
void assert_contains(const char *text, const char *part);

#endif
