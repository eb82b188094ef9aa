/* Every form that has layouts, drawn from the tables of mma and wgmma, and finding one by name. */
#ifndef DRYWARP_TENSOR_LOOKUP_CATALOG_H
#define DRYWARP_TENSOR_LOOKUP_CATALOG_H

#include "tensor/lookup/words.h"
#include "tensor/mma_forms.h"

typedef struct dw_listed_form {
    dw_form_words words; /* a product's types are by dw_mma_operand */
    char name[DW_LAYOUT_NAME_SIZE];
    char spelling[DW_LAYOUT_NAME_SIZE];
    const dw_mma_info *mma; /* NULL for the other families */
} dw_listed_form;

/* NULL past the last. */
const dw_listed_form *dw_listed_form_at(size_t index);

/* A swizzle keeps the type that `text` gives. On failure `error` has the nearest forms. */
bool dw_find_form(const char *text, dw_listed_form *form, char error[DW_LAYOUT_ERROR_SIZE]);

/* Appends to a string in a buffer of `size` bytes. What does not fit is lost. */
void dw_append(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
