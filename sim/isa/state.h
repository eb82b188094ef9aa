/* What the instruction families keep for each cluster and CTA, made on first use, and what each
 * does when threads exit. */
#ifndef DW_ISA_STATE_H
#define DW_ISA_STATE_H

#include "engine/cluster.h"

/* Each is NULL until the thread uses that family. */
typedef struct dw_isa_thread {
    struct dw_copy_state *copies;
    struct dw_bulk_state *bulk;
    struct dw_register_watch *registers;
} dw_isa_thread;

typedef struct dw_isa_cta {
    struct dw_cta_barrier *barriers[DW_CTA_BARRIERS];
    struct dw_mbarrier_state *mbarriers;
    struct dw_warpgroups *warpgroups;
    /* The cluster barrier, a bit for each warp. */
    uint32_t cluster_arrived;               /* in the current phase */
    uint32_t cluster_unwaited;              /* arrived, and has not come to its wait */
    uint32_t cluster_waiting[DW_MAX_WARPS]; /* lanes */
    dw_where cluster_arrival[DW_MAX_WARPS];
} dw_isa_cta;

typedef struct dw_isa_cluster {
    uint64_t cluster_phase;
    /* Records of async operations that have landed. */
    struct dw_async *spare_copies;
    struct dw_async *spare_arrivals;
    struct dw_async *spare_stores;
    struct dw_async *spare_bulk_copies;
    struct dw_bulk_stages *bulk_stages;
    struct dw_piece_list *bulk_pieces;
    struct dw_mma_workspace *mma_workspace;
} dw_isa_cluster;

static inline dw_isa_thread *dw_thread_state_of(dw_thread *thread)
{
    if (thread->isa == NULL) {
        thread->isa = dw_cluster_take(thread->cluster, sizeof *thread->isa);
    }
    return thread->isa;
}

/* Whether accesses to the thread's stack matter, as they do once it has made a wgmma.fence. */
static inline bool dw_watches_stack(const dw_thread *thread)
{
    return thread->isa != NULL && thread->isa->registers != NULL;
}

static inline dw_isa_cta *dw_cta_state(dw_cta *cta)
{
    if (cta->isa == NULL) {
        cta->isa = dw_cluster_take(cta->cluster, sizeof *cta->isa);
    }
    return cta->isa;
}

static inline dw_isa_cluster *dw_cluster_state(dw_cluster *cluster)
{
    if (cluster->isa == NULL) {
        cluster->isa = dw_cluster_take(cluster, sizeof *cluster->isa);
    }
    return cluster->isa;
}

void dw_barriers_after_exit(dw_cta *cta);
void dw_cluster_barrier_after_exit(dw_cluster *cluster);
void dw_remote_stores_after_exit(dw_cta *cta);
void dw_mbarriers_after_exit(const dw_cta *cta);
void dw_warpgroups_after_exit(const dw_warp *warp);
void dw_copies_after_exit(dw_cta *cta);
void dw_bulk_groups_after_exit(dw_cta *cta);

#endif
