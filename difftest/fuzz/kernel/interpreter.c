#include "interpreter.h"

#include "bulk.h"
#include "collectives.h"
#include "copies.h"
#include "matrices.h"
#include "mbarriers.h"

DW_DEVICE void execute(thread *self, const fuzz_instruction *in)
{
    if (in->op < FUZZ_BAR_SYNC) {
        run_collective(self, in);
    } else if (in->op < FUZZ_INIT) {
        run_barrier(self, in);
    } else if (in->op < FUZZ_LOAD) {
        run_mbarrier(self, in);
    } else if (in->op < FUZZ_BULK_LOAD) {
        run_copy(self, in);
    } else if (in->op < FUZZ_LDMATRIX) {
        run_bulk(self, in);
    } else {
        run_matrix(self, in);
    }
}

DW_DEVICE void interpret(thread *self, const fuzz_instruction *next)
{
    const uint32_t lane_bit = 1U << self->lane;
    for (;; next++) {
        const fuzz_instruction in = *next;
        const bool is_named = (in.lanes & lane_bit) != 0;
        if (in.op == FUZZ_EXIT) {
            if (is_named) {
                return;
            }
        } else if (is_named || (in.op < FUZZ_BAR_SYNC && in.d != 0)) {
            execute(self, &in);
        }
        dw_syncwarp(DW_FULL_MASK);
    }
}

DW_KERNEL_WITH_SHARED(fuzz_interpreter, fuzz_args, args, fuzz_shared, shared)
{
    if (!dw_target_has_wgmma()) {
        return;
    }
    const size_t program = dw_clusterid().x;
    const fuzz_setting setting = args->settings[program];
    const uint32_t in_grid = dw_ctaid().x * dw_ntid().x + dw_tid().x;
    const uint32_t rank = dw_cluster_ctarank();
    thread self = {{{0}},
                   {0},
                   shared,
                   args->global + program * FUZZ_GLOBAL_BYTES,
                   args->maps + program * FUZZ_MAPS,
                   rank,
                   dw_laneid(),
                   fuzz_datum(~setting.seed, rank * dw_ntid().x + dw_tid().x, false),
                   setting.tame != 0,
                   setting.polls != 0};
    self.fragment = data_of(&self, 1);
    interpret(&self, args->code + args->starts[in_grid / DW_WARP_SIZE]);
    args->digests[in_grid] = self.digest;
}
