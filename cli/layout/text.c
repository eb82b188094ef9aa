/* A whole layout as a grid, and the answer to a question as a list. */
#include "layout/legend.h"
#include "layout/view.h"
#include "tensor/banks.h"

#include <string.h>

enum { PAGE_WIDTH = 100 };

static void print_painted(FILE *out, const layout_view *view, uint32_t color, const char *text)
{
    uint32_t cube = 0; /* the 6 x 6 x 6 colours of a terminal, whose levels are 0, 95, 135 ... */
    for (int32_t shift = 16; shift >= 0; shift -= 8)
        cube = cube * 6 + ((color >> shift & 255) - 35) / 40;
    if (view->color)
        fprintf(out, "\033[38;5;16;48;5;%um%s\033[0m", 16 + cube, text);
    else
        fputs(text, out);
}

typedef struct grid {
    const dw_layout *layout;
    block_shape block;
    int width;  /* of a block's text */
    int margin; /* of the rows' numbers */
} grid;

static label block_text(const grid *at, const dw_layout_entry *first)
{
    if (at->layout->lanes == 0)
        return label_of("%u", first->offset);
    return label_of("%u:%s", first->lane,
                    element_name(at->layout, first->element, at->block.rows * at->block.cols).text);
}

static grid grid_of(const dw_layout *layout)
{
    grid result = {.layout = layout, .block = block_of(layout)};
    const block_shape block = result.block;
    const size_t cells = (size_t)layout->products * layout->rows * layout->cols;
    const dw_layout_entry *last =
        dw_layout_entry_at(layout, cells - (size_t)block.rows * block.cols);
    const size_t text = strlen(block_text(&result, last).text);
    const size_t number = strlen(run_of(layout->cols - block.cols, block.cols).text);
    result.width = (int)(text > number ? text : number);
    result.margin = (int)strlen(run_of(layout->rows - block.rows, block.rows).text);
    return result;
}

static void print_band(FILE *out, const layout_view *view, const grid *at, uint32_t product,
                       uint32_t first, uint32_t end)
{
    fprintf(out, "\n%*s ", at->margin, "");
    for (uint32_t col = first; col < end; col += at->block.cols)
        fprintf(out, " %*s%s", at->width, run_of(col, at->block.cols).text,
                col + at->block.cols < end ? " " : "\n");
    for (uint32_t row = 0; row < at->layout->rows; row += at->block.rows) {
        fprintf(out, "%*s ", at->margin, run_of(row, at->block.rows).text);
        for (uint32_t col = first; col < end; col += at->block.cols) {
            const dw_layout_entry *entry = dw_layout_holder(at->layout, product, row, col);
            const bool pads = view->color || col + at->block.cols < end;
            print_painted(
                out, view, color_of(at->layout, entry),
                label_of(" %*s%s", at->width, block_text(at, entry).text, pads ? " " : "").text);
        }
        fputc('\n', out);
    }
}

static void print_grids(FILE *out, const layout_view *view, const dw_layout *layout)
{
    const grid at = grid_of(layout);
    const uint32_t fitting = (uint32_t)((PAGE_WIDTH - at.margin - 1) / (at.width + 2));
    const uint32_t band = (fitting >= 8 ? fitting / 8 * 8 : 4) * at.block.cols;
    fputs(layout->lanes != 0 ? "Each entry is a register, as LANE:ELEMENTS.\n"
                             : "Each entry is the byte offset of 16 bytes.\n",
          out);
    for (uint32_t product = 0; product < layout->products; product++) {
        if (layout->products > 1 && shows_product(view, product))
            fprintf(out, "\nProduct %u\n", product);
        for (uint32_t col = 0; col < layout->cols && shows_product(view, product); col += band)
            print_band(out, view, &at, product, col,
                       col + band < layout->cols ? col + band : layout->cols);
    }
}

