/* Types and qualifiers that several families share.
 *
 * An "address" argument is either a generic pointer or an integer that holds a 32-bit shared
 * address. Orders, scopes, operations and modes must be compile-time constants, as in PTX. */
#ifndef DRYWARP_TYPES_H
#define DRYWARP_TYPES_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define DW_EXTERN extern "C"
#else
#define DW_EXTERN extern
#endif
#define DW_API DW_EXTERN __attribute__((visibility("default")))

#ifdef __CUDACC__
#define DW_INLINE static __host__ __device__ __forceinline__
#else
#define DW_INLINE static inline __attribute__((always_inline, unused))
#endif

#define DW_WARP_SIZE 32U
#define DW_FULL_MASK 0xFFFFFFFFU

typedef struct dw_dim3 {
    uint32_t x, y, z;
} dw_dim3;

/* Lives in shared memory. Its state shows only through tokens and waits. */
typedef struct dw_mbarrier {
    alignas(8) uint64_t opaque;
} dw_mbarrier;

/* Names the phase of an arrival. Only the high word is the same on both back ends, and two
 * tokens of one phase need not be equal. */
typedef uint64_t dw_token;

typedef enum dw_order {
    DW_RELAXED = 1,
    DW_ACQUIRE = 2,
    DW_RELEASE = 3,
    DW_ACQ_REL = 4,
    DW_SC = 5
} dw_order;

/* Numbered apart from the orders, so that swapping the two does not compile. */
typedef enum dw_scope {
    DW_SCOPE_CTA = 16,
    DW_SCOPE_CLUSTER = 17, /* sm_90 */
    DW_SCOPE_GPU = 18,
    DW_SCOPE_SYS = 19
} dw_scope;

typedef enum dw_operation {
    DW_ADD = 32,
    DW_MIN = 33,
    DW_MAX = 34,
    DW_INC = 35, /* old >= value ? 0 : old + 1 */
    DW_DEC = 36, /* old == 0 || old > value ? value : old - 1 */
    DW_AND = 37,
    DW_OR = 38,
    DW_XOR = 39,
    DW_EXCH = 40,
    DW_CAS = 41
} dw_operation;

typedef enum dw_shfl_mode {
    DW_SHFL_IDX = 48,
    DW_SHFL_UP = 49,
    DW_SHFL_DOWN = 50,
    DW_SHFL_BFLY = 51
} dw_shfl_mode;

/* The memory that a proxy fence covers. */
typedef enum dw_proxy_space {
    DW_PROXY_ALL = 64,
    DW_PROXY_GLOBAL = 65,
    DW_PROXY_SHARED_CTA = 66,
    DW_PROXY_SHARED_CLUSTER = 67
} dw_proxy_space;

/* Modifiers of a narrowing conversion, joined with `|`. */
enum {
    DW_CVT_RN = 0,       /* round to nearest even */
    DW_CVT_RZ = 1,       /* round toward zero */
    DW_CVT_RELU = 2,     /* a negative result becomes +0 */
    DW_CVT_SATFINITE = 4 /* an infinite result becomes the largest finite value */
};

#endif
