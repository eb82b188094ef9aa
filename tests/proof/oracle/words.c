/* Accesses to words, and their races. PTX ISA: Conflict and Data-races, Causality Order. */
#include "model.h"

static bool morally_strong(const model *m, uint64_t a, uint64_t b)
{
    return op_has(&m->ops[a], IS_STRONG) && op_has(&m->ops[b], IS_STRONG) &&
           in_scope_of_each_other(m, a, b);
}

/* A write also precedes whatever follows a read that observed it. drywarp's model extends that to
 * the writes before that one, which coherence hides. */
static bool precedes(const model *m, const word_state *word, uint64_t earlier,
                     const vector_clock *clock)
{
    FOR_EACH (read, word->reads)
        if (m->now->sources[read] & ONLY(earlier) && knows(m, clock, read))
            return true;
    return knows(m, clock, earlier);
}

static bool is_weak_write_to(const op *o, uint32_t word)
{
    return o->word == word && (o->kind == OP_WRITE || o->kind == OP_COPY || o->kind == OP_ST_ASYNC);
}

static fault kind_of_race(const protocol *p, uint32_t word)
{
    for (const op *a = p->ops; a < p->ops + p->length; a++)
        for (const op *b = p->ops; b < a; b++)
            if (is_weak_write_to(a, word) && is_weak_write_to(b, word) && a->kind == b->kind &&
                (a->kind == OP_COPY ? a->source == b->source : a->value == b->value))
                return FAULT_SAME_VALUE;
    return FAULT_RACE;
}

static void record_access(model *m, uint64_t index, const vector_clock *clock, uint32_t at,
                          bool writes)
{
    word_state *word = &m->now->words[at];
    check_lifetime(m, index, m->protocol->word_owners[at]);
    FOR_EACH (earlier, word->writes | (writes ? word->reads : 0))
        if (!morally_strong(m, earlier, index) && !precedes(m, word, earlier, clock))
            fail_if(m, true, kind_of_race(m->protocol, at));
    fail_if(m, !writes && !word->written, FAULT_UNWRITTEN_READ);
    *(writes ? &word->writes : &word->reads) |= ONLY(index);
}

uint32_t read_weakly(model *m, uint64_t index, const vector_clock *clock, uint32_t word)
{
    record_access(m, index, clock, word, false);
    return m->now->words[word].value;
}

static void set_value(word_state *word, uint64_t index, uint32_t value)
{
    word->value = value;
    word->written = true;
    word->last_write = (uint8_t)index;
}

/* Every earlier access precedes this one, or the run has failed, so it can stand for them. */
void write_weakly(model *m, uint64_t index, const vector_clock *clock, uint32_t value)
{
    word_state *word = &m->now->words[m->ops[index].word];
    record_access(m, index, clock, m->ops[index].word, true);
    set_value(word, index, value);
    word->writes = ONLY(index);
    word->reads = word->releases = 0;
}

static bool continues_chain(const model *m, uint64_t index, const word_state *word)
{
    return word->writes != 0 && morally_strong(m, word->last_write, index);
}

static uint32_t read_strongly(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const word_state *word = &m->now->words[o->word];
    if (o->kind != OP_RED) {
        m->now->sources[index] |= word->writes;
        observe(m, index, continues_chain(m, index, word) ? word->releases : 0);
    }
    record_access(m, index, &actor_of(m, index)->clock, o->word, false);
    return word->value;
}

static void write_strongly(model *m, uint64_t index, uint32_t value)
{
    const op *o = &m->ops[index];
    word_state *word = &m->now->words[o->word];
    if (o->kind == OP_STORE || !continues_chain(m, index, word))
        word->releases = 0;
    record_access(m, index, &actor_of(m, index)->clock, o->word, true);
    word->releases |= release(m, index);
    set_value(word, index, value);
}

/* As in the ISA, a compare-and-swap that fails writes the old value back. */
static uint32_t run_atomic(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    const uint32_t old = read_strongly(m, index);
    if (o->kind == OP_ADD || o->kind == OP_RED)
        write_strongly(m, index, old + o->value);
    else
        write_strongly(m, index, o->kind == OP_EXCHANGE || old == 0 ? o->value : old);
    return old;
}

static step_result end_spin_if(bool passed, actor_state *self, uint32_t result)
{
    if (!passed)
        return POLLED;
    self->result = result;
    return MOVED;
}

step_result run_access(model *m, uint64_t index)
{
    const op *o = &m->ops[index];
    actor_state *self = actor_of(m, index);
    const uint32_t old = m->now->words[o->word].value;
    switch (o->kind) {
    case OP_READ: self->result = read_weakly(m, index, &self->clock, o->word); break;
    case OP_WRITE: write_weakly(m, index, &self->clock, o->value); break;
    case OP_LOAD: self->result = read_strongly(m, index); break;
    case OP_STORE: write_strongly(m, index, o->value); break;
    case OP_SPIN: return end_spin_if(holds(o, read_strongly(m, index)), self, old);
    case OP_LOCK: return end_spin_if(run_atomic(m, index) == 0, self, old);
    case OP_RED: run_atomic(m, index); break;
    default: self->result = run_atomic(m, index);
    }
    return MOVED;
}
