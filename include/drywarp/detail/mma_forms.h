/* The forms of mma.sync: the one table that the API, both back ends and the tests read. Only the
 * DW_MMA_ constants that its rows name are for direct use. Compiled programs hold their numbers,
 * so new rows go at the end. */
#ifndef DRYWARP_DETAIL_MMA_FORMS_H
#define DRYWARP_DETAIL_MMA_FORMS_H

/* X(name, m, k, layouts of A and B, types of D, A, B and C, modifier, least target). n is 8.
 * TWICE is two instructions, the first of which feeds the second. */
/* clang-format off */
#define DW_MMA_FORMS(X)                                                                            \
    /* C and D are float */                                                                        \
    X(M16N8K16_F32_F16, 16, 16, ROW_COL, F32, F16, F16, F32, PLAIN, 80)                            \
    X(M16N8K16_F32_BF16, 16, 16, ROW_COL, F32, BF16, BF16, F32, PLAIN, 80)                         \
    X(M16N8K16_F32_E4M3, 16, 16, ROW_COL, F32, E4M3, E4M3, F32, PLAIN, 89)                         \
    X(M16N8K32_F32_E4M3, 16, 32, ROW_COL, F32, E4M3, E4M3, F32, PLAIN, 89)                         \
    X(M16N8K32_F32_E4M3_AS_TWO_K16, 16, 16, ROW_COL, F32, E4M3, E4M3, F32, TWICE, 89)              \
    X(M16N8K8_F32_F16, 16, 8, ROW_COL, F32, F16, F16, F32, PLAIN, 75)                              \
    X(M16N8K8_F32_BF16, 16, 8, ROW_COL, F32, BF16, BF16, F32, PLAIN, 80)                           \
    X(M16N8K4_F32_TF32, 16, 4, ROW_COL, F32, TF32, TF32, F32, PLAIN, 80)                           \
    X(M16N8K8_F32_TF32, 16, 8, ROW_COL, F32, TF32, TF32, F32, PLAIN, 80)                           \
    X(M16N8K16_F32_E4M3_E5M2, 16, 16, ROW_COL, F32, E4M3, E5M2, F32, PLAIN, 89)                    \
    X(M16N8K16_F32_E5M2_E4M3, 16, 16, ROW_COL, F32, E5M2, E4M3, F32, PLAIN, 89)                    \
    X(M16N8K16_F32_E5M2, 16, 16, ROW_COL, F32, E5M2, E5M2, F32, PLAIN, 89)                         \
    X(M16N8K32_F32_E4M3_E5M2, 16, 32, ROW_COL, F32, E4M3, E5M2, F32, PLAIN, 89)                    \
    X(M16N8K32_F32_E5M2_E4M3, 16, 32, ROW_COL, F32, E5M2, E4M3, F32, PLAIN, 89)                    \
    X(M16N8K32_F32_E5M2, 16, 32, ROW_COL, F32, E5M2, E5M2, F32, PLAIN, 89)                         \
    X(M8N8K4_ROW_COL_F32_F16, 8, 4, ROW_COL, F32, F16, F16, F32, PLAIN, 75)                        \
    X(M8N8K4_COL_ROW_F32_F16, 8, 4, COL_ROW, F32, F16, F16, F32, PLAIN, 75)                        \
    X(M8N8K4_ROW_ROW_F32_F16, 8, 4, ROW_ROW, F32, F16, F16, F32, PLAIN, 75)                        \
    X(M8N8K4_COL_COL_F32_F16, 8, 4, COL_COL, F32, F16, F16, F32, PLAIN, 75)                        \
    /* C is pairs of f16, and D is float */                                                        \
    X(M8N8K4_ROW_COL_F32_F16_C_F16, 8, 4, ROW_COL, F32, F16, F16, F16, PLAIN, 75)                  \
    X(M8N8K4_COL_ROW_F32_F16_C_F16, 8, 4, COL_ROW, F32, F16, F16, F16, PLAIN, 75)                  \
    X(M8N8K4_ROW_ROW_F32_F16_C_F16, 8, 4, ROW_ROW, F32, F16, F16, F16, PLAIN, 75)                  \
    X(M8N8K4_COL_COL_F32_F16_C_F16, 8, 4, COL_COL, F32, F16, F16, F16, PLAIN, 75)                  \
    /* C and D are pairs of f16 */                                                                 \
    X(M8N8K4_ROW_COL_F16_F16, 8, 4, ROW_COL, F16, F16, F16, F16, PLAIN, 75)                        \
    X(M8N8K4_COL_ROW_F16_F16, 8, 4, COL_ROW, F16, F16, F16, F16, PLAIN, 75)                        \
    X(M8N8K4_ROW_ROW_F16_F16, 8, 4, ROW_ROW, F16, F16, F16, F16, PLAIN, 75)                        \
    X(M8N8K4_COL_COL_F16_F16, 8, 4, COL_COL, F16, F16, F16, F16, PLAIN, 75)                        \
    X(M16N8K8_F16_F16, 16, 8, ROW_COL, F16, F16, F16, F16, PLAIN, 75)                              \
    X(M16N8K16_F16_F16, 16, 16, ROW_COL, F16, F16, F16, F16, PLAIN, 80)                            \
    X(M16N8K16_F16_E4M3, 16, 16, ROW_COL, F16, E4M3, E4M3, F16, PLAIN, 89)                         \
    X(M16N8K16_F16_E4M3_E5M2, 16, 16, ROW_COL, F16, E4M3, E5M2, F16, PLAIN, 89)                    \
    X(M16N8K16_F16_E5M2_E4M3, 16, 16, ROW_COL, F16, E5M2, E4M3, F16, PLAIN, 89)                    \
    X(M16N8K16_F16_E5M2, 16, 16, ROW_COL, F16, E5M2, E5M2, F16, PLAIN, 89)                         \
    X(M16N8K32_F16_E4M3, 16, 32, ROW_COL, F16, E4M3, E4M3, F16, PLAIN, 89)                         \
    X(M16N8K32_F16_E4M3_E5M2, 16, 32, ROW_COL, F16, E4M3, E5M2, F16, PLAIN, 89)                    \
    X(M16N8K32_F16_E5M2_E4M3, 16, 32, ROW_COL, F16, E5M2, E4M3, F16, PLAIN, 89)                    \
    X(M16N8K32_F16_E5M2, 16, 32, ROW_COL, F16, E5M2, E5M2, F16, PLAIN, 89)                         \
    /* C and D are int32_t */                                                                      \
    X(M8N8K16_S32_S8, 8, 16, ROW_COL, S32, S8, S8, S32, PLAIN, 75)                                 \
    X(M8N8K16_S32_S8_U8, 8, 16, ROW_COL, S32, S8, U8, S32, PLAIN, 75)                              \
    X(M8N8K16_S32_U8_S8, 8, 16, ROW_COL, S32, U8, S8, S32, PLAIN, 75)                              \
    X(M8N8K16_S32_U8, 8, 16, ROW_COL, S32, U8, U8, S32, PLAIN, 75)                                 \
    X(M8N8K16_S32_S8_SATFINITE, 8, 16, ROW_COL, S32, S8, S8, S32, SATFINITE, 75)                   \
    X(M8N8K16_S32_S8_U8_SATFINITE, 8, 16, ROW_COL, S32, S8, U8, S32, SATFINITE, 75)                \
    X(M8N8K16_S32_U8_S8_SATFINITE, 8, 16, ROW_COL, S32, U8, S8, S32, SATFINITE, 75)                \
    X(M8N8K16_S32_U8_SATFINITE, 8, 16, ROW_COL, S32, U8, U8, S32, SATFINITE, 75)                   \
    X(M16N8K16_S32_S8, 16, 16, ROW_COL, S32, S8, S8, S32, PLAIN, 80)                               \
    X(M16N8K16_S32_S8_U8, 16, 16, ROW_COL, S32, S8, U8, S32, PLAIN, 80)                            \
    X(M16N8K16_S32_U8_S8, 16, 16, ROW_COL, S32, U8, S8, S32, PLAIN, 80)                            \
    X(M16N8K16_S32_U8, 16, 16, ROW_COL, S32, U8, U8, S32, PLAIN, 80)                               \
    X(M16N8K16_S32_S8_SATFINITE, 16, 16, ROW_COL, S32, S8, S8, S32, SATFINITE, 80)                 \
    X(M16N8K16_S32_S8_U8_SATFINITE, 16, 16, ROW_COL, S32, S8, U8, S32, SATFINITE, 80)              \
    X(M16N8K16_S32_U8_S8_SATFINITE, 16, 16, ROW_COL, S32, U8, S8, S32, SATFINITE, 80)              \
    X(M16N8K16_S32_U8_SATFINITE, 16, 16, ROW_COL, S32, U8, U8, S32, SATFINITE, 80)                 \
    X(M16N8K32_S32_S8, 16, 32, ROW_COL, S32, S8, S8, S32, PLAIN, 80)                               \
    X(M16N8K32_S32_S8_U8, 16, 32, ROW_COL, S32, S8, U8, S32, PLAIN, 80)                            \
    X(M16N8K32_S32_U8_S8, 16, 32, ROW_COL, S32, U8, S8, S32, PLAIN, 80)                            \
    X(M16N8K32_S32_U8, 16, 32, ROW_COL, S32, U8, U8, S32, PLAIN, 80)                               \
    X(M16N8K32_S32_S8_SATFINITE, 16, 32, ROW_COL, S32, S8, S8, S32, SATFINITE, 80)                 \
    X(M16N8K32_S32_S8_U8_SATFINITE, 16, 32, ROW_COL, S32, S8, U8, S32, SATFINITE, 80)              \
    X(M16N8K32_S32_U8_S8_SATFINITE, 16, 32, ROW_COL, S32, U8, S8, S32, SATFINITE, 80)              \
    X(M16N8K32_S32_U8_SATFINITE, 16, 32, ROW_COL, S32, U8, U8, S32, SATFINITE, 80)                 \
    X(M8N8K32_S32_S4, 8, 32, ROW_COL, S32, S4, S4, S32, PLAIN, 75)                                 \
    X(M8N8K32_S32_S4_U4, 8, 32, ROW_COL, S32, S4, U4, S32, PLAIN, 75)                              \
    X(M8N8K32_S32_U4_S4, 8, 32, ROW_COL, S32, U4, S4, S32, PLAIN, 75)                              \
    X(M8N8K32_S32_U4, 8, 32, ROW_COL, S32, U4, U4, S32, PLAIN, 75)                                 \
    X(M8N8K32_S32_S4_SATFINITE, 8, 32, ROW_COL, S32, S4, S4, S32, SATFINITE, 75)                   \
    X(M8N8K32_S32_S4_U4_SATFINITE, 8, 32, ROW_COL, S32, S4, U4, S32, SATFINITE, 75)                \
    X(M8N8K32_S32_U4_S4_SATFINITE, 8, 32, ROW_COL, S32, U4, S4, S32, SATFINITE, 75)                \
    X(M8N8K32_S32_U4_SATFINITE, 8, 32, ROW_COL, S32, U4, U4, S32, SATFINITE, 75)                   \
    X(M16N8K32_S32_S4, 16, 32, ROW_COL, S32, S4, S4, S32, PLAIN, 80)                               \
    X(M16N8K32_S32_S4_U4, 16, 32, ROW_COL, S32, S4, U4, S32, PLAIN, 80)                            \
    X(M16N8K32_S32_U4_S4, 16, 32, ROW_COL, S32, U4, S4, S32, PLAIN, 80)                            \
    X(M16N8K32_S32_U4, 16, 32, ROW_COL, S32, U4, U4, S32, PLAIN, 80)                               \
    X(M16N8K32_S32_S4_SATFINITE, 16, 32, ROW_COL, S32, S4, S4, S32, SATFINITE, 80)                 \
    X(M16N8K32_S32_S4_U4_SATFINITE, 16, 32, ROW_COL, S32, S4, U4, S32, SATFINITE, 80)              \
    X(M16N8K32_S32_U4_S4_SATFINITE, 16, 32, ROW_COL, S32, U4, S4, S32, SATFINITE, 80)              \
    X(M16N8K32_S32_U4_SATFINITE, 16, 32, ROW_COL, S32, U4, U4, S32, SATFINITE, 80)                 \
    X(M16N8K64_S32_S4, 16, 64, ROW_COL, S32, S4, S4, S32, PLAIN, 80)                               \
    X(M16N8K64_S32_S4_U4, 16, 64, ROW_COL, S32, S4, U4, S32, PLAIN, 80)                            \
    X(M16N8K64_S32_U4_S4, 16, 64, ROW_COL, S32, U4, S4, S32, PLAIN, 80)                            \
    X(M16N8K64_S32_U4, 16, 64, ROW_COL, S32, U4, U4, S32, PLAIN, 80)                               \
    X(M16N8K64_S32_S4_SATFINITE, 16, 64, ROW_COL, S32, S4, S4, S32, SATFINITE, 80)                 \
    X(M16N8K64_S32_S4_U4_SATFINITE, 16, 64, ROW_COL, S32, S4, U4, S32, SATFINITE, 80)              \
    X(M16N8K64_S32_U4_S4_SATFINITE, 16, 64, ROW_COL, S32, U4, S4, S32, SATFINITE, 80)              \
    X(M16N8K64_S32_U4_SATFINITE, 16, 64, ROW_COL, S32, U4, U4, S32, SATFINITE, 80)                 \
    X(M8N8K128_S32_B1_XOR, 8, 128, ROW_COL, S32, B1, B1, S32, XOR, 75)                             \
    X(M8N8K128_S32_B1_AND, 8, 128, ROW_COL, S32, B1, B1, S32, AND, 80)                             \
    X(M16N8K128_S32_B1_XOR, 16, 128, ROW_COL, S32, B1, B1, S32, XOR, 80)                           \
    X(M16N8K128_S32_B1_AND, 16, 128, ROW_COL, S32, B1, B1, S32, AND, 80)                           \
    X(M16N8K256_S32_B1_XOR, 16, 256, ROW_COL, S32, B1, B1, S32, XOR, 80)                           \
    X(M16N8K256_S32_B1_AND, 16, 256, ROW_COL, S32, B1, B1, S32, AND, 80)                           \
    /* All four are double */                                                                      \
    X(M8N8K4_F64, 8, 4, ROW_COL, F64, F64, F64, F64, PLAIN, 80)                                    \
    X(M8N8K4_F64_RZ, 8, 4, ROW_COL, F64, F64, F64, F64, RZ, 80)                                    \
    X(M8N8K4_F64_RM, 8, 4, ROW_COL, F64, F64, F64, F64, RM, 80)                                    \
    X(M8N8K4_F64_RP, 8, 4, ROW_COL, F64, F64, F64, F64, RP, 80)                                    \
    X(M16N8K4_F64, 16, 4, ROW_COL, F64, F64, F64, F64, PLAIN, 90)                                  \
    X(M16N8K4_F64_RZ, 16, 4, ROW_COL, F64, F64, F64, F64, RZ, 90)                                  \
    X(M16N8K4_F64_RM, 16, 4, ROW_COL, F64, F64, F64, F64, RM, 90)                                  \
    X(M16N8K4_F64_RP, 16, 4, ROW_COL, F64, F64, F64, F64, RP, 90)                                  \
    X(M16N8K8_F64, 16, 8, ROW_COL, F64, F64, F64, F64, PLAIN, 90)                                  \
    X(M16N8K8_F64_RZ, 16, 8, ROW_COL, F64, F64, F64, F64, RZ, 90)                                  \
    X(M16N8K8_F64_RM, 16, 8, ROW_COL, F64, F64, F64, F64, RM, 90)                                  \
    X(M16N8K8_F64_RP, 16, 8, ROW_COL, F64, F64, F64, F64, RP, 90)                                  \
    X(M16N8K16_F64, 16, 16, ROW_COL, F64, F64, F64, F64, PLAIN, 90)                                \
    X(M16N8K16_F64_RZ, 16, 16, ROW_COL, F64, F64, F64, F64, RZ, 90)                                \
    X(M16N8K16_F64_RM, 16, 16, ROW_COL, F64, F64, F64, F64, RM, 90)                                \
    X(M16N8K16_F64_RP, 16, 16, ROW_COL, F64, F64, F64, F64, RP, 90)
