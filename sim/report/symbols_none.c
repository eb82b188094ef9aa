/* symbols.h for builds without libdw. */
#include "report/symbols.h"

dw_symbols *dw_symbols_open(void)
{
    return NULL;
}

void dw_symbols_close(dw_symbols *symbols)
{
    (void)symbols;
}

bool dw_symbols_line(dw_symbols *symbols, uintptr_t code, dw_site *site)
{
    (void)symbols;
    (void)code;
    (void)site;
    return false;
}

bool dw_symbols_variable(dw_symbols *symbols, const dw_kernel *kernel, size_t offset, dw_text *name)
{
    (void)symbols;
    (void)kernel;
    (void)offset;
    (void)name;
    return false;
}
