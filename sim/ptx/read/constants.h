/* A constant as a value of some type. PTX ISA: Constants. */
#ifndef DW_PTX_CONSTANTS_H
#define DW_PTX_CONSTANTS_H

#include <fenv.h>

#include "ptx/read/module.h"

/* False if a constant of its kind cannot have that type. Bits beyond the type's are left as they
 * are. */
bool dw_ptx_constant_bits(const dw_ptx_operand *constant, dw_ptx_type type, uint64_t *bits);

/* The program may round another way, or flush subnormals. Give the result to fesetenv. */
fenv_t dw_use_default_floats(void);

#endif
