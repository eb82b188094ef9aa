/* It uses only the public API. One call serves many operations here, so the barriers are the
 * unaligned ones, for which the place of the call means nothing. */
#include "interpreter.h"

/* Qualifiers must be constants: these choose among calls, and append one to the arguments. */
#define AT_MBARRIER_SCOPE(o, call, ...)                                                            \
    ((o)->scope == DW_SCOPE_CTA ? call(__VA_ARGS__, DW_SCOPE_CTA)                                  \
                                : call(__VA_ARGS__, DW_SCOPE_CLUSTER))
#define AT_SCOPE(o, call, ...)                                                                     \
    ((o)->scope == DW_SCOPE_SYS   ? call(__VA_ARGS__, DW_SCOPE_SYS)                                \
     : (o)->scope == DW_SCOPE_GPU ? call(__VA_ARGS__, DW_SCOPE_GPU)                                \
                                  : AT_MBARRIER_SCOPE(o, call, __VA_ARGS__))
#define RELAXED_OR(ordered, at_scope, o, ...)                                                      \
    ((o)->order == (ordered) ? at_scope(o, __VA_ARGS__, ordered)                                   \
                             : at_scope(o, __VA_ARGS__, DW_RELAXED))
#define AS_ARRIVAL(o, ...) RELAXED_OR(DW_RELEASE, AT_MBARRIER_SCOPE, o, __VA_ARGS__)
#define AS_WAIT(o, ...) RELAXED_OR(DW_ACQUIRE, AT_MBARRIER_SCOPE, o, __VA_ARGS__)
#define AS_ATOMIC(o, ...)                                                                          \
    ((o)->order == DW_ACQ_REL   ? AT_SCOPE(o, __VA_ARGS__, DW_ACQ_REL)                             \
     : (o)->order == DW_ACQUIRE ? AT_SCOPE(o, __VA_ARGS__, DW_ACQUIRE)                             \
                                : RELAXED_OR(DW_RELEASE, AT_SCOPE, o, __VA_ARGS__))

typedef struct board {
    uint32_t words[MAX_WORDS];
    dw_mbarrier mbarriers[MAX_MBARRIERS];
} board;

typedef struct actor {
    const interpreter_args *args;
    board *shared;
    uint32_t rank;
    uint32_t result;
    bool predicate;
    dw_token tokens[MAX_MBARRIERS];
} actor;

DW_DEVICE board *board_of(const actor *self, uint32_t owner)
{
    const uint32_t rank = self->args->protocol.places[owner].rank;
    return rank == self->rank ? self->shared : dw_mapa(self->shared, rank);
}

DW_DEVICE uint32_t *word_at(const actor *self, uint32_t word)
{
    const uint32_t owner = self->args->protocol.word_owners[word];
    return owner == GLOBAL ? &self->args->global[word] : &board_of(self, owner)->words[word];
}

DW_DEVICE dw_mbarrier *mbarrier_at(const actor *self, uint32_t bar)
{
    return &board_of(self, self->args->protocol.mbarrier_owners[bar])->mbarriers[bar];
}

DW_DEVICE uint32_t load(const op *o, const uint32_t *word)
{
    if (o->order == DW_ACQUIRE)
        return AT_SCOPE(o, dw_ld_acquire, word);
    if (o->scope == DW_SCOPE_SYS)
        return *(const volatile uint32_t *)word;
    return AT_SCOPE(o, dw_ld_relaxed, word);
}

DW_DEVICE void store(const op *o, uint32_t *word)
{
    if (o->order == DW_RELEASE)
        AT_SCOPE(o, dw_st_release, word, o->value);
    else if (o->scope == DW_SCOPE_SYS)
        *(volatile uint32_t *)word = o->value;
    else
        AT_SCOPE(o, dw_st_relaxed, word, o->value);
}

DW_DEVICE uint32_t compare_and_swap(const op *o, uint32_t *word)
{
    return AS_ATOMIC(o, dw_atom_cas_explicit, word, 0U, o->value);
}

