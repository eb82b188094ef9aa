/* PTX ISA: Comparison and Selection Instructions, Half Precision Comparison Instructions. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"

enum {
    SELECTABLE = DW_BIT_STRINGS | DW_INTEGERS | DW_HOST_FLOATS,
    COMPARABLE = SELECTABLE | DW_HALVES,
    UNSIGNED = DW_INTEGERS & ~DW_SIGNED_INTEGERS,
    ORDERED = DW_INTEGERS | DW_FLOATS
};

typedef struct relation {
    const char *name;
    uint32_t types;
    const char *test; /* of x and y */
} relation;

static const relation relations[] = {
    {"eq", COMPARABLE, "x == y"},
    {"ne", COMPARABLE & ~DW_FLOATS, "x != y"},
    {"ne", DW_FLOATS, "__builtin_islessgreater(x, y)"},
    {"lt", ORDERED, "x < y"},
    {"le", ORDERED, "x <= y"},
    {"gt", ORDERED, "x > y"},
    {"ge", ORDERED, "x >= y"},
    {"lo", UNSIGNED, "x < y"},
    {"ls", UNSIGNED, "x <= y"},
    {"hi", UNSIGNED, "x > y"},
    {"hs", UNSIGNED, "x >= y"},
    {"equ", DW_FLOATS, "!__builtin_islessgreater(x, y)"},
    {"neu", DW_FLOATS, "x != y"},
    {"ltu", DW_FLOATS, "!(x >= y)"},
    {"leu", DW_FLOATS, "!(x > y)"},
    {"gtu", DW_FLOATS, "!(x <= y)"},
    {"geu", DW_FLOATS, "!(x < y)"},
    {"num", DW_FLOATS, "!__builtin_isunordered(x, y)"},
    {"nan", DW_FLOATS, "__builtin_isunordered(x, y)"},
};

const char *dw_take_test(dw_emitter *e, dw_ptx_type type)
{
    for (size_t i = 0; i < sizeof relations / sizeof *relations; i++) {
        if (dw_take_for(e, relations[i].name, type, relations[i].types)) {
            return relations[i].test;
        }
    }
    dw_refuse(e, "it needs a comparison that suits a `.%s`", dw_ptx_types[type].name);
}

static dw_ptx_type element_of(dw_ptx_type type)
{
    return type == DW_PTX_F16X2 ? DW_PTX_F16 : type == DW_PTX_BF16X2 ? DW_PTX_BF16 : type;
}

static const char *compared_value(dw_emitter *e, dw_ptx_type type, const char *bits, bool flushes)
{
    return dw_value_in(e, type,
                       flushes ? dw_format(e, "dw_rt_flush_%s(%s)", dw_ptx_types[type].name, bits)
                               : bits);
}

/* Leaves each element's outcome in t0 and t1. Returns what combines one with the predicate. */
static const char *compare(dw_emitter *e, dw_ptx_type type, bool flushes)
{
    const char *test = dw_take_test(e, type);
    const uint32_t combines = dw_take_choice(e, (const char *const[]){"and", "or", "xor", NULL}, 3);
    const dw_ptx_operand *operands = dw_operands(e, combines < 3 ? 4 : 3);
    const char *a = dw_read(e, &operands[1], type);
    const char *b = dw_read(e, &operands[2], type);
    for (uint32_t i = 0; i < dw_ptx_types[type].elements; i++) {
        dw_emit(e, "_Bool t%u; {__auto_type x = %s; __auto_type y = %s; t%u = %s;}", i,
                compared_value(e, element_of(type), a, flushes),
                compared_value(e, element_of(type), b, flushes), i, test);
        a = dw_format(e, "%s >> 16", a);
        b = dw_format(e, "%s >> 16", b);
    }
    if (combines == 3) {
        return "";
    }
    dw_emit(e, "_Bool with = %s;", dw_read(e, &operands[3], DW_PTX_PRED));
    return dw_format(e, " %c with", "&|^"[combines]);
}

static void emit_setp(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, COMPARABLE);
    const char *with = compare(e, type, dw_take_for(e, "ftz", type, DW_FLUSHABLE));
    const dw_ptx_operand *result = e->statement->operands.items;
    const bool is_pair = result->kind == DW_PTX_PAIR;
    dw_write(e, is_pair ? result->items : result, DW_PTX_PRED, "t0%s", with);
    if (is_pair) {
        dw_write(e, &result->items[1], DW_PTX_PRED, "%s%s",
                 dw_ptx_types[type].elements == 2 ? "t1" : "!t0", with);
    }
}

static uint32_t truth_in(dw_ptx_type type)
{
    switch (element_of(type)) {
    case DW_PTX_F16: return 0x3C00;
    case DW_PTX_BF16: return 0x3F80;
    case DW_PTX_F32: return 0x3F800000;
    default: return UINT32_MAX;
    }
}

/* The types that set can compare for a result of this one. */
static uint32_t sources_for(dw_ptx_type result)
{
    const uint32_t single_halves = DW_PTX_SET(F16) | DW_PTX_SET(BF16);
    if (dw_ptx_types[result].elements == 2) {
        return 1U << result;
    }
    if (dw_is_among(result, DW_FLOATS)) {
        return result == DW_PTX_F32 ? SELECTABLE : SELECTABLE | DW_PTX_SET(F16) | 1U << result;
    }
    return dw_is_among(result, DW_WORDS) ? COMPARABLE : single_halves;
}

static void emit_set(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type result =
        dw_take_type(e, DW_WORDS | DW_PTX_SET(U16) | DW_PTX_SET(S16) | DW_PTX_SET(F32) | DW_HALVES);
    const dw_ptx_type type = dw_take_type(e, sources_for(result));
    const char *with =
        compare(e, type, result != DW_PTX_BF16 && dw_take_for(e, "ftz", type, DW_FLUSHABLE));
    const dw_ptx_operand *destination = e->statement->operands.items;
    const uint32_t truth = truth_in(result);
    if (dw_ptx_types[type].elements == 2) {
        dw_write(e, destination, result, "(t0%s ? %uu : 0) | (t1%s ? %uu : 0)", with,
                 truth & 0xFFFF, with, truth << 16);
    } else {
        dw_write(e, destination, result, "t0%s ? %uu : 0", with, truth);
    }
}

static void emit_selp(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, SELECTABLE);
    dw_compute(e, DW_SIGNATURE(type, type, type, DW_PTX_PRED), "$3 ? $1 : $2");
}

static void emit_slct(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, SELECTABLE);
    const dw_ptx_type chooser = dw_take_type(e, DW_PTX_SET(S32) | DW_PTX_SET(F32));
    const bool flushes = dw_take_for(e, "ftz", chooser, DW_FLUSHABLE);
    dw_compute(e, DW_SIGNATURE(type, type, type, chooser),
               dw_format(e, "%s >= 0 ? $1 : $2", compared_value(e, chooser, "$3", flushes)));
}

const dw_instruction dw_compare_instructions[] = {
    {"setp", emit_setp, NULL, 0},
    {"set", emit_set, NULL, 0},
    {"selp", emit_selp, NULL, 0},
    {"slct", emit_slct, NULL, 0},
    {0},
};
