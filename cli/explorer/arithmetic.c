/* The parameters of the dot-product view, from the rules that the emulator computes with. */
#include "parts.h"
#include "tensor/mma.h"
#include "tensor/mma_chains.h"
#include "tensor/wgmma.h"

#include <float.h>
#include <string.h>

enum { MEASURED_SM = 90 };

static void write_format(FILE *out, const dw_float_format *format)
{
    fprintf(out,
            ",\"width\":%u,\"fractionBits\":%u,\"minExponent\":%d,\"maxFinite\":\"%#x\","
            "\"hasInfinity\":%s",
            format->bits, format->fraction_bits, format->min_exponent, format->max_finite,
            truth(format->has_infinity));
}

void write_number_types(FILE *out)
{
    fputc('{', out);
    for (size_t type = 0; type <= DW_ELEMENT_F64; type++) {
        const dw_element_info *info = &dw_elements[type];
        fprintf(out, "%s\"%s\":{\"name\":\"%s\",\"bits\":%u,\"signed\":%s", comma(type), info->name,
                info->name, info->bits, truth(info->is_signed));
        if (info->format)
            write_format(out, info->format);
        if (type == DW_ELEMENT_F64) /* too wide for a dw_float_format */
            fprintf(out,
                    ",\"width\":64,\"fractionBits\":%d,\"minExponent\":%d,"
                    "\"maxFinite\":\"0x7fefffffffffffff\",\"hasInfinity\":true",
                    DBL_MANT_DIG - 1, DBL_MIN_EXP - 1);
        fputs("}\n", out);
    }
    fputc('}', out);
}

static void write_rules(FILE *out, const dw_product_rules *rules)
{
    static const char *const kinds[] = {[DW_SUM_FUSED] = "fused",
                                        [DW_SUM_WRAPPING] = "wrapping",
                                        [DW_SUM_SATURATING] = "saturating",
                                        [DW_SUM_AND_POPC] = "and",
                                        [DW_SUM_XOR_POPC] = "xor"};
    const dw_dot_rules *dot = rules->dot;
    fprintf(out, "\"kind\":\"%s\"", rules->widens_to_f16 ? "widened" : kinds[rules->kind]);
    if (dot)
        fprintf(out,
                ",\"block\":%u,\"keptBits\":%u,\"floor\":%d,\"rounding\":\"%s\",\"clearedBits\":%u",
                dot->block, dot->kept_bits, dot->exponent_floor,
                dot->rounding == DW_TOWARD_ZERO ? "rz" : "rn", dot->cleared_bits);
}

static const char *chain_rounding(dw_mma_modifier modifier)
{
    switch (modifier) {
    case DW_MMA_RZ: return "rz";
    case DW_MMA_RM: return "rm";
    case DW_MMA_RP: return "rp";
    default: return "rn";
    }
}

static void write_mma_sum(FILE *out, const dw_mma_info *info, uint32_t sm)
{
    if (dw_mma_is_chain(info)) {
        fprintf(out, "\"kind\":\"%s\",\"rounding\":\"%s\"",
                info->types[DW_MMA_A] == DW_ELEMENT_F64 ? "fma" : "added",
                chain_rounding(info->modifier));
        return;
    }
    const dw_product_rules rules = dw_mma_rules(info, sm);
    write_rules(out, &rules);
    if (rules.widens_to_f16) {
        uint8_t order[DW_DOT_MAX_LENGTH];
        dw_mma_widened_order(info, order);
        fputs(",\"order\":[", out);
        for (size_t k = 0; k < info->k; k++)
            fprintf(out, "%s%u", comma(k), order[k]);
        fputc(']', out);
    }
}

static void write_mma_sums(FILE *out, dw_mma_form form)
{
    static const uint32_t targets[] = {MEASURED_SM, 89, 86, 80, 75};
    const dw_mma_info *info = dw_mma_describe(form);
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        const uint32_t sm = targets[i];
        if (sm < info->min_sm || !dw_mma_is_modelled(form, sm))
            continue;
        fprintf(out, "%s{\"target\":\"sm_%u\",\"measured\":%s,", comma(i), sm,
                truth(sm == MEASURED_SM));
        write_mma_sum(out, info, sm);
        fputc('}', out);
    }
}

static bool has_type(const dw_layout *layout, dw_element type)
{
    return strcmp(layout->type, dw_elements[type].name) == 0;
}

static void write_wgmma_sum(FILE *out, dw_wgmma_form form, const dw_layout *d)
{
    const bool saturates = strstr(d->spelling, DW_MMA_SPELL_SATFINITE) != NULL;
    const dw_wgmma_variant variant = {form, d->n, saturates ? DW_WGMMA_SATFINITE : 0};
    const dw_product_rules rules = dw_wgmma_rules(&variant);
    fputs("{\"target\":\"sm_90a\",\"measured\":true,", out);
    write_rules(out, &rules);
    fputc('}', out);
}

void write_sums(FILE *out, const dw_layout *a, const dw_layout *b, const dw_layout *d)
{
    dw_mma_form mma;
    fputc('[', out);
    if (dw_mma_find(d->spelling, &mma)) {
        write_mma_sums(out, mma);
    } else {
        for (dw_wgmma_form form = DW_WGMMA_F16_F16; dw_wgmma_describe(form); form++) {
            const dw_wgmma_info *info = dw_wgmma_describe(form);
            if (has_type(a, info->a) && has_type(b, info->b) && has_type(d, info->d))
                write_wgmma_sum(out, form, d);
        }
    }
    fputc(']', out);
}
