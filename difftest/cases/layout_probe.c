#include "layout_probe.h"

#include "layout_box.h"

#include <string.h>

typedef enum axis { AXIS_M, AXIS_N, AXIS_K, AXES } axis;

/* Of each operand's rows, and of its columns. */
static const axis axes[BOX_OPERANDS][2] = {
    {AXIS_M, AXIS_K}, {AXIS_K, AXIS_N}, {AXIS_M, AXIS_N}, {AXIS_M, AXIS_N}};

/* Any number from 1 to MOST_LABEL. Equal ones mean the same row or column, and 0 a gap. */
enum { MOST_LABEL = 1 << 17 };

typedef struct slot_labels {
    uint32_t row, col;
} slot_labels;

/* The slots of all four operands, one operand after another. */
typedef struct labelling {
    slot_labels *of[BOX_OPERANDS];
    size_t count;
} labelling;

static labelling blank_labelling(const black_box *box)
{
    labelling result = {0};
    for (box_operand operand = BOX_A; operand < BOX_OPERANDS; operand++) {
        result.count += box_slots(box, operand);
    }
    result.of[BOX_A] = (slot_labels *)case_words(box->test, 2 * result.count);
    for (box_operand operand = BOX_A; operand < BOX_D; operand++) {
        result.of[operand + 1] = result.of[operand] + box_slots(box, operand);
    }
    return result;
}

static void label(const black_box *box, slot_labels *slot, uint32_t row, uint32_t col)
{
    if (slot->row != 0 && (slot->row != row || slot->col != col)) {
        case_fail(box->test, box->layouts[BOX_D]->form, "a slot acts as two cells");
    }
    *slot = (slot_labels){row, col};
}

/* Marks the slots that `numbers`, from box_ask, name. */
static const uint32_t *named_slots(const black_box *box, box_operand operand,
                                   const uint32_t *numbers)
{
    uint32_t *marks = case_words(box->test, 1 + box_slots(box, operand));
    for (uint32_t d = 0; d < box_slots(box, BOX_D); d++) {
        marks[numbers[d]] = 1;
    }
    return marks + 1;
}

/* Labels all that shares its k with slot `seed` of A. A row goes by the first slot of A found in
 * it, and a column by the first of B. */
static void find_one_k(const black_box *box, uint32_t seed, const labelling *found)
{
    uint32_t *only_seed = case_words(box->test, box_slots(box, BOX_A));
    only_seed[seed] = 1;
    const uint32_t *b_slots = named_slots(box, BOX_B, box_ask(box, BOX_B, only_seed));
    const uint32_t *a = box_ask(box, BOX_A, b_slots);
    const uint32_t *b = box_ask(box, BOX_B, named_slots(box, BOX_A, a));
    for (uint32_t d = 0; d < box_slots(box, BOX_D); d++) {
        slot_labels *output = &found->of[BOX_D][d];
        if (a[d] != 0 && b[d] != 0) {
            *output = output->row != 0 ? *output : (slot_labels){a[d], b[d]};
            label(box, &found->of[BOX_A][a[d] - 1], output->row, seed + 1);
            label(box, &found->of[BOX_B][b[d] - 1], seed + 1, output->col);
        }
    }
}

static labelling measure(const black_box *box)
{
    const labelling found = blank_labelling(box);
    uint32_t rounds = box->layouts[BOX_D]->k * box->layouts[BOX_D]->products;
    for (uint32_t seed = 0; seed < box_slots(box, BOX_A) && rounds > 0; seed++) {
        if (found.of[BOX_A][seed].row == 0) {
            find_one_k(box, seed, &found);
            rounds--;
        }
    }
    const uint32_t *c = box_ask(box, BOX_C, NULL);
    for (uint32_t d = 0; d < box_slots(box, BOX_D); d++) {
        if (c[d] != 0) {
            label(box, &found.of[BOX_C][c[d] - 1], found.of[BOX_D][d].row, found.of[BOX_D][d].col);
        }
    }
    return found;
}

static labelling look_up(const black_box *box)
{
    const labelling claimed = blank_labelling(box);
    for (box_operand operand = BOX_A; operand < BOX_OPERANDS; operand++) {
        const dw_layout *layout = box->layouts[operand];
        const dw_layout_entry *at = NULL;
        for (size_t i = 0; (at = dw_layout_entry_at(layout, i)) != NULL; i++) {
            const uint32_t slot = layout->lanes != 0
                                      ? at->lane * layout->elements + at->element
                                      : (at->offset * 8 + at->bit) / layout->element_bits;
            claimed.of[operand][slot] = (slot_labels){1 + at->product * layout->rows + at->row,
                                                      1 + at->product * layout->cols + at->col};
        }
    }
    return claimed;
}

typedef struct numbering {
    uint32_t *of_label;
    uint32_t count;
} numbering;

static uint32_t number_of(numbering *along, uint32_t name)
{
    if (name != 0 && along->of_label[name] == 0) {
        along->of_label[name] = ++along->count;
    }
    return along->of_label[name];
}

/* A word for each slot: its row in the high half and its column in the low, counted from 1. */
static const uint32_t *renumber(const black_box *box, const labelling *labels)
{
    numbering along[AXES];
    for (axis each = AXIS_M; each < AXES; each++) {
        along[each] = (numbering){case_words(box->test, MOST_LABEL + 1), 0};
    }
    uint32_t *words = case_words(box->test, labels->count);
    uint32_t *next = words;
    for (box_operand operand = BOX_A; operand < BOX_OPERANDS; operand++) {
        for (uint32_t slot = 0; slot < box_slots(box, operand); slot++) {
            const slot_labels cell = labels->of[operand][slot];
            *next++ = number_of(&along[axes[operand][0]], cell.row) << 16 |
                      number_of(&along[axes[operand][1]], cell.col);
        }
    }
    return words;
}

const dw_layout *probe_open(case_context *test, const char *form, const char *operand)
{
    char error[DW_LAYOUT_ERROR_SIZE];
    const dw_layout *layout = dw_layout_open(form, operand, error, sizeof error);
    if (layout == NULL) {
        case_fail(test, form, error);
    }
    return layout;
}

static void compare(const black_box *box, const char *title)
{
    const labelling measured = measure(box);
    const labelling claimed = look_up(box);
    const case_table table = {.label = title,
                              .rows = measured.count,
                              .output_words = 1,
                              .outputs = renumber(box, &measured)};
    case_report(box->test, &table);
    if (memcmp(table.outputs, renumber(box, &claimed), table.rows * sizeof(uint32_t)) != 0) {
        case_fail(box->test, title, "dw_layout_open gives other layouts than the instruction has");
    }
}

void probe_layouts(case_context *test, const dw_kernel *kernel, uint32_t variant, const char *form,
                   const char *a_operand, const char *b_operand)
{
    const char *const operands[] = {a_operand, b_operand, "C", "D"};
    black_box box = {.test = test, .kernel = kernel, .variant = variant};
    bool opened = true;
    for (box_operand operand = BOX_A; operand < BOX_OPERANDS; operand++) {
        box.layouts[operand] = probe_open(test, form, operands[operand]);
        opened &= box.layouts[operand] != NULL;
    }
    if (opened) {
        compare(&box, case_text(test, "%s %s %s", box.layouts[BOX_D]->form, a_operand, b_operand));
    }
    for (box_operand operand = BOX_A; operand < BOX_OPERANDS; operand++) {
        dw_layout_close(box.layouts[operand]);
    }
}
