/* The accesses of plain C, as the hooks in a kernel's own module report them. */
#include "engine/constants.h"
#include "hooks/hooks.h"
#include "isa/instruction.h"
#include "isa/memory.h"
#include "isa/wgmma_registers.h"

/* The widest access that a GPU makes. */
enum { MOST_ALIGNMENT = 16 };

void dw_hook_access(const volatile void *pointer, size_t bytes, uint32_t flags,
                    const void *return_address, const void *frame)
{
    dw_thread *self = dw_current;
    if (self == NULL || bytes == 0) {
        return;
    }
    const dw_access_kind kind = (flags & DW_HOOK_WRITE) != 0 ? DW_WRITE : DW_READ;
    if (dw_is_on_own_stack(self, (uintptr_t)pointer, bytes)) {
        dw_touch_stack(self, (const void *)pointer, bytes, kind, dw_where_called(return_address));
        return;
    }
    if (kind == DW_READ && dw_is_argument(self->cluster->run, (uintptr_t)pointer, bytes)) {
        return;
    }
    dw_step(self, dw_where_called(return_address));
    const dw_address address = dw_address_of_pointer(pointer);
    if ((flags & DW_HOOK_VOLATILE) != 0 && bytes <= sizeof(uint64_t)) {
        const dw_access access = {.kind = kind, .order = DW_RELAXED, .scope = DW_SCOPE_SYS};
        (void)dw_prepare_strong(self, DW_ACCESS_VOLATILE, address, bytes, &access, frame);
    } else {
        /* gcc copies a small struct as one wide word. */
        const dw_access access = {
            .kind = kind, .aggregate = (flags & DW_HOOK_BLOCK) != 0 || bytes >= sizeof(uint64_t)};
        (void)dw_prepare_weak(self, address, bytes, 1, &access, frame);
    }
}

void dw_hook_misaligned(const void *pointer, size_t alignment, const void *return_address)
{
    dw_thread *self = dw_current;
    if (self != NULL) {
        const uint32_t needed = alignment < MOST_ALIGNMENT ? (uint32_t)alignment : MOST_ALIGNMENT;
        dw_step(self, dw_where_called(return_address));
        (void)dw_locate(self, dw_address_of_pointer(pointer),
                        (dw_demand){"an access", needed, needed, DW_SPACE_ANY});
    }
}

void dw_hook_host_atomic(const void *return_address)
{
    dw_thread *self = dw_current;
    if (self != NULL) {
        dw_step(self, dw_where_called(return_address));
        dw_fail(self, DW_KIND_UNSUPPORTED,
                "the host language's atomics are not modelled in kernels: use dw_atom, dw_ld, "
                "dw_st and dw_fence");
    }
}
