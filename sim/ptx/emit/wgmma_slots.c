#include "ptx/emit/wgmma_slots.h"

#include "ptx/runtime/wgmma.h"

enum { DESTINATION, SOURCE };

static bool is_opcode(const dw_ptx_statement *statement, const char *opcode)
{
    return strcmp(statement->opcode, opcode) == 0;
}

static bool is_plain_register(const dw_ptx_operand *operand)
{
    return dw_ptx_is_register(operand) && operand->bits == 0 && !operand->negated;
}

static void give_slot(dw_routine *routine, uint32_t number)
{
    if (routine->slots[number] == 0) {
        routine->slots[number] = routine->slot_count++;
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
            give_slot(routine, item->symbol->number);
        }
    }
}

void dw_assign_slots(dw_translation *translation, dw_routine *routine)
{
    const dw_ptx_function *function = routine->function;
    for (uint32_t i = 0; i < function->statement_count; i++) {
        const dw_ptx_statement *statement = &function->statements[i];
        if (statement->operands.count >= 2 && is_opcode(statement, "wgmma")) {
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
    uint32_t to;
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
             pair < mov->read_count * mov->write_count && is_opcode(mov->statement, "mov");
             pair++) {
            const dw_ptx_symbol *ends[] = {[DESTINATION] = mov->writes[pair / mov->read_count],
                                           [SOURCE] = mov->reads[pair % mov->read_count]};
            if (holds_data(ends[SOURCE])) {
                link **list = &links[ends[forwards]->number];
                link *added = dw_ptx_take(work, sizeof *added);
                *added = (link){*list, ends[!forwards]->number};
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
            if (!seen[copy->to]) {
                seen[copy->to] = true;
                waiting[count++] = copy->to;
                give_slot(routine, copy->to);
            }
        }
    }
}

/* Checking uses. One call, before the first of them, serves a straight run of statements. */

typedef struct batch {
    dw_emitter e; /* of the statement in hand */
    dw_emitted *first;
    dw_rt_use *uses;
    uint32_t count;
} batch;

static void add_use(batch *b, dw_rt_use_kind kind, uint32_t slot, uint32_t source)
{
    if (slot == 0 && source == 0) {
        return;
    }
    dw_emitted *emitted = b->e.emitted;
    if (emitted->site == 0) {
        emitted->site =
            1 + dw_add_site(b->e.translation, b->e.statement->line, b->e.statement->location);
    }
    b->first = b->count == 0 ? emitted : b->first;
    b->uses = dw_ptx_grown(b->e.work, b->uses, b->count, sizeof *b->uses);
    b->uses[b->count++] = (dw_rt_use){kind, emitted->site - 1, slot, source};
}

/* `condition` is C, or empty. */
static void flush(batch *b, const char *condition)
{
    if (b->count == 0) {
        return;
    }
    dw_emitter *e = &b->e;
    dw_text *line = &e->translation->line;
    line->length = 0;
    dw_emit(e, "%s{static const dw_rt_use uses[] = {", condition);
    for (const dw_rt_use *use = b->uses; use < b->uses + b->count; use++) {
        dw_emit(e, "{%u,%u,%u,%u},", use->kind, use->site, use->slot, use->source);
    }
    dw_emit(e, "}; dw_rt_use_registers(tags, uses, %u);} %s", b->count, b->first->text);
    if (line->truncated) {
        dw_ptx_out_of_memory(e->work);
    }
    b->first->text = dw_ptx_copy(e->work, line->bytes, line->length);
    b->uses = NULL;
    b->count = 0;
}

static uint32_t slot_of(const batch *b, const dw_ptx_symbol *symbol)
{
    return b->e.routine->slots[symbol->number];
}

static void add_accesses(batch *b)
{
    const dw_emitted *emitted = b->e.emitted;
    for (uint32_t i = 0; i < emitted->read_count; i++) {
        add_use(b, DW_RT_READS, slot_of(b, emitted->reads[i]), 0);
    }
    for (uint32_t i = 0; i < emitted->write_count; i++) {
        add_use(b, DW_RT_WRITES, slot_of(b, emitted->writes[i]), 0);
    }
}

static void add_mov(batch *b)
{
    const dw_emitted *mov = b->e.emitted;
    for (uint32_t to = 0; to < mov->write_count; to++) {
        const uint32_t slot = slot_of(b, mov->writes[to]);
        dw_rt_use_kind kind = DW_RT_COPIES;
        for (uint32_t from = 0; from < mov->read_count; from++) {
            if (slot_of(b, mov->reads[from]) != 0) {
                add_use(b, kind, slot, slot_of(b, mov->reads[from]));
                kind = DW_RT_PACKS;
            }
        }
        if (kind == DW_RT_COPIES) {
            add_use(b, kind, slot, 0);
        }
    }
}

/* Tags do not follow a value through private memory or a call. */
static void add_spill(batch *b)
{
    const dw_emitted *emitted = b->e.emitted;
    for (uint32_t i = 0; i < emitted->read_count; i++) {
        add_use(b, DW_RT_COPIES, 0, slot_of(b, emitted->reads[i]));
    }
    for (uint32_t i = 0; i < emitted->write_count; i++) {
        add_use(b, DW_RT_COPIES, slot_of(b, emitted->writes[i]), 0);
    }
}

static bool names_any(const batch *b, const dw_ptx_symbol *const *symbols, uint32_t count)
{
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        found |= slot_of(b, symbols[i]) != 0;
    }
    return found;
}

