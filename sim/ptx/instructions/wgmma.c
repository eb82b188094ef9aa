/* PTX ISA: wgmma.mma_async, wgmma.fence, wgmma.commit_group, wgmma.wait_group, setmaxnreg. */
#include "tensor/wgmma.h"

#include "ptx/emit/wgmma_slots.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/fragments.h"

enum { D, A, B, SCALE_D, FIRST_IMMEDIATE };

static void require_sm90a(dw_emitter *e)
{
    const dw_ptx_module *module = e->translation->module;
    if (!module->has_arch_features) {
        dw_refuse(e, "it needs `.target sm_90a`, and this PTX is for sm_%u", module->sm);
    }
    dw_require_sync_aligned(e);
}

static dw_wgmma_form take_form(dw_emitter *e)
{
    dw_wgmma_info types;
    if (dw_take_element(e, &types.d) && dw_take_element(e, &types.a) &&
        dw_take_element(e, &types.b)) {
        for (dw_wgmma_form form = DW_WGMMA_F16_F16; DW_WGMMA_IS_FORM(form); form++) {
            const dw_wgmma_info *info = dw_wgmma_describe(form);
            if (info->d == types.d && info->a == types.a && info->b == types.b) {
                return form;
            }
        }
    }
    dw_refuse(e, "it has no form with these types");
}

static uint32_t take_n(dw_emitter *e, dw_wgmma_form form)
{
    for (uint32_t n = DW_PANEL_LINES; n <= DW_WGMMA_MOST_N; n += DW_PANEL_LINES) {
        if (DW_WGMMA_HAS_N(form, n) &&
            dw_take(e, dw_phrase_of("m64n%uk%u", n, dw_wgmma_k(form)).text)) {
            return n;
        }
    }
    dw_refuse(e, "these types have no such shape");
}

static bool is_negative(dw_emitter *e, const dw_ptx_operand *scale)
{
    const uint64_t value = dw_immediate(e, scale, UINT64_MAX);
    if (value != 1 && value != UINT64_MAX) {
        dw_refuse(e, "the scale of A or B must be 1 or -1");
    }
    return value != 1;
}

/* Each of these that the form allows has an operand, in the order of their bits. */
static uint32_t immediate_modifiers(dw_emitter *e, uint32_t allowed)
{
    const uint32_t scales = DW_WGMMA_NEGATE_A | DW_WGMMA_NEGATE_B;
    allowed &= scales | DW_WGMMA_TRANSPOSE_A | DW_WGMMA_TRANSPOSE_B;
    const dw_ptx_operand *operand =
        dw_operands(e, FIRST_IMMEDIATE + (uint32_t)__builtin_popcount(allowed)) + FIRST_IMMEDIATE;
    uint32_t modifiers = 0;
    for (; allowed != 0; allowed &= allowed - 1, operand++) {
        const uint32_t bit = allowed & -allowed;
        if ((bit & scales) != 0 ? is_negative(e, operand) : dw_immediate(e, operand, 1) != 0) {
            modifiers |= bit;
        }
    }
    return modifiers;
}

static dw_wgmma_variant take_variant(dw_emitter *e, bool a_in_registers)
{
    const dw_wgmma_form form = take_form(e);
    const uint32_t allowed =
        (uint32_t)(DW_WGMMA_MODIFIERS(form) & ~(a_in_registers * DW_WGMMA_TRANSPOSE_A));
    dw_wgmma_variant variant = {form, take_n(e, form), 0};
    variant.modifiers = immediate_modifiers(e, allowed);
    if ((allowed & DW_WGMMA_SATFINITE) != 0 && dw_take(e, "satfinite")) {
        variant.modifiers |= DW_WGMMA_SATFINITE;
    }
    if (form == DW_WGMMA_S32_B1_AND_POPC) {
        dw_require(e, "and");
        dw_require(e, "popc");
    }
    return variant;
}

/* Returns whether they are consecutive. */
static bool emit_accumulator_slots(dw_emitter *e, const dw_ptx_operand *list, uint32_t count)
{
    const dw_ptx_operand *items = dw_vector_items(e, list, count);
    bool is_consecutive = true;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = dw_slot_of(e->routine, &items[i]);
        if (slot == 0) {
            dw_refuse(e, "each accumulator must be a register of 32 bits");
        }
        (void)dw_read(e, &items[i], DW_PTX_B32);
        (void)dw_destination(e, &items[i], DW_PTX_B32);
        dw_emit(e, "%u,", slot);
        is_consecutive &= slot == dw_slot_of(e->routine, items) + i;
    }
    return is_consecutive;
}

/* The arguments for A: its descriptor, and its registers. */
static const char *emit_a_slots(dw_emitter *e, const dw_ptx_operand *a)
{
    if (a->kind != DW_PTX_VECTOR) {
        return dw_format(e, "%s, 0", dw_read(e, a, DW_PTX_B64));
    }
    const char *values =
        dw_read_fragment(e, a, (dw_fragment){DW_ELEMENT_F16, DW_WGMMA_A_REGISTERS});
    for (uint32_t i = 0; i < a->count; i++) {
        dw_emit(e, "%u,", dw_slot_of(e->routine, &a->items[i]));
    }
    return dw_format(e, "0, %s", values);
}

