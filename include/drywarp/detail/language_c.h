/* Type-generic operands in C: a value travels to the back end as its dw_type and its bits.
 * `like` is an unevaluated expression of the wanted type. Not for direct use. */
#ifndef DRYWARP_DETAIL_LANGUAGE_C_H
#define DRYWARP_DETAIL_LANGUAGE_C_H

#define DW_STATIC_ASSERT _Static_assert
#define DW_AUTO __auto_type

#define DW_DEFINE_BITS(name, type, word)                                                           \
    DW_INLINE uint64_t dw_bits_of_##name(type value)                                               \
    {                                                                                              \
        const union {                                                                              \
            type value;                                                                            \
            word bits;                                                                             \
        } cast = {.value = value};                                                                 \
        return cast.bits;                                                                          \
    }                                                                                              \
    DW_INLINE type dw_bits_as_##name(uint64_t bits)                                                \
    {                                                                                              \
        const union {                                                                              \
            type value;                                                                            \
            word bits;                                                                             \
        } cast = {.bits = (word)bits};                                                             \
        return cast.value;                                                                         \
    }
DW_DEFINE_BITS(u32, uint32_t, uint32_t)
DW_DEFINE_BITS(s32, int32_t, uint32_t)
DW_DEFINE_BITS(f32, float, uint32_t)
DW_DEFINE_BITS(u64, uint64_t, uint64_t)
DW_DEFINE_BITS(s64, int64_t, uint64_t)
DW_DEFINE_BITS(f64, double, uint64_t)

/* clang-format off */
#define DW_BY_TYPE(like, u32, s32, f32, u64, s64, f64)                                             \
    _Generic((like), unsigned: (u32), int: (s32), float: (f32), unsigned long: (u64),              \
             unsigned long long: (u64), long: (s64), long long: (s64), double: (f64))

#define DW_IF_INTEGER(value, integer, other)                                                       \
    _Generic((value), unsigned: (integer), int: (integer), unsigned long: (integer),               \
             long: (integer), unsigned long long: (integer), long long: (integer), default: (other))
/* clang-format on */

#define DW_TYPE_OF(like)                                                                           \
    DW_BY_TYPE(like, DW_TYPE_U32, DW_TYPE_S32, DW_TYPE_F32, DW_TYPE_U64, DW_TYPE_S64, DW_TYPE_F64)
#define DW_CONVERTER(like, prefix)                                                                 \
    DW_BY_TYPE(like, prefix##u32, prefix##s32, prefix##f32, prefix##u64, prefix##s64, prefix##f64)
#define DW_TO_BITS(like, value) DW_CONVERTER(like, dw_bits_of_)(value)
#define DW_FROM_BITS(like, bits) DW_CONVERTER(like, dw_bits_as_)(bits)

/* Calls `from_integer` on an integer and `from_pointer` on a pointer. */
#define DW_BY_ADDRESS_KIND(address, from_integer, from_pointer)                                    \
    DW_IF_INTEGER(address, from_integer, from_pointer)(address)

#endif
