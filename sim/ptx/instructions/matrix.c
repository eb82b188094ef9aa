/* PTX ISA: ldmatrix, stmatrix, movmatrix, mma. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/fragments.h"
#include "tensor/mma_forms.h"

typedef struct matrix_move {
    dw_fragment fragment; /* a word for each matrix */
    bool transpose;
    const char *row;
} matrix_move;

static void require_8_by_8(dw_emitter *e)
{
    dw_require_sync_aligned(e);
    dw_require(e, "m8n8");
    dw_require(e, "b16");
}

static matrix_move take_move(dw_emitter *e, const dw_ptx_operand *row)
{
    static const char *const counts[] = {"x1", "x2", "x4", NULL};
    require_8_by_8(e);
    const dw_ptx_space space = dw_take_space(e);
    if (space != DW_PTX_GENERIC && space != DW_PTX_SHARED) {
        dw_refuse(e, "its rows must be in the CTA's shared memory");
    }
    const dw_fragment fragment = {DW_ELEMENT_F16, 1U << dw_require_choice(e, counts)};
    return (matrix_move){fragment, dw_take(e, "trans"), dw_address_in(e, row, space)};
}

static void emit_ldmatrix(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands(e, 2);
    const matrix_move move = take_move(e, &operands[1]);
    dw_declare_result(e, move.fragment);
    dw_emit(e, "dw_op_ldmatrix(%s, %u, %d, d, %s);", dw_site_here(e), move.fragment.words,
            move.transpose, move.row);
    dw_write_fragment(e, &operands[0], move.fragment);
}

static void emit_stmatrix(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands(e, 2);
    const matrix_move move = take_move(e, &operands[0]);
    dw_emit(e, "dw_op_stmatrix(%s, %u, %d, %s, %s);", dw_site_here(e), move.fragment.words,
            move.transpose, move.row, dw_read_fragment(e, &operands[1], move.fragment));
}

static void emit_movmatrix(dw_emitter *e, const void *data)
{
    (void)data;
    require_8_by_8(e);
    dw_require(e, "trans");
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, &operands[0], DW_PTX_B32, "dw_op_movmatrix(%s, %s)", dw_site_here(e),
             dw_read(e, &operands[1], DW_PTX_B32));
}

static dw_mma_form take_mma_form(dw_emitter *e)
{
    if (dw_take(e, "sp") || dw_take(e, "sp::ordered_metadata")) {
        dw_refuse(e, "`mma.sp` is not supported");
    }
    dw_require_sync_aligned(e);
    const char *opcode = "mma.sync.aligned";
    for (const char *word = dw_peek_modifier(e); word != NULL; word = dw_peek_modifier(e)) {
        opcode = dw_format(e, "%s.%s", opcode, word);
        dw_require(e, word);
    }
    dw_mma_form form = DW_MMA_FORM_COUNT;
    if (!dw_mma_find(opcode, &form)) {
        dw_refuse(e, "no target up to sm_90a has this form");
    }
    return form;
}

static void emit_mma(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_mma_form form = take_mma_form(e);
    const dw_mma_info *info = dw_mma_describe(form);
    const dw_ptx_operand *operands = dw_operands(e, DW_MMA_OPERANDS);
    const dw_fragment d = {info->types[DW_MMA_D], info->words[DW_MMA_D]};
    dw_declare_result(e, d);
    dw_emit(e, "dw_op_mma_sync(%s, %u, d", dw_site_here(e), form);
    for (dw_mma_operand i = DW_MMA_A; i <= DW_MMA_C; i++) {
        dw_emit(e, ", %s",
                dw_read_fragment(e, &operands[i], (dw_fragment){info->types[i], info->words[i]}));
    }
    dw_emit(e, ");");
    dw_write_fragment(e, &operands[DW_MMA_D], d);
}

const dw_instruction dw_matrix_instructions[] = {
    {"ldmatrix", emit_ldmatrix, NULL, 0},
    {"stmatrix", emit_stmatrix, NULL, 0},
    {"movmatrix", emit_movmatrix, NULL, 0},
    {"mma", emit_mma, NULL, 0},
    {0},
};
