/* A fat binary is a header and a run of entries, each a header and a padded payload. The layout
 * is undocumented; the offsets are those of what nvcc 12 and 13 write. */
#include "cudart/binary/fatbin.h"

#include <stdlib.h>
#include <string.h>

#ifdef DW_HAVE_LZ4
#include <lz4.h>
#endif
#ifdef DW_HAVE_ZSTD
#include <zstd.h>
#endif

enum { ENTRY_HEADER_BYTES = 64, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_SPECIFIC = 0x100000 };

typedef struct entry {
    uint64_t kind;
    uint32_t arch;
    uint64_t flags;
    dw_bytes payload;
    uint64_t packed_bytes;
    uint64_t unpacked_bytes;
} entry;

bool dw_is_fatbin(dw_bytes start)
{
    return dw_bytes_number(start, 0, 4) == 0xBA55ED50;
}

uint64_t dw_fatbin_bytes(dw_bytes header)
{
    const uint64_t body = dw_bytes_number(header, 8, 8);
    return body > DW_FATBIN_MOST_BYTES ? body : dw_bytes_number(header, 6, 2) + body;
}

static bool take_entry(dw_bytes *rest, entry *next)
{
    const uint64_t header_bytes = dw_bytes_number(*rest, 4, 4);
    const uint64_t payload_bytes = dw_bytes_number(*rest, 8, 8);
    if (header_bytes < ENTRY_HEADER_BYTES || !dw_bytes_hold(*rest, header_bytes, payload_bytes)) {
        return false;
    }
    const uint64_t flags = dw_bytes_number(*rest, 40, 8);
    *next = (entry){.kind = dw_bytes_number(*rest, 0, 2),
                    .arch = (uint32_t)dw_bytes_number(*rest, 28, 2) * 10 +
                            ((flags & FLAG_SPECIFIC) != 0),
                    .flags = flags,
                    .payload = dw_bytes_part(*rest, header_bytes, payload_bytes),
                    .packed_bytes = dw_bytes_number(*rest, 16, 4),
                    .unpacked_bytes = dw_bytes_number(*rest, 56, 8)};
    *rest = dw_bytes_after(*rest, header_bytes + payload_bytes);
    return true;
}

/* PTX runs on any later GPU, machine code within its generation, and an "a" target only there. */
static bool suits(const entry *image, uint32_t arch)
{
    if (image->arch % 10 != 0) {
        return image->arch == arch;
    }
    return image->arch <= arch && (image->kind == DW_IMAGE_PTX || image->arch / 100 == arch / 100);
}

static dw_fatbin_status choose(dw_bytes rest, dw_image_kind kind, uint32_t arch, entry *best)
{
    dw_fatbin_status status = DW_FATBIN_NO_IMAGE;
    while (rest.count > 0) {
        entry next;
        if (!take_entry(&rest, &next)) {
            return DW_FATBIN_MALFORMED;
        }
        if (next.kind != kind) {
            continue;
        }
        const bool runs = suits(&next, arch);
        const bool is_better = status == DW_FATBIN_OK
                                   ? runs && next.arch > best->arch
                                   : runs || status == DW_FATBIN_NO_IMAGE || next.arch < best->arch;
        if (is_better) {
            *best = next;
            status = runs ? DW_FATBIN_OK : DW_FATBIN_OTHER_TARGET;
        }
    }
    return status;
}

static dw_fatbin_status decode(const entry *from, uint8_t *to)
{
    const dw_bytes packed = dw_bytes_part(from->payload, 0, from->packed_bytes);
    if (packed.count == 0) {
        return DW_FATBIN_MALFORMED;
    }
#ifdef DW_HAVE_ZSTD
    if ((from->flags & FLAG_ZSTD) != 0) {
        const size_t got = ZSTD_decompress(to, from->unpacked_bytes, packed.start, packed.count);
        return got == from->unpacked_bytes ? DW_FATBIN_OK : DW_FATBIN_MALFORMED;
    }
#endif
#ifdef DW_HAVE_LZ4
    if ((from->flags & FLAG_LZ4) != 0) {
        const int got = LZ4_decompress_safe((const char *)packed.start, (char *)to,
                                            (int)packed.count, (int)from->unpacked_bytes);
        return got == (int)from->unpacked_bytes ? DW_FATBIN_OK : DW_FATBIN_MALFORMED;
    }
#endif
    (void)to;
    return DW_FATBIN_NO_DECODER;
}

static dw_fatbin_status unpack(const entry *from, dw_image *image)
{
    const bool is_packed = (from->flags & (FLAG_LZ4 | FLAG_ZSTD)) != 0;
    const uint64_t bytes = is_packed ? from->unpacked_bytes : from->payload.count;
    if (bytes == 0 || bytes > DW_FATBIN_MOST_IMAGE_BYTES) {
        return bytes == 0 ? DW_FATBIN_MALFORMED : DW_FATBIN_TOO_LARGE;
    }
    uint8_t *data = malloc(bytes + 1);
    if (data == NULL) {
        return DW_FATBIN_NO_MEMORY;
    }
    const dw_fatbin_status status = is_packed ? decode(from, data) : DW_FATBIN_OK;
    if (status != DW_FATBIN_OK) {
        free(data);
        return status;
    }
    if (!is_packed) {
        memcpy(data, from->payload.start, bytes);
    }
    data[bytes] = 0;
    image->data = data;
    image->bytes = from->kind == DW_IMAGE_PTX ? strlen((const char *)data) : bytes;
    return DW_FATBIN_OK;
}

dw_fatbin_status dw_fatbin_extract(dw_bytes fatbin, dw_image_kind kind, uint32_t arch,
                                   dw_image *image)
{
    *image = (dw_image){0};
    const uint64_t header_bytes = dw_bytes_number(fatbin, 6, 2);
    const uint64_t bytes = dw_fatbin_bytes(fatbin);
    if (!dw_is_fatbin(fatbin) || header_bytes < DW_FATBIN_HEADER_BYTES) {
        return DW_FATBIN_MALFORMED;
    }
    if (bytes > DW_FATBIN_MOST_BYTES || bytes > fatbin.count) {
        return bytes > DW_FATBIN_MOST_BYTES ? DW_FATBIN_TOO_LARGE : DW_FATBIN_MALFORMED;
    }
    entry best = {0};
    const dw_fatbin_status status =
        choose(dw_bytes_part(fatbin, header_bytes, bytes - header_bytes), kind, arch, &best);
    image->arch = best.arch;
    return status == DW_FATBIN_OK ? unpack(&best, image) : status;
}
