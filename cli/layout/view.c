#include "layout/view.h"

#include <string.h>

size_t shown_operands(const layout_view *view, const dw_layout *shown[MOST_OPERANDS])
{
    size_t count = 0;
    if (!view->whole_form && !view->output) {
        shown[count++] = view->layout;
        return count;
    }
    shown[count++] = view->a;
    shown[count++] = view->b;
    if (view->output || strcmp(view->c->type, view->d->type) != 0)
        shown[count++] = view->c;
    shown[count++] = view->d;
    return count;
}

bool narrows(const layout_view *view)
{
    const layout_question *asked = &view->question;
    return (asked->lane & asked->reg & asked->element & asked->row & asked->col & asked->offset) !=
           NOT_ASKED;
}

static bool agrees(uint32_t asked, uint32_t value)
{
    return asked == NOT_ASKED || asked == value;
}

static bool is_in_place(const layout_question *asked, const dw_layout *layout,
                        const dw_layout_entry *entry)
{
    if (layout->lanes != 0)
        return asked->offset == NOT_ASKED && agrees(asked->lane, entry->lane) &&
               agrees(asked->reg, entry->reg) && agrees(asked->element, entry->element);
    const uint32_t bytes = (layout->element_bits + 7) / 8;
    return (asked->lane & asked->reg & asked->element) == NOT_ASKED &&
           (asked->offset == NOT_ASKED || asked->offset - entry->offset < bytes);
}

bool is_picked(const layout_view *view, const dw_layout *layout, const dw_layout_entry *entry)
{
    if (view->output)
        return entry ==
               dw_layout_input(layout, view->output, layout == view->a ? entry->col : entry->row);
    const layout_question *asked = &view->question;
    return agrees(asked->product, entry->product) && agrees(asked->row, entry->row) &&
           agrees(asked->col, entry->col) && is_in_place(asked, layout, entry);
}

const dw_layout_entry *next_picked(const layout_view *view, const dw_layout *layout, size_t *index)
{
    const dw_layout_entry *entry = NULL;
    do
        entry = dw_layout_entry_at(layout, (*index)++);
    while (entry && !is_picked(view, layout, entry));
    return entry;
}

bool shows_product(const layout_view *view, uint32_t product)
{
    return agrees(view->output ? view->output->product : view->question.product, product);
}
