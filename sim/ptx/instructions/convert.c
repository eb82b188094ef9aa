/* PTX ISA: cvt, cvt.pack. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"
#include "ptx/runtime/floats.h"

#include <drywarp/types.h>

enum {
    INTEGERS = DW_INTEGERS | DW_PTX_SET(U8) | DW_PTX_SET(S8),
    SHORT_FLOATS = DW_PTX_SET(F16) | DW_PTX_SET(BF16),
    NUMBERS = INTEGERS | DW_HOST_FLOATS | SHORT_FLOATS,
    FP8_PAIRS = DW_PTX_SET(E4M3X2) | DW_PTX_SET(E5M2X2),
    ALL_TYPES = NUMBERS | DW_HALVES | FP8_PAIRS | DW_PTX_SET(TF32)
};

static const char *const roundings[] = {"rn", "rz", "rm", "rp", NULL};
static const char *const integer_roundings[] = {"rni", "rzi", "rmi", "rpi", NULL};
static const char *const rounding_functions[] = {"rint", "trunc", "floor", "ceil"};

/* The conversions that the C API has too. */
static const struct {
    dw_ptx_type to, from;
    dw_cvt_form form;
} tensor_forms[] = {
    {DW_PTX_F16, DW_PTX_F32, DW_CVT_F16_F32},
    {DW_PTX_BF16, DW_PTX_F32, DW_CVT_BF16_F32},
    {DW_PTX_F16X2, DW_PTX_F32, DW_CVT_F16X2_F32},
    {DW_PTX_BF16X2, DW_PTX_F32, DW_CVT_BF16X2_F32},
    {DW_PTX_TF32, DW_PTX_F32, DW_CVT_TF32_F32},
    {DW_PTX_E4M3X2, DW_PTX_F32, DW_CVT_E4M3X2_F32},
    {DW_PTX_E5M2X2, DW_PTX_F32, DW_CVT_E5M2X2_F32},
    {DW_PTX_E4M3X2, DW_PTX_F16X2, DW_CVT_E4M3X2_F16X2},
    {DW_PTX_E5M2X2, DW_PTX_F16X2, DW_CVT_E5M2X2_F16X2},
    {DW_PTX_F16X2, DW_PTX_E4M3X2, DW_CVT_F16X2_E4M3X2},
    {DW_PTX_F16X2, DW_PTX_E5M2X2, DW_CVT_F16X2_E5M2X2},
};

static dw_cvt_form tensor_form(dw_emitter *e, dw_ptx_type to, dw_ptx_type from)
{
    for (size_t i = 0; i < sizeof tensor_forms / sizeof *tensor_forms; i++) {
        if (tensor_forms[i].to == to && tensor_forms[i].from == from) {
            return tensor_forms[i].form;
        }
    }
    dw_refuse(e, "there is no such conversion between these types");
}

static uint32_t take_tensor_rounding(dw_emitter *e, dw_ptx_type to, dw_ptx_type from)
{
    if (from == DW_PTX_F32 && !dw_is_among(to, FP8_PAIRS) && dw_take(e, "rz")) {
        return DW_CVT_RZ;
    }
    dw_require(e, "rn");
    return 0;
}

/* Kernels narrow whole tiles like this, so it is done in line. */
static const char *nearest_halves(dw_emitter *e, dw_ptx_type to)
{
    const char *name = dw_is_among(to, DW_F16_TYPES) ? "f16" : "bf16";
    return dw_ptx_types[to].elements == 1
               ? dw_format(e, "dw_rt_nearest_%s($1)", name)
               : dw_format(e, "dw_rt_nearest_%s($1) << 16 | dw_rt_nearest_%s($2)", name, name);
}

static void convert_for_tensors(dw_emitter *e, dw_ptx_type to, dw_ptx_type from, uint32_t modifiers)
{
    dw_cvt_form form = tensor_form(e, to, from);
    if (to == DW_PTX_TF32 && !(modifiers & DW_CVT_RELU) && dw_take(e, "rna")) {
        form = DW_CVT_RNA_TF32_F32;
    } else {
        modifiers |= take_tensor_rounding(e, to, from);
    }
    if (form == DW_CVT_TF32_F32 && (modifiers & DW_CVT_SATFINITE)) {
        dw_refuse(e, "up to sm_90a, `.satfinite` goes only with `.rna` there");
    }
    if (dw_is_among(to, FP8_PAIRS) && !(modifiers & DW_CVT_SATFINITE)) {
        dw_refuse(e, "it needs `.satfinite`");
    }
    const bool packs = from == DW_PTX_F32 && dw_ptx_types[to].elements == 2;
    dw_compute(e, DW_SIGNATURE(to, from, packs ? from : DW_PTX_NO_TYPE),
               packs && modifiers == 0 ? nearest_halves(e, to)
                                       : dw_format(e, "dw_rt_cvt(%d, %u, $1, %s)", form, modifiers,
                                                   packs ? "$2" : "0"));
}

static const char *between_integers(dw_emitter *e, dw_ptx_type to, dw_ptx_type from)
{
    const bool always_fits =
        dw_is_signed(to) >= dw_is_signed(from) &&
        dw_ptx_types[to].bits - dw_is_signed(to) >= dw_ptx_types[from].bits - dw_is_signed(from);
    if (always_fits || !dw_take(e, "sat")) {
        return "#1";
    }
    return dw_saturated(e, from == DW_PTX_U64 ? "$1 >> 63 ? -1ull >> 1 : $1" : "#1",
                        dw_ptx_types[to].bits, dw_is_signed(to));
}

