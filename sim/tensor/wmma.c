#include "tensor/wmma.h"

#include "tensor/convert.h"

#include <string.h>

#define SET(type) (1U << DW_ELEMENT_##type)
#define OF_K16 (SET(F16) | SET(BF16) | SET(S8) | SET(U8))

const dw_wmma_shape dw_wmma_shapes[DW_WMMA_SHAPES] = {
    {"m16n16k16", 16, 16, 16, OF_K16}, {"m8n32k16", 8, 32, 16, OF_K16},
    {"m32n8k16", 32, 8, 16, OF_K16},   {"m16n16k8", 16, 16, 8, SET(TF32)},
    {"m8n8k4", 8, 8, 4, SET(F64)},     {"m8n8k32", 8, 8, 32, SET(S4) | SET(U4)},
    {"m8n8k128", 8, 8, 128, SET(B1)},
};

static bool is_factor(dw_mma_operand operand)
{
    return operand == DW_MMA_A || operand == DW_MMA_B;
}

/* The factors that can be summed in this type. */
static uint32_t factors_for(dw_element accumulator)
{
    switch (accumulator) {
    case DW_ELEMENT_F16: return SET(F16);
    case DW_ELEMENT_F32: return SET(F16) | SET(BF16) | SET(TF32);
    case DW_ELEMENT_S32: return SET(S8) | SET(U8) | SET(S4) | SET(U4) | SET(B1);
    case DW_ELEMENT_F64: return SET(F64);
    default: return 0;
    }
}

bool dw_wmma_exists(const dw_wmma_fragment *fragment)
{
    return (fragment->shape->factors &
            (is_factor(fragment->operand) ? 1U << fragment->type : factors_for(fragment->type))) !=
           0;
}

dw_cell dw_wmma_size(const dw_wmma_fragment *fragment)
{
    const dw_wmma_shape *shape = fragment->shape;
    return (dw_cell){fragment->operand == DW_MMA_B ? shape->k : shape->m,
                     fragment->operand == DW_MMA_A ? shape->k : shape->n};
}

uint32_t dw_wmma_distinct_words(const dw_wmma_fragment *fragment)
{
    const dw_cell size = dw_wmma_size(fragment);
    return size.row * size.col * dw_elements[fragment->type].bits / (32 * DW_WARP_SIZE);
}

uint32_t dw_wmma_words(const dw_wmma_fragment *fragment)
{
    return is_factor(fragment->operand) && fragment->type == DW_ELEMENT_F16
               ? DW_WMMA_MOST_WORDS
               : dw_wmma_distinct_words(fragment);
}

static bool is_transposed(const dw_wmma_shape *shape)
{
    return shape->n > shape->m;
}

/* The operand that takes this one's place in the mma.sync. */
static dw_mma_operand role_of(const dw_wmma_shape *shape, dw_mma_operand operand)
{
    if (!is_transposed(shape) || !is_factor(operand)) {
        return operand;
    }
    return operand == DW_MMA_A ? DW_MMA_B : DW_MMA_A;
}

/* Whether the second half of D lies beside the first, rather than below it. */
static bool halves_share_a(const dw_wmma_shape *shape)
{
    return shape->m == shape->n;
}

/* Before any transposition. */
static dw_cell upright_cell(const dw_wmma_fragment *fragment, uint32_t lane, uint32_t index)
{
    const uint32_t bits = dw_elements[fragment->type].bits;
    const uint32_t per_register = bits < 32 ? 32 / bits : 1;
    const uint32_t reg = index / per_register;
    const uint32_t across_k = fragment->shape->k / (4 * per_register);
    dw_cell cell;
    switch (role_of(fragment->shape, fragment->operand)) {
    case DW_MMA_A:
        cell = dw_mma_a_cell(lane, reg % (2 * across_k), index % per_register, per_register);
        return (dw_cell){cell.row + reg / (2 * across_k) * DW_MMA_M, cell.col};
    case DW_MMA_B:
        cell = dw_mma_b_cell(lane, reg % across_k, index % per_register, per_register);
        return (dw_cell){cell.row, cell.col + reg / across_k * DW_MMA_N};
    default:
        cell = dw_mma_c_cell(lane, index % 4);
        return halves_share_a(fragment->shape)
                   ? (dw_cell){cell.row, cell.col + index / 4 * DW_MMA_N}
                   : (dw_cell){cell.row + index / 4 * DW_MMA_M, cell.col};
    }
}

dw_cell dw_wmma_cell(const dw_wmma_fragment *fragment, uint32_t lane, uint32_t index)
{
    const dw_cell cell = upright_cell(fragment, lane, index);
    return is_transposed(fragment->shape) ? dw_transposed(cell) : cell;
}

