/* The sizes of each family's operands, and where they live. */
#include "tensor/lookup/table.h"

#include "tensor/wgmma_layout.h"

#include <ctype.h>
#include <string.h>

#define REFUSE(error, ...) (dw_append(error, DW_LAYOUT_ERROR_SIZE, __VA_ARGS__), false)

enum { SIDE = 8 }; /* of ldmatrix's matrices; and the rows of a swizzle's period */

static const char *const operand_names[] = {
    [DW_MMA_D] = "D", [DW_MMA_A] = "A", [DW_MMA_B] = "B", [DW_MMA_C] = "C"};

static bool read_letter(char letter, dw_mma_operand *operand)
{
    for (dw_mma_operand each = DW_MMA_D; each < DW_MMA_OPERANDS; each++) {
        if (toupper((unsigned char)letter) == operand_names[each][0]) {
            *operand = each;
            return true;
        }
    }
    return false;
}

static bool read_swizzle(uint32_t bytes, dw_swizzle *swizzle)
{
    for (*swizzle = DW_SWIZZLE_128; *swizzle != DW_SWIZZLE_NONE; (*swizzle)--) {
        if (dw_swizzle_width(*swizzle) == bytes) {
            return true;
        }
    }
    return bytes == 0 || bytes == dw_swizzle_width(DW_SWIZZLE_NONE);
}

static void set_type(dw_layout *layout, const char *type)
{
    layout->type = type;
    layout->element_bits = dw_bits_of_type(type);
}

static void spread_over(dw_layout *layout, uint32_t lanes)
{
    layout->lanes = lanes;
    layout->elements = layout->products * layout->rows * layout->cols / lanes;
    layout->registers =
        layout->element_bits < 32 ? layout->elements * layout->element_bits / 32 : layout->elements;
}

/* The tile is as dense as its swizzle allows, with k running fastest between blocks of 8 by W. */
static void lay_in_shared(dw_layout *layout, uint32_t lines)
{
    const uint32_t width = dw_swizzle_width(layout->swizzle);
    const uint32_t period = dw_swizzle_period(layout->swizzle);
    if (layout->swizzle == DW_SWIZZLE_NONE) {
        layout->leading_bytes = period;
        layout->stride_bytes = 2 * period;
        layout->bytes = lines / SIDE * layout->stride_bytes;
        return;
    }
    layout->stride_bytes = period;
    layout->leading_bytes = layout->transposed ? 2 * period : 0;
    const uint32_t runs = (lines * layout->element_bits / 8 + width - 1) / width;
    layout->bytes = layout->transposed ? runs * layout->leading_bytes : lines * width;
}

static bool describe_shared(dw_layout_table *table, const char *name, char *error)
{
    dw_layout *layout = &table->layout;
    const dw_form_words words = dw_read_qualifiers(name + 1);
    const bool has_others = words.unknown[0] != '\0' || words.m != 0 || words.matrices != 0 ||
                            words.type_count != 0 || words.layout_count != 0 ||
                            (words.flags & ~(uint32_t)(DW_SAYS_TRANS | DW_SAYS_SHARED)) != 0 ||
                            (words.family != 0 && words.swizzle_bytes == 0);
    if (table->operand != DW_MMA_A && table->operand != DW_MMA_B) {
        return REFUSE(error, "there is no operand '%.40s': %s is always in registers", name,
                      layout->operand);
    }
    if (has_others || !read_swizzle(words.swizzle_bytes, &layout->swizzle)) {
        return REFUSE(error,
                      "there is no operand '%.40s'; %s takes .shared, .swizzle32, .swizzle64, "
                      ".swizzle128 and .trans",
                      name, layout->operand);
    }
    layout->transposed = (words.flags & DW_SAYS_TRANS) != 0;
    if (layout->transposed && layout->element_bits != 16) {
        return REFUSE(error, "wgmma transposes only f16 and bf16, not %s", layout->type);
    }
    lay_in_shared(layout, table->operand == DW_MMA_A ? layout->m : layout->n);
    return true;
}

