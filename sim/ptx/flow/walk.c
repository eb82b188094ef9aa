#include "ptx/flow/walk.h"

#include "engine/random.h"
#include "ptx/flow/folding.h"

enum { MOST_CHANGES = 2048, LONGEST_LEAD_IN = 64 };

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words != NULL && strcmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool is_argument(const dw_ptx_operand *brackets)
{
    const dw_ptx_symbol *base = brackets->items->symbol;
    return brackets->items->kind == DW_PTX_SYMBOL && base->space == DW_PTX_PARAM &&
           base->is_formal && base->owner->is_kernel;
}

/* The carry flag, the stack and a thread's own memory need no site, but are state all the same. */
static bool has_hidden_state(const dw_ptx_statement *statement)
{
    static const char *const opcodes[] = {"addc",   "subc",      "madc", "call",
                                          "alloca", "stacksave", NULL};
    bool found = is_one_of(statement->opcode, opcodes);
    for (uint32_t i = 0; i < statement->modifier_count; i++) {
        found |= strcmp(statement->modifiers[i], "cc") == 0;
    }
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const dw_ptx_operand *operand = &statement->operands.items[i];
        found |= operand->kind == DW_PTX_ADDRESS && (operand->count == 0 || !is_argument(operand));
    }
    return found;
}

dw_role dw_role_of(const dw_flow *flow, uint32_t node)
{
    static const char *const tests[] = {"test_wait", "try_wait", NULL};
    if (node == flow->count) {
        return DW_ROLE_EFFECT;
    }
    const dw_emitted *emitted = &flow->code[node];
    const dw_ptx_statement *statement = emitted->statement;
    if (emitted->jump_count > 0) {
        return emitted->has_effect ? DW_ROLE_EFFECT : DW_ROLE_BRANCHES;
    }
    if (emitted->reads_clock) {
        return strcmp(statement->opcode, "mov") == 0 ? DW_ROLE_READS_CLOCK : DW_ROLE_EFFECT;
    }
    if (!emitted->has_effect) {
        return emitted->write_count > 0 && !has_hidden_state(statement) ? DW_ROLE_COMPUTES
                                                                        : DW_ROLE_EFFECT;
    }
    if (strcmp(statement->opcode, "mbarrier") == 0 && is_one_of(statement->modifiers[0], tests)) {
        return emitted->write_count == 1 ? DW_ROLE_TESTS : DW_ROLE_EFFECT;
    }
    return strcmp(statement->opcode, "nanosleep") == 0 ? DW_ROLE_SLEEPS : DW_ROLE_EFFECT;
}

static uint64_t digest_bits(uint64_t digest, uint64_t bits)
{
    return dw_mix(dw_mix(digest + DW_GOLDEN_RATIO) + bits);
}

static uint64_t digest_value(uint64_t digest, dw_value value)
{
    return digest_bits(digest_bits(digest, value.is_known), value.bits);
}

