/* Warp collectives. PTX ISA: bar.warp.sync, elect.sync, shfl.sync, vote.sync, match.sync,
 * redux.sync, activemask, nanosleep.
 *
 * The caller must be in `mask`. It waits until each live lane in the mask makes the same kind of
 * call with the same mask, on whichever line. Only dw_syncwarp orders memory. */
#ifndef DRYWARP_WARP_H
#define DRYWARP_WARP_H

#include <drywarp/detail/backend.h>

#define dw_syncwarp(mask) DW_OP(syncwarp, mask)

/* Elects one lane of the mask, the same one each time (sm_90). Returns whether the caller is
 * that lane, or the lane's number. */
#define dw_elect_sync(mask) DW_OPQ(elect, (DW_ELECT_PREDICATE), mask)
#define dw_elect_sync_leader(mask) DW_OPQ(elect, (DW_ELECT_LEADER), mask)

/* Another lane's `value`, a 32-bit or 64-bit integer, float or double. A source beyond the warp's
 * edge gives the caller's own value; any other source must take part in the call. */
#define dw_shfl_sync_idx(mask, value, lane) dw_shfl_sync_width(DW_SHFL_IDX, mask, value, lane, 32U)
#define dw_shfl_sync_up(mask, value, delta) dw_shfl_sync_width(DW_SHFL_UP, mask, value, delta, 32U)
#define dw_shfl_sync_down(mask, value, delta)                                                      \
    dw_shfl_sync_width(DW_SHFL_DOWN, mask, value, delta, 32U)
#define dw_shfl_sync_bfly(mask, value, lane_xor)                                                   \
    dw_shfl_sync_width(DW_SHFL_BFLY, mask, value, lane_xor, 32U)

/* The same within segments of `width` lanes, a power of two, as CUDA's __shfl_sync has it. */
#define dw_shfl_sync_width(mode, mask, value, b, width)                                            \
    dw_shfl_sync_explicit(mode, mask, value, b,                                                    \
                          (32U - (uint32_t)(width)) << 8 | (DW_IS(mode, DW_SHFL_UP) ? 0U : 31U),   \
                          NULL)

/* PTX's own operands: `c` holds the clamp in bits 0-4 and the segment mask in bits 8-12. Unless
 * it is NULL, the bool at `in_range` learns whether the source lane was in range. */
#define dw_shfl_sync_explicit(mode, mask, value, b, c, in_range)                                   \
    DW_SHFL(DW_UNIQUE, mode, mask, value, b, c, in_range)

/* Whether the predicate is true in all lanes, in any, or equal in all; and a bit for each lane
 * where it is true. */
#define dw_vote_sync_all(mask, predicate) DW_OPQ(vote, (DW_VOTE_ALL), mask, predicate)
#define dw_vote_sync_any(mask, predicate) DW_OPQ(vote, (DW_VOTE_ANY), mask, predicate)
#define dw_vote_sync_uni(mask, predicate) DW_OPQ(vote, (DW_VOTE_UNI), mask, predicate)
#define dw_vote_sync_ballot(mask, predicate) DW_OPQ(vote, (DW_VOTE_BALLOT), mask, predicate)

/* The lanes whose `value` has the caller's bits; and all the lanes if they agree, otherwise 0. */
#define dw_match_any_sync(mask, value) DW_MATCH(DW_UNIQUE, DW_MATCH_ANY, mask, value)
#define dw_match_all_sync(mask, value) DW_MATCH(DW_UNIQUE, DW_MATCH_ALL, mask, value)

/* Reduces a 32-bit integer over the lanes (sm_80). Its type decides the sign; sums wrap. */
#define dw_redux_sync_add(mask, value) DW_REDUX(DW_UNIQUE, DW_ADD, mask, value)
#define dw_redux_sync_min(mask, value) DW_REDUX(DW_UNIQUE, DW_MIN, mask, value)
#define dw_redux_sync_max(mask, value) DW_REDUX(DW_UNIQUE, DW_MAX, mask, value)
#define dw_redux_sync_and(mask, value) DW_REDUX(DW_UNIQUE, DW_AND, mask, value)
#define dw_redux_sync_or(mask, value) DW_REDUX(DW_UNIQUE, DW_OR, mask, value)
#define dw_redux_sync_xor(mask, value) DW_REDUX(DW_UNIQUE, DW_XOR, mask, value)

/* The lanes that happen to execute this call together. */
#define dw_activemask() DW_OP0(activemask)

/* Lets other threads run. It orders nothing. */
#define dw_nanosleep(nanoseconds) DW_OP_VOID(nanosleep, nanoseconds)

/* The rest of this file is not for direct use. Unary plus promotes narrow integers. */

#define DW_SHFL(own, mode, mask, value, b, c, in_range)                                            \
    __extension__({                                                                                \
        const DW_AUTO own = +(value);                                                              \
        DW_STATIC_ASSERT(DW_IS_BETWEEN(mode, DW_SHFL_IDX, DW_SHFL_BFLY),                           \
                         "the mode must be a DW_SHFL_ constant");                                  \
        DW_FROM_BITS(own, DW_OPQ(shfl, (mode, DW_TYPE_OF(own)), mask, DW_TO_BITS(own, own), b, c,  \
                                 in_range));                                                       \
    })

#define DW_MATCH(own, mode, mask, value)                                                           \
    __extension__({                                                                                \
        const DW_AUTO own = +(value);                                                              \
        DW_OPQ(match, (mode, DW_TYPE_OF(own)), mask, DW_TO_BITS(own, own));                        \
    })

#define DW_REDUX(own, operation, mask, value)                                                      \
    __extension__({                                                                                \
        const DW_AUTO own = +(value);                                                              \
        DW_STATIC_ASSERT(DW_TYPE_OF(own) <= DW_TYPE_S32, "redux.sync takes a 32-bit integer");     \
        DW_FROM_BITS(own,                                                                          \
                     DW_OPQ(redux, (operation, DW_TYPE_OF(own)), mask, DW_TO_BITS(own, own)));     \
    })

#endif
