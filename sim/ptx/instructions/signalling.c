#include "ptx/instructions/signalling.h"

#include "ptx/emit/translation.h"

const char *dw_read_u32(dw_emitter *e, const dw_ptx_operand *operand)
{
    return dw_read(e, operand, DW_PTX_U32);
}

void dw_require_target(dw_emitter *e, uint32_t sm)
{
    if (e->translation->module->sm < sm) {
        dw_refuse(e, "it needs sm_%u, and the PTX is for sm_%u", sm, e->translation->module->sm);
    }
}

void dw_refuse_unmodelled(dw_emitter *e, const char *const *modifiers)
{
    const uint32_t found = dw_take_choice(e, modifiers, UINT32_MAX);
    if (found != UINT32_MAX) {
        dw_refuse(e, "`.%s` is not modelled", modifiers[found]);
    }
}

dw_order dw_take_relaxed_or(dw_emitter *e, dw_order usual)
{
    const char *const orders[] = {usual == DW_ACQUIRE ? "acquire" : "release", "relaxed", NULL};
    return dw_take_choice(e, orders, 0) == 0 ? usual : DW_RELAXED;
}

dw_scope dw_take_mbarrier_scope(dw_emitter *e)
{
    static const char *const scopes[] = {"cta", "cluster", NULL};
    return (dw_scope)(DW_SCOPE_CTA + dw_take_choice(e, scopes, 0));
}

dw_ptx_space dw_take_shared_space(dw_emitter *e, bool may_be_remote)
{
    const dw_ptx_space space = dw_take_space(e);
    if (space != DW_PTX_GENERIC && space != DW_PTX_SHARED &&
        !(space == DW_PTX_SHARED_CLUSTER && may_be_remote)) {
        dw_refuse(e, "its address must be generic or in `.shared%s`", may_be_remote ? "" : "::cta");
    }
    return space;
}

dw_operation dw_take_reduction(dw_emitter *e)
{
    static const char *const names[] = {"add", "min", "max", "inc", "dec",
                                        "and", "or",  "xor", NULL};
    return (dw_operation)(DW_ADD + dw_require_choice(e, names));
}

void dw_require_fitting_type(dw_emitter *e, dw_operation operation, dw_ptx_type type)
{
    if ((operation >= DW_AND) != (dw_ptx_types[type].class == DW_PTX_IS_UNTYPED)) {
        dw_refuse(e, "that operation does not take `.%s`", dw_ptx_types[type].name);
    }
}

dw_ptx_operand dw_operands_before_policy(dw_emitter *e, uint32_t least, uint32_t most)
{
    const uint32_t policies = dw_take(e, "L2::cache_hint");
    const dw_ptx_operand *operands = dw_operands_between(e, least + policies, most + policies);
    dw_ptx_operand others = e->statement->operands;
    others.count -= policies;
    if (policies > 0) {
        (void)dw_read(e, &operands[others.count], DW_PTX_B64);
    }
    return others;
}

const char *dw_lone_address(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space)
{
    if (brackets->kind == DW_PTX_ADDRESS && brackets->count > 1) {
        dw_refuse(e, "its brackets must hold only an address");
    }
    return dw_address_in(e, brackets, space);
}

const char *dw_pointer_in(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space)
{
    return dw_format(e, "(void *)%s", dw_lone_address(e, brackets, space));
}

const char *dw_copy_destination(dw_emitter *e, const dw_ptx_operand *brackets, dw_ptx_space space)
{
    const char *address = dw_lone_address(e, brackets, space);
    return space == DW_PTX_SHARED
               ? dw_format(e, "dw_rt_own_destination(%s, %s)", dw_site_here(e), address)
               : address;
}
