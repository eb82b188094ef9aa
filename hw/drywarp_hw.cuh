/* The GPU's side of the API's macros, as detail/sim.h is the emulator's. Not for direct use.
 *
 * Each operation is a function in dw_hw, with its qualifiers as template arguments. None checks
 * the target: ptxas refuses, by name, an instruction that survives in code for a target that
 * lacks it. */
#ifndef DRYWARP_HW_CUH
#define DRYWARP_HW_CUH

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208
#error "drywarp's GPU back end needs the CUDA Toolkit 12.8 or later"
#endif

#include "device/barrier.cuh"
#include "device/bulk.cuh"
#include "device/cluster.cuh"
#include "device/convert.cuh"
#include "device/cp_async.cuh"
#include "device/debug.cuh"
#include "device/grid.cuh"
#include "device/matrix.cuh"
#include "device/mbarrier.cuh"
#include "device/memory.cuh"
#include "device/shmem.cuh"
#include "device/tensor_copy.cuh"
#include "device/warp.cuh"
#include "device/wgmma.cuh"

/* Parenthesises each of up to four qualifiers, so that a `>` in one cannot end the list. */
#define DW_HW_WRAP1(a) (a)
#define DW_HW_WRAP2(a, b) (a), (b)
#define DW_HW_WRAP3(a, b, c) (a), (b), (c)
#define DW_HW_WRAP4(a, b, c, d) (a), (b), (c), (d)
#define DW_HW_FIFTH(a, b, c, d, fifth, ...) fifth
#define DW_HW_WRAP(...)                                                                            \
    DW_HW_FIFTH(__VA_ARGS__, DW_HW_WRAP4, DW_HW_WRAP3, DW_HW_WRAP2, DW_HW_WRAP1, )(__VA_ARGS__)

#define DW_OP0(name) (dw_hw::op_##name())
#define DW_OP(name, ...) (dw_hw::op_##name(__VA_ARGS__))
#define DW_OP_VOID DW_OP
#define DW_OPQ0(name, qualifiers) (dw_hw::op_##name<DW_HW_WRAP qualifiers>())
#define DW_OPQ(name, qualifiers, ...) (dw_hw::op_##name<DW_HW_WRAP qualifiers>(__VA_ARGS__))

/* A 32-bit shared address. */
#define DW_ADDRESS(address) dw_hw::shared_address(address)

#define DW_BACKEND_DEVICE static __device__ __forceinline__ DW_MAYBE_UNUSED
#define DW_BACKEND_DEVICE_MEMBER __device__ __forceinline__
#define DW_BACKEND_HOST_DEVICE static __host__ __device__ inline DW_MAYBE_UNUSED
#define DW_BACKEND_CONSTANT static __device__ const

#define DW_BACKEND_MAXNREG(registers) __maxnreg__(registers)
#define DW_BACKEND_KERNEL(name, args_type, shared_type, shared_bytes, registers, attribute)        \
    static __device__ __forceinline__ void name##_body(const args_type *, shared_type *);          \
    static __global__ void attribute name##_entry(const __grid_constant__ args_type dw_args)       \
    {                                                                                              \
        name##_body(&dw_args, dw_hw::static_shared<shared_type, shared_bytes>());                  \
    }                                                                                              \
    const dw_kernel name = {sizeof(dw_kernel),                                                     \
                            0,                                                                     \
                            #name,                                                                 \
                            {__FILE__, __LINE__, 0},                                               \
                            (void (*)(const void *, void *))(void (*)(void))name##_entry,          \
                            (void (*)(void))dw_hw::find_world,                                     \
                            sizeof(args_type),                                                     \
                            shared_bytes,                                                          \
                            alignof(shared_type),                                                  \
                            registers};                                                            \
    static __device__ __forceinline__ void name##_body

#endif