/* A way to read the statement's operands again that leaves no trace. */
static dw_emitter onlooker(const batch *b, dw_emitted *scratch)
{
    dw_emitter e = b->e;
    *scratch = (dw_emitted){.statement = e.statement, .site = e.emitted->site};
    e.emitted = scratch;
    return e;
}

/* Unoptimised code keeps its arrays on the stack, and reaches them by generic addresses. */
static void add_generic_access(batch *b, const char *guard)
{
    dw_emitted scratch;
    dw_emitter e = onlooker(b, &scratch);
    const dw_ptx_operand *brackets = &e.statement->operands.items[is_opcode(e.statement, "ld")];
    const char *address = dw_address_in(&e, brackets, DW_PTX_GENERIC);
    flush(b, "");
    add_spill(b);
    flush(b, dw_format(&e, "%sif (dw_rt_is_on_stack(%s)) ", guard, address));
    add_accesses(b);
    flush(b, dw_format(&e, "%sif (!dw_rt_is_on_stack(%s)) ", guard, address));
}

static void add_statement(batch *b)
{
    dw_emitted scratch;
    dw_emitter e = onlooker(b, &scratch);
    const dw_ptx_statement *statement = e.statement;
    const bool moves_data = is_opcode(statement, "ld") || is_opcode(statement, "st");
    const dw_ptx_space space = moves_data ? dw_take_space(&e) : DW_PTX_REG;
    const char *guard = "";
    if (statement->guard != NULL) {
        flush(b, "");
        guard = dw_format(&e, "if %s ", dw_read(&e, statement->guard, DW_PTX_PRED));
    }
    if (is_opcode(statement, "mov")) {
        add_mov(b);
    } else if (space == DW_PTX_LOCAL || space == DW_PTX_PARAM || is_opcode(statement, "call")) {
        add_spill(b);
    } else if (space == DW_PTX_GENERIC) {
        add_generic_access(b, guard);
    } else {
        add_accesses(b);
    }
    if (statement->guard != NULL) {
        flush(b, guard);
    }
}

static bool *find_labelled(dw_ptx_workspace *work, const dw_ptx_function *function)
{
    bool *labelled = dw_ptx_take(work, function->statement_count + 1);
    for (const dw_ptx_symbol *each = function->symbols; each != NULL; each = each->next) {
        if (each->kind == DW_PTX_LABEL) {
            labelled[each->statement] = true;
        }
    }
    return labelled;
}

void dw_watch_slots(dw_translation *translation, dw_routine *routine)
{
    if (routine->slots == NULL) {
        return;
    }
    dw_ptx_workspace *work = &translation->work;
    spread_slots(work, routine, true);
    spread_slots(work, routine, false);
    translation->result.spill_bytes += routine->slot_count * (sizeof(dw_b32) + sizeof(dw_rt_tag));
    const bool *labelled = find_labelled(work, routine->function);
    batch b = {.e = {.translation = translation, .routine = routine, .work = work}};
    for (uint32_t i = 0; i < routine->function->statement_count; i++) {
        dw_emitted *emitted = &routine->emitted[i];
        b.e.statement = emitted->statement;
        b.e.emitted = emitted;
        if (!is_opcode(emitted->statement, "wgmma") &&
            (names_any(&b, emitted->reads, emitted->read_count) ||
             names_any(&b, emitted->writes, emitted->write_count))) {
            add_statement(&b);
        }
        if (emitted->has_effect || emitted->leaves || labelled[i + 1]) {
            flush(&b, "");
        }
    }
    flush(&b, "");
}
