/* PTX's types and state spaces, and their spellings. */
#ifndef DW_PTX_TYPES_H
#define DW_PTX_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum dw_ptx_class {
    DW_PTX_IS_PREDICATE,
    DW_PTX_IS_UNTYPED,
    DW_PTX_IS_UNSIGNED,
    DW_PTX_IS_SIGNED,
    DW_PTX_IS_FLOAT
} dw_ptx_class;

/* X(identifier, spelling, bits, class, elements) */
/* clang-format off */
#define DW_PTX_TYPES(X) \
    X(PRED, "pred", 1, PREDICATE, 1) \
    X(B8, "b8", 8, UNTYPED, 1) X(B16, "b16", 16, UNTYPED, 1) X(B32, "b32", 32, UNTYPED, 1) \
    X(B64, "b64", 64, UNTYPED, 1) X(B128, "b128", 128, UNTYPED, 1) \
    X(U8, "u8", 8, UNSIGNED, 1) X(U16, "u16", 16, UNSIGNED, 1) X(U32, "u32", 32, UNSIGNED, 1) \
    X(U64, "u64", 64, UNSIGNED, 1) X(U16X2, "u16x2", 32, UNSIGNED, 2) \
    X(S8, "s8", 8, SIGNED, 1) X(S16, "s16", 16, SIGNED, 1) X(S32, "s32", 32, SIGNED, 1) \
    X(S64, "s64", 64, SIGNED, 1) X(S16X2, "s16x2", 32, SIGNED, 2) \
    X(F16, "f16", 16, FLOAT, 1) X(F16X2, "f16x2", 32, FLOAT, 2) \
    X(BF16, "bf16", 16, FLOAT, 1) X(BF16X2, "bf16x2", 32, FLOAT, 2) \
    X(TF32, "tf32", 32, FLOAT, 1) X(F32, "f32", 32, FLOAT, 1) X(F64, "f64", 64, FLOAT, 1) \
    X(E4M3X2, "e4m3x2", 16, FLOAT, 2) X(E5M2X2, "e5m2x2", 16, FLOAT, 2)
/* clang-format on */

#define DW_PTX_TYPE_ENUMERATOR(identifier, spelling, bits, class, elements) DW_PTX_##identifier,
typedef enum dw_ptx_type { DW_PTX_TYPES(DW_PTX_TYPE_ENUMERATOR) DW_PTX_NO_TYPE } dw_ptx_type;

typedef struct dw_ptx_type_info {
    const char *name;
    uint32_t bits;
    dw_ptx_class class;
    uint32_t elements;
} dw_ptx_type_info;

extern const dw_ptx_type_info dw_ptx_types[DW_PTX_NO_TYPE];

/* A set of types, such as DW_PTX_SET(U32) | DW_PTX_SET(S32). */
#define DW_PTX_SET(identifier) (1U << DW_PTX_##identifier)

static inline uint32_t dw_ptx_bytes(dw_ptx_type type)
{
    return (dw_ptx_types[type].bits + 7) / 8;
}

typedef enum dw_ptx_space {
    DW_PTX_GENERIC,
    DW_PTX_REG,
    DW_PTX_GLOBAL,
    DW_PTX_CONST,
    DW_PTX_SHARED,
    DW_PTX_SHARED_CLUSTER,
    DW_PTX_LOCAL,
    DW_PTX_PARAM
} dw_ptx_space;

/* From a word without its dot: DW_PTX_NO_TYPE, or DW_PTX_GENERIC, if it names none. */
dw_ptx_type dw_ptx_type_named(const char *word, size_t length);
dw_ptx_space dw_ptx_space_named(const char *word, size_t length);

#endif
