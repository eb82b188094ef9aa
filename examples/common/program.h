/* What the examples' host programs share. */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include <drywarp/drywarp.h>

enum { EXIT_USAGE = 2 };

/* The largest relative error of rounding to a normal f16. */
#define EXAMPLE_F16_ROUNDING 0x1p-11

/* A size on the command line, which must be a multiple of `unit`. */
typedef struct example_size {
    const char *name;
    uint32_t unit;
    uint32_t *value;
} example_size;

/* Sets the first `count` sizes from as many words. If one is bad, it says why on stderr. */
DW_EXTERN bool example_parse_sizes(const char *program, const example_size *sizes, int count,
                                   char *const *words);

/* Fills in f16 values, with the same bits on every machine, and advances `state`. */
DW_EXTERN void example_fill_f16(uint64_t *state, uint16_t *values, size_t count);

/* The 64-bit FNV-1a hash. */
DW_EXTERN uint64_t example_digest(const void *data, size_t bytes);

/* Host memory, a copy of f16 values in it, and a copy on the device. The caller frees each. If
 * they fail, they say why and return NULL. */
DW_EXTERN void *example_allocate(size_t bytes);
DW_EXTERN double *example_widen_f16(const uint16_t *values, size_t count);
DW_EXTERN void *example_upload(const void *host, size_t bytes);

#endif
