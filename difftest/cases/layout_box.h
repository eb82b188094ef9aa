/* A matrix instruction as a function from small whole numbers in slots to others. */
#ifndef DIFFTEST_LAYOUT_BOX_H
#define DIFFTEST_LAYOUT_BOX_H

#include "case.h"

typedef enum box_operand { BOX_A, BOX_B, BOX_C, BOX_D, BOX_OPERANDS } box_operand;

typedef struct black_box {
    case_context *test;
    const dw_kernel *kernel;
    uint32_t variant;
    const dw_layout *layouts[BOX_OPERANDS];
} black_box;

/* They count through the threads' registers, or through the tile with its gaps. */
DW_EXTERN uint32_t box_slots(const black_box *box, box_operand operand);

/* For each slot of D, the number plus one of the slot of `asked` that reaches it, or 0. If that is
 * a factor, the other one is 1 where `ones` is not 0. */
DW_EXTERN const uint32_t *box_ask(const black_box *box, box_operand asked, const uint32_t *ones);

#endif
