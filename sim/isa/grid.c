/* Special registers. */
#include "isa/grid.h"

#include "isa/instruction.h"

static dw_dim3 thread_index(const dw_thread *self)
{
    const dw_dim3 block = self->cluster->run->config.block;
    return self->tid < block.x ? dw_dim(self->tid, 0, 0) : dw_unflatten(self->tid, block);
}

dw_dim3 dw_vector_register(const dw_thread *self, dw_register which)
{
    const dw_run *run = self->cluster->run;
    switch (which) {
    case DW_REGISTER_TID: return thread_index(self);
    case DW_REGISTER_NTID: return run->config.block;
    case DW_REGISTER_CTAID: return self->cta->id;
    case DW_REGISTER_NCTAID: return run->config.grid;
    case DW_REGISTER_CLUSTERID: return self->cluster->id;
    case DW_REGISTER_NCLUSTERID: return run->cluster_grid;
    case DW_REGISTER_CLUSTER_CTAID: return dw_unflatten(self->cta->rank, run->config.cluster);
    default: return run->config.cluster;
    }
}

uint32_t dw_scalar_register_of(const dw_thread *self, dw_scalar_register which)
{
    const dw_run *run = self->cluster->run;
    switch (which) {
    case DW_REGISTER_LINEAR_TID: return self->tid;
    case DW_REGISTER_LANEID: return self->lane;
    case DW_REGISTER_WARPID: return self->warp->index;
    case DW_REGISTER_CLUSTER_CTARANK: return self->cta->rank;
    case DW_REGISTER_CLUSTER_NCTARANK: return run->cluster_ctas;
    case DW_REGISTER_DYNAMIC_SMEM_SIZE: return run->config.dynamic_shared_bytes;
    default: return run->target->sm;
    }
}

dw_dim3 dw_op_register(const dw_site *site, dw_register which)
{
    static const char *const of_clusters[] = {"%clusterid", "%nclusterid", "%cluster_ctaid",
                                              "%cluster_nctaid"};
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return dw_dim(0, 0, 0);
    }
    if (which >= DW_REGISTER_CLUSTERID) {
        dw_require_sm(self, 90, of_clusters[which - DW_REGISTER_CLUSTERID]);
    }
    return dw_vector_register(self, which);
}

uint32_t dw_op_scalar_register(const dw_site *site, dw_scalar_register which)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return 0;
    }
    if (which == DW_REGISTER_CLUSTER_CTARANK || which == DW_REGISTER_CLUSTER_NCTARANK) {
        dw_require_sm(self, 90,
                      which == DW_REGISTER_CLUSTER_CTARANK ? "%cluster_ctarank"
                                                           : "%cluster_nctarank");
    }
    return dw_scalar_register_of(self, which);
}