static bool describe_factor_or_sum(dw_layout_table *table, const char *name, char *error)
{
    dw_layout *layout = &table->layout;
    const dw_form_words *words = &table->form.words;
    const bool is_wgmma = layout->family == DW_LAYOUT_WGMMA;
    if (*name == '\0') {
        return REFUSE(error, "give an operand of %s: A, B, C or D", layout->form);
    }
    if (!read_letter(name[0], &table->operand) ||
        (name[1] != '\0' && !(is_wgmma && name[1] == '.'))) {
        return REFUSE(error, "%s has no operand '%.40s', only A, B, C and D", layout->form, name);
    }
    layout->operand = operand_names[table->operand];
    set_type(layout, words->types[table->operand]);
    layout->m = words->m;
    layout->n = words->n;
    layout->k = words->k;
    layout->rows = table->operand == DW_MMA_B ? words->k : words->m;
    layout->cols = table->operand == DW_MMA_A ? words->k : words->n;
    layout->products = is_wgmma ? 1 : table->form.mma->products;
    if (is_wgmma && (table->operand == DW_MMA_B || name[1] != '\0')) {
        return describe_shared(table, name, error);
    }
    spread_over(layout, is_wgmma ? DW_WARPGROUP_SIZE : DW_WARP_SIZE);
    return true;
}

/* ldmatrix's registers lie alike whichever operand of an mma they become, so any letter does. */
static bool describe_move(dw_layout_table *table, const char *name, char *error)
{
    dw_layout *layout = &table->layout;
    const bool is_movmatrix = layout->family == DW_LAYOUT_MOVMATRIX;
    const char *letters = is_movmatrix ? "AD" : "RABCD";
    if (strlen(name) > 1 || strchr(letters, toupper((unsigned char)*name)) == NULL) {
        return REFUSE(error, "%s has no operand '%.40s', only %s", layout->form, name,
                      is_movmatrix ? "A and D" : "its registers, R");
    }
    if (is_movmatrix) {
        read_letter(*name, &table->operand);
    }
    layout->operand = is_movmatrix ? operand_names[table->operand] : "R";
    set_type(layout, table->form.words.types[0]);
    layout->rows = is_movmatrix ? SIDE : SIDE * table->form.words.matrices;
    layout->cols = SIDE;
    spread_over(layout, DW_WARP_SIZE);
    return true;
}

/* The type of its cells may stand where another form's operand does. */
static bool describe_swizzle(dw_layout_table *table, const char *name, char *error)
{
    dw_layout *layout = &table->layout;
    char *type = table->form.words.types[0];
    const dw_form_words words = dw_read_qualifiers(name);
    if (*name != '\0' && (*type != '\0' || strlen(words.types[0]) != strlen(name))) {
        return REFUSE(error, "%s has no operand '%.40s'; it takes one type, as in %s.f16",
                      layout->form, name, layout->form);
    }
    dw_append(type, DW_WORD_SIZE, "%s", words.types[0]);
    if (*type != '\0') {
        dw_append(table->form.name, sizeof table->form.name, ".%s", type);
    }
    layout->operand = "";
    set_type(layout, *type != '\0' ? type : "b128");
    read_swizzle(table->form.words.swizzle_bytes, &layout->swizzle);
    layout->rows = SIDE;
    layout->cols = dw_swizzle_width(layout->swizzle) * 8 / layout->element_bits;
    layout->bytes = dw_swizzle_period(layout->swizzle);
    return true;
}

bool dw_describe_operand(dw_layout_table *table, const char *name, char error[DW_LAYOUT_ERROR_SIZE])
{
    table->operand = DW_MMA_D;
    table->layout = (dw_layout){.family = table->form.words.family,
                                .form = table->form.name,
                                .spelling = table->form.spelling,
                                .products = 1};
    switch (table->layout.family) {
    case DW_LAYOUT_MMA:
    case DW_LAYOUT_WGMMA: return describe_factor_or_sum(table, name, error);
    case DW_LAYOUT_SWIZZLE: return describe_swizzle(table, name, error);
    default: return describe_move(table, name, error);
    }
}
