#include "ptx/emit/wgmma_slots.h"

enum { DESTINATION, SOURCE };

static bool is_plain_register(const dw_ptx_operand *operand)
{
    return dw_ptx_is_register(operand) && operand->bits == 0 && !operand->negated;
}

static void give_slot(dw_routine *routine, const dw_ptx_symbol *symbol)
{
    if (routine->slots[symbol->number] == 0) {
        routine->slots[symbol->number] = routine->slot_count;
        routine->slot_count += dw_slots_of_register(symbol);
    }
}

static void assign_list(dw_translation *translation, dw_routine *routine,
                        const dw_ptx_operand *list)
{
    if (routine->slots == NULL) {
        routine->slots = dw_ptx_take(&translation->work,
                                     routine->function->symbol_count * sizeof *routine->slots);
        routine->slot_count = 1;
    }
    for (uint32_t i = 0; list->kind == DW_PTX_VECTOR && i < list->count; i++) {
        const dw_ptx_operand *item = &list->items[i];
        if (is_plain_register(item) && dw_ptx_types[item->symbol->type].bits == 32) {
            give_slot(routine, item->symbol);
        }
    }
}

void dw_assign_slots(dw_translation *translation, dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const dw_ptx_statement *statement = &function->statements[i];
        if (statement->operands.count >= 2 && dw_has_opcode(statement, "wgmma")) {
            assign_list(translation, routine, &statement->operands.items[0]);
            assign_list(translation, routine, &statement->operands.items[1]);
        }
    }
    routine->value_count = routine->slot_count;
}

uint32_t dw_slot_of(const dw_routine *routine, const dw_ptx_operand *operand)
{
    return is_plain_register(operand) ? dw_value_slot(routine, operand->symbol) : 0;
}

/* Following copies. */

typedef struct link {
    struct link *next;
    const dw_ptx_symbol *to;
} link;

/* The guard is among a statement's reads. */
static bool holds_data(const dw_ptx_symbol *symbol)
{
    return symbol->type != DW_PTX_PRED;
}

/* For each register, those that a `mov` copies it to, or else from. */
static link **link_copies(dw_ptx_workspace *work, const dw_routine *routine, bool forwards)
{
    link **links = dw_ptx_take(work, routine->function->symbol_count * sizeof(link *));
    for (uint32_t i = 0; i < routine->function->statement_count; i++) {
        const dw_emitted *mov = &routine->emitted[i];
        for (uint32_t pair = 0;
             pair < mov->read_count * mov->write_count && dw_has_opcode(mov->statement, "mov");
             pair++) {
            const dw_ptx_symbol *ends[] = {[DESTINATION] = mov->writes[pair / mov->read_count],
                                           [SOURCE] = mov->reads[pair % mov->read_count]};
            if (holds_data(ends[SOURCE])) {
                link **list = &links[ends[forwards]->number];
                link *added = dw_ptx_take(work, sizeof *added);
                *added = (link){*list, ends[!forwards]};
                *list = added;
            }
        }
    }
    return links;
}

static void spread_slots(dw_ptx_workspace *work, dw_routine *routine, bool forwards)
{
    link **links = link_copies(work, routine, forwards);
    const uint32_t symbols = routine->function->symbol_count;
    uint32_t *waiting = dw_ptx_take(work, symbols * sizeof *waiting);
    bool *seen = dw_ptx_take(work, symbols * sizeof *seen);
    uint32_t count = 0;
    for (const dw_ptx_symbol *each = routine->function->symbols; each != NULL; each = each->next) {
        if (dw_value_slot(routine, each) != 0) {
            seen[each->number] = true;
            waiting[count++] = each->number;
        }
    }
    while (count > 0) {
        for (const link *copy = links[waiting[--count]]; copy != NULL; copy = copy->next) {
            if (!seen[copy->to->number]) {
                seen[copy->to->number] = true;
                waiting[count++] = copy->to->number;
                give_slot(routine, copy->to);
            }
        }
    }
}

void dw_spread_slots(dw_translation *translation, dw_routine *routine)
{
    spread_slots(&translation->work, routine, true);
    spread_slots(&translation->work, routine, false);
}
