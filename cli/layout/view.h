/* What `drywarp layout` was asked to show. Each format is a function of this. */
#ifndef DRYWARP_CLI_LAYOUT_VIEW_H
#define DRYWARP_CLI_LAYOUT_VIEW_H

#include <drywarp/layout.h>

#include <stdio.h>

#define NOT_ASKED UINT32_MAX

/* Each is NOT_ASKED, or a number that the layout has. They narrow each other. */
typedef struct layout_question {
    uint32_t lane, reg, element;
    uint32_t product, row, col;
    uint32_t offset;
    bool inputs; /* what makes this one cell of D */
    char letter; /* the B of an element that was named b3; else 0 */
} layout_question;

typedef struct layout_view {
    const dw_layout *layout;        /* the operand that was named, or else D; NULL with no form */
    bool whole_form;                /* no operand was named, of an mma or wgmma */
    const dw_layout *a, *b, *c, *d; /* of an mma or wgmma, else NULL; one of them is `layout` */
    layout_question question;
    const dw_layout_entry *output; /* the cell of D whose inputs are asked for, or NULL */
    bool color;
} layout_view;

enum { MOST_OPERANDS = 4 };

/* Fills `shown` with the view's operands, in the order A, B, C, D, and returns how many. */
size_t shown_operands(const layout_view *view, const dw_layout *shown[MOST_OPERANDS]);

/* Whether the question picks some cells rather than all. A product alone does not count. */
bool narrows(const layout_view *view);

/* Whether the entry is part of the answer. */
bool is_picked(const layout_view *view, const dw_layout *layout, const dw_layout_entry *entry);

/* The first picked entry from `*index` on, past which that then steps. NULL at the end. */
const dw_layout_entry *next_picked(const layout_view *view, const dw_layout *layout, size_t *index);

/* Whether a product's matrices are drawn. */
bool shows_product(const layout_view *view, uint32_t product);

void write_layout_text(FILE *out, const layout_view *view);
void write_layout_csv(FILE *out, const layout_view *view);
void write_layout_json(FILE *out, const layout_view *view);
void write_layout_svg(FILE *out, const layout_view *view);

#endif
