/* PTX ISA: Video Instructions.
 *
 * Each takes numbers x and y from parts of its sources, makes a number t of them, and works t into
 * a result d that starts as the third source. The SIMD forms do so for each of their lanes.
 *
 * With `.min`, `.max`, a part of a destination, and `.sat` of an unsigned result or of a shift, the
 * scalar forms do not do on an H200 what the ISA says. Those are refused. */
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"

typedef struct video_operation {
    uint32_t lanes;
    const char *formula; /* NULL for a comparison */
    bool shifts;
} video_operation;

typedef struct video {
    const char *formula;
    bool is_signed[3]; /* the destination and the first two sources */
    bool saturates;
    bool accumulates;
} video;

/* Bits of the second source followed by the first. */
typedef struct field {
    uint32_t start, width;
} field;

static dw_ptx_operand whole(const dw_ptx_operand *operand)
{
    dw_ptx_operand copy = *operand;
    copy.kind = copy.kind == DW_PTX_PART ? DW_PTX_SYMBOL : copy.kind;
    return copy;
}

static _Noreturn void refuse_selector(dw_emitter *e, const dw_ptx_operand *operand)
{
    dw_refuse(e, "the selector `.%.20s` is not supported there", operand->name);
}

/* Of a scalar instruction's operand. */
static field selected_field(dw_emitter *e, const dw_ptx_operand *operand, uint32_t first_bit)
{
    if (operand->kind != DW_PTX_PART) {
        return (field){first_bit, 32};
    }
    const uint32_t width = operand->name[0] == 'b' ? 8 : 16;
    const uint32_t index = (uint32_t)(operand->name[1] - '0');
    if (operand->name[2] != '\0' || index >= 32 / width) {
        refuse_selector(e, operand);
    }
    return (field){first_bit + index * width, width};
}

/* The digits of a SIMD selector, each below `limit`; NULL if the operand has none. */
static const char *selected_digits(dw_emitter *e, const dw_ptx_operand *operand, uint32_t lanes,
                                   uint32_t limit)
{
    if (operand->kind != DW_PTX_PART) {
        return NULL;
    }
    for (const char *digit = operand->name + 1; *digit != '\0'; digit++) {
        if (operand->name[0] != (lanes == 4 ? 'b' : 'h') || (uint32_t)(*digit - '0') >= limit) {
            refuse_selector(e, operand);
        }
    }
    return operand->name + 1;
}

static field lane_field(dw_emitter *e, const dw_ptx_operand *operand, uint32_t lanes, uint32_t lane,
                        uint32_t first_bit)
{
    const uint32_t width = 32 / lanes;
    const char *digits = selected_digits(e, operand, lanes, 2 * lanes);
    if (digits == NULL) {
        return (field){first_bit + lane * width, width};
    }
    if (strlen(digits) != lanes) {
        refuse_selector(e, operand);
    }
    return (field){(uint32_t)(digits[lanes - 1 - lane] - '0') * width, width};
}

static void emit_lane(dw_emitter *e, const video *form, field d, field a, field b)
{
    dw_emit(e, "x = dw_rt_extend(both >> %u, %u, %d); y = dw_rt_extend(both >> %u, %u, %d);",
            a.start, a.width, form->is_signed[1], b.start, b.width, form->is_signed[2]);
    dw_emit(e, "t = %s;", form->formula);
    if (form->saturates) {
        dw_emit(e, "t = %s;", dw_saturated(e, "t", d.width, form->is_signed[0]));
    }
    if (form->accumulates) {
        dw_emit(e, "d += t;");
    } else {
        dw_emit(e, "d = dw_rt_insert(t, d, %u, %u);", d.start, d.width);
    }
}

static void emit_lanes(dw_emitter *e, const video *form, uint32_t lanes,
                       const dw_ptx_operand *operands)
{
    if (lanes == 1) {
        emit_lane(e, form, (field){0, 32}, selected_field(e, &operands[1], 0),
                  selected_field(e, &operands[2], 32));
        return;
    }
    const char *mask = selected_digits(e, &operands[0], lanes, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (mask == NULL || strchr(mask, '0' + (int)lane) != NULL) {
            emit_lane(e, form, (field){lane * 32 / lanes, 32 / lanes},
                      lane_field(e, &operands[1], lanes, lane, 0),
                      lane_field(e, &operands[2], lanes, lane, 32));
        }
    }
}

static video take_form(dw_emitter *e, const video_operation *operation)
{
    video form = {.formula = operation->formula};
    for (uint32_t i = form.formula == NULL; i < 3; i++) {
        const uint32_t types = operation->shifts && i == 2 ? DW_PTX_SET(U32) : DW_WORDS;
        form.is_signed[i] = dw_is_signed(dw_take_type(e, types));
    }
    const bool is_sound = operation->lanes > 1 || (form.is_signed[0] && !operation->shifts);
    form.saturates = form.formula != NULL && is_sound && dw_take(e, "sat");
    if (form.formula == NULL) {
        form.formula = dw_take_test(e, DW_PTX_S32);
    } else if (operation->shifts) {
        form.formula = dw_format(e, "%s %s", form.formula, dw_limited(e, "y", dw_take_clamp(e)));
    }
    form.accumulates = (operation->lanes == 1 || !form.saturates) && dw_take(e, "add");
    return form;
}

static void emit_video(dw_emitter *e, const void *data)
{
    const video_operation *operation = data;
    const video form = take_form(e, operation);
    const bool has_third = operation->lanes > 1 || form.accumulates;
    const dw_ptx_operand *operands = dw_operands_between(e, has_third ? 4 : 3, 4);
    if (operation->lanes == 1 && operands->kind == DW_PTX_PART) {
        refuse_selector(e, operands);
    }
    if (dw_peek_modifier(e) == NULL) {
        (void)dw_operands(e, has_third ? 4 : 3);
    }
    const dw_ptx_operand registers[] = {whole(&operands[0]), whole(&operands[1]),
                                        whole(&operands[2])};
    dw_emit(e, "int64_t x, y, t; dw_b64 both = (dw_b64)%s << 32 | %s; dw_b32 d = %s;",
            dw_read(e, &registers[2], DW_PTX_B32), dw_read(e, &registers[1], DW_PTX_B32),
            has_third ? dw_read(e, &operands[3], DW_PTX_B32) : "0");
    emit_lanes(e, &form, operation->lanes, operands);
    dw_write(e, &registers[0], DW_PTX_B32, "d");
}

/* clang-format off */
#define ROW(name, lanes, formula) {name, emit_video, &(const video_operation){lanes, formula, 0}, 0}
#define SIMD_ROWS(name, formula) ROW(name "2", 2, formula), ROW(name "4", 4, formula)
#define ALL_ROWS(name, formula) ROW(name, 1, formula), SIMD_ROWS(name, formula)
/* clang-format on */

const dw_instruction dw_video_instructions[] = {
    ALL_ROWS("vadd", "x + y"),
    ALL_ROWS("vsub", "x - y"),
    ALL_ROWS("vabsdiff", "x < y ? y - x : x - y"),
    ALL_ROWS("vmin", "x < y ? x : y"),
    ALL_ROWS("vmax", "x > y ? x : y"),
    ALL_ROWS("vset", NULL),
    SIMD_ROWS("vavrg", "(x + y + (x + y >= 0)) >> 1"),
    {"vshl", emit_video, &(const video_operation){1, "(dw_b64)x <<", true}, 0},
    {"vshr", emit_video, &(const video_operation){1, "x >>", true}, 0},
    {0},
};
