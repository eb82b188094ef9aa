/* Runs shell commands as a user would type them: in an empty directory, with `drywarp` and
 * the tests' programs on PATH and no DRYWARP_ variables. */
#ifndef DRYWARP_TESTS_CLI_SHELL_H
#define DRYWARP_TESTS_CLI_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct shell_output {
    char out[32768];
    char err[32768];
} shell_output;

/* Fails the test unless the script exits with `status`. The output lasts until the next call. */
const shell_output *shell(int status, const char *script);

/* Fails the test, showing both, unless `text` contains `part`. */
void assert_contains(const char *text, const char *part);

/* Runs a script that must exit with `status`, and write `part` to stderr. */
void expect_stderr(int status, const char *script, const char *part);

#endif
