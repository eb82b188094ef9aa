#include "ptx/runtime/access.h"

#include "isa/instruction.h"
#include "isa/memory.h"

void *dw_rt_access(const dw_site *site, dw_address address, uint32_t bytes, bool writes)
{
    const dw_access access = {.kind = writes ? DW_WRITE : DW_READ, .aggregate = bytes >= 8};
    return dw_prepare_weak(dw_enter(site), address, bytes, bytes, &access, NULL).host;
}
