/* The values of the special registers, on any target. */
#ifndef DW_ISA_GRID_H
#define DW_ISA_GRID_H

#include "engine/machine.h"

dw_dim3 dw_vector_register(const dw_thread *self, dw_register which);
uint32_t dw_scalar_register_of(const dw_thread *self, dw_scalar_register which);

#endif