/* clang-format on */

#define DW_MMA_ENUMERATOR(name, ...) DW_MMA_##name,
typedef enum dw_mma_form { DW_MMA_FORMS(DW_MMA_ENUMERATOR) DW_MMA_FORM_COUNT } dw_mma_form;

/* The dw_type of an operand's array, from the table's runs of rows. */
#define DW_MMA_ACCUMULATOR_TYPE(form, first_of_f16)                                                \
    ((int)(form) < (int)(first_of_f16)          ? DW_TYPE_F32                                      \
     : (int)(form) < (int)DW_MMA_M8N8K16_S32_S8 ? DW_TYPE_U32                                      \
     : (int)(form) < (int)DW_MMA_M8N8K4_F64     ? DW_TYPE_S32                                      \
                                                : DW_TYPE_F64)
#define DW_MMA_D_TYPE(form) DW_MMA_ACCUMULATOR_TYPE(form, DW_MMA_M8N8K4_ROW_COL_F16_F16)
#define DW_MMA_C_TYPE(form) DW_MMA_ACCUMULATOR_TYPE(form, DW_MMA_M8N8K4_ROW_COL_F32_F16_C_F16)
#define DW_MMA_FACTOR_TYPE(form) ((int)(form) < (int)DW_MMA_M8N8K4_F64 ? DW_TYPE_U32 : DW_TYPE_F64)

