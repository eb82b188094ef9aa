/* PTX ISA: Logic and Shift Instructions, prmt, and the integer instructions on bit fields. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"

enum {
    LOGICAL = DW_BIT_STRINGS | DW_PTX_SET(PRED),
    LONG_STRINGS = DW_PTX_SET(B32) | DW_PTX_SET(B64)
};

static void emit_shift(dw_emitter *e, const void *operation)
{
    const dw_ptx_type type = dw_take_type(e, UINT32_MAX);
    const dw_ptx_operand *count = &dw_operands(e, 3)[2];
    const char *shifted = dw_format(e, "#1 %s $2", (const char *)operation);
    if (count->kind != DW_PTX_INTEGER || count->bits >= dw_ptx_types[type].bits) {
        shifted = dw_format(e, "$2 < @ ? %s : %s", shifted, dw_is_signed(type) ? "-(#1 < 0)" : "0");
    }
    dw_compute(e, DW_SIGNATURE(type, type, DW_PTX_U32), shifted);
}

static void emit_shf(dw_emitter *e, const void *data)
{
    (void)data;
    const bool left = dw_require_choice(e, (const char *const[]){"l", "r", NULL}) == 0;
    const char *count = dw_limited(e, "$3", dw_take_clamp(e));
    dw_compute_in(e, dw_take_type(e, DW_PTX_SET(B32)),
                  dw_format(e, "((dw_b64)$2 << 32 | $1) >> (%s%s)", left ? "32 - " : "", count));
}

/* The union of the table's rows that give 1. The C compiler simplifies it. */
static const char *look_up(dw_emitter *e, const dw_ptx_operand *operands)
{
    const uint64_t table = dw_immediate(e, &operands[4], 255);
    dw_emit(e, "dw_b32 x = %s, y = %s, z = %s;", dw_read(e, &operands[1], DW_PTX_B32),
            dw_read(e, &operands[2], DW_PTX_B32), dw_read(e, &operands[3], DW_PTX_B32));
    const char *rows = "0";
    for (uint32_t row = 0; row < 8; row++) {
        if ((table >> row & 1) != 0) {
            rows = dw_format(e, "%s | %sx & %sy & %sz", rows, row & 4 ? "" : "~",
                             row & 2 ? "" : "~", row & 1 ? "" : "~");
        }
    }
    return rows;
}

static void emit_lop3(dw_emitter *e, const void *data)
{
    (void)data;
    const uint32_t combines = dw_take_choice(e, (const char *const[]){"and", "or", NULL}, 2);
    const dw_ptx_type type = dw_take_type(e, DW_PTX_SET(B32));
    const dw_ptx_operand *operands = dw_operands(e, combines < 2 ? 6 : 5);
    const char *value = look_up(e, operands);
    if (combines == 2) {
        dw_write(e, operands, type, "%s", value);
        return;
    }
    if (operands->kind != DW_PTX_PAIR) {
        dw_refuse(e, "its destination must be a register and a predicate, as in `d|p`");
    }
    dw_write(e, &operands->items[0], type, "%s", value);
    dw_write(e, &operands->items[1], DW_PTX_PRED, "((%s) != 0) %c %s", value, "&|"[combines],
             dw_read(e, &operands[5], DW_PTX_PRED));
}

static void emit_prmt(dw_emitter *e, const void *data)
{
    static const char *const modes[] = {"f4e", "b4e", "rc8", "ecl", "ecr", "rc16", NULL};
    /* For each mode, the four selectors that it has in the generic form. */
    static const unsigned long long selectors[] = {0x6543543243213210, 0x0123701267015670,
                                                   0x3333222211110000, 0x3333322232113210,
                                                   0x3210221011100000, 0x3232101032321010};
    (void)data;
    const uint32_t mode = dw_take_choice(e, modes, UINT32_MAX);
    const char *selector =
        mode == UINT32_MAX ? "$3" : dw_format(e, "0x%llxull >> 16 * ($3 & 3)", selectors[mode]);
    dw_compute_in(e, dw_take_type(e, DW_PTX_SET(B32)),
                  dw_format(e, "dw_rt_permute($1, $2, %s)", selector));
}

