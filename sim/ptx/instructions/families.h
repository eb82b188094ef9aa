/* Each family's file defines `const dw_instruction dw_NAME_instructions[]`, which ends with a row
 * of zeros. */
#ifndef DW_PTX_FAMILIES_H
#define DW_PTX_FAMILIES_H

#include "ptx/emit/emitter.h"

/* clang-format off */
#define DW_FAMILIES(X) \
    X(control) \
    /* Arithmetic. */ \
    X(integer) X(bits) X(compare) X(floats) X(convert) X(video) \
    /* Memory. */ \
    X(access) X(atomic) X(cache) X(call) X(fence) X(move) \
    /* Synchronisation and copies. */ \
    X(barrier) X(warp) X(cluster) X(mbarrier) X(cp_async) X(bulk) \
    /* Matrices. */ \
    X(matrix) X(wgmma) X(wmma)
/* clang-format on */

#define DW_DECLARE_FAMILY(name) extern const dw_instruction dw_##name##_instructions[];
DW_FAMILIES(DW_DECLARE_FAMILY)

#endif
