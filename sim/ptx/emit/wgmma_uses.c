/* Tells runtime/wgmma.h what each statement does with the registers that have slots. One call,
 * before the first of them, serves a straight run of statements. */
#include "ptx/emit/wgmma_slots.h"
#include "ptx/runtime/wgmma.h"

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

static const char *finished_line(dw_emitter *e)
{
    const dw_text *line = &e->translation->line;
    if (line->truncated) {
        dw_ptx_out_of_memory(e->work);
    }
    return dw_ptx_copy(e->work, line->bytes, line->length);
}

/* `condition` is C, or empty. */
static void flush(batch *b, const char *condition)
{
    if (b->count == 0) {
        return;
    }
    dw_emitter *e = &b->e;
    e->translation->line.length = 0;
    dw_emit(e, "%s{static const dw_rt_use uses[] = {", condition);
    for (const dw_rt_use *use = b->uses; use < b->uses + b->count; use++) {
        dw_emit(e, "{%u,%u,%u,%u},", use->kind, use->site, use->slot, use->source);
    }
    dw_emit(e, "}; dw_rt_use_registers(tags, uses, %u);} %s", b->count, b->first->text);
    b->first->text = finished_line(e);
    b->uses = NULL;
    b->count = 0;
}

static uint32_t slot_of(const batch *b, const dw_ptx_symbol *symbol)
{
    return b->e.routine->slots[symbol->number];
}

/* A way to read the statement's operands again that leaves no trace. */
static dw_emitter onlooker(const batch *b, dw_emitted *scratch)
{
    dw_emitter e = b->e;
    *scratch = (dw_emitted){.statement = e.statement, .site = e.emitted->site};
    e.emitted = scratch;
    return e;
}

/* A spill is a copy to or from private memory or a call, through which tags do not follow. */
static void add_registers(batch *b, const dw_ptx_symbol *const *symbols, uint32_t count,
                          dw_rt_use_kind kind, bool spills)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = slot_of(b, symbols[i]);
        for (uint32_t slot = first; first != 0 && slot < first + dw_slots_of_register(symbols[i]);
             slot++) {
            const bool is_source = spills && kind == DW_RT_READS;
            add_use(b, spills ? DW_RT_COPIES : kind, is_source ? 0 : slot, is_source ? slot : 0);
        }
    }
}

static void add_accesses(batch *b, bool spills)
{
    const dw_emitted *emitted = b->e.emitted;
    add_registers(b, emitted->reads, emitted->read_count, DW_RT_READS, spills);
    add_registers(b, emitted->writes, emitted->write_count, DW_RT_WRITES, spills);
}

/* One side of a `mov`, as a row of bits. */
typedef struct bit_row {
    const dw_ptx_operand *items;
    uint32_t count;
    uint32_t item_bits;
} bit_row;

static bit_row row_of(const dw_ptx_operand *operand, uint32_t bits)
{
    const bool braced = operand->kind == DW_PTX_VECTOR && operand->count > 0;
    const uint32_t count = braced ? operand->count : 1;
    return (bit_row){braced ? operand->items : operand, count, bits > count ? bits / count : 1};
}

static uint32_t slot_at(const batch *b, const bit_row *row, uint32_t bit)
{
    const dw_ptx_operand *item = &row->items[bit / row->item_bits % row->count];
    const uint32_t part = bit % row->item_bits / 32;
    if (!dw_ptx_is_register(item) || slot_of(b, item->symbol) == 0 ||
        part >= dw_slots_of_register(item->symbol)) {
        return 0;
    }
    return slot_of(b, item->symbol) + part;
}

