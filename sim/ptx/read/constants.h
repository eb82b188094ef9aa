/* A constant as a value of some type. PTX ISA: Constants. */
#ifndef DW_PTX_CONSTANTS_H
#define DW_PTX_CONSTANTS_H

#include "ptx/read/module.h"

/* False if a constant of its kind cannot have that type. Bits beyond the type's are left as they
 * are. */
bool dw_ptx_constant_bits(const dw_ptx_operand *constant, dw_ptx_type type, uint64_t *bits);

#endif
