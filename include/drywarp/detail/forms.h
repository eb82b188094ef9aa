/* The vocabulary between the API's macros and a back end. Not for direct use.
 * Compiled programs hold these numbers, so they never change. */
#ifndef DRYWARP_DETAIL_FORMS_H
#define DRYWARP_DETAIL_FORMS_H

#include <drywarp/detail/mma_forms.h>
#include <drywarp/types.h>

/* One call in the source. Its address is its identity, whatever the compiler does to the call. */
typedef struct dw_site {
    const char *file;
    uint32_t line;
    uint32_t serial; /* keeps two calls on one line apart */
} dw_site;

/* What DW_KERNEL defines. `size` lets later releases add fields. */
typedef struct dw_kernel {
    uint32_t size;
    uint32_t has_hooks; /* plain loads and stores are instrumented */
    const char *name;
    dw_site site;
    void (*entry)(const void *args, void *shared); /* on a GPU, the __global__ function */
    void (*body)(void);                            /* locates debug data; on a GPU, its PEs */
    size_t args_bytes;
    size_t shared_bytes;
    size_t shared_alignment;
    uint32_t registers; /* that each thread starts with, or 0; only if `size` covers it */
} dw_kernel;

typedef enum dw_type {
    DW_TYPE_U32,
    DW_TYPE_S32,
    DW_TYPE_F32,
    DW_TYPE_U64,
    DW_TYPE_S64,
    DW_TYPE_F64
} dw_type;
#define DW_TYPE_BYTES(type) ((type) >= DW_TYPE_U64 ? 8U : 4U)
#define DW_TYPE_IS_FLOAT(type) ((type) == DW_TYPE_F32 || (type) == DW_TYPE_F64)

typedef enum dw_register {
    DW_REGISTER_TID,
    DW_REGISTER_NTID,
    DW_REGISTER_CTAID,
    DW_REGISTER_NCTAID,
    DW_REGISTER_CLUSTERID,
    DW_REGISTER_NCLUSTERID,
    DW_REGISTER_CLUSTER_CTAID,
    DW_REGISTER_CLUSTER_NCTAID
} dw_register;

typedef enum dw_scalar_register {
    DW_REGISTER_LINEAR_TID,
    DW_REGISTER_LANEID,
    DW_REGISTER_WARPID,
    DW_REGISTER_CLUSTER_CTARANK,
    DW_REGISTER_CLUSTER_NCTARANK,
    DW_REGISTER_DYNAMIC_SMEM_SIZE,
    DW_REGISTER_TARGET_SM
} dw_scalar_register;

/* Variants of mbarrier.arrive, joined with `|`. */
enum {
    DW_ARRIVE_PLAIN = 0,
    DW_ARRIVE_DROP = 1,
    DW_ARRIVE_NO_COMPLETE = 2,
    DW_ARRIVE_EXPECT_TX = 4,
    DW_ARRIVE_REMOTE = 8
};

typedef enum dw_wait_form {
    DW_WAIT_TEST,
    DW_WAIT_TRY,
    DW_WAIT_TRY_HINT,
    DW_WAIT_BLOCK
} dw_wait_form;
typedef enum dw_wait_operand { DW_BY_TOKEN, DW_BY_PARITY } dw_wait_operand;

typedef enum dw_barrier_form {
    DW_BARRIER_SYNC,
    DW_BARRIER_ARRIVE,
    DW_BARRIER_POPC,
    DW_BARRIER_AND,
    DW_BARRIER_OR
} dw_barrier_form;
typedef enum dw_alignment { DW_UNALIGNED, DW_ALIGNED } dw_alignment;

typedef enum dw_vote_mode { DW_VOTE_ALL, DW_VOTE_ANY, DW_VOTE_UNI, DW_VOTE_BALLOT } dw_vote_mode;
typedef enum dw_match_mode { DW_MATCH_ANY, DW_MATCH_ALL } dw_match_mode;
typedef enum dw_elect_result { DW_ELECT_PREDICATE, DW_ELECT_LEADER } dw_elect_result;

typedef enum dw_access_form { DW_ACCESS_ORDERED, DW_ACCESS_VOLATILE } dw_access_form;
typedef enum dw_cache_level { DW_CACHE_ALL, DW_CACHE_GLOBAL } dw_cache_level;

/* The type of a matrix's elements. */
typedef enum dw_element {
    DW_ELEMENT_F16,
    DW_ELEMENT_BF16,
    DW_ELEMENT_TF32,
    DW_ELEMENT_E4M3,
    DW_ELEMENT_E5M2,
    DW_ELEMENT_S8,
    DW_ELEMENT_U8,
    DW_ELEMENT_S4,
    DW_ELEMENT_U4,
    DW_ELEMENT_B1,
    DW_ELEMENT_F32,
    DW_ELEMENT_S32,
    DW_ELEMENT_F64
} dw_element;

/* clang-format off */
#define DW_ELEMENT_BITS(type)                                                                      \
    ((type) <= DW_ELEMENT_BF16 ? 16U : (type) == DW_ELEMENT_TF32 ? 32U :                           \
     (type) <= DW_ELEMENT_U8 ? 8U : (type) <= DW_ELEMENT_U4 ? 4U : (type) == DW_ELEMENT_B1 ? 1U :  \
     (type) <= DW_ELEMENT_S32 ? 32U : 64U)
/* clang-format on */

/* Named as in PTX: destination, then source. */
typedef enum dw_cvt_form {
    DW_CVT_F16_F32,
    DW_CVT_BF16_F32,
    DW_CVT_F16X2_F32,
    DW_CVT_BF16X2_F32,
    DW_CVT_E4M3X2_F32,
    DW_CVT_E4M3X2_F16X2,
    DW_CVT_F32_F16,
    DW_CVT_F32_BF16,
    DW_CVT_F16X2_E4M3X2,
    DW_CVT_E5M2X2_F32,
    DW_CVT_E5M2X2_F16X2,
    DW_CVT_F16X2_E5M2X2,
    DW_CVT_TF32_F32,
    DW_CVT_RNA_TF32_F32
} dw_cvt_form;

#endif
