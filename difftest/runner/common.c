#include "common.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t digest_more(uint64_t digest, const void *bytes, size_t size)
{
    const unsigned char *byte = bytes;
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ byte[i]) * UINT64_C(0x100000001B3);
    }
    return digest;
}

uint64_t digest_words(const uint32_t *words, size_t count)
{
    return digest_more(DIGEST_OF_NOTHING, words, count * sizeof *words);
}

static _Noreturn void run_out_of_memory(void)
{
    fputs("difftest: out of memory\n", stderr);
    exit(OUTCOME_FAILED);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count == 0 ? 1 : count, size);
    if (memory == NULL) {
        run_out_of_memory();
    }
    return memory;
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) {
        run_out_of_memory();
    }
    return text;
}

bool parse_number(const char *name, const char *text, uint64_t least, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || errno != 0 || *value < least) {
        fprintf(stderr, "difftest: %s is '%s', but must be a number from %" PRIu64 " up\n", name,
                text, least);
        return false;
    }
    return true;
}
