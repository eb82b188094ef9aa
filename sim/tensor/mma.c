#include "tensor/mma.h"

#include "tensor/dot.h"
#include "tensor/float_add.h"
#include "tensor/layout.h"

#include <assert.h>
#include <string.h>

#define F32 (&dw_format_f32)
#define F16 (&dw_format_f16)
#define BF16 (&dw_format_bf16)
#define E4M3 (&dw_format_e4m3)

static const dw_mma_info forms[] = {
    [DW_MMA_M16N8K16_F32_F16] = {"mma.m16n8k16.f32.f16.f16.f32", 80, 4, 2, 1, F16, F16, F32},
    [DW_MMA_M16N8K16_F32_BF16] = {"mma.m16n8k16.f32.bf16.bf16.f32", 80, 4, 2, 1, BF16, BF16, F32},
    [DW_MMA_M16N8K16_F32_E4M3] = {"mma.m16n8k16.f32.e4m3.e4m3.f32", 89, 2, 1, 1, E4M3, E4M3, F32},
    [DW_MMA_M16N8K32_F32_E4M3] = {"mma.m16n8k32.f32.e4m3.e4m3.f32", 89, 4, 2, 1, E4M3, E4M3, F32},
    [DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16] = {"mma.m16n8k16.f32.e4m3.e4m3.f32", 89, 4, 2, 2, E4M3,
                                             E4M3, F32},
};

/* How the targets from min_sm up multiply inputs of one width. */
typedef struct datapath {
    uint32_t min_sm;
    uint32_t input_bits;
    /* ptxas widens the inputs to f16, runs the low halves of the registers and then their high
     * halves as two blocks that start from +0, and adds C with an ordinary f32 addition. */
    bool through_f16;
    dw_dot_rules rules;
} datapath;

/* Newest first. sm_90 is measured; the others are published: see docs/tensor-cores.md. */
static const datapath datapaths[] = {
    {90, 16, false, {F32, 16, 25, -133, DW_TOWARD_ZERO, 0}},
    {90, 8, true, {F32, 16, 25, -133, DW_TOWARD_ZERO, 0}},
    {89, 8, false, {F32, 16, 13, -132, DW_TOWARD_ZERO, 10}},
    {80, 16, false, {F32, 8, 24, -132, DW_TOWARD_ZERO, 0}},
};

/* One instruction, with A and B decoded. */
typedef struct instruction {
    bool through_f16;
    dw_dot_rules rules;
    uint32_t a_registers, b_registers, per_register, k;
    dw_dot_operand rows[DW_MMA_M], columns[DW_MMA_N];
} instruction;

const dw_mma_info *dw_mma_describe(dw_mma_form form)
{
    return (size_t)form < sizeof forms / sizeof *forms ? &forms[form] : NULL;
}

static const datapath *find_datapath(const dw_mma_info *info, uint32_t sm)
{
    for (size_t i = 0; i < sizeof datapaths / sizeof *datapaths; i++) {
        const datapath *path = &datapaths[i];
        if (sm >= path->min_sm && path->input_bits == info->a_format->bits &&
            path->rules.accumulator == info->accumulator_format) {
            return path;
        }
    }
    return NULL;
}

static void configure(instruction *mma, const dw_mma_info *info, uint32_t sm)
{
    const datapath *path = find_datapath(info, sm);
    assert(path != NULL && "the caller checks min_sm");
    mma->a_registers = info->a_registers / info->instructions;
    mma->b_registers = info->b_registers / info->instructions;
    mma->per_register = 32 / path->input_bits;
    mma->k = DW_WARP_SIZE * mma->b_registers * mma->per_register / DW_MMA_N;
    mma->through_f16 = path->through_f16;
    mma->rules = path->rules;
    const uint32_t at_once = mma->through_f16 ? mma->k / 2 : mma->k;
    if (mma->rules.block > at_once) {
        mma->rules.block = at_once;
    }
}

/* Going through f16 puts the registers' low halves first. It also normalises e4m3's subnormal
 * numbers, but that cannot change a sum of e4m3 products: where one leads, nothing is cut. */
static inline void set_element(const instruction *mma, dw_dot_operand *operand, uint32_t k,
                               const dw_format *format, uint32_t bits)
{
    const uint32_t register_half = k / 2 % 2;
    const uint32_t regrouped = register_half * mma->rules.block + k / 4 * 2 + k % 2;
    dw_dot_set(operand, mma->through_f16 ? regrouped : k, format, dw_decode(format, bits));
}

static void decode_lane(instruction *mma, const dw_mma_info *info, uint32_t lane, const uint32_t *a,
                        const uint32_t *b)
{
    const uint32_t bits = info->a_format->bits;
    for (uint32_t reg = 0; reg < mma->a_registers; reg++) {
        for (uint32_t i = 0; i < mma->per_register; i++) {
            const dw_cell cell = dw_mma_a_cell(lane, reg, i, mma->per_register);
            set_element(mma, &mma->rows[cell.row], cell.col, info->a_format, a[reg] >> (i * bits));
        }
    }
    for (uint32_t reg = 0; reg < mma->b_registers; reg++) {
        for (uint32_t i = 0; i < mma->per_register; i++) {
            const dw_cell cell = dw_mma_b_cell(lane, reg, i, mma->per_register);
            set_element(mma, &mma->columns[cell.col], cell.row, info->b_format,
                        b[reg] >> (i * bits));
        }
    }
}

/* Decodes the registers of the form's instruction number `step`. */
static void decode(instruction *mma, const dw_mma_info *info, const dw_mma_inputs *in, size_t step)
{
    memset(mma->rows, 0, sizeof mma->rows);
    memset(mma->columns, 0, sizeof mma->columns);
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        decode_lane(mma, info, lane, &in->a[lane][step * mma->a_registers],
                    &in->b[lane][step * mma->b_registers]);
    }
}

static uint32_t output(const instruction *mma, dw_cell cell, uint32_t c)
{
    const dw_dot_operand *row = &mma->rows[cell.row];
    const dw_dot_operand *column = &mma->columns[cell.col];
    if (mma->through_f16) {
        return dw_add_f32(c, dw_dot(&mma->rules, row, column, mma->k, 0), false);
    }
    return dw_dot(&mma->rules, row, column, mma->k, c);
}

void dw_mma_compute(dw_mma_form form, uint32_t sm, const dw_mma_inputs *in,
                    uint32_t d[DW_WARP_SIZE][4])
{
    const dw_mma_info *info = &forms[form];
    instruction mma;
    configure(&mma, info, sm);
    memmove(d, in->c, sizeof in->c);
    for (uint32_t step = 0; step < info->instructions; step++) {
        decode(&mma, info, in, step);
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            for (uint32_t i = 0; i < 4; i++) {
                d[lane][i] = output(&mma, dw_mma_c_cell(lane, i), d[lane][i]);
            }
        }
    }
}
