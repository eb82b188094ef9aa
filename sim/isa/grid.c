/* Special registers. */
#include "isa/instruction.h"

static dw_dim3 thread_index(const dw_thread *self)
{
    const dw_dim3 block = self->cluster->run->config.block;
    return self->tid < block.x ? dw_dim(self->tid, 0, 0) : dw_unflatten(self->tid, block);
}

static dw_dim3 cluster_register(const dw_thread *self, dw_register which)
{
    const dw_run *run = self->cluster->run;
    switch (which) {
    case DW_REGISTER_CLUSTERID: dw_require_sm(self, 90, "%clusterid"); return self->cluster->id;
    case DW_REGISTER_NCLUSTERID: dw_require_sm(self, 90, "%nclusterid"); return run->cluster_grid;
    case DW_REGISTER_CLUSTER_CTAID:
        dw_require_sm(self, 90, "%cluster_ctaid");
        return dw_unflatten(self->cta->rank, run->config.cluster);
    default: dw_require_sm(self, 90, "%cluster_nctaid"); return run->config.cluster;
    }
}

dw_dim3 dw_op_register(const dw_site *site, dw_register which)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return dw_dim(0, 0, 0);
    }
    switch (which) {
    case DW_REGISTER_TID: return thread_index(self);
    case DW_REGISTER_NTID: return self->cluster->run->config.block;
    case DW_REGISTER_CTAID: return self->cta->id;
    case DW_REGISTER_NCTAID: return self->cluster->run->config.grid;
    default: return cluster_register(self, which);
    }
}

uint32_t dw_op_scalar_register(const dw_site *site, dw_scalar_register which)
{
    const dw_thread *self = dw_enter_pure(site);
    if (self == NULL) {
        return 0;
    }
    const dw_run *run = self->cluster->run;
    switch (which) {
    case DW_REGISTER_LINEAR_TID: return self->tid;
    case DW_REGISTER_LANEID: return self->lane;
    case DW_REGISTER_WARPID: return self->warp->index;
    case DW_REGISTER_CLUSTER_CTARANK:
        dw_require_sm(self, 90, "%cluster_ctarank");
        return self->cta->rank;
    case DW_REGISTER_CLUSTER_NCTARANK:
        dw_require_sm(self, 90, "%cluster_nctarank");
        return run->cluster_ctas;
    case DW_REGISTER_DYNAMIC_SMEM_SIZE: return run->config.dynamic_shared_bytes;
    default: return run->target->sm;
    }
}