static const char *float_to_integer(dw_emitter *e, dw_ptx_type to, dw_ptx_type from, uint32_t flags)
{
    const uint32_t bits = dw_ptx_types[to].bits;
    const bool nan_is_zero = from != DW_PTX_F64 && bits < 64;
    (void)dw_take_for(e, "sat", from, ~DW_PTX_SET(BF16)); /* which it does anyway */
    return dw_format(e, "dw_rt_to_integer(__builtin_%s(%s), %u, %d, %lluull)",
                     rounding_functions[dw_require_choice(e, integer_roundings)],
                     flags & DW_RT_FTZ ? "dw_rt_f32(dw_rt_flush_f32($1))" : "#1", bits,
                     dw_is_signed(to), nan_is_zero ? 0 : 1ULL << (bits - 1));
}

static const char *integer_to_float(dw_emitter *e, dw_ptx_type to, dw_ptx_type from, uint32_t flags)
{
    flags |= dw_require_choice(e, roundings);
    if ((flags & ~(uint32_t)DW_RT_FTZ) == 0 && dw_is_among(to, DW_HOST_FLOATS)) {
        return dw_format(e, "dw_rt_bits_%s(#1)", dw_ptx_types[to].name);
    }
    return dw_format(e, "dw_rt_from_integer(%d, %u, #1, %d)", to, flags, dw_is_signed(from));
}

static uint32_t take_float_rounding(dw_emitter *e, dw_ptx_type to, dw_ptx_type from)
{
    if (to == from) {
        const uint32_t rounding = dw_take_choice(e, integer_roundings, UINT32_MAX);
        return rounding == UINT32_MAX ? 0 : rounding | DW_RT_INTEGRAL;
    }
    if (dw_ptx_types[to].bits < dw_ptx_types[from].bits) {
        return dw_require_choice(e, roundings);
    }
    const bool has_bf16 = to == DW_PTX_BF16 || from == DW_PTX_BF16;
    return has_bf16 ? dw_take_choice(e, roundings, DW_RT_RN) : 0;
}

static const char *between_floats(dw_emitter *e, dw_ptx_type to, dw_ptx_type from, uint32_t flags)
{
    flags |= take_float_rounding(e, to, from);
    if (flags == 0 && to == from && dw_is_among(to, DW_HOST_FLOATS)) {
        return "$1";
    }
    if (flags == 0 && to == DW_PTX_F32 && from == DW_PTX_BF16) {
        return "(dw_b32)$1 << 16";
    }
    if (flags == 0 && from == DW_PTX_F32 && dw_is_among(to, SHORT_FLOATS)) {
        return nearest_halves(e, to);
    }
    if (flags == DW_RT_SAT && to == DW_PTX_F32 && from == DW_PTX_F32) {
        return "#1 >= 1 ? 0x3F800000 : #1 > 0 ? $1 : 0";
    }
    const char *call = dw_format(e, "dw_rt_between_floats(%d, %d, %u, $1)", to, from, flags);
    if (flags == 0 && dw_is_among(to, DW_HOST_FLOATS)) {
        return dw_format(e, "#1 == #1 ? dw_rt_bits_%s(#1) : %s", dw_ptx_types[to].name, call);
    }
    return call;
}

static const char *between_numbers(dw_emitter *e, dw_ptx_type to, dw_ptx_type from)
{
    const bool has_f32 = to == DW_PTX_F32 || from == DW_PTX_F32;
    uint32_t flags = has_f32 && dw_take(e, "ftz") ? DW_RT_FTZ : 0;
    if (dw_is_among(to, INTEGERS)) {
        return dw_is_among(from, INTEGERS) ? between_integers(e, to, from)
                                           : float_to_integer(e, to, from, flags);
    }
    flags |= to != DW_PTX_BF16 && from != DW_PTX_BF16 && dw_take(e, "sat") ? DW_RT_SAT : 0;
    return dw_is_among(from, INTEGERS) ? integer_to_float(e, to, from, flags)
                                       : between_floats(e, to, from, flags);
}

static void emit_cvt(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type to = dw_take_type(e, ALL_TYPES);
    const dw_ptx_type from = dw_take_type(e, ALL_TYPES);
    const uint32_t modifiers =
        (dw_take(e, "relu") ? DW_CVT_RELU : 0U) |
        (dw_take_for(e, "satfinite", from, ~(uint32_t)FP8_PAIRS) ? DW_CVT_SATFINITE : 0U);
    if (modifiers != 0 || !dw_is_among(to, NUMBERS) || !dw_is_among(from, NUMBERS)) {
        convert_for_tensors(e, to, from, modifiers);
    } else {
        dw_compute(e, DW_SIGNATURE(to, from), between_numbers(e, to, from));
    }
}

static void emit_pack(dw_emitter *e, const void *data)
{
    static const char *const types[] = {"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16", NULL};
    (void)data;
    dw_require(e, "sat");
    const uint32_t type = dw_require_choice(e, types);
    const uint32_t bits = 2U << type / 2;
    (void)dw_take_type(e, DW_PTX_SET(S32));
    if (bits < 16) {
        (void)dw_take_type(e, DW_PTX_SET(B32));
    }
    const uint32_t mask = (1U << bits) - 1;
    dw_compute_in(e, DW_PTX_S32,
                  dw_format(e, "((dw_b64)%s << %u | %s & %u) << %u | %s & %u",
                            bits < 16 ? "$3" : "0", bits, dw_saturated(e, "#1", bits, type % 2),
                            mask, bits, dw_saturated(e, "#2", bits, type % 2), mask));
}

const dw_instruction dw_convert_instructions[] = {
    {"cvt", emit_cvt, NULL, 0},
    {"cvt.pack", emit_pack, NULL, 0},
    {0},
};
