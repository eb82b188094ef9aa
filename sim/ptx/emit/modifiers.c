#include "ptx/emit/emitter.h"

static const char *untaken(const dw_emitter *e, uint32_t index)
{
    return (e->taken >> index & 1) == 0 ? e->statement->modifiers[index] : "";
}

uint32_t dw_take_choice(dw_emitter *e, const char *const *choices, uint32_t absent)
{
    for (uint32_t i = 0; i < e->statement->modifier_count; i++) {
        for (uint32_t choice = 0; choices[choice] != NULL && *untaken(e, i) != '\0'; choice++) {
            if (strcmp(untaken(e, i), choices[choice]) == 0) {
                e->taken |= 1U << i;
                return choice;
            }
        }
    }
    return absent;
}

uint32_t dw_require_choice(dw_emitter *e, const char *const *choices)
{
    const uint32_t choice = dw_take_choice(e, choices, UINT32_MAX);
    if (choice == UINT32_MAX) {
        dw_refuse(e, "it needs %s`.%s`", choices[1] != NULL ? "a modifier such as " : "",
                  choices[0]);
    }
    return choice;
}

bool dw_take(dw_emitter *e, const char *modifier)
{
    return dw_take_choice(e, (const char *const[]){modifier, NULL}, 1) == 0;
}

void dw_require(dw_emitter *e, const char *modifier)
{
    (void)dw_require_choice(e, (const char *const[]){modifier, NULL});
}

dw_ptx_type dw_take_type(dw_emitter *e, uint32_t types)
{
    for (uint32_t i = 0; i < e->statement->modifier_count; i++) {
        const dw_ptx_type type = dw_ptx_type_named(untaken(e, i), strlen(untaken(e, i)));
        if (type == DW_PTX_NO_TYPE) {
            continue;
        }
        if ((types >> type & 1) == 0) {
            dw_refuse(e, "the type `.%s` is not supported there", dw_ptx_types[type].name);
        }
        e->taken |= 1U << i;
        return type;
    }
    dw_refuse(e, "it lacks a supported type");
}

dw_ptx_space dw_take_space(dw_emitter *e)
{
    for (uint32_t i = 0; i < e->statement->modifier_count; i++) {
        const dw_ptx_space space = dw_ptx_space_named(untaken(e, i), strlen(untaken(e, i)));
        if (space != DW_PTX_GENERIC && space != DW_PTX_REG) {
            e->taken |= 1U << i;
            return space;
        }
    }
    return DW_PTX_GENERIC;
}

const char *dw_peek_modifier(const dw_emitter *e)
{
    for (uint32_t i = 0; i < e->statement->modifier_count; i++) {
        if (*untaken(e, i) != '\0') {
            return untaken(e, i);
        }
    }
    return NULL;
}
