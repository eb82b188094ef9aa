/* ldmatrix and mma. */
#ifndef DRYWARP_HW_MATRIX_CUH
#define DRYWARP_HW_MATRIX_CUH

#include "ptx.cuh"

namespace dw_hw
{

enum class fragment { transposed };
DW_HW_SPELL(fragment::transposed, ".trans");
DW_HW_SPELL(DW_MMA_M16N8K16_F32_F16, ".m16n8k16.row.col.f32.f16.f16.f32");
DW_HW_SPELL(DW_MMA_M16N8K16_F32_BF16, ".m16n8k16.row.col.f32.bf16.bf16.f32");
DW_HW_SPELL(DW_MMA_M16N8K16_F32_E4M3, ".m16n8k16.row.col.f32.e4m3.e4m3.f32");
DW_HW_SPELL(DW_MMA_M16N8K32_F32_E4M3, ".m16n8k32.row.col.f32.e4m3.e4m3.f32");

template <uint32_t Matrices, bool Transpose>
DW_HW_FUNCTION void op_ldmatrix(uint32_t *registers, uint32_t row)
{
    if constexpr (Matrices == 1) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x1%2.shared::cta.b16 {%0}, [%1];"
                     : "=r"(registers[0])
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>)
                     : "memory");
    } else if constexpr (Matrices == 2) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x2%3.shared::cta.b16 {%0, %1}, [%2];"
                     : "=r"(registers[0]), "=r"(registers[1])
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>)
                     : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4%5.shared::cta.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(registers[0]), "=r"(registers[1]), "=r"(registers[2]),
                       "=r"(registers[3])
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>)
                     : "memory");
    }
}

template <dw_mma_form Form>
DW_HW_FUNCTION void op_mma(float *d, const uint32_t *a, const uint32_t *b, const float *c)
{
    if constexpr (Form == DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16) {
        op_mma<DW_MMA_M16N8K16_F32_E4M3>(d, a, b, c);
        op_mma<DW_MMA_M16N8K16_F32_E4M3>(d, a + 2, b + 1, d);
    } else if constexpr (Form == DW_MMA_M16N8K16_F32_E4M3) {
        asm volatile("mma.sync.aligned%11 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%7, %8, %9, %10};"
                     : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
                     : "r"(a[0]), "r"(a[1]), "r"(b[0]), "f"(c[0]), "f"(c[1]), "f"(c[2]), "f"(c[3]),
                       "C"(ptx<Form>));
    } else {
        asm volatile("mma.sync.aligned%14 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                     "{%10, %11, %12, %13};"
                     : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "f"(c[0]),
                       "f"(c[1]), "f"(c[2]), "f"(c[3]), "C"(ptx<Form>));
    }
}

} // namespace dw_hw

#endif
