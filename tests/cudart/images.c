#include "images.h"

#include <elf.h>
#include <string.h>

#ifdef DW_HAVE_LZ4
#include <lz4.h>
#endif
#ifdef DW_HAVE_ZSTD
#include <zstd.h>
#endif

dw_bytes bytes_of(const buffer *all)
{
    return (dw_bytes){all->data, all->count};
}

dw_bytes text_bytes(const char *text)
{
    return (dw_bytes){(const uint8_t *)text, strlen(text)};
}

void put(buffer *all, size_t offset, uint64_t number, size_t width)
{
    memcpy(all->data + offset, &number, width);
}

/* Without the library, the image is stored as it is. */
static size_t pack(uint8_t *to, size_t room, uint32_t packing, dw_bytes image)
{
#ifdef DW_HAVE_ZSTD
    if (packing == ZSTD)
        return ZSTD_compress(to, room, image.start, image.count, 1);
#endif
#ifdef DW_HAVE_LZ4
    if (packing == LZ4)
        return (size_t)LZ4_compress_default((const char *)image.start, (char *)to, (int)image.count,
                                            (int)room);
#endif
    (void)room, (void)packing;
    memcpy(to, image.start, image.count);
    return image.count;
}

void add_image(buffer *fatbin, dw_image_kind kind, uint32_t arch, uint32_t packing, dw_bytes image)
{
    const size_t entry = fatbin->count > 0 ? fatbin->count : FIRST_ENTRY;
    const size_t payload = entry + 64;
    const size_t packed =
        pack(fatbin->data + payload, sizeof fatbin->data - payload, packing, image);
    fatbin->count = payload + (packed + 7) / 8 * 8;
    put(fatbin, 0, 0x00100001BA55ED50, 8);
    put(fatbin, 8, fatbin->count - FIRST_ENTRY, 8);
    put(fatbin, entry, kind, 2);
    put(fatbin, entry + 4, 64, 4);
    put(fatbin, entry + 8, fatbin->count - payload, 8);
    put(fatbin, entry + 16, packing != PLAIN ? packed : 0, 4);
    put(fatbin, entry + 28, arch / 10, 4);
    put(fatbin, entry + 40, packing | (arch % 10 != 0 ? 0x100000 : 0), 8);
    put(fatbin, entry + 56, packing != PLAIN ? image.count : 0, 8);
}

buffer make_cubin(dw_cubin_usage usage)
{
    typedef struct layout {
        Elf64_Ehdr header;
        Elf64_Shdr sections[5];
        Elf64_Sym symbols[2];
        uint32_t records[9];
        uint32_t own_records[1];
        char names[48];
    } layout;
#define SECTION(name, member)                                                                      \
    {                                                                                              \
        .sh_name = (name), .sh_offset = offsetof(layout, member), .sh_size = sizeof cubin.member   \
    }
    const layout cubin = {
        .header = {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
                   .e_shoff = offsetof(layout, sections),
                   .e_shnum = 5,
                   .e_shstrndx = 1},
        .sections = {{0},
                     SECTION(1, names),
                     SECTION(9, symbols),
                     SECTION(17, records),
                     SECTION(26, own_records)},
        .symbols = {{0}, {.st_name = 35}},
        /* The first is about another function. */
        .records = {0x82F04, 2, 99, 0x82F04, 1, usage.registers, 0x81204, 1, usage.stack_bytes},
        .own_records = {0x4C02 | usage.barriers << 16},
        .names = "\0.strtab\0.symtab\0.nv.info\0.nv.info.store"};
    buffer all = {.count = sizeof cubin};
    memcpy(all.data, &cubin, sizeof cubin);
    return all;
}