DW_DEVICE void run_on_word(actor *self, const op *o, uint32_t *word)
{
    switch (o->kind) {
    case OP_READ: self->result = *word; break;
    case OP_WRITE: *word = o->value; break;
    case OP_LOAD: self->result = load(o, word); break;
    case OP_STORE: store(o, word); break;
    case OP_SPIN:
        do
            self->result = load(o, word);
        while (!holds(o, self->result));
        break;
    case OP_ADD: self->result = AS_ATOMIC(o, dw_atom_explicit, DW_ADD, word, o->value); break;
    case OP_EXCHANGE: self->result = AS_ATOMIC(o, dw_atom_explicit, DW_EXCH, word, o->value); break;
    case OP_CAS: self->result = compare_and_swap(o, word); break;
    case OP_LOCK:
        do
            self->result = compare_and_swap(o, word);
        while (self->result != 0);
        break;
    case OP_RED:
        RELAXED_OR(DW_RELEASE, AT_SCOPE, o, dw_red_explicit, DW_ADD, word, o->value);
        break;
    case OP_COPY: dw_cp_async_ca(word, word_at(self, o->source), 4); break;
    case OP_ST_ASYNC: dw_st_async(word, o->value, mbarrier_at(self, o->bar)); break;
    default: dw_trap();
    }
}

DW_DEVICE dw_token arrive_locally(const op *o, dw_mbarrier *bar)
{
    if (o->kind == OP_ARRIVE_EXPECT)
        return AS_ARRIVAL(o, dw_mbarrier_arrive_expect_tx_explicit, bar, o->value, 1);
    if (o->kind == OP_ARRIVE_DROP)
        return AS_ARRIVAL(o, dw_mbarrier_arrive_drop_explicit, bar, 1);
    return AS_ARRIVAL(o, dw_mbarrier_arrive_explicit, bar, o->value);
}

DW_DEVICE void arrive(actor *self, const op *o, dw_mbarrier *bar)
{
    if (bar == &self->shared->mbarriers[o->bar])
        self->tokens[o->bar] = arrive_locally(o, bar);
    else if (o->kind == OP_ARRIVE_EXPECT)
        AS_ARRIVAL(o, dw_mbarrier_arrive_expect_tx_remote_explicit, bar, o->value, 1);
    else if (o->kind == OP_ARRIVE_DROP)
        AS_ARRIVAL(o, dw_mbarrier_arrive_drop_remote_explicit, bar, 1);
    else
        AS_ARRIVAL(o, dw_mbarrier_arrive_remote_explicit, bar, o->value);
}

DW_DEVICE bool attempt_wait(const op *o, dw_mbarrier *bar, dw_token token)
{
    const bool tests = o->style == RETRY_TEST || o->style == TEST_ONCE;
    if (o->kind == OP_WAIT_TOKEN)
        return tests ? AS_WAIT(o, dw_mbarrier_test_wait_explicit, bar, token)
                     : AS_WAIT(o, dw_mbarrier_try_wait_explicit, bar, token);
    return tests ? AS_WAIT(o, dw_mbarrier_test_wait_parity_explicit, bar, o->value)
                 : AS_WAIT(o, dw_mbarrier_try_wait_parity_explicit, bar, o->value);
}

DW_DEVICE void wait_for_phase(actor *self, const op *o, dw_mbarrier *bar)
{
    const dw_token token = self->tokens[o->bar];
    if (is_tried_once(o)) {
        self->result = attempt_wait(o, bar, token);
    } else if (o->style != BLOCKING) {
        while (!attempt_wait(o, bar, token)) {
        }
    } else if (o->kind == OP_WAIT_TOKEN) {
        AS_WAIT(o, dw_mbarrier_wait_explicit, bar, token);
    } else {
        AS_WAIT(o, dw_mbarrier_wait_parity_explicit, bar, o->value);
    }
}

