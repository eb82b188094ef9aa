/* Fat binaries: the containers in which nvcc and clang embed PTX and machine code, an image for
 * each target. These functions are pure, and trust nothing in their input. */
#ifndef DW_CUDART_BINARY_FATBIN_H
#define DW_CUDART_BINARY_FATBIN_H

#include "cudart/binary/bytes.h"

enum {
    DW_FATBIN_HEADER_BYTES = 16,
    DW_FATBIN_MOST_BYTES = 1 << 30,
    DW_FATBIN_MOST_IMAGE_BYTES = 256 << 20 /* unpacked */
};

typedef enum dw_image_kind { DW_IMAGE_PTX = 1, DW_IMAGE_CUBIN = 2 } dw_image_kind;

typedef enum dw_fatbin_status {
    DW_FATBIN_OK,
    DW_FATBIN_NO_IMAGE,
    DW_FATBIN_OTHER_TARGET,
    DW_FATBIN_MALFORMED,
    DW_FATBIN_TOO_LARGE,
    DW_FATBIN_NO_DECODER, /* this build lacks libzstd or liblz4 */
    DW_FATBIN_NO_MEMORY
} dw_fatbin_status;

typedef struct dw_image {
    uint8_t *data; /* with a zero after it; the caller frees it */
    size_t bytes;
    uint32_t arch; /* numbered as dw_arch is; for DW_FATBIN_OTHER_TARGET, the lowest there is */
} dw_image;

bool dw_is_fatbin(dw_bytes start);

/* The size that a header states for the whole. */
uint64_t dw_fatbin_bytes(dw_bytes header);

/* Unpacks the image that suits the GPU `arch` best. PTX ends at its first zero. */
dw_fatbin_status dw_fatbin_extract(dw_bytes fatbin, dw_image_kind kind, uint32_t arch,
                                   dw_image *image);

#endif
