/* Fills a layout's entries by calling the functions that the instructions execute with. */
#include "tensor/lookup/table.h"

#include "tensor/wgmma_layout.h"

#include <stdio.h>
#include <stdlib.h>

static const dw_layout_table *table_of(const dw_layout *layout)
{
    return (const dw_layout_table *)layout;
}

static size_t count_of(const dw_layout *layout)
{
    return (size_t)layout->products * layout->rows * layout->cols;
}

static size_t cell_number(const dw_layout *layout, uint32_t product, uint32_t row, uint32_t col)
{
    return ((size_t)product * layout->rows + row) * layout->cols + col;
}

static dw_cell held_cell(const dw_layout_table *table, const dw_layout_entry *entry)
{
    const dw_layout *layout = &table->layout;
    const uint32_t per_register = layout->elements / layout->registers;
    const uint32_t in_register = entry->element % per_register;
    switch (layout->family) {
    case DW_LAYOUT_MMA:
        return dw_mma_cell(table->form.mma, table->operand, entry->lane, entry->element);
    case DW_LAYOUT_WGMMA:
        return table->operand == DW_MMA_A
                   ? dw_wgmma_a_cell(entry->lane, entry->reg, in_register, per_register)
                   : dw_wgmma_d_cell(entry->lane, entry->element);
    default: break;
    }
    const bool transpose =
        (table->form.words.flags & DW_SAYS_TRANS) != 0 && table->operand == DW_MMA_D;
    const dw_cell cell = dw_ldmatrix_cell(entry->lane, in_register, transpose);
    return (dw_cell){entry->reg * layout->cols + cell.row, cell.col};
}

static dw_layout_entry register_entry(const dw_layout_table *table, uint32_t index)
{
    const dw_layout *layout = &table->layout;
    const uint32_t per_register = layout->elements / layout->registers;
    dw_layout_entry entry = {.lane = index / layout->elements, .element = index % layout->elements};
    entry.reg = entry.element / per_register;
    entry.bit = entry.element % per_register * layout->element_bits;
    entry.product = layout->products > 1 ? dw_quad_pair(entry.lane) : 0;
    const dw_cell cell = held_cell(table, &entry);
    entry.row = cell.row;
    entry.col = cell.col;
    return entry;
}

static uint32_t stored_bit(const dw_layout_table *table, dw_cell cell)
{
    const dw_layout *layout = &table->layout;
    if (layout->family == DW_LAYOUT_SWIZZLE) {
        const uint32_t plain = (cell.row * layout->cols + cell.col) * layout->element_bits;
        return dw_swizzle_address(layout->swizzle, plain / 8) * 8 + plain % 8;
    }
    const dw_wgmma_matrix matrix = {.leading = layout->leading_bytes,
                                    .stride = layout->stride_bytes,
                                    .swizzle = layout->swizzle,
                                    .transposed = layout->transposed};
    const dw_cell along_k = table->operand == DW_MMA_B ? dw_transposed(cell) : cell;
    return dw_wgmma_locate_element(&matrix, along_k.row, along_k.col, layout->element_bits);
}

static dw_layout_entry shared_entry(const dw_layout_table *table, uint32_t index)
{
    const dw_cell cell = {index / table->layout.cols, index % table->layout.cols};
    const uint32_t bit = stored_bit(table, cell);
    return (dw_layout_entry){.row = cell.row, .col = cell.col, .offset = bit / 8, .bit = bit % 8};
}

static int by_address(const void *left, const void *right)
{
    const dw_layout_entry *a = left;
    const dw_layout_entry *b = right;
    return (int)(a->offset * 8 + a->bit) - (int)(b->offset * 8 + b->bit);
}

static bool fill(dw_layout_table *table)
{
    const dw_layout *layout = &table->layout;
    const size_t count = count_of(layout);
    table->entries = calloc(count, sizeof *table->entries);
    table->by_cell = calloc(count, sizeof *table->by_cell);
    if (table->entries == NULL || table->by_cell == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        table->entries[i] = layout->lanes != 0 ? register_entry(table, i) : shared_entry(table, i);
    }
    if (layout->lanes == 0) {
        qsort(table->entries, count, sizeof *table->entries, by_address);
    }
    for (uint32_t i = 0; i < count; i++) {
        const dw_layout_entry *entry = &table->entries[i];
        table->by_cell[cell_number(layout, entry->product, entry->row, entry->col)] = i;
    }
    return true;
}

const dw_layout *dw_layout_open(const char *form, const char *operand, char *error,
                                size_t error_size)
{
    char message[DW_LAYOUT_ERROR_SIZE] = "";
    dw_layout_table *table = calloc(1, sizeof *table);
    if (table != NULL && dw_find_form(form != NULL ? form : "", &table->form, message) &&
        dw_describe_operand(table, operand != NULL ? operand : "", message) && fill(table)) {
        return &table->layout;
    }
    if (error != NULL) {
        snprintf(error, error_size, "%s", message[0] != '\0' ? message : "out of memory");
    }
    dw_layout_close((const dw_layout *)table);
    return NULL;
}

void dw_layout_close(const dw_layout *layout)
{
    if (layout != NULL) {
        free(table_of(layout)->entries);
        free(table_of(layout)->by_cell);
        free((void *)layout);
    }
}

const dw_layout_entry *dw_layout_entry_at(const dw_layout *layout, size_t index)
{
    return layout != NULL && index < count_of(layout) ? &table_of(layout)->entries[index] : NULL;
}

const dw_layout_entry *dw_layout_held(const dw_layout *layout, uint32_t lane, uint32_t element)
{
    if (layout == NULL || lane >= layout->lanes || element >= layout->elements) {
        return NULL;
    }
    return dw_layout_entry_at(layout, (size_t)lane * layout->elements + element);
}

const dw_layout_entry *dw_layout_holder(const dw_layout *layout, uint32_t product, uint32_t row,
                                        uint32_t col)
{
    if (layout == NULL || product >= layout->products || row >= layout->rows ||
        col >= layout->cols) {
        return NULL;
    }
    return dw_layout_entry_at(layout,
                              table_of(layout)->by_cell[cell_number(layout, product, row, col)]);
}

const dw_layout_entry *dw_layout_stored(const dw_layout *layout, uint32_t offset, uint32_t bit)
{
    if (layout == NULL || offset >= layout->bytes || bit >= 8) {
        return NULL;
    }
    const uint32_t start = (offset * 8 + bit) / layout->element_bits * layout->element_bits;
    const dw_layout_entry key = {.offset = start / 8, .bit = start % 8};
    return bsearch(&key, table_of(layout)->entries, count_of(layout), sizeof key, by_address);
}

const dw_layout_entry *dw_layout_input(const dw_layout *input, const dw_layout_entry *output,
                                       uint32_t k)
{
    if (input == NULL || output == NULL || input->k == 0) {
        return NULL;
    }
    const dw_mma_operand operand = table_of(input)->operand;
    return dw_layout_holder(input, output->product, operand == DW_MMA_B ? k : output->row,
                            operand == DW_MMA_A ? k : output->col);
}
