#include "ptx/emit/translation.h"
#include "ptx/instructions/families.h"

#define FAMILY_TABLE(name) dw_##name##_instructions,
static const dw_instruction *const families[] = {DW_FAMILIES(FAMILY_TABLE) NULL};

/* How many words the name has, if the statement begins with them; else 0. */
static uint32_t matching_words(const char *name, const dw_ptx_statement *statement)
{
    for (uint32_t words = 0; words <= statement->modifier_count; words++) {
        const char *wanted = words == 0 ? statement->opcode : statement->modifiers[words - 1];
        if (*wanted != *name) {
            break;
        }
        const size_t length = strcspn(name, ".");
        if (!dw_ptx_spells(name, length, wanted)) {
            break;
        }
        if (name[length] == '\0') {
            return words + 1;
        }
        name += length + 1;
    }
    return 0;
}

static uint32_t last_type_as_set(const dw_ptx_statement *statement)
{
    for (uint32_t i = statement->modifier_count; i > 0; i--) {
        const char *word = statement->modifiers[i - 1];
        const dw_ptx_type type = dw_ptx_type_named(word, strlen(word));
        if (type != DW_PTX_NO_TYPE) {
            return 1U << type;
        }
    }
    return 0;
}

const dw_instruction *dw_find_instruction(const dw_ptx_statement *statement, uint32_t *taken)
{
    const uint32_t type = last_type_as_set(statement);
    const dw_instruction *best = NULL;
    uint32_t most_words = 0;
    for (size_t i = 0; families[i] != NULL; i++) {
        for (const dw_instruction *row = families[i]; row->name != NULL; row++) {
            const uint32_t words = matching_words(row->name, statement);
            if (words > most_words && (row->types == 0 || (row->types & type) != 0)) {
                best = row;
                most_words = words;
                *taken = (1U << (words - 1)) - 1;
            }
        }
    }
    return best;
}