static void add_mov(batch *b, dw_emitter *e)
{
    static const char *const vectors[] = {"v1", "v2", "v4", NULL};
    const uint32_t bits = dw_ptx_types[dw_take_type(e, UINT32_MAX)].bits
                          << dw_take_choice(e, vectors, 0);
    const bit_row to = row_of(&e->statement->operands.items[0], bits);
    const bit_row from = row_of(&e->statement->operands.items[1], bits);
    const uint32_t narrower = to.item_bits < from.item_bits ? to.item_bits : from.item_bits;
    for (uint32_t bit = 0; bit < bits; bit += narrower < 32 ? narrower : 32) {
        add_use(b, bit % to.item_bits % 32 == 0 ? DW_RT_COPIES : DW_RT_PACKS, slot_at(b, &to, bit),
                slot_at(b, &from, bit));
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

/* Unoptimised code keeps its arrays on the stack, and reaches them by generic addresses. */
static void add_generic_access(batch *b, const char *guard)
{
    dw_emitted scratch;
    dw_emitter e = onlooker(b, &scratch);
    const dw_ptx_operand *brackets = &e.statement->operands.items[dw_has_opcode(e.statement, "ld")];
    const char *address = dw_address_in(&e, brackets, DW_PTX_GENERIC);
    flush(b, "");
    add_accesses(b, true);
    flush(b, dw_format(&e, "%sif (dw_rt_is_on_stack(%s)) ", guard, address));
    add_accesses(b, false);
    flush(b, dw_format(&e, "%sif (!dw_rt_is_on_stack(%s)) ", guard, address));
}

static void add_statement(batch *b)
{
    dw_emitted scratch;
    dw_emitter e = onlooker(b, &scratch);
    const dw_ptx_statement *statement = e.statement;
    const bool moves_data = dw_has_opcode(statement, "ld") || dw_has_opcode(statement, "st");
    const dw_ptx_space space = moves_data ? dw_take_space(&e) : DW_PTX_REG;
    const char *guard = "";
    if (statement->guard != NULL) {
        flush(b, "");
        guard = dw_format(&e, "if %s ", dw_read(&e, statement->guard, DW_PTX_PRED));
    }
    if (dw_has_opcode(statement, "mov")) {
        add_mov(b, &e);
    } else if (space == DW_PTX_LOCAL || space == DW_PTX_PARAM || dw_has_opcode(statement, "call")) {
        add_accesses(b, true);
    } else if (space == DW_PTX_GENERIC) {
        add_generic_access(b, guard);
    } else {
        add_accesses(b, false);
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

static bool copies_value(const dw_routine *routine, uint32_t index)
{
    const dw_ptx_statement *statement = routine->emitted[index].statement;
    return statement->guard == NULL && dw_has_opcode(statement, "mov") &&
           statement->operands.count == 2 &&
           dw_slot_of(routine, &statement->operands.items[0]) != 0 &&
           dw_slot_of(routine, &statement->operands.items[1]) != 0 &&
           strcmp(statement->modifiers[0] + 1, "32") == 0;
}

static void join_copies(dw_emitter *e, uint32_t first, uint32_t end)
{
    dw_routine *routine = e->routine;
    e->translation->line.length = 0;
    dw_emit(e, "{static const dw_b32 pairs[] = {");
    for (uint32_t i = first; i < end; i++) {
        const dw_ptx_operand *operands = routine->emitted[i].statement->operands.items;
        dw_emit(e, "%u,%u,", dw_slot_of(routine, &operands[0]), dw_slot_of(routine, &operands[1]));
        routine->emitted[i].text = "";
    }
    dw_emit(e, "}; dw_rt_copy_values(w, pairs, %u);}", end - first);
    routine->emitted[first].text = finished_line(e);
}

/* gcc takes minutes over some thousands of assignments within one array. */
static void join_runs_of_copies(dw_emitter *e, const bool *labelled)
{
    enum { SHORTEST_RUN = 4 };
    const uint32_t count = e->routine->function->statement_count;
    for (uint32_t first = 0, end = 0; first<count; first = end> first ? end : first + 1) {
        end = first;
        while (end < count && copies_value(e->routine, end) && (end == first || !labelled[end])) {
            end++;
        }
        if (end - first >= SHORTEST_RUN) {
            join_copies(e, first, end);
        }
    }
}

void dw_watch_slots(dw_translation *translation, dw_routine *routine)
{
    if (routine->slots == NULL) {
        return;
    }
    dw_ptx_workspace *work = &translation->work;
    dw_spread_slots(translation, routine);
    translation->result.spill_bytes += routine->slot_count * (sizeof(dw_b32) + sizeof(dw_rt_tag));
    const bool *labelled = find_labelled(work, routine->function);
    batch b = {.e = {.translation = translation, .routine = routine, .work = work}};
    join_runs_of_copies(&b.e, labelled);
    for (uint32_t i = 0; i < routine->function->statement_count; i++) {
        dw_emitted *emitted = &routine->emitted[i];
        b.e.statement = emitted->statement;
        b.e.emitted = emitted;
        if (!dw_has_opcode(emitted->statement, "wgmma") &&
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
