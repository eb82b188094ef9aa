#include "tensor/tile.h"

#include "tensor/convert.h"

static void decode_floats(const dw_tile *tile, const dw_panel *panel, uint32_t line,
                          dw_dot_operand *operand)
{
    const dw_element_info *type = &dw_elements[panel->factor.type];
    const bool widens = tile->rules->widens_to_f16;
    const dw_float_format *format = widens ? &dw_format_f16 : type->format;
    const uint32_t negation = dw_sign_bit(format, panel->factor.negate);
    *operand = (dw_dot_operand){0};
    for (uint32_t k = tile->first; k < tile->end; k++) {
        const uint32_t stored = dw_line_element(&panel->lines[line], type->bits, k) >>
                                (type->bits - type->format->bits);
        const uint32_t bits = widens ? dw_convert(format, type->format, DW_CVT_RN, stored) : stored;
        dw_dot_set(operand, k - tile->first, format, dw_decode(format, bits ^ negation));
    }
}

static uint32_t *accumulator(const dw_tile *tile, uint32_t output)
{
    return &tile->accumulators[output / DW_PANEL_LINES * tile->stride + output % DW_PANEL_LINES];
}

static void compute_floats(const dw_tile *tile, dw_tile_outputs outputs)
{
    const dw_tile_outputs first_row = 0xFF;
    const dw_tile_outputs first_column = DW_WHOLE_TILE / first_row;
    dw_dot_operand rows[DW_PANEL_LINES];
    dw_dot_operand columns[DW_PANEL_LINES];
    for (uint32_t line = 0; line < DW_PANEL_LINES; line++) {
        if (outputs & first_row << line * DW_PANEL_LINES) {
            decode_floats(tile, tile->a, line, &rows[line]);
        }
        if (outputs & first_column << line) {
            decode_floats(tile, tile->b, line, &columns[line]);
        }
    }
    for (; outputs != 0; outputs &= outputs - 1) {
        const uint32_t output = (uint32_t)__builtin_ctzll(outputs);
        uint32_t *sum = accumulator(tile, output);
        *sum = dw_dot(tile->rules->dot, &rows[output / DW_PANEL_LINES],
                      &columns[output % DW_PANEL_LINES], tile->end - tile->first, *sum);
    }
}

static int32_t integer_at(const dw_panel *panel, uint32_t line, uint32_t k)
{
    const dw_element_info *type = &dw_elements[panel->factor.type];
    const uint32_t sign = (uint32_t)type->is_signed << (type->bits - 1);
    return (int32_t)(dw_line_element(&panel->lines[line], type->bits, k) ^ sign) - (int32_t)sign;
}

static uint32_t add_integers(const dw_tile *tile, uint32_t row, uint32_t column, uint32_t c)
{
    int64_t sum = (int32_t)c;
    for (uint32_t k = tile->first; k < tile->end; k++) {
        sum += (int64_t)integer_at(tile->a, row, k) * integer_at(tile->b, column, k);
    }
    if (tile->rules->kind == DW_SUM_SATURATING && sum != (int32_t)sum) {
        sum = sum < 0 ? INT32_MIN : INT32_MAX;
    }
    return (uint32_t)sum;
}

static uint32_t add_bits(const dw_tile *tile, uint32_t row, uint32_t column, uint32_t c)
{
    for (uint32_t word = tile->first / 32; word < tile->end / 32; word++) {
        const uint32_t a = tile->a->lines[row].words[word];
        const uint32_t b = tile->b->lines[column].words[word];
        c += (uint32_t)__builtin_popcount(tile->rules->kind == DW_SUM_AND_POPC ? a & b : a ^ b);
    }
    return c;
}

void dw_tile_compute(const dw_tile *tile, dw_tile_outputs outputs)
{
    if (tile->rules->kind == DW_SUM_FUSED) {
        compute_floats(tile, outputs);
        return;
    }
    const bool single_bits = tile->a->factor.type == DW_ELEMENT_B1;
    for (; outputs != 0; outputs &= outputs - 1) {
        const uint32_t output = (uint32_t)__builtin_ctzll(outputs);
        uint32_t *sum = accumulator(tile, output);
        *sum = (single_bits ? add_bits : add_integers)(tile, output / DW_PANEL_LINES,
                                                       output % DW_PANEL_LINES, *sum);
    }
}
