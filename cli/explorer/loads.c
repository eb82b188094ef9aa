/* How a factor gets from a tile in shared memory into registers. A tile is 16 rows of 16-byte
 * chunks. Its rows run along k, or across k if ldmatrix transposes them. */
#include "keep.h"
#include "parts.h"
#include "tensor/banks.h"

#include <string.h>

enum { TILE_ROWS = 16, MATRIX_ROWS = 8, HALF_BITS = 16, WIDEST_ROW = 128 };

/* The tile row and chunk that `giver` must point at. The element which ldmatrix brings from the
 * start of that lane's row has to be the one that the factor wants in the same place. */
static void write_source(FILE *out, const dw_layout *factor, const dw_layout *load, bool transposed,
                         uint32_t giver)
{
    const dw_layout_entry *first = dw_layout_holder(load, 0, giver, 0);
    const dw_layout_entry *wanted =
        dw_layout_held(factor, first->lane, first->element * HALF_BITS / factor->element_bits);
    const bool by_rows = (strcmp(factor->operand, "A") == 0) != transposed;
    fprintf(out, "%s[%u,%u]", comma(giver), by_rows ? wanted->row : wanted->col,
            (by_rows ? wanted->col : wanted->row) * factor->element_bits / CHUNK_BITS);
}

static void write_load(FILE *out, const dw_layout *factor, bool transposed)
{
    char name[DW_LAYOUT_NAME_SIZE];
    snprintf(name, sizeof name, "ldmatrix.x%u%s", factor->registers, transposed ? ".trans" : "");
    const dw_layout *load = dw_layout_open(name, NULL, NULL, 0);
    if (!load)
        out_of_memory();
    fprintf(out, "{\"form\":\"%s\",\"transposed\":%s,\"sources\":[", load->form, truth(transposed));
    for (uint32_t giver = 0; giver < load->rows; giver++)
        write_source(out, factor, load, transposed, giver);
    fputs("]}", out);
    dw_layout_close(load);
}

void write_loads(FILE *out, const dw_layout *factor)
{
    const bool is_factor = factor->k != 0 && strpbrk(factor->operand, "AB");
    fputc('[', out);
    if (is_factor && factor->products == 1 && factor->element_bits <= 32) {
        write_load(out, factor, false);
        if (factor->element_bits == HALF_BITS) {
            fputc(',', out);
            write_load(out, factor, true);
        }
    }
    fputc(']', out);
}

typedef struct tile {
    uint32_t width, padding; /* of a row, in bytes */
    dw_swizzle swizzle;
} tile;

static uint32_t plain_address(const tile *shape, uint32_t row, uint32_t chunk)
{
    return row * (shape->width + shape->padding) + chunk * CHUNK_BYTES;
}

/* What it costs to read the 8 by 8 matrix that a chunk belongs to. */
static uint32_t matrix_passes(const tile *shape, uint32_t row, uint32_t chunk)
{
    dw_bank_request request = {
        .operation = DW_BANK_MATRIX, .bytes = CHUNK_BYTES, .lanes = (1U << MATRIX_ROWS) - 1};
    for (uint32_t lane = 0; lane < MATRIX_ROWS; lane++) {
        const uint32_t plain = plain_address(shape, row - row % MATRIX_ROWS + lane, chunk);
        request.addresses[lane] = dw_swizzle_address(shape->swizzle, plain);
    }
    return dw_bank_cost_of(&request).wavefronts;
}

static void write_tile(FILE *out, const tile *shape)
{
    fprintf(out, "{\"width\":%u,\"padding\":%u,\"swizzle\":%u,\"rows\":[", shape->width,
            shape->padding,
            shape->swizzle == DW_SWIZZLE_NONE ? 0 : dw_swizzle_width(shape->swizzle));
    for (uint32_t row = 0; row < TILE_ROWS; row++) {
        fprintf(out, "%s[", comma(row));
        for (uint32_t chunk = 0; chunk < shape->width / CHUNK_BYTES; chunk++) {
            const uint32_t plain = plain_address(shape, row, chunk);
            const uint32_t address = dw_swizzle_address(shape->swizzle, plain);
            fprintf(out, "%s[%u,%u,%u,%u]", comma(chunk), plain, address, dw_bank_of(address),
                    matrix_passes(shape, row, chunk));
        }
        fputc(']', out);
    }
    fputs("]}\n", out);
}

void write_tiles(FILE *out)
{
    fputc('[', out);
    for (uint32_t width = 2 * CHUNK_BYTES, written = 0; width <= WIDEST_ROW; width *= 2) {
        fputs(comma(written++), out);
        write_tile(out, &(tile){width, CHUNK_BYTES, DW_SWIZZLE_NONE});
        for (dw_swizzle swizzle = DW_SWIZZLE_NONE; swizzle <= DW_SWIZZLE_128; swizzle++) {
            fputc(',', out);
            write_tile(out, &(tile){width, 0, swizzle});
        }
    }
    fputc(']', out);
}
