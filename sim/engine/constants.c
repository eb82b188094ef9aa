#include "engine/constants.h"

#include <link.h>
#include <stdlib.h>

enum { MOST_SEGMENTS = 16 };

typedef struct dw_constants {
    uintptr_t code; /* an address in the wanted module */
    uint32_t count;
    struct {
        uintptr_t begin;
        size_t bytes;
    } segments[MOST_SEGMENTS];
} constants;

static bool holds(const constants *found, uintptr_t address, size_t bytes)
{
    for (uint32_t i = 0; i < found->count; i++) {
        const size_t offset = address - found->segments[i].begin;
        if (offset < found->segments[i].bytes && bytes <= found->segments[i].bytes - offset) {
            return true;
        }
    }
    return false;
}

/* Lists a module's segments, and ends the iteration at the wanted one. */
static int list_module(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    constants *found = data;
    found->count = 0;
    for (size_t i = 0; i < module->dlpi_phnum && found->count < MOST_SEGMENTS; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        if (header->p_type == PT_GNU_RELRO ||
            (header->p_type == PT_LOAD && (header->p_flags & PF_W) == 0)) {
            found->segments[found->count].begin = module->dlpi_addr + header->p_vaddr;
            found->segments[found->count++].bytes = header->p_memsz;
        }
    }
    return holds(found, found->code, 1);
}

constants *dw_constants_find(const dw_kernel *kernel)
{
    constants *found = calloc(1, sizeof *found);
    if (found != NULL) {
        found->code = (uintptr_t)kernel->entry;
        if (dl_iterate_phdr(list_module, found) == 0) {
            found->count = 0;
        }
    }
    return found;
}

bool dw_is_constant(const dw_run *run, uintptr_t address, size_t bytes)
{
    return dw_is_argument(run, address, bytes) || holds(run->constants, address, bytes);
}
