/* What lies behind a dw_layout. operand.c describes it, and table.c fills it and answers. */
#ifndef DRYWARP_TENSOR_LOOKUP_TABLE_H
#define DRYWARP_TENSOR_LOOKUP_TABLE_H

#include "tensor/lookup/catalog.h"

typedef struct dw_layout_table {
    dw_layout layout; /* first, so that the public pointer is this one */
    dw_listed_form form;
    dw_mma_operand operand; /* D, where there is only one */
    dw_layout_entry *entries;
    uint32_t *by_cell; /* indices of entries */
} dw_layout_table;

/* Sets `operand` and all of `layout`, from `form` and the operand's name, which may be empty. */
bool dw_describe_operand(dw_layout_table *table, const char *name,
                         char error[DW_LAYOUT_ERROR_SIZE]);

#endif
