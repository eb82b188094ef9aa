/* The picture. Of a whole form it has A to the left of D and B above it, so that a cell of D lies
 * where its row of A and its column of B meet. It paints its own background, for dark pages. */
#include "layout/legend.h"
#include "layout/view.h"
#include "tensor/banks.h"

#include <string.h>

/* In pixels. */
enum {
    MARGIN = 16,
    LINE = 18,
    LETTER = 7, /* at most, on average, in a caption */
    BOX_HEIGHT = 28,
    NARROW_BOX = 32,
    WIDE_BOX = 56,
    NUMBERS_WIDTH = 46,
    CAPTIONS_HEIGHT = 3 * LINE + 4,
    GAP = 14
};

typedef enum side { NEITHER, DOWN, ACROSS } side;

typedef struct point {
    uint32_t x, y;
} point;

/* An operand's matrix, under its captions and numbers. A box is a cell, or a whole register or 16
 * bytes. */
typedef struct panel {
    const dw_layout *layout;
    block_shape block, box;
    uint32_t box_width;
    point corner, size;
} panel;

typedef struct picture {
    panel panels[MOST_OPERANDS];
    size_t count;
    label remarks[3];
    size_t remark_count;
    uint32_t header_height;
    point product_size; /* of all the panels of one product */
} picture;