static uint64_t digest_word(uint64_t digest, const char *word)
{
    for (; *word != '\0'; word++) {
        digest = digest_bits(digest, (uint8_t)*word);
    }
    return digest_bits(digest, 0);
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader limits how deeply operands nest */
uint64_t dw_digest_operand(const dw_walk *walk, uint64_t digest, const dw_ptx_operand *operand)
{
    digest = digest_bits(digest_bits(digest, 2 * operand->kind + operand->negated), operand->bits);
    if (operand->kind == DW_PTX_SPECIAL || operand->kind == DW_PTX_PART) {
        digest = digest_word(digest, operand->name);
    }
    if (dw_ptx_is_register(operand) || operand->kind == DW_PTX_PART) {
        return digest_value(digest, walk->values[operand->symbol->number]);
    }
    if (operand->kind == DW_PTX_SYMBOL) {
        return digest_bits(digest_bits(digest, operand->symbol->owner != NULL),
                           operand->symbol->number);
    }
    for (uint32_t i = 0; i < operand->count; i++) {
        digest = dw_digest_operand(walk, digest, &operand->items[i]);
    }
    return digest;
}

/* Of all but its destination. */
static uint64_t digest_computation(const dw_walk *walk, const dw_ptx_statement *statement)
{
    uint64_t digest = digest_word(0, statement->opcode);
    for (uint32_t i = 0; i < statement->modifier_count; i++) {
        digest = digest_word(digest, statement->modifiers[i]);
    }
    for (uint32_t i = 1; i < statement->operands.count; i++) {
        digest = dw_digest_operand(walk, digest, &statement->operands.items[i]);
    }
    return digest;
}

dw_walk dw_walk_in(dw_flow *flow)
{
    dw_value *values = dw_ptx_take(flow->work, flow->symbol_count * sizeof *values);
    for (uint32_t i = 0; i < flow->symbol_count; i++) {
        values[i].bits = digest_bits(UINT64_MAX, i);
    }
    return (dw_walk){.flow = flow,
                     .values = values,
                     .changes = dw_ptx_take(flow->work, MOST_CHANGES * sizeof(dw_change))};
}

void dw_walk_undo(dw_walk *walk, uint32_t count)
{
    while (walk->change_count > count) {
        const dw_change change = walk->changes[--walk->change_count];
        walk->values[change.reg->number] = change.before;
    }
}

void dw_walk_forget(dw_walk *walk)
{
    dw_walk_undo(walk, 0);
    walk->assumed = dw_known(0);
}

bool dw_walk_set(dw_walk *walk, const dw_ptx_symbol *reg, dw_value value)
{
    if (walk->change_count == MOST_CHANGES) {
        return false;
    }
    walk->changes[walk->change_count++] = (dw_change){reg, walk->values[reg->number]};
    walk->values[reg->number] = value;
    return true;
}

dw_value dw_guard_of(const dw_walk *walk, uint32_t node)
{
    const dw_ptx_operand *guard = walk->flow->code[node].statement->guard;
    if (guard == NULL) {
        return dw_known(1);
    }
    if (!dw_ptx_is_register(guard)) {
        return (dw_value){dw_digest_operand(walk, 0, guard), false};
    }
    dw_value value = walk->values[guard->symbol->number];
    if (!value.is_known && dw_same_value(value, walk->assumed)) {
        value = dw_known(walk->assumed_truth);
    }
    value.bits ^= guard->negated;
    return value;
}

/* The value of a statement's write. What is not computed is new each time. */
static dw_value result_of(const dw_walk *walk, uint32_t node, uint32_t write, uint64_t digest)
{
    const dw_emitted *emitted = &walk->flow->code[node];
    const bool computes = dw_role_of(walk->flow, node) == DW_ROLE_COMPUTES;
    const bool is_lone = dw_ptx_is_register(emitted->statement->operands.items);
    dw_value value = {0};
    if (computes && is_lone) {
        return dw_fold(walk, emitted->statement, &value)
                   ? value
                   : (dw_value){digest_bits(digest, emitted->writes[write]->type), false};
    }
    value.bits = digest_bits(digest_bits(node, write), computes ? digest : walk->change_count);
    return value;
}

bool dw_walk_over(dw_walk *walk, uint32_t node)
{
    const dw_emitted *emitted = &walk->flow->code[node];
    const dw_value guard = dw_guard_of(walk, node);
    if (!dw_spend(walk->flow, 1 + emitted->read_count + emitted->write_count) ||
        walk->change_count + emitted->write_count > MOST_CHANGES) {
        return false;
    }
    if (emitted->write_count == 0 || dw_same_value(guard, dw_known(0))) {
        return true;
    }
    const uint64_t digest = digest_computation(walk, emitted->statement);
    for (uint32_t i = 0; i < emitted->write_count; i++) {
        const dw_value old = walk->values[emitted->writes[i]->number];
        const dw_value new = result_of(walk, node, i, digest);
        const dw_value either = {digest_value(digest_value(guard.bits, old), new), false};
        (void)dw_walk_set(walk, emitted->writes[i], guard.is_known ? new : either);
    }
    return true;
}

void dw_walk_begin(dw_walk *walk, uint32_t node)
{
    const dw_flow *flow = walk->flow;
    uint32_t first = node;
    while (node - first < LONGEST_LEAD_IN && dw_has_one_predecessor(flow, first) &&
           *flow->predecessors[first].items == first - 1) {
        first--;
    }
    dw_walk_forget(walk);
    for (; first < node; first++) {
        if (!dw_walk_over(walk, first) || walk->change_count > MOST_CHANGES / 2) {
            dw_walk_undo(walk, 0);
        }
    }
    const dw_ptx_operand *guard = flow->code[node].statement->guard;
    if (guard != NULL && dw_ptx_is_register(guard)) {
        walk->assumed = walk->values[guard->symbol->number];
        walk->assumed_truth = !guard->negated;
    }
}

bool dw_walk_step(dw_walk *walk, uint32_t *node)
{
    const dw_role role = dw_role_of(walk->flow, *node);
    if (role != DW_ROLE_COMPUTES && role != DW_ROLE_BRANCHES) {
        return false;
    }
    const dw_value guard = dw_guard_of(walk, *node);
    if ((role == DW_ROLE_BRANCHES && !guard.is_known) || !dw_walk_over(walk, *node)) {
        return false;
    }
    *node = role == DW_ROLE_BRANCHES && guard.bits != 0 ? dw_successor(walk->flow, *node, 0)
                                                        : *node + 1;
    return true;
}

static bool changes_agree(const dw_walk *changer, const dw_walk *other, uint32_t node)
{
    for (uint32_t i = 0; i < changer->change_count; i++) {
        const dw_ptx_symbol *reg = changer->changes[i].reg;
        if (!dw_same_value(changer->values[reg->number], other->values[reg->number]) &&
            dw_is_live(changer->flow, reg, node)) {
            return false;
        }
    }
    return dw_spend(changer->flow, changer->change_count);
}

bool dw_walks_agree(const dw_walk *a, const dw_walk *b, uint32_t node)
{
    return changes_agree(a, b, node) && changes_agree(b, a, node);
}
