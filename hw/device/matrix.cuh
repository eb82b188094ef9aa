/* ldmatrix, stmatrix, movmatrix and mma. */
#ifndef DRYWARP_HW_MATRIX_CUH
#define DRYWARP_HW_MATRIX_CUH

#include "ptx.cuh"

namespace dw_hw
{

enum class fragment { transposed };
DW_HW_SPELL(fragment::transposed, ".trans");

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

template <uint32_t Matrices, bool Transpose>
DW_HW_FUNCTION void op_stmatrix(uint32_t row, const uint32_t *registers)
{
    if constexpr (Matrices == 1) {
        asm volatile("stmatrix.sync.aligned.m8n8.x1%1.shared::cta.b16 [%0], {%2};"
                     :
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>), "r"(registers[0])
                     : "memory");
    } else if constexpr (Matrices == 2) {
        asm volatile("stmatrix.sync.aligned.m8n8.x2%1.shared::cta.b16 [%0], {%2, %3};"
                     :
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>), "r"(registers[0]),
                       "r"(registers[1])
                     : "memory");
    } else {
        asm volatile("stmatrix.sync.aligned.m8n8.x4%1.shared::cta.b16 [%0], {%2, %3, %4, %5};"
                     :
                     : "r"(row), "C"(ptx_if<Transpose, fragment::transposed>), "r"(registers[0]),
                       "r"(registers[1]), "r"(registers[2]), "r"(registers[3])
                     : "memory");
    }
}

DW_HW_FUNCTION uint32_t op_movmatrix(uint32_t source)
{
    uint32_t transposed;
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(transposed) : "r"(source));
    return transposed;
}

/* A form's spelling, and how many registers each operand has. */
template <dw_mma_form Form> struct mma_form;
#define DW_HW_MMA_REGISTERS(m, a, cells, type)                                                     \
    DW_MMA_WORDS(m, DW_ELEMENT_##a, cells, DW_ELEMENT_##type) /                                    \
        (DW_ELEMENT_##a == DW_ELEMENT_F64 ? 2 : 1)
#define DW_HW_MMA_FORM(name, m, k, layouts, d_type, a_type, b_type, c_type, modifier, sm)          \
    template <> struct mma_form<DW_MMA_##name> {                                                   \
        static constexpr char text[] =                                                             \
            DW_MMA_SPELLING(m, k, layouts, d_type, a_type, b_type, c_type, modifier);              \
        static constexpr uint32_t d = DW_HW_MMA_REGISTERS(m, a_type, m * 8, d_type);               \
        static constexpr uint32_t a = DW_HW_MMA_REGISTERS(m, a_type, m *k, a_type);                \
        static constexpr uint32_t b = DW_HW_MMA_REGISTERS(m, a_type, k * 8, b_type);               \
        static constexpr uint32_t c = DW_HW_MMA_REGISTERS(m, a_type, m * 8, c_type);               \
    };
DW_MMA_FORMS(DW_HW_MMA_FORM)

/* Every statement is given the most registers of any form, and names those that it needs. */
template <class Word> struct mma_registers {
    Word d[8], a[8], b[4], c[8];
};
#define DW_HW_MMA_D2 "{%0, %1}"
#define DW_HW_MMA_D4 "{%0, %1, %2, %3}"
#define DW_HW_MMA_D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define DW_HW_MMA_A1 "{%8}"
#define DW_HW_MMA_A2 "{%8, %9}"
#define DW_HW_MMA_A4 "{%8, %9, %10, %11}"
#define DW_HW_MMA_A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define DW_HW_MMA_B1 "{%16}"
#define DW_HW_MMA_B2 "{%16, %17}"
#define DW_HW_MMA_B4 "{%16, %17, %18, %19}"
#define DW_HW_MMA_C2 "{%20, %21}"
#define DW_HW_MMA_C4 "{%20, %21, %22, %23}"
#define DW_HW_MMA_C8 "{%20, %21, %22, %23, %24, %25, %26, %27}"
/* clang-format off */
#define DW_HW_FOUR(kind, array, i)                                                                 \
    kind(array[i]), kind(array[i + 1]), kind(array[i + 2]), kind(array[i + 3])
#define DW_HW_EIGHT(kind, array) DW_HW_FOUR(kind, array, 0), DW_HW_FOUR(kind, array, 4)
#define DW_HW_MMA_IF(out, in, D, A, B, C)                                                          \
    if constexpr (Form::d == D && Form::a == A && Form::b == B && Form::c == C)                    \
        asm volatile("mma.sync.aligned%28 " DW_HW_MMA_D##D ", " DW_HW_MMA_A##A ", "                \
                     DW_HW_MMA_B##B ", " DW_HW_MMA_C##C ";"                                        \
                     : DW_HW_EIGHT(out, r.d)                                                       \
                     : DW_HW_EIGHT(in, r.a), DW_HW_FOUR(in, r.b, 0), DW_HW_EIGHT(in, r.c),         \
                       "C"(Form::text))
/* clang-format on */

template <class Form> DW_HW_FUNCTION void issue_mma(mma_registers<uint32_t> &r)
{
    DW_HW_MMA_IF("=r", "r", 2, 1, 1, 2);
    DW_HW_MMA_IF("=r", "r", 2, 2, 1, 2);
    DW_HW_MMA_IF("=r", "r", 2, 4, 2, 2);
    DW_HW_MMA_IF("=r", "r", 4, 2, 1, 4);
    DW_HW_MMA_IF("=r", "r", 4, 2, 2, 4);
    DW_HW_MMA_IF("=r", "r", 4, 4, 2, 4);
    DW_HW_MMA_IF("=r", "r", 8, 2, 2, 4);
    DW_HW_MMA_IF("=r", "r", 8, 2, 2, 8);
}

template <class Form> DW_HW_FUNCTION void issue_mma(mma_registers<uint64_t> &r)
{
    DW_HW_MMA_IF("=l", "l", 2, 1, 1, 2);
    DW_HW_MMA_IF("=l", "l", 4, 2, 1, 4);
    DW_HW_MMA_IF("=l", "l", 4, 4, 2, 4);
    DW_HW_MMA_IF("=l", "l", 4, 8, 4, 4);
}

template <uint32_t Count, class To, class From>
DW_HW_FUNCTION void copy_bits(To *to, const From *from)
{
#pragma unroll
    for (uint32_t i = 0; i < Count; i++) {
        to[i] = DW_FROM_BITS(to[i], DW_TO_BITS(from[i], from[i]));
    }
}

template <dw_mma_form Form, class D, class Factor, class C>
DW_HW_FUNCTION void op_mma_sync(D *d, const Factor *a, const Factor *b, const C *c)
{
    using form = mma_form<Form>;
    mma_registers<word<DW_MMA_FACTOR_TYPE(Form)>> registers = {};
    copy_bits<form::a>(registers.a, a);
    copy_bits<form::b>(registers.b, b);
    copy_bits<form::c>(registers.c, c);
    issue_mma<form>(registers);
    copy_bits<form::d>(d, registers.d);
    if constexpr (Form == DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16) {
        op_mma_sync<DW_MMA_M16N8K16_F32_E4M3>(d, a + form::a, b + form::b, d);
    }
}

template <dw_mma_form Form>
DW_HW_FUNCTION void op_mma(float *d, const uint32_t *a, const uint32_t *b, const float *c)
{
    op_mma_sync<Form>(d, a, b, c);
}

} // namespace dw_hw

#endif
