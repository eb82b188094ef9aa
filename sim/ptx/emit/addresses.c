/* PTX ISA: Addresses as Operands, Generic Addressing. */
#include "ptx/emit/storage.h"

static const dw_ptx_operand *first_in(dw_emitter *e, const dw_ptx_operand *brackets)
{
    if (brackets->kind != DW_PTX_ADDRESS || brackets->count == 0) {
        dw_refuse(e, "an operand must be an address in brackets");
    }
    return brackets->items;
}

static bool is_variable(const dw_ptx_operand *operand)
{
    return operand->kind == DW_PTX_SYMBOL && operand->symbol->kind == DW_PTX_VARIABLE &&
           !dw_ptx_is_register(operand);
}

static bool is_shared(dw_ptx_space space)
{
    return space == DW_PTX_SHARED || space == DW_PTX_SHARED_CLUSTER;
}

/* A function's parameter is in local memory too. */
static bool lies_in(const dw_ptx_symbol *variable, dw_ptx_space space)
{
    return space == DW_PTX_GENERIC ||
           variable->space == (is_shared(space) ? DW_PTX_SHARED : space) ||
           (space == DW_PTX_LOCAL && dw_is_in_frame(variable));
}

const char *dw_address_within(dw_emitter *e, const dw_ptx_operand *address, dw_ptx_space space)
{
    if (address->kind == DW_PTX_ADDRESS && address->count == 1) {
        address = address->items;
    }
    if (is_variable(address) && !lies_in(address->symbol, space)) {
        dw_refuse(e, "`%.100s` is in another state space", address->symbol->name);
    }
    const bool narrow =
        dw_ptx_is_register(address) && dw_ptx_types[address->symbol->type].bits == 32;
    return dw_read(e, address, narrow ? DW_PTX_U32 : DW_PTX_U64);
}

const char *dw_generic_address(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_space space)
{
    if (space == DW_PTX_GENERIC && is_variable(operand)) {
        space = operand->symbol->space;
    }
    if (is_shared(space)) {
        return dw_format(e, "(c->shared_window + (int32_t)%s)",
                         dw_address_within(e, operand, space));
    }
    const char *address = dw_address_within(e, operand, space);
    switch (space) {
    case DW_PTX_LOCAL: return dw_format(e, "(c->local_window + (dw_b32)%s)", address);
    case DW_PTX_PARAM: return dw_format(e, "dw_rt_from_param(c, %s)", address);
    case DW_PTX_CONST: return dw_format(e, "dw_rt_from_constant(%s)", address);
    default: return address;
    }
}

const char *dw_address_from_generic(dw_emitter *e, const char *generic, dw_ptx_space space)
{
    switch (space) {
    case DW_PTX_SHARED:
    case DW_PTX_SHARED_CLUSTER: return dw_format(e, "dw_rt_to_shared(c, %s)", generic);
    case DW_PTX_LOCAL: return dw_format(e, "%s - c->local_window", generic);
    case DW_PTX_PARAM: return dw_format(e, "%s - (dw_b64)c->args", generic);
    default: return generic;
    }
}

const char *dw_address_in(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space)
{
    const dw_ptx_operand *base = first_in(e, brackets);
    return is_shared(space) ? dw_format(e, "dw_address_of_integer((dw_b32)%s)",
                                        dw_address_within(e, base, space))
                            : dw_format(e, "dw_address_of_pointer((void *)(dw_b64)%s)",
                                        dw_generic_address(e, base, space));
}

const char *dw_known_bytes(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space,
                           uint32_t bytes, bool writes)
{
    const dw_ptx_operand *base = first_in(e, brackets);
    const dw_ptx_symbol *variable = base->symbol;
    if (!is_variable(base) || base->negated || brackets->count > 1 || !lies_in(variable, space) ||
        variable->space == DW_PTX_GLOBAL || variable->space == DW_PTX_SHARED) {
        return NULL;
    }
    if (writes && !dw_is_in_frame(variable)) {
        dw_refuse(e, "`%.100s` is read-only", variable->name);
    }
    const bool is_aligned =
        variable->space == DW_PTX_PARAM || (variable->alignment | base->bits) % bytes == 0;
    if (!is_aligned || base->bits > variable->bytes || bytes > variable->bytes - base->bits) {
        return NULL;
    }
    return dw_format(e, "(%s + %llu)",
                     variable->space == DW_PTX_CONST ? dw_symbol_address(e, variable)
                                                     : dw_symbol_bytes(e, variable),
                     (unsigned long long)base->bits);
}
