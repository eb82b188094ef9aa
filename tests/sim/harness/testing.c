#include "harness/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options/table.h"

/* The variables would override what the tests ask for. */
__attribute__((constructor)) static void clear_options(void)
{
    for (size_t i = 0; i < dw_option_count; i++) {
        unsetenv(dw_options[i].variable);
    }
}

uint32_t *device_words(size_t count)
{
    uint32_t *words = dw_malloc(count * sizeof *words);
    assert_non_null(words);
    assert_int_equal(dw_memset(words, 0, count * sizeof *words), DW_OK);
    return words;
}

uint32_t read_word(const uint32_t *device)
{
    uint32_t word = 0;
    assert_int_equal(dw_memcpy_to_host(&word, device, sizeof word), DW_OK);
    return word;
}

void assert_clean(dw_status status)
{
    if (dw_finding_count() > 0) {
        fail_msg("a correct kernel got a finding:\n%s", dw_finding_at(0)->text);
    }
    assert_int_equal(status, DW_OK);
    assert_int_not_equal(dw_last_verdict(), DW_VERDICT_FAILED);
}

static char *read_all(int descriptor)
{
    struct stat status = {0};
    assert_int_equal(fstat(descriptor, &status), 0);
    char *text = calloc((size_t)status.st_size + 1, 1);
    assert_non_null(text);
    assert_int_equal(pread(descriptor, text, (size_t)status.st_size, 0), status.st_size);
    return text;
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        fail_msg("cannot open %s", path);
    }
    char *text = read_all(fileno(file));
    fclose(file);
    return text;
}

capture capture_begin(int descriptor)
{
    fflush(NULL);
    const capture begun = {descriptor, dup(descriptor), memfd_create("capture", MFD_CLOEXEC)};
    assert_int_equal(dup2(begun.file, descriptor), descriptor);
    return begun;
}

char *capture_end(capture begun)
{
    fflush(NULL);
    assert_int_equal(dup2(begun.original, begun.descriptor), begun.descriptor);
    char *text = read_all(begun.file);
    close(begun.original);
    close(begun.file);
    return text;
}