static void emit_count(dw_emitter *e, const void *formula)
{
    dw_compute(e, DW_SIGNATURE(DW_PTX_U32, dw_take_type(e, LONG_STRINGS)), formula);
}

static void emit_bfind(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, DW_WORDS_OR_MORE);
    const char *bits = dw_is_signed(type) ? "(#1 < 0 ? ~$1 : $1)" : "$1";
    dw_compute(e, DW_SIGNATURE(DW_PTX_U32, type),
               dw_format(e, "%s == 0 ? -1 : %s __builtin_clzll(%s)", bits,
                         dw_take(e, "shiftamt") ? "@ - 64 +" : "63 -", bits));
}

/* The ISA takes the low byte of a start and a length. An H200 does so only in the 32-bit forms. */
static const char *field_mask(dw_ptx_type type)
{
    return dw_ptx_types[type].bits == 32 ? " & 255" : "";
}

static void emit_bfe(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, DW_WORDS_OR_MORE);
    dw_compute(e, DW_SIGNATURE(type, type, DW_PTX_U32, DW_PTX_U32),
               dw_format(e, "dw_rt_extract(#1, $2%s, $3%s, %d)", field_mask(type), field_mask(type),
                         dw_is_signed(type)));
}

static void emit_bfi(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, LONG_STRINGS);
    dw_compute(
        e, DW_SIGNATURE(type, type, type, DW_PTX_U32, DW_PTX_U32),
        dw_format(e, "dw_rt_insert($1, $2, $3%s, $4%s)", field_mask(type), field_mask(type)));
}

static void emit_szext(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = dw_take_type(e, DW_WORDS);
    dw_compute_in(e, type,
                  dw_format(e, "dw_rt_extend($1, %s, %d)", dw_limited(e, "$2", dw_take_clamp(e)),
                            dw_is_signed(type)));
}

static void emit_bmsk(dw_emitter *e, const void *data)
{
    (void)data;
    const bool clamps = dw_take_clamp(e);
    dw_compute_in(e, dw_take_type(e, DW_PTX_SET(B32)),
                  dw_format(e, "((1ull << %s) - 1) << %s", dw_limited(e, "$2", clamps),
                            dw_limited(e, "$1", clamps)));
}

const dw_instruction dw_bits_instructions[] = {
    {"and", dw_emit_formula, "$1 & $2", LOGICAL},
    {"or", dw_emit_formula, "$1 | $2", LOGICAL},
    {"xor", dw_emit_formula, "$1 ^ $2", LOGICAL},
    {"not", dw_emit_formula, "~$1", DW_BIT_STRINGS},
    {"not", dw_emit_formula, "!$1", DW_PTX_SET(PRED)},
    {"cnot", dw_emit_formula, "!$1", DW_BIT_STRINGS},
    {"lop3", emit_lop3, NULL, 0},
    {"shf", emit_shf, NULL, 0},
    {"shl", emit_shift, "<<", DW_BIT_STRINGS},
    {"shr", emit_shift, ">>", DW_BIT_STRINGS | DW_INTEGERS},
    {"prmt", emit_prmt, NULL, 0},
    {"popc", emit_count, "__builtin_popcountll($1)", 0},
    {"clz", emit_count, "$1 == 0 ? @ : @ - 64 + __builtin_clzll($1)", 0},
    {"bfind", emit_bfind, NULL, 0},
    {"fns", dw_emit_formula, "dw_rt_find_nth($1, $2, $3)", DW_PTX_SET(B32)},
    {"brev", dw_emit_formula, "dw_rt_reverse($1) >> (64 - @)", LONG_STRINGS},
    {"bfe", emit_bfe, NULL, 0},
    {"bfi", emit_bfi, NULL, 0},
    {"szext", emit_szext, NULL, 0},
    {"bmsk", emit_bmsk, NULL, 0},
    {0},
};
