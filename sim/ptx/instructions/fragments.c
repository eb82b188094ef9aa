#include "ptx/instructions/fragments.h"

void dw_require_sync_aligned(dw_emitter *e)
{
    dw_require(e, "sync");
    dw_require(e, "aligned");
}

bool dw_take_element(dw_emitter *e, dw_element *type)
{
    enum { COUNT = DW_ELEMENT_F64 + 1 };
    const char *names[COUNT + 1] = {NULL};
    for (size_t i = 0; i < COUNT; i++) {
        names[i] = dw_elements[i].name;
    }
    const uint32_t choice = dw_take_choice(e, names, COUNT);
    *type = choice < COUNT ? (dw_element)choice : DW_ELEMENT_F16;
    return choice < COUNT;
}

static dw_ptx_type register_type(dw_fragment fragment)
{
    switch (fragment.type) {
    case DW_ELEMENT_F64: return DW_PTX_F64;
    case DW_ELEMENT_F32: return DW_PTX_F32;
    default: return DW_PTX_B32;
    }
}

static uint32_t register_count(dw_fragment fragment)
{
    return fragment.type == DW_ELEMENT_F64 ? fragment.words / 2 : fragment.words;
}

const char *dw_read_fragment(dw_emitter *e, const dw_ptx_operand *list, dw_fragment fragment)
{
    const dw_ptx_type type = register_type(fragment);
    const dw_ptx_operand *items = dw_vector_items(e, list, register_count(fragment));
    const char *values = "";
    for (uint32_t i = 0; i < register_count(fragment); i++) {
        values = dw_format(e, "%s%s,", values, dw_read(e, &items[i], type));
    }
    return dw_format(e, "(%s[]){%s}", dw_c_type(type), values);
}

void dw_declare_result(dw_emitter *e, dw_fragment fragment)
{
    dw_emit(e, "%s d[%u];", dw_c_type(register_type(fragment)), register_count(fragment));
}

void dw_write_fragment(dw_emitter *e, const dw_ptx_operand *list, dw_fragment fragment)
{
    const dw_ptx_operand *items = dw_vector_items(e, list, register_count(fragment));
    for (uint32_t i = 0; i < register_count(fragment); i++) {
        dw_write(e, &items[i], register_type(fragment), "d[%u]", i);
    }
}
