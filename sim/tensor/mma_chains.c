#include "tensor/mma_chains.h"

#include "tensor/convert.h"
#include "tensor/float_add.h"
#include "tensor/fma_f64.h"

#include <string.h>

#define F32 (&dw_format_f32)
#define F16 (&dw_format_f16)

enum { MOST_CELLS = 256 };

/* The cells of A, of B transposed, and of C, a row after another. Four products are stacked. */
typedef struct matrices {
    uint64_t a[MOST_CELLS], b[MOST_CELLS], c[MOST_CELLS];
} matrices;

static uint64_t read_element(const dw_mma_registers *registers, dw_mma_operand operand,
                             uint32_t bits, uint32_t lane, size_t index)
{
    const dw_warp_word *words = &registers->operands[operand][index * bits / 32];
    if (bits == 64) {
        return words[0][lane] | (uint64_t)words[1][lane] << 32;
    }
    return words[0][lane] >> index * bits % 32 & UINT32_MAX >> (32 - bits);
}

/* The words start as zeros. */
static void write_element(dw_warp_word *operand, uint32_t bits, uint32_t lane, size_t index,
                          uint64_t value)
{
    dw_warp_word *words = &operand[index * bits / 32];
    words[0][lane] |= (uint32_t)value << index * bits % 32;
    if (bits == 64) {
        words[1][lane] = (uint32_t)(value >> 32);
    }
}

static size_t top_row(const dw_mma_info *info, uint32_t lane)
{
    return info->products > 1 ? dw_quad_pair(lane) * info->m : 0;
}

static void gather(const dw_mma_info *info, const dw_mma_registers *registers,
                   dw_mma_operand operand, uint64_t *cells)
{
    const uint32_t bits = dw_elements[info->types[operand]].bits;
    const uint32_t width = operand == DW_MMA_C ? DW_MMA_N : info->k;
    for (uint32_t i = 0; i < dw_mma_elements(info, operand); i++) {
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            const dw_cell held = dw_mma_cell(info, operand, lane, i);
            const dw_cell cell = operand == DW_MMA_B ? dw_transposed(held) : held;
            cells[(top_row(info, lane) + cell.row) * width + cell.col] =
                read_element(registers, operand, bits, lane, i);
        }
    }
}

/* As an f32, which holds it exactly. */
static uint32_t product_of_f16(uint64_t a_bits, uint64_t b_bits)
{
    const dw_number a = dw_decode(F16, (uint32_t)a_bits);
    const dw_number b = dw_decode(F16, (uint32_t)b_bits);
    const dw_exact product = {a.negative != b.negative, (uint64_t)a.significand * b.significand,
                              dw_value_of(F16, a).scale + dw_value_of(F16, b).scale};
    if (a.kind == DW_FINITE && b.kind == DW_FINITE) {
        return dw_round(F32, DW_NEAREST_EVEN, product);
    }
    const bool invalid = a.kind == DW_NAN || b.kind == DW_NAN || product.magnitude == 0;
    return invalid ? dw_canonical_nan(F32) : dw_infinity(F32, product.negative);
}

static uint32_t chain_of_f16(const dw_mma_info *info, const uint64_t *a, const uint64_t *b,
                             uint32_t c)
{
    uint32_t sum = 0;
    if (info->types[DW_MMA_C] == DW_ELEMENT_F16) {
        c = dw_convert(F32, F16, DW_CVT_RN, c);
    }
    if (info->types[DW_MMA_D] == DW_ELEMENT_F32) {
        for (size_t k = 0; k < info->k; k++) {
            sum = dw_add_floats(F32, sum, product_of_f16(a[k], b[k]));
        }
        return dw_add_floats(F32, c, sum);
    }
    for (size_t k = 0; k < info->k; k += 2) {
        sum = dw_add_floats(F32, product_of_f16(a[k], b[k]), product_of_f16(a[k + 1], b[k + 1]));
        c = dw_add_floats(F32, c, sum);
    }
    return dw_convert(F16, F32, DW_CVT_RN, c);
}

static dw_f64_rounding rounding_of(dw_mma_modifier modifier)
{
    switch (modifier) {
    case DW_MMA_RZ: return DW_F64_TOWARD_ZERO;
    case DW_MMA_RM: return DW_F64_DOWN;
    case DW_MMA_RP: return DW_F64_UP;
    default: return DW_F64_NEAREST_EVEN;
    }
}

static uint64_t output(const dw_mma_info *info, const matrices *in, size_t top, dw_cell cell)
{
    const uint64_t *a = &in->a[(top + cell.row) * info->k];
    const uint64_t *b = &in->b[(top + cell.col) * info->k];
    uint64_t sum = in->c[(top + cell.row) * DW_MMA_N + cell.col];
    if (info->types[DW_MMA_A] == DW_ELEMENT_F16) {
        return chain_of_f16(info, a, b, (uint32_t)sum);
    }
    for (size_t k = 0; k < info->k; k++) {
        sum = dw_fma_f64(a[k], b[k], sum, rounding_of(info->modifier));
    }
    return sum;
}

void dw_mma_compute_chains(const dw_mma_info *info, dw_mma_registers *registers)
{
    matrices in = {{0}, {0}, {0}};
    gather(info, registers, DW_MMA_A, in.a);
    gather(info, registers, DW_MMA_B, in.b);
    gather(info, registers, DW_MMA_C, in.c);
    dw_warp_word *d = registers->operands[DW_MMA_D];
    memset(d, 0, info->words[DW_MMA_D] * sizeof *d);
    for (uint32_t i = 0; i < dw_mma_elements(info, DW_MMA_D); i++) {
        for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
            const dw_cell cell = dw_mma_cell(info, DW_MMA_D, lane, i);
            write_element(d, dw_elements[info->types[DW_MMA_D]].bits, lane, i,
                          output(info, &in, top_row(info, lane), cell));
        }
    }
}
