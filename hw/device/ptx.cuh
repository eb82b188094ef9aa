/* What all families share: the target, addresses, and how PTX spells each qualifier.
 *
 * The "C" constraint of an asm statement pastes a constant character array into the instruction.
 * One statement thus serves all of an instruction's variants. */
#ifndef DRYWARP_HW_PTX_CUH
#define DRYWARP_HW_PTX_CUH

#include <drywarp/detail/forms.h>

#include <type_traits>

#define DW_HW_FUNCTION static __device__ __forceinline__ DW_MAYBE_UNUSED

namespace dw_hw
{

#ifdef __CUDA_ARCH__
constexpr uint32_t target_sm = __CUDA_ARCH__ / 10;
#else
constexpr uint32_t target_sm = 0; /* the host's pass only parses device code */
#endif

/* The spelling of an enumerator. Enumerators of different types never collide. */
template <auto Qualifier> struct spelling;
template <auto Qualifier> inline constexpr const char *ptx = spelling<Qualifier>::text;
#define DW_HW_SPELL(qualifier, spelled)                                                            \
    template <> struct spelling<qualifier> {                                                       \
        static constexpr char text[] = spelled;                                                    \
    }

/* Qualifiers that the API has no enumerator for. */
enum class extra { none, shared_cta, shared_cluster, b32, b64 };

DW_HW_SPELL(extra::none, "");
DW_HW_SPELL(extra::shared_cta, ".shared::cta");
DW_HW_SPELL(extra::shared_cluster, ".shared::cluster");
DW_HW_SPELL(extra::b32, ".b32");
DW_HW_SPELL(extra::b64, ".b64");

DW_HW_SPELL(DW_UNALIGNED, "");
DW_HW_SPELL(DW_ALIGNED, ".aligned");

DW_HW_SPELL(DW_RELAXED, ".relaxed");
DW_HW_SPELL(DW_ACQUIRE, ".acquire");
DW_HW_SPELL(DW_RELEASE, ".release");
DW_HW_SPELL(DW_ACQ_REL, ".acq_rel");
DW_HW_SPELL(DW_SC, ".sc");

DW_HW_SPELL(DW_SCOPE_CTA, ".cta");
DW_HW_SPELL(DW_SCOPE_CLUSTER, ".cluster");
DW_HW_SPELL(DW_SCOPE_GPU, ".gpu");
DW_HW_SPELL(DW_SCOPE_SYS, ".sys");

DW_HW_SPELL(DW_TYPE_U32, ".u32");
DW_HW_SPELL(DW_TYPE_S32, ".s32");
DW_HW_SPELL(DW_TYPE_F32, ".f32");
DW_HW_SPELL(DW_TYPE_U64, ".u64");
DW_HW_SPELL(DW_TYPE_S64, ".s64");
DW_HW_SPELL(DW_TYPE_F64, ".f64");

DW_HW_SPELL(DW_ADD, ".add");
DW_HW_SPELL(DW_MIN, ".min");
DW_HW_SPELL(DW_MAX, ".max");
DW_HW_SPELL(DW_INC, ".inc");
DW_HW_SPELL(DW_DEC, ".dec");
DW_HW_SPELL(DW_AND, ".and");
DW_HW_SPELL(DW_OR, ".or");
DW_HW_SPELL(DW_XOR, ".xor");
DW_HW_SPELL(DW_EXCH, ".exch");

template <bool Present, auto Qualifier>
inline constexpr const char *ptx_if = Present ? ptx<Qualifier> : ptx<extra::none>;

template <dw_type Type> inline constexpr bool is_wide = DW_TYPE_BYTES(Type) == 8;
template <dw_type Type> using word = std::conditional_t<is_wide<Type>, uint64_t, uint32_t>;

/* The type that an atomic or a reduction names. Bitwise operations are untyped, and a sum of
 * 64-bit integers is unsigned. */
template <dw_operation Operation, dw_type Type>
inline constexpr const char *
    operand_type = Operation >= DW_AND ? (is_wide<Type> ? ptx<extra::b64> : ptx<extra::b32>)
                   : Operation == DW_ADD &&Type == DW_TYPE_S64 ? ptx<DW_TYPE_U64>
                                                               : ptx<Type>;

/* The widest window on shared memory that the target has. */
inline constexpr const char *any_shared =
    target_sm >= 90 ? ptx<extra::shared_cluster> : ptx<extra::shared_cta>;

/* Operands of every type travel as 64 bits. */
DW_HW_FUNCTION uint32_t low_word(uint64_t bits)
{
    return static_cast<uint32_t>(bits);
}

DW_HW_FUNCTION uint32_t shared_address(const volatile void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(const_cast<const void *>(pointer)));
}

template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
DW_HW_FUNCTION uint32_t shared_address(Integer address)
{
    return static_cast<uint32_t>(address);
}

} // namespace dw_hw

#endif
