#include "tensor/mma_forms.h"

#include <string.h>

#define WORDS(m, a, rows, columns, type)                                                           \
    DW_MMA_WORDS(m, DW_ELEMENT_##a, (rows) * (columns), DW_ELEMENT_##type)
/* clang-format off */
#define DESCRIBE(name, m, k, layouts, d, a, b, c, modifier, sm)                                    \
    {"mma.m" #m "n8k" #k DW_MMA_SPELL_##d DW_MMA_SPELL_##a DW_MMA_SPELL_##b DW_MMA_SPELL_##c       \
     DW_MMA_SPELL_##modifier, DW_MMA_SPELLING(m, k, layouts, d, a, b, c, modifier),                \
     sm, m, k, DW_MMA_PRODUCTS(m, DW_ELEMENT_##a), DW_MMA_##layouts, DW_MMA_##modifier,            \
     {DW_ELEMENT_##d, DW_ELEMENT_##a, DW_ELEMENT_##b, DW_ELEMENT_##c},                             \
     {WORDS(m, a, m, 8, d), WORDS(m, a, m, k, a), WORDS(m, a, k, 8, b), WORDS(m, a, m, 8, c)}},
/* clang-format on */

static const dw_mma_info forms[] = {DW_MMA_FORMS(DESCRIBE)};

const dw_mma_info *dw_mma_describe(dw_mma_form form)
{
    return (size_t)form < DW_MMA_FORM_COUNT ? &forms[form] : NULL;
}

/* In the order of the table's spellings. Within a group, order has a meaning. */
typedef enum qualifier_group { MANDATORY, SHAPE, LAYOUT, TYPE, MODIFIER, GROUPS } qualifier_group;

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static qualifier_group group_of(const char *text, size_t length)
{
    for (size_t type = 0; type <= DW_ELEMENT_F64; type++) {
        if (is_word(text, length, dw_elements[type].name)) {
            return TYPE;
        }
    }
    if (is_word(text, length, "sync") || is_word(text, length, "aligned")) {
        return MANDATORY;
    }
    if (is_word(text, length, "row") || is_word(text, length, "col")) {
        return LAYOUT;
    }
    return text[0] == 'm' ? SHAPE : MODIFIER;
}

/* `sorted` has room for all the qualifiers, each of which starts with its dot. */
static void sort_qualifiers(const char *qualifiers, char *sorted)
{
    for (qualifier_group group = MANDATORY; group < GROUPS; group++) {
        for (const char *dot = qualifiers; *dot != '\0';) {
            const size_t length = strcspn(dot + 1, ".");
            if (group_of(dot + 1, length) == group) {
                memcpy(sorted, dot, length + 1);
                sorted += length + 1;
            }
            dot += length + 1;
        }
    }
    *sorted = '\0';
}

/* Advances past `prefix`, if the text starts with it. */
static bool skip(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool is_spelt(const dw_mma_info *info, const char *text)
{
    if (!skip(&text, ".sync.aligned") || !skip(&text, info->spelling)) {
        return false;
    }
    const bool may_say_rn =
        info->types[DW_MMA_A] == DW_ELEMENT_F64 && info->modifier == DW_MMA_PLAIN;
    return *text == '\0' || (may_say_rn && strcmp(text, ".rn") == 0);
}

bool dw_mma_find(const char *opcode, dw_mma_form *form)
{
    char sorted[128];
    if (!skip(&opcode, "mma") || *opcode != '.' || strlen(opcode) >= sizeof sorted) {
        return false;
    }
    sort_qualifiers(opcode, sorted);
    for (size_t i = 0; i < DW_MMA_FORM_COUNT; i++) {
        if (is_spelt(&forms[i], sorted)) {
            *form = (dw_mma_form)i;
            return true;
        }
    }
    return false;
}

static dw_cell quad_pair_cell(const dw_mma_info *info, dw_mma_operand operand, uint32_t lane,
                              uint32_t index)
{
    const bool a_by_rows = info->layouts == DW_MMA_ROW_COL || info->layouts == DW_MMA_ROW_ROW;
    const bool b_by_columns = info->layouts == DW_MMA_ROW_COL || info->layouts == DW_MMA_COL_COL;
    switch (operand) {
    case DW_MMA_A: return dw_quad_pair_a_cell(lane, index, a_by_rows);
    case DW_MMA_B: return dw_transposed(dw_quad_pair_a_cell(lane, index, b_by_columns));
    default: return dw_quad_pair_c_cell(lane, index, info->types[operand] == DW_ELEMENT_F16);
    }
}

dw_cell dw_mma_cell(const dw_mma_info *info, dw_mma_operand operand, uint32_t lane, uint32_t index)
{
    if (info->products > 1) {
        return quad_pair_cell(info, operand, lane, index);
    }
    const uint32_t bits = dw_elements[info->types[operand]].bits;
    const uint32_t per_register = bits < 32 ? 32 / bits : 1;
    switch (operand) {
    case DW_MMA_A:
        return dw_mma_a_cell(lane, index / per_register, index % per_register, per_register);
    case DW_MMA_B:
        return dw_mma_b_cell(lane, index / per_register, index % per_register, per_register);
    default: return dw_mma_c_cell(lane, index);
    }
}
