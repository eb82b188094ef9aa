/* The sections of a 64-bit little-endian ELF file, host code or a cubin. Whatever is missing or out
 * of bounds reads as empty. */
#ifndef DW_CUDART_BINARY_ELF_H
#define DW_CUDART_BINARY_ELF_H

#include <elf.h>

#include "cudart/binary/bytes.h"

#define DW_ELF_FIELD(bytes, type, member)                                                          \
    dw_bytes_number(bytes, offsetof(type, member), sizeof((type){0}.member))

bool dw_is_elf(dw_bytes file);

/* The section whose name is `prefix` and then `rest`. */
dw_bytes dw_elf_section_header(dw_bytes file, const char *prefix, const char *rest);
dw_bytes dw_elf_section(dw_bytes file, const char *prefix, const char *rest);

/* From a table of strings; "" if there is none at that offset. */
const char *dw_elf_string(dw_bytes table, uint64_t offset);

#endif
