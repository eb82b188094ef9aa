/* Writes a first corpus for fuzz_fatbin into the directory that it is given. */
#include <stdio.h>
#include <unistd.h>

#include "../cudart/images.h"

static bool save(const char *name, const buffer *seed)
{
    FILE *file = fopen(name, "wb");
    return file != NULL &&
           (fwrite(seed->data, seed->count, 1, file) == 1) + (fclose(file) == 0) == 2;
}

int main(int count, char **words)
{
    static const uint32_t packings[] = {PLAIN, LZ4, ZSTD};
    static const char *const names[] = {"plain", "lz4", "zstd"};
    const buffer cubin = make_cubin((dw_cubin_usage){40, 16, 2});
    bool saved = count == 2 && chdir(words[1]) == 0 && save("cubin", &cubin);
    for (size_t i = 0; saved && i < 3; i++) {
        buffer fatbin = {0};
        add_image(&fatbin, DW_IMAGE_PTX, 900, packings[i], text_bytes(".target sm_90\n"));
        add_image(&fatbin, DW_IMAGE_PTX, 901, packings[i], text_bytes(".target sm_90a\n"));
        add_image(&fatbin, DW_IMAGE_CUBIN, 800, packings[i], bytes_of(&cubin));
        saved = save(names[i], &fatbin);
    }
    if (!saved)
        fputs("fuzz_fatbin_seeds: give a directory that can be written to\n", stderr);
    return !saved;
}