/* How PTX spells the table's words. */
#define DW_MMA_SPELL_ROW_COL ".row.col"
#define DW_MMA_SPELL_COL_ROW ".col.row"
#define DW_MMA_SPELL_ROW_ROW ".row.row"
#define DW_MMA_SPELL_COL_COL ".col.col"
#define DW_MMA_SPELL_F16 ".f16"
#define DW_MMA_SPELL_BF16 ".bf16"
#define DW_MMA_SPELL_TF32 ".tf32"
#define DW_MMA_SPELL_E4M3 ".e4m3"
#define DW_MMA_SPELL_E5M2 ".e5m2"
#define DW_MMA_SPELL_S8 ".s8"
#define DW_MMA_SPELL_U8 ".u8"
#define DW_MMA_SPELL_S4 ".s4"
#define DW_MMA_SPELL_U4 ".u4"
#define DW_MMA_SPELL_B1 ".b1"
#define DW_MMA_SPELL_F32 ".f32"
#define DW_MMA_SPELL_S32 ".s32"
#define DW_MMA_SPELL_F64 ".f64"
#define DW_MMA_SPELL_SATFINITE ".satfinite"
#define DW_MMA_SPELL_RZ ".rz"
#define DW_MMA_SPELL_RM ".rm"
#define DW_MMA_SPELL_RP ".rp"
#define DW_MMA_SPELL_AND ".and.popc"
#define DW_MMA_SPELL_XOR ".xor.popc"
#define DW_MMA_SPELL_PLAIN ""
#define DW_MMA_SPELL_TWICE ""

/* All that follows "mma.sync.aligned". */
#define DW_MMA_SPELLING(m, k, layouts, d, a, b, c, modifier)                                       \
    ".m" #m "n8k" #k DW_MMA_SPELL_##layouts DW_MMA_SPELL_##d DW_MMA_SPELL_##a DW_MMA_SPELL_##b     \
        DW_MMA_SPELL_##c DW_MMA_SPELL_##modifier

/* The 32-bit words of a lane's share of `cells` elements. With f16 factors, m8n8k4 is four products
 * side by side. */
#define DW_MMA_PRODUCTS(m, a_type) ((m) == 8 && (a_type) == DW_ELEMENT_F16 ? 4U : 1U)
#define DW_MMA_WORDS(m, a_type, cells, type)                                                       \
    (DW_MMA_PRODUCTS(m, a_type) * (cells)*DW_ELEMENT_BITS(type) / (32U * DW_WARP_SIZE))

/* Sparse matrices are not modelled. */
#define dw_mma_sp(...) DW_REQUIRE(false, "mma.sp is not supported")

#endif
