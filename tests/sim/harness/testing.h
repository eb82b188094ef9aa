/* cmocka, and what all tests of the emulator share. */
#ifndef TESTS_SIM_TESTING_H
#define TESTS_SIM_TESTING_H

#include <drywarp/drywarp.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Zeroed global memory. */
uint32_t *device_words(size_t count);
uint32_t read_word(const uint32_t *device);

/* That the last launch, which returned `status`, found nothing. */
void assert_clean(dw_status status);

/* That the last call made one finding, with this report. `expected` is the whole text but for the
 * replay command or, if it does not end in a newline, the first line. In it `#` stands for any
 * number, and `@name` for the FILE:LINE of a source line whose comment says `@name`. */
void assert_report(const char *expected);

/* That the last launch's findings fit an outline, whatever their order and wording:
 *
 *     "race @write @read; warning narrow-scope @copy | deadlock @wait; ?mbarrier-lapped"
 *
 * Each clause must fit some finding, unless it starts with `?`, and each finding some clause. A
 * finding fits if it has the kind, is an error or says `warning`, starts at one of the labelled
 * lines and names them all. `|` separates alternatives. */
void assert_findings(const char *outline);

/* A report with labels for places, up to its replay command, as a string that the caller frees. */
char *labelled(const char *text);

/* A string that the caller frees. */
char *read_file(const char *path);

/* Collects what is written to stdout or stderr, as a string that the caller frees. */
typedef struct capture {
    int descriptor;
    int original;
    int file;
} capture;
capture capture_begin(int descriptor);
char *capture_end(capture begun);

#endif
