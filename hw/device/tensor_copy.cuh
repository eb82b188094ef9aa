/* Tensor copies in tiled mode. */
#ifndef DRYWARP_HW_TENSOR_COPY_CUH
#define DRYWARP_HW_TENSOR_COPY_CUH

#include "bulk.cuh"

namespace dw_hw
{

#define DW_HW_COORDINATES int32_t c0, int32_t c1, int32_t c2, int32_t c3, int32_t c4

/* The instruction NAME.Nd BEFORE [map, {coordinates}] AFTER. Its own operands start at %6. */
#define DW_HW_TENSOR_ASM(name, dimensions, coordinates, before, after, ...)                        \
    asm volatile(name dimensions before " [%0, {" coordinates "}]" after ";" ::"l"(map), "r"(c0),  \
                 "r"(c1), "r"(c2), "r"(c3), "r"(c4), __VA_ARGS__                                   \
                 : "memory")
#define DW_HW_TENSOR(name, ...)                                                                    \
    if constexpr (Rank == 1) {                                                                     \
        DW_HW_TENSOR_ASM(name, ".1d", "%1", __VA_ARGS__);                                          \
    } else if constexpr (Rank == 2) {                                                              \
        DW_HW_TENSOR_ASM(name, ".2d", "%1, %2", __VA_ARGS__);                                      \
    } else if constexpr (Rank == 3) {                                                              \
        DW_HW_TENSOR_ASM(name, ".3d", "%1, %2, %3", __VA_ARGS__);                                  \
    } else if constexpr (Rank == 4) {                                                              \
        DW_HW_TENSOR_ASM(name, ".4d", "%1, %2, %3, %4", __VA_ARGS__);                              \
    } else {                                                                                       \
        DW_HW_TENSOR_ASM(name, ".5d", "%1, %2, %3, %4, %5", __VA_ARGS__);                          \
    }

template <uint32_t Rank, bool Multicast>
DW_HW_FUNCTION void op_tensor_load(uint32_t to, const dw_tensor_map *map, uint32_t bar,
                                   uint16_t mask, DW_HW_COORDINATES)
{
    if constexpr (Multicast) {
        DW_HW_TENSOR("cp.async.bulk.tensor",
                     ".shared::cluster.global" DW_HW_ON_MBARRIER ".multicast::cluster [%6],",
                     ", [%7], %8", "r"(to), "r"(bar), "h"(mask))
    } else {
        DW_HW_TENSOR("cp.async.bulk.tensor", ".shared::cluster.global" DW_HW_ON_MBARRIER " [%6],",
                     ", [%7]", "r"(to), "r"(bar))
    }
}

template <uint32_t Rank>
DW_HW_FUNCTION void op_tensor_store(const dw_tensor_map *map, uint32_t from, DW_HW_COORDINATES)
{
    DW_HW_TENSOR("cp.async.bulk.tensor", ".global.shared::cta.bulk_group", ", [%6]", "r"(from));
}

template <uint32_t Rank, dw_operation Operation>
DW_HW_FUNCTION void op_tensor_reduce(const dw_tensor_map *map, uint32_t from, DW_HW_COORDINATES)
{
    DW_HW_TENSOR("cp.reduce.async.bulk.tensor", ".global.shared::cta%7.bulk_group", ", [%6]",
                 "r"(from), "C"(ptx<Operation>));
}

template <uint32_t Rank>
DW_HW_FUNCTION void op_tensor_prefetch(const dw_tensor_map *map, DW_HW_COORDINATES)
{
    DW_HW_TENSOR("cp.async.bulk.prefetch.tensor", ".L2.global", "", "n"(Rank));
}

DW_HW_FUNCTION void op_prefetch_tensormap(const dw_tensor_map *map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

} // namespace dw_hw

#endif
