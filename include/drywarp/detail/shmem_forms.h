/* The types of drywarp/shmem.h and drywarp/team.h, which both back ends need first. */
#ifndef DRYWARP_DETAIL_SHMEM_FORMS_H
#define DRYWARP_DETAIL_SHMEM_FORMS_H

#include <drywarp/detail/forms.h>

enum { DW_MAX_PES = 65535 };

typedef enum dw_shmem_comparison {
    DW_CMP_EQ,
    DW_CMP_NE,
    DW_CMP_GT,
    DW_CMP_GE,
    DW_CMP_LT,
    DW_CMP_LE
} dw_shmem_comparison;

/* The PEs start, start + stride, and so on. One of size 0 is no team. */
typedef struct dw_team {
    int32_t start;
    int32_t stride;
    int32_t size;
} dw_team;

typedef enum dw_team_algorithm {
    DW_TEAM_AUTOMATIC, /* direct below DW_TEAM_ATOMIC_FROM members, and atomic from there */
    DW_TEAM_DIRECT,    /* each member sets its own slot at the first */
    DW_TEAM_ATOMIC     /* all add to one word at the first */
} dw_team_algorithm;

enum { DW_TEAM_ATOMIC_FROM = 64 };

/* The rest of this file is not for direct use. */

typedef enum dw_team_collective { DW_COLLECTIVE_SYNC, DW_COLLECTIVE_BARRIER } dw_team_collective;

typedef struct dw_shmem_extent {
    size_t count;
    size_t element_bytes;
    size_t alignment;
} dw_shmem_extent;

/* Whether the comparison holds for the bits of two integers of that type. */
DW_INLINE bool dw_shmem_holds(dw_type type, uint64_t word, dw_shmem_comparison comparison,
                              uint64_t value)
{
    const uint64_t sign = type == DW_TYPE_S32   ? UINT64_C(1) << 31
                          : type == DW_TYPE_S64 ? UINT64_C(1) << 63
                                                : 0;
    const uint64_t left = word ^ sign;
    const uint64_t right = value ^ sign;
    switch (comparison) {
    case DW_CMP_EQ: return left == right;
    case DW_CMP_NE: return left != right;
    case DW_CMP_GT: return left > right;
    case DW_CMP_GE: return left >= right;
    case DW_CMP_LT: return left < right;
    default: return left <= right;
    }
}

#endif