/* "lane 5, a3 (register 1, bits 16-31)" */
static label place_of(const dw_layout *layout, const dw_layout_entry *entry, uint32_t count)
{
    const uint32_t bits = count * layout->element_bits;
    const label part = label_of(", bit%s %s", bits > 1 ? "s" : "", run_of(entry->bit, bits).text);
    if (layout->lanes != 0)
        return label_of("lane %u, %s (register %u%s)", entry->lane,
                        element_name(layout, entry->element, count).text, entry->reg,
                        bits < 32 ? part.text : "");
    const uint32_t banks = (bits + 31) / 32;
    return label_of("byte%s %s%s (bank%s %s)", bits > 8 ? "s" : "",
                    run_of(entry->offset, (bits + 7) / 8).text, bits < 8 ? part.text : "",
                    banks > 1 ? "s" : "", run_of(dw_bank_of(entry->offset), banks).text);
}

static void print_answers(FILE *out, const layout_view *view, const dw_layout *layout)
{
    size_t index = 0;
    const dw_layout_entry *entry = next_picked(view, layout, &index);
    fputs(entry ? "\n" : "\nNo cell fits the question.\n", out);
    for (; entry; entry = next_picked(view, layout, &index)) {
        if (layout->products > 1)
            fprintf(out, "product %u, ", entry->product);
        fprintf(out, "%-21s", label_of("row %u, column %u", entry->row, entry->col).text);
        print_painted(out, view, color_of(layout, entry), place_of(layout, entry, 1).text);
        fputc('\n', out);
    }
}

static void print_input(FILE *out, const layout_view *view, const dw_layout *layout, uint32_t k,
                        uint32_t count, int width)
{
    const dw_layout_entry *entry = dw_layout_input(layout, view->output, k);
    const label place = place_of(layout, entry, count);
    print_painted(out, view, color_of(layout, entry), place.text);
    fprintf(out, "%*s", width > 0 ? width - (int)strlen(place.text) : 0, "");
}

/* As many k go on a line as lie together in both factors. */
static void print_inputs(FILE *out, const layout_view *view)
{
    enum { FACTOR_WIDTH = 40 };
    const uint32_t row = view->output->row;
    const uint32_t col = view->output->col;
    const uint32_t of_a = block_of(view->a).cols;
    const uint32_t of_b = block_of(view->b).rows;
    const uint32_t step = of_a < of_b ? of_a : of_b;
    fprintf(out, "D[%u][%u] = C[%u][%u] + the sum over k of A[%u][k] %s B[k][%u]\n\n", row, col,
            row, col, row,
            view->a->element_bits > 1      ? "*"
            : strstr(view->a->form, "xor") ? "^"
                                           : "&",
            col);
    fprintf(out, "%7s  %-*sB[k][%u]\n", "k", FACTOR_WIDTH, label_of("A[%u][k]", row).text, col);
    for (uint32_t k = 0; k < view->a->k; k += step) {
        fprintf(out, "%7s  ", run_of(k, step).text);
        print_input(out, view, view->a, k, step, FACTOR_WIDTH);
        print_input(out, view, view->b, k, step, 0);
        fputc('\n', out);
    }
    fprintf(out, "\n%7s  ", "C");
    print_input(out, view, view->c, 0, 1, 0);
    fprintf(out, "\n%7s  ", "D");
    print_input(out, view, view->d, 0, 1, 0);
    fputc('\n', out);
}

void write_layout_text(FILE *out, const layout_view *view)
{
    fprintf(out, "%s\n", view->layout->spelling);
    if (view->output) {
        print_inputs(out, view);
        return;
    }
    const dw_layout *shown[MOST_OPERANDS];
    const size_t count = shown_operands(view, shown);
    for (size_t i = 0; i < count; i++) {
        const label remark = remark_on(shown[i]);
        fprintf(out, "%s%s; %s\n%s%s", count > 1 ? "\n" : "", heading_of(shown[i]).text,
                storage_of(shown[i]).text, remark.text, remark.text[0] != '\0' ? "\n" : "");
        (narrows(view) ? print_answers : print_grids)(out, view, shown[i]);
    }
}
