/* Operands and device buffers for the cases of bulk and tensor copies. */
#ifndef DIFFTEST_BULK_INPUTS_H
#define DIFFTEST_BULK_INPUTS_H

#include "case.h"

/* Elements of which a third are edge values, and a third lie close together. */
DW_EXTERN void bulk_draw(case_context *test, dw_data_type type, void *elements, size_t bytes);

/* The same for two arrays, which begin with every pair of edge values. That takes 1600 elements. */
DW_EXTERN void bulk_draw_pairs(case_context *test, dw_data_type type, void *first, void *second,
                               size_t bytes);

/* Words on the host, and a copy of them in global memory. */
typedef struct bulk_buffer {
    const uint32_t *host;
    uint32_t *device;
    size_t words;
} bulk_buffer;

DW_EXTERN bulk_buffer bulk_upload(case_context *test, const void *host, size_t bytes);
DW_EXTERN bulk_buffer bulk_upload_random(case_context *test, size_t bytes);

/* Reports a row for each word, with its old value as the input, and frees the buffer. */
DW_EXTERN void bulk_report(case_context *test, const char *label, bulk_buffer buffer);

#endif
