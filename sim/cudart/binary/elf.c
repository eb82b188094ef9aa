#include "cudart/binary/elf.h"

#include <string.h>

bool dw_is_elf(dw_bytes file)
{
    return file.count >= sizeof(Elf64_Ehdr) && memcmp(file.start, ELFMAG, SELFMAG) == 0 &&
           file.start[EI_CLASS] == ELFCLASS64 && file.start[EI_DATA] == ELFDATA2LSB;
}

const char *dw_elf_string(dw_bytes table, uint64_t offset)
{
    return table.start != NULL && offset < table.count && table.start[table.count - 1] == 0
               ? (const char *)table.start + offset
               : "";
}

static dw_bytes header_of(dw_bytes file, uint64_t index)
{
    const dw_bytes table = dw_bytes_after(file, DW_ELF_FIELD(file, Elf64_Ehdr, e_shoff));
    return dw_bytes_part(table, index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
}

static dw_bytes contents(dw_bytes file, dw_bytes header)
{
    return dw_bytes_part(file, DW_ELF_FIELD(header, Elf64_Shdr, sh_offset),
                         DW_ELF_FIELD(header, Elf64_Shdr, sh_size));
}

dw_bytes dw_elf_section_header(dw_bytes file, const char *prefix, const char *rest)
{
    const dw_bytes names =
        contents(file, header_of(file, DW_ELF_FIELD(file, Elf64_Ehdr, e_shstrndx)));
    const uint64_t count = DW_ELF_FIELD(file, Elf64_Ehdr, e_shnum);
    const size_t length = strlen(prefix);
    for (uint64_t i = 0; i < count && header_of(file, i).count > 0; i++) {
        const dw_bytes header = header_of(file, i);
        const char *name = dw_elf_string(names, DW_ELF_FIELD(header, Elf64_Shdr, sh_name));
        if (strncmp(name, prefix, length) == 0 && strcmp(name + length, rest) == 0) {
            return header;
        }
    }
    return (dw_bytes){NULL, 0};
}

dw_bytes dw_elf_section(dw_bytes file, const char *prefix, const char *rest)
{
    return contents(file, dw_elf_section_header(file, prefix, rest));
}
