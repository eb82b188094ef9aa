/* CSV and JSON. Every string comes from the tables of forms, and none needs quoting. */
#include "layout/legend.h"
#include "layout/view.h"
#include "tensor/banks.h"

enum { JSON_VERSION = 1 };

#define REGISTER_COLUMNS "lane,register,element,row,col"

static void write_csv_rows(FILE *out, const layout_view *view, const dw_layout *layout, bool mixed)
{
    size_t index = 0;
    for (const dw_layout_entry *at = NULL; (at = next_picked(view, layout, &index));) {
        if (mixed)
            fprintf(out, "%s,", layout->operand);
        if (layout->lanes != 0)
            fprintf(out, "%u,%u,%u,%u,%u%s\n", at->lane, at->reg, at->element, at->row, at->col,
                    mixed ? ",," : "");
        else if (mixed)
            fprintf(out, ",,,%u,%u,%u,%u\n", at->row, at->col, at->offset, at->bit);
        else
            fprintf(out, "%u,%u,%u,%u\n", at->offset, at->bit, at->row, at->col);
    }
}

void write_layout_csv(FILE *out, const layout_view *view)
{
    const dw_layout *shown[MOST_OPERANDS];
    const size_t count = shown_operands(view, shown);
    fputs(count > 1              ? "operand," REGISTER_COLUMNS ",offset,bit\n"
          : shown[0]->lanes != 0 ? REGISTER_COLUMNS "\n"
                                 : "offset,bit,row,col\n",
          out);
    for (size_t i = 0; i < count; i++)
        write_csv_rows(out, view, shown[i], count > 1);
}

static void write_json_entry(FILE *out, const dw_layout *layout, const dw_layout_entry *at)
{
    if (layout->lanes != 0)
        fprintf(out, "{\"lane\": %u, \"register\": %u, \"element\": %u, ", at->lane, at->reg,
                at->element);
    else
        fprintf(out, "{\"offset\": %u, \"bank\": %u, ", at->offset, dw_bank_of(at->offset));
    fprintf(out, "\"bit\": %u, \"product\": %u, \"row\": %u, \"col\": %u}", at->bit, at->product,
            at->row, at->col);
}

static void write_json_storage(FILE *out, const dw_layout *layout)
{
    if (layout->lanes != 0) {
        fprintf(out, "\"lanes\": %u, \"registers\": %u, \"elements\": %u", layout->lanes,
                layout->registers, layout->elements);
        return;
    }
    fprintf(out, "\"bytes\": %u, \"swizzle\": %u", layout->bytes,
            layout->swizzle == DW_SWIZZLE_NONE ? 0 : dw_swizzle_width(layout->swizzle));
    if (layout->family == DW_LAYOUT_WGMMA)
        fprintf(out, ", \"transposed\": %s, \"leading_bytes\": %u, \"stride_bytes\": %u",
                layout->transposed ? "true" : "false", layout->leading_bytes, layout->stride_bytes);
}

static void write_json_operand(FILE *out, const layout_view *view, const dw_layout *layout,
                               const char *indent)
{
    fprintf(out,
            "\"operand\": \"%s\", \"type\": \"%s\", \"bits\": %u, \"rows\": %u, \"cols\": %u, "
            "\"products\": %u,\n%s",
            layout->operand, layout->type, layout->element_bits, layout->rows, layout->cols,
            layout->products, indent);
    write_json_storage(out, layout);
    fprintf(out, ",\n%s\"entries\": [", indent);
    const char *separator = "";
    size_t index = 0;
    for (const dw_layout_entry *at = NULL; (at = next_picked(view, layout, &index));) {
        fprintf(out, "%s\n%s  ", separator, indent);
        write_json_entry(out, layout, at);
        separator = ",";
    }
    fprintf(out, "\n%s]", indent);
}

void write_layout_json(FILE *out, const layout_view *view)
{
    const dw_layout *shown[MOST_OPERANDS];
    const size_t count = shown_operands(view, shown);
    fprintf(out, "{\n  \"version\": %d,\n  \"form\": \"%s\",\n  \"spelling\": \"%s\",\n  ",
            JSON_VERSION, view->layout->form, view->layout->spelling);
    if (count == 1) {
        write_json_operand(out, view, shown[0], "  ");
    } else {
        fputs("\"operands\": [", out);
        for (size_t i = 0; i < count; i++) {
            fputs("{\n    ", out);
            write_json_operand(out, view, shown[i], "    ");
            fputs(i + 1 < count ? "\n  }, " : "\n  }]", out);
        }
    }
    fputs("\n}\n", out);
}
