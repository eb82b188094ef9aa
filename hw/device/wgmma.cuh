/* wgmma and setmaxnreg.
 *
 * An asm statement cannot take a parameter pack, and wgmma has 48 lengths of operand list. So one
 * statement lists the most accumulators there can be, and a "C" operand after the last real one
 * opens a PTX comment that swallows the rest. */
#ifndef DRYWARP_HW_WGMMA_CUH
#define DRYWARP_HW_WGMMA_CUH

#include <drywarp/detail/wgmma_forms.h>

#include "debug.cuh"
#include "ptx.cuh"

namespace dw_hw
{

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool target_has_wgmma = true;
#else
constexpr bool target_has_wgmma = false;
#endif

/* `nvcc -arch=sm_90a` compiles for plain compute_90 too, so there the refusal must wait until the
 * code runs. ptxas refuses older targets itself. */
#define DW_HW_SM90A_ASM(...)                                                                       \
    if constexpr (target_sm == 90 && !target_has_wgmma) {                                          \
        op_printf("drywarp: wgmma and setmaxnreg need code that was compiled for sm_90a\n");       \
        op_trap();                                                                                 \
    } else {                                                                                       \
        asm volatile(__VA_ARGS__);                                                                 \
    }

DW_HW_SPELL(DW_WGMMA_F16_F16, "k16.f16.f16.f16");
DW_HW_SPELL(DW_WGMMA_F16_E4M3_E4M3, "k32.f16.e4m3.e4m3");
DW_HW_SPELL(DW_WGMMA_F16_E4M3_E5M2, "k32.f16.e4m3.e5m2");
DW_HW_SPELL(DW_WGMMA_F16_E5M2_E4M3, "k32.f16.e5m2.e4m3");
DW_HW_SPELL(DW_WGMMA_F16_E5M2_E5M2, "k32.f16.e5m2.e5m2");
DW_HW_SPELL(DW_WGMMA_F32_F16, "k16.f32.f16.f16");
DW_HW_SPELL(DW_WGMMA_F32_BF16, "k16.f32.bf16.bf16");
DW_HW_SPELL(DW_WGMMA_F32_TF32, "k8.f32.tf32.tf32");
DW_HW_SPELL(DW_WGMMA_F32_E4M3_E4M3, "k32.f32.e4m3.e4m3");
DW_HW_SPELL(DW_WGMMA_F32_E4M3_E5M2, "k32.f32.e4m3.e5m2");
DW_HW_SPELL(DW_WGMMA_F32_E5M2_E4M3, "k32.f32.e5m2.e4m3");
DW_HW_SPELL(DW_WGMMA_F32_E5M2_E5M2, "k32.f32.e5m2.e5m2");
DW_HW_SPELL(DW_WGMMA_S32_S8_S8, "k32.s32.s8.s8");
DW_HW_SPELL(DW_WGMMA_S32_S8_U8, "k32.s32.s8.u8");
DW_HW_SPELL(DW_WGMMA_S32_U8_S8, "k32.s32.u8.s8");
DW_HW_SPELL(DW_WGMMA_S32_U8_U8, "k32.s32.u8.u8");
DW_HW_SPELL(DW_WGMMA_S32_B1_AND_POPC, "k256.s32.b1.b1.and.popc");

DW_HW_SPELL(DW_SETMAXNREG_INC, ".inc");
DW_HW_SPELL(DW_SETMAXNREG_DEC, ".dec");

enum class wgmma_text { comment, satfinite, zero, one, minus_one };
DW_HW_SPELL(wgmma_text::comment, " /*");
DW_HW_SPELL(wgmma_text::satfinite, ".satfinite");
DW_HW_SPELL(wgmma_text::zero, ", 0");
DW_HW_SPELL(wgmma_text::one, ", 1");
DW_HW_SPELL(wgmma_text::minus_one, ", -1");

/* The immediate operand for a modifier, or nothing where the form has none. */
template <uint32_t Allowed, uint32_t Given, uint32_t Modifier>
inline constexpr const char *wgmma_scale =
    ptx_if<(Allowed & Modifier) != 0,
           (Given & Modifier) != 0 ? wgmma_text::minus_one : wgmma_text::one>;
template <uint32_t Allowed, uint32_t Given, uint32_t Modifier>
inline constexpr const char *wgmma_transpose =
    ptx_if<(Allowed & Modifier) != 0, (Given & Modifier) != 0 ? wgmma_text::one : wgmma_text::zero>;

/* Accumulator i is operand i, and what follows it is operand 130 + i. Both are spelt in decades. */
/* clang-format off */
#define DW_HW_DECADE(X, i, j)                                                                      \
    X(i##0, j##0) X(i##1, j##1) X(i##2, j##2) X(i##3, j##3) X(i##4, j##4)                          \
    X(i##5, j##5) X(i##6, j##6) X(i##7, j##7) X(i##8, j##8) X(i##9, j##9)
#define DW_HW_ACCUMULATORS(X)                                                                      \
    DW_HW_DECADE(X, , 13) DW_HW_DECADE(X, 1, 14) DW_HW_DECADE(X, 2, 15) DW_HW_DECADE(X, 3, 16)     \
    DW_HW_DECADE(X, 4, 17) DW_HW_DECADE(X, 5, 18) DW_HW_DECADE(X, 6, 19) DW_HW_DECADE(X, 7, 20)    \
    DW_HW_DECADE(X, 8, 21) DW_HW_DECADE(X, 9, 22) DW_HW_DECADE(X, 10, 23) DW_HW_DECADE(X, 11, 24)  \
    DW_HW_DECADE(X, 12, 25)
/* clang-format on */
#define DW_HW_LISTED(i, j) "%" #i "%" #j ","
#define DW_HW_FLOAT(i, j) , "+f"(*(i < count ? d + i : &spare))
#define DW_HW_WORD(i, j) , "+r"(*(i < count ? d + i : &spare))
#define DW_HW_ENDING(i, j) "C"(ptx_if<i + 1 == count, wgmma_text::comment>),
#define DW_HW_REST(first, ...) __VA_ARGS__
#define DW_HW_WITHOUT_FIRST_COMMA(...) DW_HW_REST(__VA_ARGS__)

/* clang-format off */
#define DW_HW_WGMMA(accumulator, a_text, ...)                                                      \
    DW_HW_SM90A_ASM("{ .reg .pred scale_d; setp.ne.b32 scale_d, %264, 0;"                          \
                 " wgmma.mma_async.sync.aligned.m64n%260%261%262 {"                                \
                 DW_HW_ACCUMULATORS(DW_HW_LISTED) "*/}, " a_text ", %263, scale_d"                 \
                 "%265%266%267%268; }"                                                             \
                 : DW_HW_WITHOUT_FIRST_COMMA(DW_HW_ACCUMULATORS(accumulator))                      \
                 : DW_HW_ACCUMULATORS(DW_HW_ENDING) "n"(N), "C"(ptx<Form>),                        \
                   "C"(ptx_if<(Modifiers & DW_WGMMA_SATFINITE) != 0, wgmma_text::satfinite>),      \
                   "l"(b), "r"(static_cast<uint32_t>(scale_d)),                                    \
                   "C"(wgmma_scale<allowed, Modifiers, DW_WGMMA_NEGATE_A>),                        \
                   "C"(wgmma_scale<allowed, Modifiers, DW_WGMMA_NEGATE_B>),                        \
                   "C"(wgmma_transpose<allowed, Modifiers, DW_WGMMA_TRANSPOSE_A>),                 \
                   "C"(wgmma_transpose<allowed, Modifiers, DW_WGMMA_TRANSPOSE_B>), __VA_ARGS__     \
                 : "memory")
/* clang-format on */

template <dw_wgmma_form Form, uint32_t N, uint32_t Modifiers, class Register>
DW_HW_FUNCTION void op_wgmma_ss(Register *d, uint64_t a, uint64_t b, bool scale_d)
{
    constexpr int count = DW_WGMMA_D_REGISTERS(Form, N);
    constexpr uint32_t allowed = DW_WGMMA_MODIFIERS(Form);
    Register spare = 0;
    if constexpr (std::is_same_v<Register, float>) {
        DW_HW_WGMMA(DW_HW_FLOAT, "%269", "l"(a));
    } else {
        DW_HW_WGMMA(DW_HW_WORD, "%269", "l"(a));
    }
}

template <dw_wgmma_form Form, uint32_t N, uint32_t Modifiers, class Register>
DW_HW_FUNCTION void op_wgmma_rs(Register *d, const uint32_t *a, uint64_t b, bool scale_d)
{
    constexpr int count = DW_WGMMA_D_REGISTERS(Form, N);
    constexpr uint32_t allowed = DW_WGMMA_MODIFIERS(Form) & ~DW_WGMMA_TRANSPOSE_A;
    Register spare = 0;
    if constexpr (std::is_same_v<Register, float>) {
        DW_HW_WGMMA(DW_HW_FLOAT, "{%269, %270, %271, %272}", "r"(a[0]), "r"(a[1]), "r"(a[2]),
                    "r"(a[3]));
    } else {
        DW_HW_WGMMA(DW_HW_WORD, "{%269, %270, %271, %272}", "r"(a[0]), "r"(a[1]), "r"(a[2]),
                    "r"(a[3]));
    }
}

DW_HW_FUNCTION bool op_target_has_wgmma()
{
    return target_has_wgmma;
}

DW_HW_FUNCTION void op_wgmma_fence()
{
    DW_HW_SM90A_ASM("wgmma.fence.sync.aligned;" ::: "memory");
}

DW_HW_FUNCTION void op_wgmma_commit_group()
{
    DW_HW_SM90A_ASM("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <uint32_t Newest> DW_HW_FUNCTION void op_wgmma_wait_group()
{
    DW_HW_SM90A_ASM("wgmma.wait_group.sync.aligned %0;" ::"n"(Newest) : "memory");
}

template <uint32_t Count, class Register> DW_HW_FUNCTION void op_wgmma_pin(Register *registers)
{
#pragma unroll
    for (uint32_t i = 0; i < Count; i++) {
        if constexpr (std::is_same_v<Register, float>) {
            asm volatile("" : "+f"(registers[i])::"memory");
        } else {
            asm volatile("" : "+r"(registers[i])::"memory");
        }
    }
}

DW_HW_FUNCTION uint64_t op_wgmma_descriptor(uint32_t start, uint32_t leading_bytes,
                                            uint32_t stride_bytes, dw_swizzle swizzle,
                                            uint32_t base_offset)
{
    return dw_descriptor_of(start, leading_bytes, stride_bytes, swizzle, base_offset);
}

DW_HW_FUNCTION uint64_t op_wgmma_descriptor_advance(uint64_t descriptor, int32_t bytes)
{
    return dw_descriptor_moved(descriptor, bytes);
}

template <dw_setmaxnreg_action Action, uint32_t Registers> DW_HW_FUNCTION void op_setmaxnreg()
{
    DW_HW_SM90A_ASM("setmaxnreg%1.sync.aligned.u32 %0;" ::"n"(Registers), "C"(ptx<Action>));
}

} // namespace dw_hw

#endif
