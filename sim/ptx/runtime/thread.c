#include "ptx/runtime/thread.h"

#include <string.h>

#include "isa/grid.h"
#include "isa/instruction.h"

enum { POISON = 0xFF };

void dw_rt_begin(dw_rt_thread *c, const void *args)
{
    const dw_thread *self = dw_current;
    const dw_run *run = self->cluster->run;
    const dw_translated_kernel *translation = dw_translation_of(run->kernel);
    const uint32_t own = self->cta->rank << DW_RANK_SHIFT;
    *c = (dw_rt_thread){.sites = translation->sites,
                        .variables = translation->variables,
                        .args = args,
                        .local_window = (uintptr_t)self->stack->bottom,
                        .shared_window = (uintptr_t)self->cluster->storage.windows,
                        .static_shared = own | run->target->shared_origin,
                        .dynamic_shared = own | run->dynamic_begin};
    for (dw_register which = 0; which <= DW_REGISTER_CLUSTER_NCTAID; which++) {
        c->vectors[which] = dw_vector_register(self, which);
    }
    for (dw_scalar_register which = 0; which <= DW_REGISTER_TARGET_SM; which++) {
        c->scalars[which] = dw_scalar_register_of(self, which);
    }
}

void dw_rt_enter(dw_rt_thread *c, const dw_site *site, dw_rt_frame *frame)
{
    (void)dw_enter(site);
    memset(frame->bytes, POISON, frame->size);
    frame->caller = c->frame;
    c->frame = frame;
}

void dw_rt_crash(const dw_site *site, const char *what)
{
    dw_fail(dw_enter(site), DW_KIND_CRASH, "%s", what);
}
