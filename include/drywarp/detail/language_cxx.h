/* Type-generic operands in C++ and CUDA, as language_c.h has them for C. Not for direct use. */
#ifndef DRYWARP_DETAIL_LANGUAGE_CXX_H
#define DRYWARP_DETAIL_LANGUAGE_CXX_H

#include <string.h>
#include <type_traits>

#define DW_STATIC_ASSERT static_assert
#define DW_AUTO auto

namespace dw_detail
{

template <class Like> struct operand {
    using type = std::decay_t<Like>;
    static_assert(std::is_arithmetic_v<type> && (sizeof(type) == 4 || sizeof(type) == 8),
                  "the operand must be a 32-bit or 64-bit integer, a float or a double");
    static constexpr bool wide = sizeof(type) == 8;
    using word = std::conditional_t<wide, uint64_t, uint32_t>;
    static constexpr dw_type code = std::is_floating_point_v<type>
                                        ? (wide ? DW_TYPE_F64 : DW_TYPE_F32)
                                    : std::is_signed_v<type> ? (wide ? DW_TYPE_S64 : DW_TYPE_S32)
                                                             : (wide ? DW_TYPE_U64 : DW_TYPE_U32);

    DW_INLINE uint64_t to_bits(type value)
    {
        word bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }

    DW_INLINE type from_bits(uint64_t bits)
    {
        const word narrowed = static_cast<word>(bits);
        type value;
        memcpy(&value, &narrowed, sizeof value);
        return value;
    }
};

} // namespace dw_detail

#define DW_TYPE_OF(like) (dw_detail::operand<decltype(like)>::code)
#define DW_TO_BITS(like, value) dw_detail::operand<decltype(like)>::to_bits(value)
#define DW_FROM_BITS(like, bits) dw_detail::operand<decltype(like)>::from_bits(bits)

/* Calls `from_integer` on an integer and `from_pointer` on a pointer. */
#define DW_BY_ADDRESS_KIND(address, from_integer, from_pointer)                                    \
    ([](auto dw_where) {                                                                           \
        if constexpr (std::is_integral_v<decltype(dw_where)>) {                                    \
            return from_integer(dw_where);                                                         \
        } else {                                                                                   \
            return from_pointer(dw_where);                                                         \
        }                                                                                          \
    }(address))

#endif
