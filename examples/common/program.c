#include "program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_SIZE = 16384 };

static bool parse_size(const char *program, const example_size *size, const char *text)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (*end == '\0' && value > 0 && value <= LARGEST_SIZE && value % size->unit == 0) {
        *size->value = (uint32_t)value;
        return true;
    }
    fprintf(stderr, "%s: %s is '%s', but must be ", program, size->name, text);
    if (size->unit == 1)
        fprintf(stderr, "from 1 to %d\n", LARGEST_SIZE);
    else
        fprintf(stderr, "a multiple of %" PRIu32 " up to %d\n", size->unit, LARGEST_SIZE);
    return false;
}

bool example_parse_sizes(const char *program, const example_size *sizes, int count,
                         char *const *words)
{
    for (int i = 0; i < count; i++)
        if (!parse_size(program, &sizes[i], words[i]))
            return false;
    return true;
}

/* A value of either sign between 1/128 and 2, with all ten fraction bits random. Sums of such
 * products do not fit a float, so the result's bits show how the tensor core rounds. It is made
 * with integers alone, so that no compiler or libm can change it. */
static uint16_t next_f16(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    const uint32_t random = (uint32_t)(*state >> 32);
    const uint32_t sign = random >> 31;
    const uint32_t exponent = 8 + (random >> 28 & 7);
    const uint32_t fraction = random >> 18 & 0x3FF;
    return (uint16_t)(sign << 15 | exponent << 10 | fraction);
}

void example_fill_f16(uint64_t *state, uint16_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = next_f16(state);
}

uint64_t example_digest(const void *data, size_t bytes)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
    return hash;
}

double *example_widen_f16(const uint16_t *values, size_t count)
{
    double *wide = example_allocate(count * sizeof *wide);
    for (size_t i = 0; wide != NULL && i < count; i++)
        wide[i] = dw_float_from_f16(values[i]);
    return wide;
}

void *example_allocate(size_t bytes)
{
    void *host = malloc(bytes);
    if (host == NULL)
        fprintf(stderr, "out of memory for %zu bytes on the host\n", bytes);
    return host;
}

void *example_upload(const void *host, size_t bytes)
{
    void *device = dw_malloc(bytes);
    if (device != NULL && dw_memcpy_to_device(device, host, bytes) != DW_OK) {
        dw_free(device);
        return NULL;
    }
    return device;
}
