/* nvcc turns `i < n ? s[i] : 0` into a load that is always made, and a selp. */
#ifndef DW_PTX_SPECULATION_H
#define DW_PTX_SPECULATION_H

#include "ptx/emit/emitter.h"

/* Whether each register that the statement loads goes, perhaps through arithmetic, only to a selp
 * soon after it. */
bool dw_is_only_selected(dw_emitter *e, const dw_ptx_operand *values, uint32_t count);

#endif