DW_DEVICE void run_on_mbarrier(actor *self, const op *o, dw_mbarrier *bar)
{
    switch (o->kind) {
    case OP_INIT: dw_mbarrier_init(bar, o->value); break;
    case OP_INVAL: dw_mbarrier_inval(bar); break;
    case OP_ARRIVE:
    case OP_ARRIVE_EXPECT:
    case OP_ARRIVE_DROP: arrive(self, o, bar); break;
    case OP_EXPECT_TX: AT_MBARRIER_SCOPE(o, dw_mbarrier_expect_tx_explicit, bar, o->value); break;
    case OP_COMPLETE_TX:
        AT_MBARRIER_SCOPE(o, dw_mbarrier_complete_tx_explicit, bar, o->value);
        break;
    case OP_WAIT_PARITY:
    case OP_WAIT_TOKEN: wait_for_phase(self, o, bar); break;
    case OP_COPY_ARRIVE:
        o->value ? dw_cp_async_mbarrier_arrive_noinc(bar) : dw_cp_async_mbarrier_arrive(bar);
        break;
    default: dw_trap();
    }
}

DW_DEVICE void fence(const op *o)
{
    switch (o->order) {
    case DW_ACQUIRE: AT_SCOPE(o, dw_fence_explicit, DW_ACQUIRE); break;
    case DW_RELEASE: AT_SCOPE(o, dw_fence_explicit, DW_RELEASE); break;
    case DW_ACQ_REL: AT_SCOPE(o, dw_fence_explicit, DW_ACQ_REL); break;
    default: AT_SCOPE(o, dw_fence_explicit, DW_SC);
    }
}

DW_DEVICE void run_without_address(actor *self, const op *o)
{
    switch (o->kind) {
    case OP_FENCE: fence(o); break;
    case OP_FENCE_INIT: dw_fence_mbarrier_init(); break;
    case OP_TEST: self->predicate = holds(o, self->result); break;
    case OP_ASSERT: dw_assert(holds(o, self->result)); break;
    case OP_COMMIT: dw_cp_async_commit_group(); break;
    case OP_WAIT_GROUP: o->value ? dw_cp_async_wait_group(1) : dw_cp_async_wait_group(0); break;
    case OP_WAIT_ALL: dw_cp_async_wait_all(); break;
    case OP_BAR_SYNC: dw_barrier_sync(o->bar, o->value * DW_WARP_SIZE); break;
    case OP_BAR_ARRIVE: dw_barrier_arrive(o->bar, o->value * DW_WARP_SIZE); break;
    case OP_SYNCWARP: dw_syncwarp(o->value); break;
    case OP_CLUSTER_ARRIVE:
        o->order == DW_RELEASE ? dw_cluster_arrive() : dw_cluster_arrive_relaxed();
        break;
    case OP_CLUSTER_WAIT: dw_cluster_wait(); break;
    default: dw_trap();
    }
}

DW_DEVICE void run_program(actor *self, uint32_t index)
{
    const protocol *p = &self->args->protocol;
    for (const op *o = p->ops; o < p->ops + p->length; o++) {
        if (o->actor != index || o->guard == (self->predicate ? IF_FALSE : IF_TRUE))
            continue;
        if (op_has(o, HAS_WORD))
            run_on_word(self, o, word_at(self, o->word));
        else if (op_has(o, HAS_MBARRIER))
            run_on_mbarrier(self, o, mbarrier_at(self, o->bar));
        else
            run_without_address(self, o);
    }
}

DW_KERNEL_WITH_SHARED(interpreter, interpreter_args, args, board, shared)
{
    const place here = {dw_clusterid().x, dw_cluster_ctarank(), dw_tid().x};
    for (uint32_t index = 0; index < args->protocol.actors; index++) {
        const place *at = &args->protocol.places[index];
        if (at->thread == here.thread && at->rank == here.rank && at->cluster == here.cluster) {
            actor self = {args, shared, here.rank, 0, false, {0}};
            run_program(&self, index);
        }
    }
}
