/* PTX ISA: wmma.load, wmma.store, wmma.mma. */
#include "tensor/wmma.h"

#include "engine/address.h"
#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/fragments.h"

static uint32_t take_shape(dw_emitter *e)
{
    enum { FIRST_TO_SAY_ALIGNED = 63 };
    dw_require(e, "sync");
    if (!dw_take(e, "aligned") && e->translation->module->version >= FIRST_TO_SAY_ALIGNED) {
        dw_require(e, "aligned");
    }
    const char *names[DW_WMMA_SHAPES + 1] = {NULL};
    for (size_t i = 0; i < DW_WMMA_SHAPES; i++) {
        names[i] = dw_wmma_shapes[i].name;
    }
    return dw_require_choice(e, names);
}

static bool take_by_columns(dw_emitter *e, const dw_wmma_fragment *fragment)
{
    const bool by_columns = dw_require_choice(e, (const char *const[]){"row", "col", NULL}) == 1;
    if (dw_elements[fragment->type].bits < 8 && by_columns != (fragment->operand == DW_MMA_B)) {
        dw_refuse(e, "with this type, A must be `.row` and B `.col`");
    }
    return by_columns;
}

static dw_fragment registers_of(const dw_wmma_fragment *fragment)
{
    return (dw_fragment){fragment->type, dw_wmma_words(fragment)};
}

static uint32_t spaces_for(dw_emitter *e, dw_ptx_space space)
{
    switch (space) {
    case DW_PTX_GENERIC: return DW_SPACE_DEVICE;
    case DW_PTX_GLOBAL: return DW_SPACE_GLOBAL;
    case DW_PTX_SHARED: return DW_SPACE_OWN_SHARED;
    default: dw_refuse(e, "its matrix must be in global memory, or in the CTA's shared memory");
    }
}

static void emit_access(dw_emitter *e, dw_wmma_fragment *fragment, const dw_ptx_operand *address,
                        const dw_ptx_operand *registers)
{
    const uint32_t shape = take_shape(e);
    fragment->shape = &dw_wmma_shapes[shape];
    if (!dw_take_element(e, &fragment->type) || !dw_wmma_exists(fragment)) {
        dw_refuse(e, "this shape has no such fragment");
    }
    const bool by_columns = take_by_columns(e, fragment);
    const dw_ptx_space space = dw_take_space(e);
    const dw_cell size = dw_wmma_size(fragment);
    const dw_ptx_operand *operands = &e->statement->operands;
    const char *stride = operands->count > 2 ? dw_read(e, &operands->items[2], DW_PTX_U32)
                                             : dw_format(e, "%u", by_columns ? size.row : size.col);
    if (registers == NULL) {
        dw_declare_result(e, registers_of(fragment));
    }
    dw_emit(e, "static const dw_rt_wmma_move move = {%u, %u, %u, %d, %u};", shape,
            fragment->operand, fragment->type, by_columns, spaces_for(e, space));
    dw_emit(e, "dw_rt_wmma_access(%s, &move, %s, %s, %s);", dw_site_here(e),
            registers != NULL ? dw_read_fragment(e, registers, registers_of(fragment)) : "d",
            dw_address_in(e, address, space), stride);
}

static void emit_load(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands_between(e, 2, 3);
    const uint32_t matrix = dw_require_choice(e, (const char *const[]){"a", "b", "c", NULL});
    dw_wmma_fragment fragment = {.operand = (dw_mma_operand)(DW_MMA_A + matrix)};
    emit_access(e, &fragment, &operands[1], NULL);
    dw_write_fragment(e, &operands[0], registers_of(&fragment));
}

static void emit_store(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_operand *operands = dw_operands_between(e, 2, 3);
    dw_require(e, "d");
    emit_access(e, &(dw_wmma_fragment){.operand = DW_MMA_D}, &operands[0], &operands[1]);
}

static dw_mma_modifier take_modifier(dw_emitter *e, dw_element factor)
{
    static const char *const names[] = {"satfinite", "and", "xor", "rz", "rm", "rp", NULL};
    static const dw_mma_modifier meanings[] = {DW_MMA_SATFINITE, DW_MMA_AND, DW_MMA_XOR,  DW_MMA_RZ,
                                               DW_MMA_RM,        DW_MMA_RP,  DW_MMA_PLAIN};
    if (factor == DW_ELEMENT_F64 && dw_take(e, "rn")) {
        return DW_MMA_PLAIN;
    }
    if (factor == DW_ELEMENT_B1) {
        dw_require(e, "popc");
    }
    return meanings[dw_take_choice(e, names, sizeof meanings / sizeof *meanings - 1)];
}

static dw_wmma_product take_product(dw_emitter *e)
{
    const dw_wmma_shape *shape = &dw_wmma_shapes[take_shape(e)];
    dw_element types[DW_MMA_OPERANDS];
    size_t count = 0;
    while (count < DW_MMA_OPERANDS && dw_take_element(e, &types[count])) {
        count++;
    }
    /* Factors of f16 go without saying. */
    if (count == 2) {
        types[DW_MMA_C] = types[1];
        types[DW_MMA_A] = types[DW_MMA_B] = DW_ELEMENT_F16;
    }
    dw_wmma_product product;
    if ((count != 2 && count != DW_MMA_OPERANDS) ||
        !dw_wmma_find(shape, types, take_modifier(e, types[DW_MMA_A]), &product)) {
        dw_refuse(e, "no target up to sm_90a has this form");
    }
    return product;
}

static void emit_mma(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_wmma_product product = take_product(e);
    const dw_ptx_operand *operands = dw_operands(e, DW_MMA_OPERANDS);
    const dw_wmma_fragment d = dw_wmma_operand(&product, DW_MMA_D);
    dw_declare_result(e, registers_of(&d));
    dw_emit(e, "static const dw_rt_wmma_product form = {%u, %u, %u, %u};",
            (uint32_t)(product.shape - dw_wmma_shapes), product.step, product.c, product.d);
    dw_emit(e, "dw_rt_wmma_mma(%s, &form, d", dw_site_here(e));
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        const dw_wmma_fragment input = dw_wmma_operand(&product, operand);
        if (operand != DW_MMA_C) {
            (void)take_by_columns(e, &input);
        }
        dw_emit(e, ", %s", dw_read_fragment(e, &operands[operand], registers_of(&input)));
    }
    dw_emit(e, ");");
    dw_write_fragment(e, &operands[DW_MMA_D], registers_of(&d));
}

const dw_instruction dw_wmma_instructions[] = {
    {"wmma.load", emit_load, NULL, 0},
    {"wmma.store", emit_store, NULL, 0},
    {"wmma.mma", emit_mma, NULL, 0},
    {0},
};
