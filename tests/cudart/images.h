/* Fat binaries and cubins, built as nvcc lays them out. They also seed the fuzzer. */
#ifndef DRYWARP_TESTS_CUDART_IMAGES_H
#define DRYWARP_TESTS_CUDART_IMAGES_H

#include "cudart/binary/cubin.h"
#include "cudart/binary/fatbin.h"

enum { PLAIN = 0, LZ4 = 0x2000, ZSTD = 0x8000, FIRST_ENTRY = 16 };

/* All zeros is empty. */
typedef struct buffer {
    _Alignas(8) uint8_t data[4096];
    size_t count;
} buffer;

dw_bytes bytes_of(const buffer *all);
dw_bytes text_bytes(const char *text);
void put(buffer *all, size_t offset, uint64_t number, size_t width);

/* `arch` is numbered as dw_arch is. */
void add_image(buffer *fatbin, dw_image_kind kind, uint32_t arch, uint32_t packing, dw_bytes image);

/* Machine code with no instructions, which describes the kernel `store`. */
buffer make_cubin(dw_cubin_usage usage);

#endif
