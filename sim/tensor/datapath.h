/* How each architecture's tensor cores add floating-point products. */
#ifndef DRYWARP_TENSOR_DATAPATH_H
#define DRYWARP_TENSOR_DATAPATH_H

#include "tensor/dot.h"
#include "tensor/element.h"

/* NULL if the target has no such unit, or nobody has published its rules. On sm_90 only wgmma
 * reaches the unit for fp8. */
const dw_dot_rules *dw_datapath(uint32_t sm, dw_element input, dw_element accumulator);

#endif
