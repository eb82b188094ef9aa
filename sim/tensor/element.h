/* The types of a matrix's elements, and the packed rows and columns that hold them. */
#ifndef DRYWARP_TENSOR_ELEMENT_H
#define DRYWARP_TENSOR_ELEMENT_H

#include "tensor/format.h"

#include <drywarp/detail/forms.h>

typedef struct dw_element_info {
    const char *name;              /* PTX spelling */
    const dw_float_format *format; /* fills the element from the top; NULL for integers and f64 */
    uint32_t bits;                 /* that it takes in a register or in memory */
    bool is_signed;
} dw_element_info;

/* Indexed by dw_element. */
extern const dw_element_info dw_elements[];

enum { DW_LINE_WORDS = 8 };

/* A row of A or a column of B, packed from the low bits up, as in memory. No instruction but f64's
 * reads more than 32 bytes along k. */
typedef struct dw_line {
    uint32_t words[DW_LINE_WORDS];
} dw_line;

static inline uint32_t dw_line_element(const dw_line *line, uint32_t bits, uint32_t index)
{
    const uint32_t at = index * bits;
    return line->words[at / 32] >> at % 32 & UINT32_MAX >> (32 - bits);
}

#endif
