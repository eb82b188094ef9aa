/* PTX ISA: Morally strong operations. Unordered accesses are safe only if both are strong, each
 * one's scope holds the other thread, and they cover the same bytes. */
#include "litmus.h"

/* Only the last actor's scope is too narrow: `variant`. */
DW_KERNEL(atomic_under_scoped, pair_args, args)
{
    if (!args->faulty || actor() == 0) {
        dw_atom_add(args->out, 1U); /* @wide */
    } else if (args->variant == DW_SCOPE_CTA) {
        dw_atom_explicit(DW_ADD, args->out, 1U, DW_RELAXED, DW_SCOPE_CTA); /* @narrow */
    } else {
        dw_red_explicit(DW_ADD, args->out, 1U, DW_RELAXED, DW_SCOPE_CLUSTER); /* @narrow */
    }
}

DW_KERNEL_WITH_SHARED(peer_atomic_under_scoped, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    uint32_t *counter = dw_mapa(&s->data[0], 0);
    if (args->faulty) {
        dw_red_explicit(DW_ADD, counter, 1U, DW_RELAXED, DW_SCOPE_CTA); /* @narrow */
    } else {
        dw_red_explicit(DW_ADD, counter, 1U, DW_RELAXED, DW_SCOPE_CLUSTER);
    }
    dw_cluster_sync();
    tally(args, s->data[0]);
}

/* A wide atomic in between hides nothing: actor 0's scope holds actor 1, but not actor 2. */
DW_KERNEL(narrow_atomic_overwritten, pair_args, args)
{
    const uint32_t own = actor();
    if (own > 2) {
        return;
    }
    await_turn(args, own);
    if (own == 0 && args->faulty) {
        dw_red_explicit(DW_ADD, args->out, 1U, DW_RELAXED, DW_SCOPE_CTA); /* @narrow */
    } else {
        dw_red(DW_ADD, args->out, 1U); /* @wide */
    }
    give_turn(args, own + 1);
}

/* `variant` is the half of the wide word that the narrow atomic takes. */
DW_KERNEL(atomics_of_two_sizes, pair_args, args)
{
    if (actor() == 1 && args->faulty) {
        dw_red(DW_ADD, &args->out[args->variant], 1U); /* @narrow */
    } else {
        dw_red(DW_ADD, (uint64_t *)(void *)args->out, 1U); /* @wide */
    }
}

enum { PLAIN_LOAD, PLAIN_STORE };

DW_KERNEL(atomic_beside_plain, pair_args, args)
{
    uint32_t *word = &global_board(args)->flag;
    if (actor() == 0) {
        dw_atom_explicit(DW_ADD, word, 1U, DW_ACQ_REL, DW_SCOPE_SYS); /* @strong */
    } else if (args->variant == PLAIN_LOAD) {
        dw_assert((args->faulty ? *word : dw_ld_relaxed(word, DW_SCOPE_GPU)) < 2); /* @plain */
    } else if (args->faulty) {
        *word = 5; /* @plain */
    } else {
        dw_st_relaxed(word, 5U, DW_SCOPE_GPU);
    }
}

enum { WRITER_IS_PLAIN, READER_IS_PLAIN, READER_IS_NARROW };

/* C's volatile is PTX's: strong at system scope. */
DW_KERNEL(volatile_beside_plain, pair_args, args)
{
    uint32_t *word = &global_board(args)->flag;
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    if (actor() == 0 && fault == WRITER_IS_PLAIN) {
        *word = 1; /* @write */
    } else if (actor() == 0) {
        *(volatile uint32_t *)word = 1; /* @write */
    } else if (fault == READER_IS_NARROW) {
        dw_assert(*(volatile uint8_t *)word < 2); /* @read */
    } else {
        dw_assert((fault == READER_IS_PLAIN ? *word : *(volatile uint32_t *)word) < 2); /* @read */
    }
}

/* The __threadfence idiom. */
DW_KERNEL(volatile_flag, pair_args, args)
{
    board *b = global_board(args);
    volatile uint32_t *flag = &b->flag;
    if (actor() == 0) {
        write_message(b->data);
        args->faulty ? dw_nanosleep(1) : dw_fence(DW_SCOPE_GPU);
        *flag = 1;
    } else if (actor() == 1) {
        while (*flag == 0) {
        }
        dw_fence(DW_SCOPE_GPU);
        read_message(args, b->data);
    }
}

DW_KERNEL(plain_flag, pair_args, args)
{
    uint32_t *flag = &global_board(args)->flag;
    if (actor() == 0) {
        args->faulty ? write_message(flag) : dw_st_volatile(flag, MESSAGE);
    } else if (actor() == 1) {
        while ((args->faulty ? *flag : dw_ld_volatile(flag)) == 0) { /* @read */
        }
        tally(args, MESSAGE);
    }
}

#define TWO_SCOPES(count) .results = {count}, .findings = "race @narrow @wide"

/* clang-format off */
static const pair pairs[] = {
    {&atomic_under_scoped, DW_SCOPE_CTA, CTAS(2), TWO_SCOPES(2)},
    {&atomic_under_scoped, DW_SCOPE_CTA, CLUSTERS(2), TWO_SCOPES(2)},
    {&atomic_under_scoped, DW_SCOPE_CLUSTER, CLUSTERS(2), TWO_SCOPES(2)},
    {&peer_atomic_under_scoped, CTAS(2), .results = {2}, .findings = "race @narrow"},
    {&narrow_atomic_overwritten, .ctas = 2, .threads = 2, TWO_SCOPES(3)},
    {&narrow_atomic_overwritten, .ctas = 2, .cluster = 2, .threads = 2, TWO_SCOPES(3)},
    {&atomics_of_two_sizes, 0, LANES(2), TWO_SCOPES(2)},
    {&atomics_of_two_sizes, 1, LANES(2), TWO_SCOPES(2)},
    {&atomics_of_two_sizes, 1, CLUSTERS(2), TWO_SCOPES(2)},
    {&atomic_beside_plain, PLAIN_LOAD, LANES(2), .findings = "race @strong @plain"},
    {&atomic_beside_plain, PLAIN_LOAD, CLUSTERS(2), .findings = "race @strong @plain"},
    {&atomic_beside_plain, PLAIN_STORE, CTAS(2), .findings = "race @strong @plain"},
    {&volatile_beside_plain, WRITER_IS_PLAIN, LANES(2), .findings = "race @write @read"},
    {&volatile_beside_plain, READER_IS_PLAIN, CLUSTERS(2), .findings = "race @write @read"},
    {&volatile_beside_plain, READER_IS_NARROW, CTAS(2), .findings = "race @write @read"},
    {&volatile_flag, WARPS(2), .skip = NEEDS_HOOKS, RACES},
    {&volatile_flag, CLUSTERS(2), .skip = NEEDS_HOOKS, RACES},
    {&plain_flag, WARPS(2), RACES},
    {&plain_flag, CLUSTERS(2), RACES},
};
/* clang-format on */

ADD_PAIRS("strong_accesses", pairs)
