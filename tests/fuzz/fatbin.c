/* The readers of fat binaries and cubins. `fuzz_fatbin_seeds DIRECTORY` writes a first corpus. */
#include <stdlib.h>
#include <string.h>

#include "cudart/binary/cubin.h"
#include "cudart/binary/fatbin.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const dw_bytes input = {data, size};
    dw_cubin_usage usage;
    dw_image image;
    if (dw_fatbin_extract(input, DW_IMAGE_PTX, 901, &image) == DW_FATBIN_OK &&
        strlen((const char *)image.data) != image.bytes) {
        abort();
    }
    free(image.data);
    (void)dw_fatbin_extract(input, DW_IMAGE_CUBIN, 860, &image);
    (void)dw_cubin_find((dw_bytes){image.data, image.bytes}, "store", &usage);
    (void)dw_cubin_find(input, "store", &usage);
    free(image.data);
    return 0;
}
