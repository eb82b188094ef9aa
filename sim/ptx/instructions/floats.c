/* PTX ISA: Floating Point Instructions, Half Precision Floating Point Instructions.
 *
 * f32 and f64 that round to nearest use the host's arithmetic, which the engine has put in its
 * default state. All else calls dw_rt_float. */
#include "ptx/runtime/floats.h"
#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/formula.h"

typedef struct operation {
    dw_rt_operation code;
    uint32_t sources;
    const char *on_host; /* of the values x, y and z */
} operation;

static const char *const roundings[] = {"rn", "rz", "rm", "rp", NULL};

static const char *library_call(dw_emitter *e, const operation *op, dw_ptx_type type,
                                uint32_t flags)
{
    return dw_format(e, "dw_rt_float(%d, %d, %u, $1, %s, %s)", op->code, type, flags,
                     op->sources > 1 ? "$2" : "0", op->sources > 2 ? "$3" : "0");
}

static void compute_on_host(dw_emitter *e, const operation *op, dw_ptx_type type, uint32_t flags)
{
    dw_ptx_type signature[] = {type, type, type, type, type};
    signature[op->sources + 1] = DW_PTX_NO_TYPE;
    const char *name = dw_ptx_types[type].name;
    const char *formula = "";
    for (uint32_t i = 0; i < op->sources; i++) {
        formula = dw_format(e, "%s%c = dw_rt_%s(%s($%u)), ", formula, "xyz"[i], name,
                            flags & DW_RT_FTZ ? "dw_rt_flush_f32" : "", i + 1);
    }
    formula =
        dw_format(e, "%s %sv = %s;", type == DW_PTX_F32 ? "float" : "double", formula, op->on_host);
    dw_emit(e, "%s", dw_expand(e, signature, formula));
    if (type == DW_PTX_F32 && flags == 0) {
        dw_write(e, e->statement->operands.items, type, "dw_rt_result_f32(v)");
        return;
    }
    dw_compute(e, signature,
               dw_format(e, "%s ? dw_rt_bits_%s(v) : %s",
                         flags == 0 ? "v == v" : "dw_rt_needs_no_flush(v)", name,
                         library_call(e, op, type, flags)));
}

static void compute(dw_emitter *e, const operation *op, dw_ptx_type type, uint32_t flags)
{
    enum { INLINED_BYTES = 80 };
    static const char *const calls[] = {[DW_RT_ADD] = "dw_rt_add_f32($1, $2)",
                                        [DW_RT_SUB] = "dw_rt_sub_f32($1, $2)",
                                        [DW_RT_MUL] = "dw_rt_mul_f32($1, $2)",
                                        [DW_RT_FMA] = "dw_rt_fma_f32($1, $2, $3)"};
    if (type == DW_PTX_F32 && flags == 0 && op->code <= DW_RT_FMA) {
        dw_compute_in(e, type, calls[op->code]);
        e->translation->inlined_bytes += INLINED_BYTES;
    } else if (op->on_host != NULL && dw_is_among(type, DW_HOST_FLOATS) &&
               (flags & ~(uint32_t)DW_RT_FTZ) == 0) {
        compute_on_host(e, op, type, flags);
    } else {
        dw_compute_in(e, type, library_call(e, op, type, flags));
    }
}

static uint32_t take_flush(dw_emitter *e, dw_ptx_type type)
{
    return dw_take_for(e, "ftz", type, DW_FLUSHABLE) ? DW_RT_FTZ : 0;
}

static uint32_t take_fma_flags(dw_emitter *e, dw_ptx_type type)
{
    return (dw_take_for(e, "relu", type, DW_HALVES) ? DW_RT_RELU : 0U) |
           (dw_take_for(e, "oob", type, DW_HALVES) ? DW_RT_OOB : 0U);
}

static void emit_arithmetic(dw_emitter *e, const void *data)
{
    const operation *op = data;
    const dw_ptx_type type = dw_take_type(e, DW_FLOATS);
    const char *const *choices =
        dw_is_among(type, DW_HALVES) ? (const char *const[]){"rn", NULL} : roundings;
    uint32_t flags = op->code == DW_RT_FMA ? dw_require_choice(e, choices) | take_fma_flags(e, type)
                                           : dw_take_choice(e, choices, DW_RT_RN);
    if (!(flags & DW_RT_RELU) && dw_take_for(e, "sat", type, DW_FLUSHABLE)) {
        flags |= DW_RT_SAT;
    }
    compute(e, op, type, flags & DW_RT_OOB ? flags : flags | take_flush(e, type));
}

/* Where an approximation would do, f32 gets the result that is rounded to nearest. */
static void emit_rounded_or_not(dw_emitter *e, const void *data)
{
    static const operation by_reciprocal = {DW_RT_DIV_APPROX, 2, NULL};
    static const operation short_reciprocal = {DW_RT_RCP_APPROX, 1, NULL};
    const operation *op = data;
    const dw_ptx_type type = dw_take_type(e, DW_HOST_FLOATS);
    uint32_t flags = take_flush(e, type);
    if (type == DW_PTX_F64 && op->code == DW_RT_RCP && dw_take(e, "approx")) {
        dw_require(e, "ftz");
        op = &short_reciprocal;
        flags = DW_RT_FTZ;
    } else if (dw_take_for(e, "approx", type, DW_PTX_SET(F32))) {
        op = op->code == DW_RT_DIV ? &by_reciprocal : op;
    } else if (op->code != DW_RT_DIV || !dw_take_for(e, "full", type, DW_PTX_SET(F32))) {
        flags |= dw_require_choice(e, roundings);
    }
    compute(e, op, type, flags);
}

