/* PTX ISA: mov, cvta, isspacep. */
#include "ptx/emit/storage.h"
#include "ptx/instructions/families.h"

/* The type of each part of a packed value. */
static dw_ptx_type part_type(dw_emitter *e, dw_ptx_type whole, uint32_t parts)
{
    for (dw_ptx_type part = DW_PTX_B8; part <= DW_PTX_B64 && (parts == 2 || parts == 4); part++) {
        if (dw_ptx_types[part].bits * parts == dw_ptx_types[whole].bits) {
            return part;
        }
    }
    dw_refuse(e, "a `.%s` does not have %u parts", dw_ptx_types[whole].name, parts);
}

static bool is_split(const dw_ptx_operand *operand)
{
    return operand->kind == DW_PTX_VECTOR && operand->count != 1;
}

static const char *packed(dw_emitter *e, const dw_ptx_operand *vector, dw_ptx_type type)
{
    const dw_ptx_type part = part_type(e, type, vector->count);
    const char *value = dw_read(e, vector->items, part);
    for (uint32_t i = 1; i < vector->count; i++) {
        value = dw_format(e, "%s | (%s)%s << %u", value, dw_c_type(type),
                          dw_read(e, &vector->items[i], part), i * dw_ptx_types[part].bits);
    }
    return value;
}

static void unpack(dw_emitter *e, const dw_ptx_operand *vector, dw_ptx_type type, const char *value)
{
    const dw_ptx_type part = part_type(e, type, vector->count);
    dw_emit(e, "%s whole = %s;", dw_c_type(type), value);
    for (uint32_t i = 0; i < vector->count; i++) {
        dw_write(e, &vector->items[i], part, "whole >> %u", i * dw_ptx_types[part].bits);
    }
}

static void move_vector(dw_emitter *e, const dw_ptx_operand *operands, dw_ptx_type type,
                        uint32_t count)
{
    const dw_ptx_operand *to = dw_vector_items(e, &operands[0], count);
    const dw_ptx_operand *from = dw_vector_items(e, &operands[1], count);
    for (uint32_t i = 0; i < count; i++) {
        dw_emit(e, "%s v%u = %s;", dw_c_type(type), i, dw_read(e, &from[i], type));
    }
    for (uint32_t i = 0; i < count; i++) {
        dw_write(e, &to[i], type, "v%u", i);
    }
}

static void emit_mov(dw_emitter *e, const void *data)
{
    (void)data;
    static const char *const vectors[] = {"v1", "v2", "v4", NULL};
    const uint32_t count = 1U << dw_take_choice(e, vectors, 0);
    const dw_ptx_type type = dw_take_type(e, UINT32_MAX);
    const dw_ptx_operand *operands = dw_operands(e, 2);
    if (count > 1) {
        move_vector(e, operands, type, count);
        return;
    }
    const char *value =
        is_split(&operands[1]) ? packed(e, &operands[1], type) : dw_read(e, &operands[1], type);
    if (is_split(&operands[0])) {
        unpack(e, &operands[0], type, value);
    } else {
        dw_write(e, &operands[0], type, "%s", value);
    }
}

static dw_ptx_space require_space(dw_emitter *e)
{
    const dw_ptx_space space = dw_take_space(e);
    if (space == DW_PTX_GENERIC) {
        dw_refuse(e, "it needs a state space");
    }
    return space;
}

static void emit_cvta(dw_emitter *e, const void *data)
{
    (void)data;
    const bool from_generic = dw_take(e, "to");
    const dw_ptx_space space = require_space(e);
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(U64));
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, &operands[0], type, "%s",
             from_generic ? dw_address_from_generic(e, dw_read(e, &operands[1], type), space)
                          : dw_generic_address(e, &operands[1], space));
}

static void emit_isspacep(dw_emitter *e, const void *data)
{
    (void)data;
    static const char *const windows[] = {
        [DW_PTX_GLOBAL] = "GLOBAL",     [DW_PTX_CONST] = "CONSTANT",
        [DW_PTX_SHARED] = "OWN_SHARED", [DW_PTX_SHARED_CLUSTER] = "CLUSTER_SHARED",
        [DW_PTX_LOCAL] = "LOCAL",       [DW_PTX_PARAM] = "ARGUMENTS"};
    const char *window = windows[require_space(e)];
    const dw_ptx_operand *operands = dw_operands(e, 2);
    dw_write(e, &operands[0], DW_PTX_PRED, "dw_rt_is_in_window(c, %s, DW_RT_%s)",
             dw_generic_address(e, &operands[1], DW_PTX_GENERIC), window);
}

const dw_instruction dw_move_instructions[] = {
    {"mov", emit_mov, NULL, 0},
    {"cvta", emit_cvta, NULL, 0},
    {"isspacep", emit_isspacep, NULL, 0},
    {0},
};
