/* The table of detail/mma_forms.h as data, and where each form keeps its elements. */
#ifndef DRYWARP_TENSOR_MMA_FORMS_H
#define DRYWARP_TENSOR_MMA_FORMS_H

#include "tensor/element.h"
#include "tensor/layout.h"

typedef enum dw_mma_operand {
    DW_MMA_D,
    DW_MMA_A,
    DW_MMA_B,
    DW_MMA_C,
    DW_MMA_OPERANDS
} dw_mma_operand;

/* Of A, then B. */
typedef enum dw_mma_layouts {
    DW_MMA_ROW_COL,
    DW_MMA_COL_ROW,
    DW_MMA_ROW_ROW,
    DW_MMA_COL_COL
} dw_mma_layouts;

typedef enum dw_mma_modifier {
    DW_MMA_PLAIN,
    DW_MMA_TWICE,
    DW_MMA_SATFINITE,
    DW_MMA_AND,
    DW_MMA_XOR,
    DW_MMA_RZ,
    DW_MMA_RM,
    DW_MMA_RP
} dw_mma_modifier;

/* Describes one instruction, even where the form runs it twice. */
typedef struct dw_mma_info {
    const char *name;     /* for messages: it leaves out the layouts */
    const char *spelling; /* all that follows "mma.sync.aligned" */
    uint32_t min_sm;
    uint32_t m, k;
    uint32_t products; /* that a warp computes side by side */
    dw_mma_layouts layouts;
    dw_mma_modifier modifier;
    dw_element types[DW_MMA_OPERANDS];
    uint32_t words[DW_MMA_OPERANDS]; /* of each lane; an f64 takes two */
} dw_mma_info;

/* NULL if there is no such form. Forms are numbered from 0 without gaps. */
const dw_mma_info *dw_mma_describe(dw_mma_form form);

/* The form of a whole opcode, such as "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", with its
 * qualifiers in any order that keeps their meaning. False if there is none. */
bool dw_mma_find(const char *opcode, dw_mma_form *form);

/* The words that a lane passes for an operand, over all of the form's instructions. */
static inline uint32_t dw_mma_words(const dw_mma_info *info, dw_mma_operand operand)
{
    const bool twice =
        info->modifier == DW_MMA_TWICE && (operand == DW_MMA_A || operand == DW_MMA_B);
    return info->words[operand] * (twice ? 2 : 1);
}

/* How many of an operand's elements each lane holds. */
static inline uint32_t dw_mma_elements(const dw_mma_info *info, dw_mma_operand operand)
{
    return info->words[operand] * 32 / dw_elements[info->types[operand]].bits;
}

/* The cell of a lane's element number `index`. With four products, dw_quad_pair says in which. */
dw_cell dw_mma_cell(const dw_mma_info *info, dw_mma_operand operand, uint32_t lane, uint32_t index);

#endif
