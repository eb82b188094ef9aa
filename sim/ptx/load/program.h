/* The emulator's side of a module: those of its kernels and variables that have been used. */
#ifndef DW_PTX_PROGRAM_H
#define DW_PTX_PROGRAM_H

#include "ptx/emit/translation.h"
#include "ptx/load/common/catalog.h"

/* These take the module's lock. */

/* Translates and compiles a kernel and gives it its variables, once. NULL if it is refused. */
const dw_translated_kernel *dw_runnable(dw_module *module, dw_listed_kernel *kernel,
                                        dw_refusal *refusal);

/* Where a line of the PTX comes from, if it holds a statement that has been read. */
const dw_location *dw_location_of_line(dw_module *module, uint32_t line);

/* The rest need the lock. */

/* A variable in global or constant memory, which gets its initial value on first use. */
void *dw_variable_address(dw_module *module, const dw_ptx_symbol *symbol, dw_refusal *refusal);
void dw_free_variables(dw_module *module);

#endif
