/* Where a thread is in its launch. PTX ISA: Special Registers. */
#ifndef DRYWARP_GRID_H
#define DRYWARP_GRID_H

#include <drywarp/detail/backend.h>

/* CUDA's threadIdx, blockDim, blockIdx and gridDim, each a dw_dim3. */
#define dw_tid() DW_OPQ0(register, (DW_REGISTER_TID))
#define dw_ntid() DW_OPQ0(register, (DW_REGISTER_NTID))
#define dw_ctaid() DW_OPQ0(register, (DW_REGISTER_CTAID))
#define dw_nctaid() DW_OPQ0(register, (DW_REGISTER_NCTAID))

/* The thread's number in its CTA, x running fastest. */
#define dw_linear_tid() DW_OPQ0(scalar_register, (DW_REGISTER_LINEAR_TID))

/* The thread's lane, 0 to 31. */
#define dw_laneid() DW_OPQ0(scalar_register, (DW_REGISTER_LANEID))

/* dw_linear_tid() / 32. Not PTX's %warpid, which names a hardware slot and may change. */
#define dw_warpid() DW_OPQ0(scalar_register, (DW_REGISTER_WARPID))

/* The target: 75, 80, 86, 89 or 90. A kernel may branch on it around newer primitives. */
#define dw_target_sm() DW_OPQ0(scalar_register, (DW_REGISTER_TARGET_SM))

#endif
