#include "explorer.h"

#include "keep.h"
#include "parts.h"
#include "pool.h"

#include <stdlib.h>
#include <string.h>

extern const char explorer_head[], explorer_tail[];

/* What forms have in common is written once, and they refer to it by number. */
typedef struct pools {
    pool tables; /* of uint32_t */
    pool values; /* JSON text */
} pools;

typedef struct draft {
    FILE *out;
    char *text;
    size_t size;
} draft;

static FILE *start_value(draft *value)
{
    value->out = open_memstream(&value->text, &value->size);
    if (!value->out)
        out_of_memory();
    return value->out;
}

static size_t finish_value(draft *value, pools *shared)
{
    if (fclose(value->out) != 0)
        out_of_memory();
    return pool_add(&shared->values, value->text, value->size + 1);
}

static uint32_t *new_table(size_t count)
{
    uint32_t *table = calloc(count, sizeof *table);
    if (!table)
        out_of_memory();
    return table;
}

/* The cell of each element of each lane. Element by element, so that a larger n only appends. */
static size_t add_cells(const dw_layout *layout, pools *shared)
{
    const size_t count = (size_t)layout->elements * layout->lanes;
    uint32_t *cells = new_table(count);
    for (uint32_t i = 0; i < count; i++) {
        const dw_layout_entry *held = dw_layout_held(layout, i % layout->lanes, i / layout->lanes);
        cells[i] = held->product << 16 | held->row << 8 | held->col;
    }
    return pool_add(&shared->tables, cells, count * sizeof *cells);
}

/* The offset of each 16 bytes of wgmma's B, column by column. */
static size_t add_offsets(const dw_layout *b, pools *shared)
{
    const uint32_t per_chunk = CHUNK_BITS / b->element_bits;
    const uint32_t per_column = b->rows / per_chunk;
    const size_t count = (size_t)b->cols * per_column;
    uint32_t *offsets = new_table(count);
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = dw_layout_holder(b, 0, i % per_column * per_chunk, i / per_column)->offset;
    return pool_add(&shared->tables, offsets, count * sizeof *offsets);
}

static void write_placements(FILE *out, const char *form, pools *shared)
{
    static const char *const operands[] = {"B", "B.swizzle32", "B.swizzle64", "B.swizzle128"};
    fputs(",\"placements\":[", out);
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        const dw_layout *b = dw_layout_open(form, operands[i], NULL, 0);
        if (!b)
            out_of_memory();
        fprintf(out, "%s{\"swizzle\":%u,\"leading\":%u,\"stride\":%u,\"table\":%zu}", comma(i),
                b->swizzle == DW_SWIZZLE_NONE ? 0 : dw_swizzle_width(b->swizzle), b->leading_bytes,
                b->stride_bytes, add_offsets(b, shared));
        dw_layout_close(b);
    }
    fputc(']', out);
}

static size_t add_operand(const dw_layout *layout, pools *shared)
{
    draft value;
    FILE *out = start_value(&value);
    fprintf(out,
            "{\"name\":\"%s\",\"type\":\"%s\",\"bits\":%u,\"rows\":%u,\"cols\":%u,\"products\":%u,"
            "\"lanes\":%u,\"registers\":%u,\"elements\":%u",
            layout->operand, layout->type, layout->element_bits, layout->rows, layout->cols,
            layout->products, layout->lanes, layout->registers, layout->elements);
    if (layout->lanes == 0) {
        write_placements(out, layout->form, shared);
    } else {
        fprintf(out, ",\"table\":%zu,\"loads\":", add_cells(layout, shared));
        write_loads(out, layout);
    }
    fputc('}', out);
    return finish_value(&value, shared);
}

enum { A, B, C, D, OPERANDS };

