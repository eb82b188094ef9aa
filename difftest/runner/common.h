/* Small things that all of difftest's programs use. */
#ifndef DIFFTEST_COMMON_H
#define DIFFTEST_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How a case ends, which is also the exit status. */
typedef enum outcome {
    OUTCOME_PASSED = 0,
    OUTCOME_FAILED = 1,
    OUTCOME_BAD_USAGE = 2,
    OUTCOME_SKIPPED = 77
} outcome;

/* 64-bit FNV-1a. Start from DIGEST_OF_NOTHING. */
#define DIGEST_OF_NOTHING UINT64_C(0xCBF29CE484222325)
uint64_t digest_more(uint64_t digest, const void *bytes, size_t size);
uint64_t digest_words(const uint32_t *words, size_t count);

/* Zeroed memory, and a formatted string. Both end the program if memory runs out. */
void *allocate(size_t count, size_t size);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads a decimal number that is the whole of `text`, or says on stderr what `name` must be. */
bool parse_number(const char *name, const char *text, uint64_t least, uint64_t *value);

#endif
