/* What `drywarp layout` was asked to show. Each format is a function of this. */
#ifndef DRYWARP_CLI_LAYOUT_VIEW_H
#define DRYWARP_CLI_LAYOUT_VIEW_H

#include <drywarp/layout.h>

#define NOT_ASKED UINT32_MAX

/* Each is NOT_ASKED, or a number that the layout has. They narrow each other. */
typedef struct layout_question {
    uint32_t lane, reg, element;
    uint32_t product, row, col;
    uint32_t offset;
    bool inputs; /* what makes this one cell of D */
} layout_question;

typedef struct layout_view {
    const dw_layout *layout;        /* the operand that was named, or else D; NULL with no form */
    bool whole_form;                /* no operand was named, of an mma or wgmma */
    const dw_layout *a, *b, *c, *d; /* of an mma or wgmma, else NULL; one of them is `layout` */
    layout_question question;
    bool color;
} layout_view;

#endif
