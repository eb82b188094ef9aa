#include "shmem/symmetric.h"

#include <drywarp/shmem.h>

#include "isa/instruction.h"

void dw_require_pe(const dw_thread *self, int32_t pe, const char *what)
{
    const uint32_t pes = (uint32_t)self->cluster->run->config.pes;
    if (pes == 0) {
        dw_fail(self, DW_KIND_INVALID_PE, "%s needs a launch whose config sets `pes`", what);
    }
    if (pe < 0 || (uint32_t)pe >= pes) {
        dw_fail(self, DW_KIND_INVALID_PE, "%s names PE %d, and the launch has PEs 0 to %u", what,
                pe, pes - 1);
    }
}

/* NULL unless the address is in or near a symmetric object. */
static const dw_allocation *object_at(const dw_thread *self, const volatile void *pointer)
{
    const dw_allocation *allocation =
        dw_heap_view_find(&self->cluster->run->heap, (uintptr_t)pointer);
    return allocation != NULL && allocation->use == DW_FOR_PES ? allocation : NULL;
}

static _Noreturn void reject(const dw_thread *self, const volatile void *pointer, const char *what)
{
    const dw_place place =
        dw_locate(self, dw_address_of_pointer(pointer), (dw_demand){what, 0, 1, DW_SPACE_ANY});
    dw_diagnosis *diagnosis =
        dw_blame(dw_actor_of(self), DW_KIND_NOT_SYMMETRIC, "%s is given %s, which is %s", what,
                 dw_name_place(&place, self->cta).text,
                 object_at(self, pointer) != NULL ? "another PE's copy" : "not symmetric");
    dw_note_allocation(diagnosis, place.allocation);
    dw_help(diagnosis, "pass the pointer from dw_shmem_malloc, or the one from dw_shmem_local");
    dw_cluster_abort(self->cluster);
}

static void *copy_on(const dw_thread *self, const volatile void *symmetric, int32_t pe,
                     const char *what)
{
    dw_require_pe(self, pe, what);
    const dw_allocation *object = object_at(self, symmetric);
    if (object == NULL) {
        reject(self, symmetric, what);
    }
    const dw_copy_position position = dw_position_in(object, (uintptr_t)symmetric);
    if (position.pe != DW_NAME_OF_ALL && position.pe != self->cluster->pe) {
        reject(self, symmetric, what);
    }
    if ((uint32_t)pe >= object->pes) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_NOT_SYMMETRIC,
                     "%s reaches PE %d, and the object was allocated for %u PE%s", what, pe,
                     object->pes, object->pes == 1 ? "" : "s");
        dw_note_allocation(diagnosis, object);
        dw_cluster_abort(self->cluster);
    }
    return dw_copy_of(object, (uint32_t)pe) + position.offset;
}

dw_place dw_locate_remote(const dw_thread *self, const volatile void *symmetric, int32_t pe,
                          dw_demand demand)
{
    return dw_locate(self, dw_address_of_pointer(copy_on(self, symmetric, pe, demand.what)),
                     demand);
}

dw_place dw_locate_near(const dw_thread *self, const volatile void *pointer, dw_demand demand)
{
    const dw_allocation *object = object_at(self, pointer);
    return object != NULL && dw_position_in(object, (uintptr_t)pointer).pe == DW_NAME_OF_ALL
               ? dw_locate_remote(self, pointer, (int32_t)self->cluster->pe, demand)
               : dw_locate(self, dw_address_of_pointer(pointer), demand);
}

int32_t dw_op_shmem_my_pe(const dw_site *site)
{
    const dw_thread *self = dw_enter_pure(site);
    return self != NULL ? (int32_t)self->cluster->pe : 0;
}

int32_t dw_op_shmem_n_pes(const dw_site *site)
{
    const dw_thread *self = dw_enter_pure(site);
    const uint64_t pes = self != NULL ? self->cluster->run->config.pes : 0;
    return pes > 0 ? (int32_t)pes : 1;
}

void *dw_op_shmem_ptr(const dw_site *site, const volatile void *symmetric, int32_t pe)
{
    const dw_thread *self = dw_enter(site);
    return self != NULL ? copy_on(self, symmetric, pe, "a pointer's translation") : NULL;
}
