/* A cubin is an ELF file. Its section `.nv.info` has records about all functions, each starting
 * with a symbol's index, and `.nv.info.NAME` has those about one. */
#include "cudart/binary/cubin.h"

#include <string.h>

#include "cudart/binary/elf.h"

enum { RECORD_HEADER_BYTES = 4, FORMAT_SIZED = 4 };
enum { RECORD_STACK = 0x12, RECORD_REGISTERS = 0x2F, RECORD_BARRIERS = 0x4C };

/* Zero if there is none. */
static uint64_t symbol_index(dw_bytes file, const char *name)
{
    const dw_bytes symbols = dw_elf_section(file, ".symtab", "");
    const dw_bytes names = dw_elf_section(file, ".strtab", "");
    for (uint64_t i = 1; i < symbols.count / sizeof(Elf64_Sym); i++) {
        const dw_bytes symbol = dw_bytes_after(symbols, i * sizeof(Elf64_Sym));
        if (strcmp(dw_elf_string(names, DW_ELF_FIELD(symbol, Elf64_Sym, st_name)), name) == 0) {
            return i;
        }
    }
    return 0;
}

/* A record is a format, an id, and 16 bits that are its value or the size of what follows. With
 * `symbol` zero this finds one of the former sort. */
static uint32_t record_value(dw_bytes records, uint64_t id, uint64_t symbol)
{
    while (records.count >= RECORD_HEADER_BYTES) {
        const bool is_sized = records.start[0] == FORMAT_SIZED;
        const uint64_t half = dw_bytes_number(records, 2, 2);
        const dw_bytes body = dw_bytes_part(records, RECORD_HEADER_BYTES, is_sized ? half : 0);
        if (records.start[1] == id && dw_bytes_number(body, 0, 4) == symbol) {
            return (uint32_t)(is_sized ? dw_bytes_number(body, 4, 4) : half);
        }
        records = dw_bytes_after(records, RECORD_HEADER_BYTES + (is_sized ? half : 0));
    }
    return 0;
}

/* CUDA 12 has the count in the flags of the kernel's code instead of a record. */
static uint32_t barriers_of(dw_bytes cubin, const char *kernel)
{
    const dw_bytes code = dw_elf_section_header(cubin, ".text.", kernel);
    const uint32_t in_flags = (uint32_t)(DW_ELF_FIELD(code, Elf64_Shdr, sh_flags) >> 20) & 0x1F;
    return in_flags != 0
               ? in_flags
               : record_value(dw_elf_section(cubin, ".nv.info.", kernel), RECORD_BARRIERS, 0);
}

bool dw_cubin_find(dw_bytes cubin, const char *kernel, dw_cubin_usage *usage)
{
    const uint64_t symbol = dw_is_elf(cubin) ? symbol_index(cubin, kernel) : 0;
    if (symbol == 0) {
        return false;
    }
    const dw_bytes records = dw_elf_section(cubin, ".nv.info", "");
    *usage =
        (dw_cubin_usage){record_value(records, RECORD_REGISTERS, symbol),
                         record_value(records, RECORD_STACK, symbol), barriers_of(cubin, kernel)};
    return usage->registers > 0 && usage->registers <= UINT8_MAX;
}