static void write_form(FILE *out, const dw_layout *const operands[OPERANDS], pools *shared)
{
    static const char *const families[] = {[DW_LAYOUT_MMA] = "mma",
                                           [DW_LAYOUT_WGMMA] = "wgmma",
                                           [DW_LAYOUT_LDMATRIX] = "ldmatrix",
                                           [DW_LAYOUT_STMATRIX] = "stmatrix",
                                           [DW_LAYOUT_MOVMATRIX] = "movmatrix"};
    const dw_layout *d = operands[D];
    fprintf(out, "{\"name\":\"%s\",\"spelling\":\"%s\",\"family\":\"%s\",\"operands\":[", d->form,
            d->spelling, families[d->family]);
    for (size_t i = 0, written = 0; i < OPERANDS; i++) {
        /* ldmatrix and stmatrix give their one operand for any letter. */
        if (operands[i] && (i == D || strcmp(operands[i]->operand, d->operand) != 0))
            fprintf(out, "%s%zu", comma(written++), add_operand(operands[i], shared));
    }
    fputc(']', out);
    if (d->k != 0) {
        draft value;
        write_sums(start_value(&value), operands[A], operands[B], d);
        fprintf(out, ",\"sums\":%zu", finish_value(&value, shared));
    }
    fputs("}\n", out);
}

/* Swizzles have no operands. The page shows them through its tiles. */
static void write_forms(FILE *out, pools *shared)
{
    static const char *const names[OPERANDS] = {"A", "B", "C", "D"};
    char form[DW_LAYOUT_NAME_SIZE];
    fputc('[', out);
    for (size_t index = 0, written = 0; dw_layout_form_name(index, form); index++) {
        if (strncmp(form, "swizzle", strlen("swizzle")) == 0)
            continue;
        const dw_layout *operands[OPERANDS];
        for (size_t i = 0; i < OPERANDS; i++)
            operands[i] = dw_layout_open(form, names[i], NULL, 0);
        if (!operands[D])
            out_of_memory();
        fputs(comma(written++), out);
        write_form(out, operands, shared);
        for (size_t i = 0; i < OPERANDS; i++)
            dw_layout_close(operands[i]);
    }
    fputc(']', out);
}

static void write_pools(FILE *out, const pools *shared)
{
    fputs(",\"values\":[", out);
    for (size_t i = 0; i < shared->values.count; i++)
        fprintf(out, "%s%s\n", comma(i), (const char *)shared->values.items[i].bytes);
    fputs("],\"tables\":[", out);
    for (size_t i = 0; i < shared->tables.count; i++) {
        const uint32_t *table = shared->tables.items[i].bytes;
        fprintf(out, "%s[", comma(i));
        for (size_t j = 0; j < shared->tables.items[i].size / sizeof *table; j++)
            fprintf(out, "%s%u", comma(j), table[j]);
        fputs("]\n", out);
    }
    fputc(']', out);
}

static void write_asked(FILE *out, const char *name, uint32_t number)
{
    if (number != NOT_ASKED)
        fprintf(out, "&%s=%u", name, number);
}

/* The first view, as the part of a link that follows the #. */
static void write_start(FILE *out, const layout_view *view)
{
    const dw_layout *layout = view->layout;
    if (layout->family == DW_LAYOUT_SWIZZLE) {
        fputs("view=memory", out);
    } else {
        fprintf(out, "form=%s&operand=%s", layout->form, layout->operand);
        write_asked(out, "lane", view->question.lane);
        write_asked(out, "register", view->question.reg);
        write_asked(out, "element", view->question.element);
        write_asked(out, "product", view->question.product);
        write_asked(out, "row", view->question.row);
        write_asked(out, "col", view->question.col);
    }
    if (layout->swizzle != DW_SWIZZLE_NONE) {
        write_asked(out, "swizzle", dw_swizzle_width(layout->swizzle));
        write_asked(out, "width", dw_swizzle_width(layout->swizzle));
    }
}

void write_explorer(FILE *out, const layout_view *view)
{
    pools shared = {0};
    fprintf(out, "%s{\"start\":\"", explorer_head);
    if (view->layout)
        write_start(out, view);
    fputs("\",\n\"types\":", out);
    write_number_types(out);
    fputs(",\n\"tiles\":", out);
    write_tiles(out);
    fputs(",\n\"forms\":", out);
    write_forms(out, &shared);
    write_pools(out, &shared);
    fprintf(out, "}%s", explorer_tail);
    pool_free(&shared.tables);
    pool_free(&shared.values);
}