static uint32_t most(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t width_of(const char *text)
{
    return (uint32_t)strlen(text) * LETTER;
}

/* A box holds a whole block if that has more than two cells, or runs along a side to shorten. */
static panel panel_of(const dw_layout *layout, side shorten, bool wide)
{
    panel result = {.layout = layout, .block = block_of(layout), .box = {1, 1}};
    if (result.block.rows * result.block.cols > 2 || (shorten == DOWN && result.block.rows > 1) ||
        (shorten == ACROSS && result.block.cols > 1))
        result.box = result.block;
    wide |= layout->lanes == 0 || result.box.rows * result.box.cols > 1;
    result.box_width = wide ? WIDE_BOX : NARROW_BOX;
    result.size.x = NUMBERS_WIDTH + most(layout->cols / result.box.cols * result.box_width,
                                         width_of(storage_of(layout).text) - 2 * LETTER);
    result.size.y = CAPTIONS_HEIGHT + layout->rows / result.box.rows * BOX_HEIGHT + GAP;
    return result;
}

/* D's boxes are as wide as B's, to lie under them. C follows D only if it lies otherwise. */
static void arrange_product(picture *page, const layout_view *view)
{
    panel *a = &page->panels[0];
    panel *b = &page->panels[1];
    panel *d = &page->panels[2];
    panel *c = &page->panels[3];
    *a = panel_of(view->a, ACROSS, false);
    *b = panel_of(view->b, DOWN, false);
    *d = panel_of(view->d, NEITHER, b->box_width == WIDE_BOX);
    *c = panel_of(view->c, NEITHER, false);
    b->corner = (point){a->size.x, 0};
    a->corner = (point){0, b->size.y};
    d->corner = (point){a->size.x, b->size.y};
    c->corner = (point){a->size.x + d->size.x, b->size.y};
    page->count = strcmp(view->c->type, view->d->type) != 0 ? 4 : 3;
}

static void add_remark(picture *page, label remark)
{
    for (size_t i = 0; i < page->remark_count; i++)
        if (strcmp(page->remarks[i].text, remark.text) == 0)
            return;
    if (remark.text[0] != '\0')
        page->remarks[page->remark_count++] = remark;
}

static void arrange(picture *page, const layout_view *view)
{
    *page = (picture){.count = 1};
    page->panels[0] = panel_of(view->layout, NEITHER, false);
    if (view->whole_form || view->output)
        arrange_product(page, view);
    add_remark(page, label_of("%s", page->panels[0].layout->lanes != 0
                                        ? "A box gives the lane, and below it the element."
                                        : "A box gives the byte offset, and below it the banks."));
    for (const panel *each = page->panels; each < page->panels + page->count; each++) {
        page->product_size.x = most(page->product_size.x, each->corner.x + each->size.x);
        page->product_size.y = most(page->product_size.y, each->corner.y + each->size.y);
        add_remark(page, remark_on(each->layout));
    }
    if (view->output)
        add_remark(page, label_of("Outlined: what makes row %u, column %u of D.", view->output->row,
                                  view->output->col));
    page->header_height = MARGIN + (uint32_t)(1 + page->remark_count) * LINE + GAP;
}

static void draw_text(FILE *out, const char *style, uint32_t x, uint32_t y, const char *text)
{
    fprintf(out, "<text class=\"%s\" x=\"%u\" y=\"%u\">%s</text>", style, x, y, text);
}

static point box_corner(const panel *at, const dw_layout_entry *entry)
{
    return (point){NUMBERS_WIDTH + entry->col / at->box.cols * at->box_width,
                   CAPTIONS_HEIGHT + entry->row / at->box.rows * BOX_HEIGHT};
}

static void draw_box_text(FILE *out, const panel *at, const dw_layout_entry *entry)
{
    const dw_layout *layout = at->layout;
    const uint32_t cells = at->box.rows * at->box.cols;
    const point corner = box_corner(at, entry);
    const uint32_t x = corner.x + at->box_width / 2;
    const label banks = run_of(dw_bank_of(entry->offset), cells * layout->element_bits / 32);
    draw_text(out, "lane", x, corner.y + 13,
              run_of(layout->lanes != 0 ? entry->lane : entry->offset, 1).text);
    draw_text(out, "element", x, corner.y + 23,
              layout->lanes != 0 ? element_name(layout, entry->element, cells).text : banks.text);
}

static bool has_picked(const layout_view *view, const dw_layout *layout,
                       const dw_layout_entry *first, block_shape cells)
{
    for (uint32_t i = 0; i < cells.rows * cells.cols; i++)
        if (is_picked(view, layout,
                      dw_layout_holder(layout, first->product, first->row + i % cells.rows,
                                       first->col + i % cells.cols)))
            return true;
    return false;
}

static void draw_rectangle(FILE *out, const panel *at, const dw_layout_entry *first,
                           block_shape cells, const char *attributes)
{
    const point corner = box_corner(at, first);
    fprintf(out, "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"3\" %s/>", corner.x + 1,
            corner.y + 1, cells.cols / at->box.cols * at->box_width - 2,
            cells.rows / at->box.rows * BOX_HEIGHT - 2, attributes);
}

/* One register, or 16 bytes. */
static void draw_block(FILE *out, const layout_view *view, const panel *at,
                       const dw_layout_entry *first)
{
    const bool faint = narrows(view) && !has_picked(view, at->layout, first, at->block);
    fputs(faint ? "<g opacity=\".6\">" : "<g>", out);
    draw_rectangle(out, at, first, at->block,
                   label_of("fill=\"#%06x\"", color_of(at->layout, first)).text);
    for (uint32_t i = 0; i < at->block.rows * at->block.cols; i += at->box.rows * at->box.cols) {
        const dw_layout_entry *entry =
            dw_layout_holder(at->layout, first->product, first->row + i % at->block.rows,
                             first->col + i % at->block.cols);
        draw_box_text(out, at, entry);
        if (narrows(view) && has_picked(view, at->layout, entry, at->box))
            draw_rectangle(out, at, entry, at->box, "class=\"picked\"");
    }
    fputs("</g>\n", out);
}

static void draw_captions(FILE *out, const panel *at, uint32_t product)
{
    const dw_layout *layout = at->layout;
    const label of_product = label_of(", product %u", product);
    draw_text(out, "heading", NUMBERS_WIDTH, LINE - 4,
              label_of("%s%s", heading_of(layout).text, layout->products > 1 ? of_product.text : "")
                  .text);
    draw_text(out, "note", NUMBERS_WIDTH, 2 * LINE - 4, storage_of(layout).text);
    for (uint32_t col = 0; col < layout->cols; col += at->box.cols)
        draw_text(out, "col",
                  NUMBERS_WIDTH + col / at->box.cols * at->box_width + at->box_width / 2,
                  CAPTIONS_HEIGHT - 4, run_of(col, at->box.cols).text);
    for (uint32_t row = 0; row < layout->rows; row += at->box.rows)
        draw_text(out, "row", NUMBERS_WIDTH - 5,
                  CAPTIONS_HEIGHT + row / at->box.rows * BOX_HEIGHT + 18,
                  run_of(row, at->box.rows).text);
    fputc('\n', out);
}

static void draw_panel(FILE *out, const layout_view *view, const panel *at, uint32_t product,
                       uint32_t top)
{
    fprintf(out, "<g transform=\"translate(%u %u)\">\n", at->corner.x, top + at->corner.y);
    draw_captions(out, at, product);
    for (uint32_t row = 0; row < at->layout->rows; row += at->block.rows)
        for (uint32_t col = 0; col < at->layout->cols; col += at->block.cols)
            draw_block(out, view, at, dw_layout_holder(at->layout, product, row, col));
    fputs("</g>\n", out);
}

static void begin_page(FILE *out, const picture *page, const char *title, uint32_t products)
{
    point size = {most(page->product_size.x, NUMBERS_WIDTH + width_of(title) * 4 / 3),
                  page->header_height + products * page->product_size.y};
    for (size_t i = 0; i < page->remark_count; i++)
        size.x = most(size.x, NUMBERS_WIDTH + width_of(page->remarks[i].text));
    size.x += MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\">\n<title>%s</title>\n<style>\n"
            "text { font: 12px Helvetica, Arial, sans-serif; fill: #111 }\n"
            ".title { font: bold 15px monospace }\n"
            ".heading { font-size: 14px; font-weight: bold }\n"
            ".note, .row, .col { fill: #555 }\n"
            ".row, .col, .element { font-size: 10px }\n"
            ".row { text-anchor: end }\n"
            ".col, .lane, .element { text-anchor: middle }\n"
            ".lane { font-weight: bold }\n"
            ".picked { fill: none; stroke: #111; stroke-width: 2 }\n"
            "</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            size.x, size.y, size.x, size.y, title);
    draw_text(out, "title", NUMBERS_WIDTH, MARGIN + LINE - 6, title);
    for (uint32_t i = 0; i < page->remark_count; i++)
        draw_text(out, "note", NUMBERS_WIDTH, MARGIN + (i + 2) * LINE - 4, page->remarks[i].text);
    fputc('\n', out);
}

void write_layout_svg(FILE *out, const layout_view *view)
{
    picture page;
    arrange(&page, view);
    uint32_t products = 0;
    for (uint32_t product = 0; product < view->layout->products; product++)
        products += shows_product(view, product);
    begin_page(out, &page, view->layout->spelling, products);
    uint32_t top = page.header_height;
    for (uint32_t product = 0; product < view->layout->products; product++) {
        if (!shows_product(view, product))
            continue;
        for (size_t i = 0; i < page.count; i++)
            draw_panel(out, view, &page.panels[i], product, top);
        top += page.product_size.y;
    }
    fputs("</svg>\n", out);
}