static bool is_step(const dw_mma_info *info, const dw_wmma_shape *shape, const dw_element *types)
{
    const dw_element sum = types[DW_MMA_C] == types[DW_MMA_D] ? types[DW_MMA_D] : DW_ELEMENT_F32;
    /* tf32 takes two steps along k, and so rounds twice. */
    const uint32_t k = types[DW_MMA_A] == DW_ELEMENT_TF32 ? shape->k / 2 : shape->k;
    return info->m == (shape->m + shape->n == 2 * DW_MMA_N ? DW_MMA_N : DW_MMA_M) && info->k == k &&
           info->types[DW_MMA_A] == types[DW_MMA_A] && info->types[DW_MMA_B] == types[DW_MMA_A] &&
           info->types[DW_MMA_D] == sum;
}

bool dw_wmma_find(const dw_wmma_shape *shape, const dw_element *types, dw_mma_modifier modifier,
                  dw_wmma_product *product)
{
    const uint32_t factors =
        shape->factors & factors_for(types[DW_MMA_C]) & factors_for(types[DW_MMA_D]);
    if (types[DW_MMA_A] != types[DW_MMA_B] || (factors >> types[DW_MMA_A] & 1) == 0) {
        return false;
    }
    for (dw_mma_form form = 0; form < DW_MMA_FORM_COUNT; form++) {
        const dw_mma_info *info = dw_mma_describe(form);
        if (info->modifier == modifier && is_step(info, shape, types)) {
            *product = (dw_wmma_product){shape, form, types[DW_MMA_C], types[DW_MMA_D]};
            return true;
        }
    }
    return false;
}

dw_wmma_fragment dw_wmma_operand(const dw_wmma_product *product, dw_mma_operand operand)
{
    const dw_element factor = dw_mma_describe(product->step)->types[DW_MMA_A];
    const dw_element sum = operand == DW_MMA_C ? product->c : product->d;
    return (dw_wmma_fragment){product->shape, operand, is_factor(operand) ? factor : sum};
}

/* Both conversions are in place, between eight words of f32 and four of f16. */

static void widen(dw_warp_word *words)
{
    for (uint32_t to = DW_WMMA_MOST_WORDS; to-- > 0;) {
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            const uint32_t half = words[to / 2][lane] >> to % 2 * 16 & UINT16_MAX;
            words[to][lane] = dw_cvt_compute(DW_CVT_F32_F16, 0, half, 0);
        }
    }
}

static void narrow(dw_warp_word *words)
{
    for (size_t to = 0; to < DW_WMMA_MOST_WORDS / 2; to++) {
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            words[to][lane] =
                dw_cvt_compute(DW_CVT_F16X2_F32, 0, words[2 * to + 1][lane], words[2 * to][lane]);
        }
    }
}

/* Gives a step the share of an operand that has this number. */
static void take_share(const dw_wmma_product *product, const dw_mma_registers *from,
                       dw_mma_operand role, size_t share, dw_mma_registers *step)
{
    const size_t words = dw_mma_describe(product->step)->words[role];
    memcpy(step->operands[role], &from->operands[role_of(product->shape, role)][share * words],
           words * sizeof(dw_warp_word));
}

static void compute_half(const dw_wmma_product *product, uint32_t sm, size_t half,
                         dw_mma_registers *registers)
{
    const dw_mma_info *info = dw_mma_describe(product->step);
    const size_t steps = product->shape->k / info->k;
    const size_t bytes = info->words[DW_MMA_D] * sizeof(dw_warp_word);
    const bool shares_a = halves_share_a(product->shape);
    dw_mma_registers step;
    take_share(product, registers, DW_MMA_C, half, &step);
    for (size_t along_k = 0; along_k < steps; along_k++) {
        take_share(product, registers, DW_MMA_A, (shares_a ? 0 : half * steps) + along_k, &step);
        take_share(product, registers, DW_MMA_B, (shares_a ? half * steps : 0) + along_k, &step);
        dw_mma_compute(product->step, sm, &step);
        memcpy(step.operands[DW_MMA_C], step.operands[DW_MMA_D], bytes);
    }
    memcpy(&registers->operands[DW_MMA_D][half * info->words[DW_MMA_D]], step.operands[DW_MMA_C],
           bytes);
}

void dw_wmma_compute(const dw_wmma_product *product, uint32_t sm, dw_mma_registers *registers)
{
    const dw_mma_info *info = dw_mma_describe(product->step);
    if (product->c != info->types[DW_MMA_C]) {
        widen(registers->operands[DW_MMA_C]);
    }
    const size_t halves = product->shape->m * product->shape->n / (info->m * DW_MMA_N);
    for (size_t half = 0; half < halves; half++) {
        compute_half(product, sm, half, registers);
    }
    if (product->d != info->types[DW_MMA_D]) {
        narrow(registers->operands[DW_MMA_D]);
    }
}