static void emit_approximation(dw_emitter *e, const void *data)
{
    const operation *op = data;
    const dw_ptx_type type = dw_take_type(e, DW_FLOATS);
    dw_require(e, "approx");
    bool flushes = op->code != DW_RT_TANH && dw_take_for(e, "ftz", type, DW_HOST_FLOATS);
    if (op->code == DW_RT_EX2 && dw_is_among(type, DW_BF16_TYPES)) {
        dw_require(e, "ftz");
        flushes = true;
    }
    compute(e, op, type, flushes ? DW_RT_FTZ : 0);
}

static void emit_sign_change(dw_emitter *e, const void *data)
{
    const dw_ptx_type type = dw_take_type(e, DW_FLOATS);
    compute(e, data, type, take_flush(e, type));
}

static void emit_extreme(dw_emitter *e, const void *data)
{
    const dw_ptx_type type = dw_take_type(e, DW_FLOATS);
    uint32_t flags = take_flush(e, type);
    if (type != DW_PTX_F64 && dw_take(e, "NaN")) {
        flags |= DW_RT_NAN;
    }
    if (type != DW_PTX_F64 && dw_take(e, "xorsign")) {
        dw_require(e, "abs");
        flags |= DW_RT_XORSIGN;
    }
    const operation *op = data;
    const char *call = library_call(e, op, type, flags);
    /* NaNs, and zeros of both signs, are left to the library. */
    if (flags == 0 && dw_is_among(type, DW_HOST_FLOATS)) {
        const char *order = op->code == DW_RT_MIN ? "<" : ">";
        call = dw_format(e, "#1 %s #2 || $1 == $2 && #1 == #2 ? $1 : #2 %s #1 ? $2 : %s", order,
                         order, call);
    }
    dw_compute_in(e, type, call);
}

static void emit_testp(dw_emitter *e, const void *data)
{
    static const char *const properties[] = {"finite", "infinite",  "number", "notanumber",
                                             "normal", "subnormal", NULL};
    static const char *const tests[] = {"__builtin_isfinite(#1)",
                                        "__builtin_isinf(#1)",
                                        "#1 == #1",
                                        "#1 != #1",
                                        "__builtin_isnormal(#1) || #1 == 0",
                                        "__builtin_fpclassify(0, 0, 0, 1, 0, #1)"};
    (void)data;
    const char *test = tests[dw_require_choice(e, properties)];
    dw_compute(e, DW_SIGNATURE(DW_PTX_PRED, dw_take_type(e, DW_HOST_FLOATS)), test);
}

#define OPERATION(code, sources, on_host) (&(const operation){DW_RT_##code, sources, on_host})
#define FMA OPERATION(FMA, 3, "sizeof x == 4 ? __builtin_fmaf(x, y, z) : __builtin_fma(x, y, z)")
#define SQRT OPERATION(SQRT, 1, "sizeof x == 4 ? __builtin_sqrtf(x) : __builtin_sqrt(x)")

const dw_instruction dw_floats_instructions[] = {
    {"add", emit_arithmetic, OPERATION(ADD, 2, "x + y"), DW_FLOATS},
    {"sub", emit_arithmetic, OPERATION(SUB, 2, "x - y"), DW_FLOATS},
    {"mul", emit_arithmetic, OPERATION(MUL, 2, "x * y"), DW_FLOATS},
    {"fma", emit_arithmetic, FMA, DW_FLOATS},
    {"mad", emit_arithmetic, FMA, DW_HOST_FLOATS},
    {"div", emit_rounded_or_not, OPERATION(DIV, 2, "x / y"), DW_HOST_FLOATS},
    {"rcp", emit_rounded_or_not, OPERATION(RCP, 1, "1 / x"), 0},
    {"sqrt", emit_rounded_or_not, SQRT, 0},
    {"rsqrt", emit_approximation, OPERATION(RSQRT, 1, NULL), DW_HOST_FLOATS},
    {"sin", emit_approximation, OPERATION(SIN, 1, NULL), DW_PTX_SET(F32)},
    {"cos", emit_approximation, OPERATION(COS, 1, NULL), DW_PTX_SET(F32)},
    {"lg2", emit_approximation, OPERATION(LG2, 1, NULL), DW_PTX_SET(F32)},
    {"ex2", emit_approximation, OPERATION(EX2, 1, NULL), DW_PTX_SET(F32) | DW_HALVES},
    {"tanh", emit_approximation, OPERATION(TANH, 1, NULL), DW_PTX_SET(F32) | DW_HALVES},
    {"abs", emit_sign_change,
     OPERATION(ABS, 1, "sizeof x == 4 ? __builtin_fabsf(x) : __builtin_fabs(x)"), DW_FLOATS},
    {"neg", emit_sign_change, OPERATION(NEG, 1, "-x"), DW_FLOATS},
    {"min", emit_extreme, OPERATION(MIN, 2, NULL), DW_FLOATS},
    {"max", emit_extreme, OPERATION(MAX, 2, NULL), DW_FLOATS},
    {"testp", emit_testp, NULL, 0},
    {"copysign", dw_emit_formula, "$1 >> (@ - 1) << (@ - 1) | $2 << 1 >> 1", DW_HOST_FLOATS},
    {0},
};
