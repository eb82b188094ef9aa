#include "ptx/runtime/thread.h"

#include "isa/grid.h"
#include "isa/instruction.h"

void dw_rt_begin(dw_rt_thread *c, const void *args)
{
    const dw_thread *self = dw_current;
    const dw_run *run = self->cluster->run;
    const dw_translated_kernel *translation = dw_translation_of(run->kernel);
    *c = (dw_rt_thread){.sites = translation->sites,
                        .variables = translation->variables,
                        .args = args,
                        .local_window = (uintptr_t)self->stack->bottom - DW_RT_FIRST_LOCAL,
                        .shared_window = (uintptr_t)self->cluster->storage.windows,
                        .shared_span = run->cluster_ctas << DW_RANK_SHIFT,
                        .first_shared = self->cta->rank << DW_RANK_SHIFT | run->shared_begin};
    for (dw_register which = 0; which <= DW_REGISTER_CLUSTER_NCTAID; which++) {
        c->vectors[which] = dw_vector_register(self, which);
    }
    for (dw_scalar_register which = 0; which <= DW_REGISTER_TARGET_SM; which++) {
        c->scalars[which] = dw_scalar_register_of(self, which);
    }
}

/* Clusters take the multiprocessors in turn. A GPU may choose otherwise. */
static uint64_t multiprocessor_of(const dw_thread *self)
{
    const dw_cluster *cluster = self->cluster;
    dw_depends_on_schedule(cluster, DW_DEPENDS_BEYOND_MOVES);
    return (cluster->ticket * cluster->run->cluster_ctas + self->cta->rank) %
           cluster->run->target->multiprocessors;
}

uint64_t dw_rt_register(dw_rt_rare_register which)
{
    const dw_run *run = dw_current->cluster->run;
    const uint64_t shared = run->kernel->shared_bytes + run->config.dynamic_shared_bytes;
    const uint64_t granule = run->target->sm >= 80 ? 128 : 256;
    switch (which) {
    case DW_RT_SMID: return multiprocessor_of(dw_current);
    case DW_RT_NSMID: return run->target->multiprocessors;
    case DW_RT_NWARPID: return run->target->threads_per_sm / DW_WARP_SIZE;
    case DW_RT_GRIDID: return run->grid_id;
    case DW_RT_EXPLICIT_CLUSTER: return run->config.explicit_cluster != 0;
    case DW_RT_TOTAL_SHARED: return (shared + granule - 1) / granule * granule;
    case DW_RT_AGGREGATE_SHARED: return shared + run->target->shared_reserved;
    default: return (uintptr_t)run->grid_workspace;
    }
}

void dw_rt_wild_call(const dw_site *site, uint64_t pointer)
{
    dw_diagnosis *diagnosis = dw_blame(
        dw_actor_of(dw_enter(site)), DW_KIND_WILD_POINTER, "a call goes through %s",
        pointer == 0 ? "a null pointer" : "a pointer that is not to a function of its type");
    dw_help(diagnosis, "take a function's address, and construct an object with virtual functions, "
                       "in device code of the same module");
    dw_cluster_abort(dw_current->cluster);
}

void dw_rt_undefined_call(const dw_site *site)
{
    dw_fail(dw_enter(site), DW_KIND_UNSUPPORTED,
            "a call reaches a function that is pure virtual, or not defined in this module");
}

void dw_rt_crash(const dw_site *site, const char *what)
{
    dw_fail(dw_enter(site), DW_KIND_CRASH, "%s", what);
}
