/* What the barriers, the collectives and the copies have in common. */
#ifndef DW_PTX_SIGNALLING_H
#define DW_PTX_SIGNALLING_H

#include "ptx/emit/emitter.h"

#define DW_ON_MBARRIER "mbarrier::complete_tx::bytes"

const char *dw_read_u32(dw_emitter *e, const dw_ptx_operand *operand);

/* For an instruction that has no dw_op_* to check its target. */
void dw_require_target(dw_emitter *e, uint32_t sm);

/* Refuses the statement if it has one of these modifiers. The list ends with NULL. */
void dw_refuse_unmodelled(dw_emitter *e, const char *const *modifiers);

/* `.relaxed`, or else `usual`, which is DW_ACQUIRE or DW_RELEASE. */
dw_order dw_take_relaxed_or(dw_emitter *e, dw_order usual);
dw_scope dw_take_mbarrier_scope(dw_emitter *e);

/* The next state space, which must be generic or one of the two shared ones. */
dw_ptx_space dw_take_shared_space(dw_emitter *e, bool may_be_remote);

/* An operation of a reduction, from DW_ADD to DW_XOR. */
dw_operation dw_take_reduction(dw_emitter *e);

/* Whether a reduction can have this type: bitwise ones are untyped, and no others are. */
void dw_require_fitting_type(dw_emitter *e, dw_operation operation, dw_ptx_type type);

/* Takes `.L2::cache_hint` with its policy, and returns the `least` to `most` other operands. */
dw_ptx_operand dw_operands_before_policy(dw_emitter *e, uint32_t least, uint32_t most);

/* The `void *` of a lone address that is not shared. */
const char *dw_pointer_in(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space);

/* The dw_address of a lone address. */
const char *dw_lone_address(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space);

/* The same where a copy writes, which must be the caller's CTA if the space is shared::cta. */
const char *dw_copy_destination(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space);

#endif