static void emit_mma_async(dw_emitter *e, const void *data)
{
    (void)data;
    if (dw_take(e, "sp")) {
        dw_refuse(e, "`wgmma.mma_async.sp` is not supported");
    }
    require_sm90a(e);
    const dw_ptx_operand *operands = dw_operands_between(e, FIRST_IMMEDIATE, FIRST_IMMEDIATE + 4);
    const dw_wgmma_variant variant = take_variant(e, operands[A].kind == DW_PTX_VECTOR);
    dw_emit(e, "static const dw_b32 slots[] = {");
    const bool is_consecutive =
        emit_accumulator_slots(e, &operands[D], DW_WGMMA_D_REGISTERS(variant.form, variant.n));
    const char *a = emit_a_slots(e, &operands[A]);
    dw_emit(e, "}; static const dw_rt_wgmma_statement statement = {%u, %u, %u, %d, slots};",
            variant.form, variant.n, variant.modifiers, is_consecutive);
    dw_emit(e, "dw_rt_wgmma(%s, &statement, w, tags, %s, %s, %s);", dw_site_here(e), a,
            dw_read(e, &operands[B], DW_PTX_B64), dw_read(e, &operands[SCALE_D], DW_PTX_PRED));
}

static void emit_plain(dw_emitter *e, const void *function)
{
    require_sm90a(e);
    (void)dw_operands(e, 0);
    dw_emit(e, "%s(%s);", (const char *)function, dw_site_here(e));
}

static void emit_wait_group(dw_emitter *e, const void *data)
{
    (void)data;
    require_sm90a(e);
    dw_emit(e, "dw_op_wgmma_wait_group(%s, %u);", dw_site_here(e),
            (uint32_t)dw_immediate(e, dw_operands(e, 1), INT32_MAX));
}

static uint32_t least(uint64_t one, uint64_t other)
{
    return (uint32_t)(one < other ? one : other);
}

/* What fits if .minnctapersm CTAs are to share a multiprocessor; 0 if ptxas ignores that. */
static uint32_t registers_for_occupancy(const dw_ptx_tuning *tuning)
{
    enum { MOST_WARPS = 64, MOST_CTAS = 32, PARTS = 4, GRANULES_PER_PART = 64, GRANULE = 8 };
    const uint32_t *shape =
        tuning->required_threads[0] != 0 ? tuning->required_threads : tuning->most_threads;
    uint32_t threads = shape[0] != 0;
    for (size_t axis = 0; axis < 3; axis++) {
        threads = least((uint64_t)threads * (shape[axis] != 0 ? shape[axis] : 1), INT32_MAX);
    }
    const uint64_t warps =
        (uint64_t)(threads + DW_WARP_SIZE - 1) / DW_WARP_SIZE * tuning->least_ctas_per_sm;
    if (warps == 0 || warps > MOST_WARPS || tuning->least_ctas_per_sm > MOST_CTAS) {
        return 0;
    }
    return GRANULES_PER_PART / (((uint32_t)warps + PARTS - 1) / PARTS) * GRANULE;
}

/* As `ptxas -v` 13.0 shows: all that the directives allow, but no more than the largest increase
 * asks for. 0 where the directives give no count, and ptxas ignores setmaxnreg. */
static uint32_t first_registers(const dw_ptx_tuning *tuning, uint32_t largest_increase)
{
    enum { FEWEST = 24, MOST = 255 };
    const uint32_t limits[] = {tuning->most_registers, registers_for_occupancy(tuning),
                               largest_increase};
    uint32_t registers = MOST;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        registers = limits[i] != 0 ? least(registers, limits[i]) : registers;
    }
    return limits[0] == 0 && limits[1] == 0 ? 0 : registers < FEWEST ? FEWEST : registers;
}

static void emit_setmaxnreg(dw_emitter *e, const void *data)
{
    static const char *const actions[] = {
        [DW_SETMAXNREG_INC] = "inc", [DW_SETMAXNREG_DEC] = "dec", NULL};
    (void)data;
    require_sm90a(e);
    dw_require(e, "u32");
    const uint32_t action = dw_require_choice(e, actions);
    const uint32_t registers = (uint32_t)dw_immediate(e, dw_operands(e, 1), INT32_MAX);
    if (!DW_IS_REGISTER_COUNT(registers)) {
        dw_refuse(e, "it takes a multiple of 8 from 24 to 256");
    }
    dw_translation *translation = e->translation;
    if (action == DW_SETMAXNREG_INC && registers > translation->largest_increase) {
        translation->largest_increase = registers;
    }
    translation->result.kernel.registers =
        first_registers(&translation->routines->function->tuning, translation->largest_increase);
    dw_emit(e, "dw_op_setmaxnreg(%s, %u, %u);", dw_site_here(e), action, registers);
}

const dw_instruction dw_wgmma_instructions[] = {
    {"wgmma.mma_async", emit_mma_async, NULL, 0},
    {"wgmma.fence", emit_plain, "dw_op_wgmma_fence", 0},
    {"wgmma.commit_group", emit_plain, "dw_op_wgmma_commit_group", 0},
    {"wgmma.wait_group", emit_wait_group, NULL, 0},
    {"setmaxnreg", emit_setmaxnreg, NULL, 0},
    {0},
};
