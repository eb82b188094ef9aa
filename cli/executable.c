#include "executable.h"

#include "cudart/binary/elf.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *locate(const char *program)
{
    const char *folders = strchr(program, '/') ? NULL : getenv("PATH");
    while (folders && *folders != '\0') {
        const int length = (int)strcspn(folders, ":");
        const char *path = keep_format("%.*s/%s", length, folders, program);
        if (access(path, X_OK) == 0)
            return path;
        folders += length + (folders[length] == ':');
    }
    return program;
}

static void read_facts(dw_bytes file, executable *facts)
{
    const dw_bytes names = dw_elf_section(file, ".dynstr", "");
    *facts =
        (executable){.has_device_code = dw_elf_section(file, ".nvFatBinSegment", "").count > 0};
    for (dw_bytes rest = dw_elf_section(file, ".dynamic", ""); rest.count > 0;
         rest = dw_bytes_after(rest, sizeof(Elf64_Dyn))) {
        if (DW_ELF_FIELD(rest, Elf64_Dyn, d_tag) == DT_NEEDED)
            word_list_add(&facts->needed,
                          dw_elf_string(names, DW_ELF_FIELD(rest, Elf64_Dyn, d_un)));
    }
}

bool executable_read(const char *program, executable *facts)
{
    const int descriptor = open(locate(program), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    const size_t bytes = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *start = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED)
        return false;
    const dw_bytes file = {start, bytes};
    const bool is_elf = dw_is_elf(file);
    if (is_elf)
        read_facts(file, facts);
    munmap(start, bytes);
    return is_elf;
}
