/* What loads, stores, atomics and fences have in common. */
#ifndef DW_PTX_ACCESS_H
#define DW_PTX_ACCESS_H

#include "ptx/emit/emitter.h"

enum { DW_NO_SCOPE = 0 };

dw_scope dw_take_scope(dw_emitter *e, dw_scope absent);

/* One of `orders`, which has a bit for each dw_order; or else `absent`. */
dw_order dw_take_order(dw_emitter *e, uint32_t orders, dw_order absent);

/* How many elements of this type the access has. */
uint32_t dw_take_vector(dw_emitter *e, dw_ptx_type type);

/* The set of dw_space that an address in `space` may reach. */
uint32_t dw_spaces_named_by(dw_ptx_space space);

/* The C that initializes an array with the elements of a vector. */
const char *dw_read_elements(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count,
                             dw_ptx_type type);

/* From the C array `at` to the elements of a vector. */
void dw_write_elements(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count,
                       dw_ptx_type type);

#endif
