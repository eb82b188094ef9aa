/* The buffers in global memory that arguments ask for, and tensor maps over them. */
#ifndef DRYWARP_CLI_PTX_BUFFERS_H
#define DRYWARP_CLI_PTX_BUFFERS_H

#include "ptx/fields.h"
#include "ptx/numbers.h"

typedef struct buffer {
    struct buffer *next;
    size_t argument;
    const number_type *type;
    shape extent; /* outermost first */
    size_t bytes;
    void *device;
    uint32_t first_digest;
    const char *out; /* the file to write it to, or NULL */
} buffer;

/* Makes and fills a buffer. NULL if the field has some other form. */
const buffer *buffer_create(const argument_field *given, size_t argument);

/* For a field that has a box. */
dw_tensor_map buffer_map(const buffer *tensor, const argument_field *given);

/* A copy in global memory, which reports will name by its argument. */
void *upload(const void *host, size_t bytes, size_t argument);

/* Prints each buffer's digest, and writes those that have a file. */
void buffers_conclude(void);

#endif
