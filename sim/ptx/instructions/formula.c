#include "ptx/instructions/formula.h"

enum { MOST_SOURCES = 4 };

const char *dw_value_in(dw_emitter *e, dw_ptx_type type, const char *bits)
{
    const dw_ptx_type_info *info = &dw_ptx_types[type];
    if (info->class == DW_PTX_IS_FLOAT) {
        return dw_format(e, "dw_rt_%s(%s)", info->name, bits);
    }
    return dw_is_signed(type) ? dw_format(e, "((int%u_t)%s)", info->bits, bits) : bits;
}

const char *dw_expand(dw_emitter *e, const dw_ptx_type *signature, const char *formula)
{
    const char *sources[1 + MOST_SOURCES] = {NULL};
    uint32_t count = 1;
    while (signature[count] != DW_PTX_NO_TYPE) {
        count++;
    }
    const dw_ptx_operand *operands = dw_operands(e, count);
    for (uint32_t i = 1; i < count; i++) {
        sources[i] = dw_read(e, &operands[i], signature[i]);
    }
    const char *text = "";
    for (const char *mark = strpbrk(formula, "$#@"); mark != NULL; mark = strpbrk(formula, "$#@")) {
        const uint32_t index = *mark == '@' ? 1 : (uint32_t)(mark[1] - '0');
        const char *term = *mark == '$'   ? sources[index]
                           : *mark == '#' ? dw_value_in(e, signature[index], sources[index])
                                          : dw_format(e, "%u", dw_ptx_types[signature[1]].bits);
        text = dw_format(e, "%s%.*s%s", text, (int)(mark - formula), formula, term);
        formula = mark + (*mark == '@' ? 1 : 2);
    }
    return dw_format(e, "%s%s", text, formula);
}

void dw_compute(dw_emitter *e, const dw_ptx_type *signature, const char *formula)
{
    const char *value = dw_expand(e, signature, formula);
    dw_write(e, e->statement->operands.items, signature[0], "%s", value);
}

void dw_compute_in(dw_emitter *e, dw_ptx_type type, const char *formula)
{
    dw_ptx_type signature[2 + MOST_SOURCES] = {type, type, type, type, type, type};
    int32_t last = 0;
    for (const char *at = strpbrk(formula, "$#"); at != NULL; at = strpbrk(at + 1, "$#")) {
        last = at[1] - '0' > last ? at[1] - '0' : last;
    }
    signature[last + 1] = DW_PTX_NO_TYPE;
    dw_compute(e, signature, formula);
}

void dw_emit_formula(dw_emitter *e, const void *formula)
{
    dw_compute_in(e, dw_take_type(e, UINT32_MAX), formula);
}

const char *dw_limited(dw_emitter *e, const char *source, bool clamps)
{
    return clamps ? dw_format(e, "(%s < 32 ? %s : 32)", source, source)
                  : dw_format(e, "(%s & 31)", source);
}

bool dw_take_clamp(dw_emitter *e)
{
    return dw_require_choice(e, (const char *const[]){"clamp", "wrap", NULL}) == 0;
}

const char *dw_saturated(dw_emitter *e, const char *value, uint32_t bits, bool is_signed)
{
    const uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    const long long top = most > INT64_MAX ? INT64_MAX : (long long)most;
    return dw_format(e, "dw_rt_clamp(%s, %lldll - %d, %lldll)", value, is_signed ? -top : 0,
                     is_signed, top);
}
