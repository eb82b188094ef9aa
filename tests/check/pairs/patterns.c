/* PTX ISA: Release and Acquire Patterns, Observation Order, Causality Order. */
#include "litmus.h"

DW_DEVICE void publish_message(board *b)
{
    write_message(b->data);
    release_flag(&b->flag, 1);
}

enum { WRITER_FENCES_FIRST, READER_FENCES_FIRST, READER_FENCES_LAST };

DW_KERNEL(fence_misplaced, pair_args, args)
{
    board *b = global_board(args);
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    if (actor() == 0) {
        fault == WRITER_FENCES_FIRST ? dw_fence(DW_SCOPE_GPU) : write_message(b->data);
        fault == WRITER_FENCES_FIRST ? write_message(b->data) : dw_fence(DW_SCOPE_GPU);
        dw_st_relaxed(&b->flag, 1U, DW_SCOPE_GPU);
    } else if (actor() == 1) {
        dw_fence(DW_SCOPE_GPU);
        await_relaxed(&b->flag, 1);
        if (fault != READER_FENCES_FIRST && fault != READER_FENCES_LAST) {
            dw_fence(DW_SCOPE_GPU);
        }
        read_message(args, b->data);
        if (fault == READER_FENCES_LAST) {
            dw_fence(DW_SCOPE_GPU);
        }
    }
}

DW_KERNEL(fences_without_a_flag, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        write_message(b->data);
        dw_fence(DW_SCOPE_SYS);
        give_turn(args, 1);
    } else if (actor() == 1) {
        args->faulty ? dw_nanosleep(1000) : await_turn(args, 1);
        dw_fence(DW_SCOPE_SYS);
        read_message(args, b->data);
    }
}

enum { RELEASES_ELSEWHERE, RELEASES_TOO_SOON };

/* A release covers later strong writes to its own location, but only for what came before it. */
DW_KERNEL(release_then_relaxed_store, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        const bool too_soon = args->faulty && args->variant == RELEASES_TOO_SOON;
        const bool elsewhere = args->faulty && args->variant == RELEASES_ELSEWHERE;
        too_soon ? release_flag(&b->flag, 0) : write_message(b->data);
        too_soon ? write_message(b->data) : release_flag(elsewhere ? &b->second_flag : &b->flag, 0);
        dw_st_relaxed(&b->flag, 1U, DW_SCOPE_GPU);
    } else if (actor() == 1) {
        acquire_flag(&b->flag, 1);
        read_message(args, b->data);
    }
}

/* The mirror image. With variant 1, the acquire itself reads a later write. */
DW_KERNEL(relaxed_load_then_acquire, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        publish_message(b);
    } else if (actor() == 1) {
        await_relaxed(&b->flag, 1);
        if (args->variant == 1) {
            dw_st_relaxed(&b->flag, 0U, DW_SCOPE_GPU);
        }
        acquire_flag(args->faulty ? &b->second_flag : &b->flag, 0);
        read_message(args, b->data);
    }
}

enum { THROUGH_ATOM, THROUGH_RED, THROUGH_CAS, THROUGH_NARROW_ATOM };

DW_DEVICE void raise_flag_to_2(const pair_args *args, uint32_t *flag)
{
    if (args->faulty && args->variant == THROUGH_NARROW_ATOM) {
        dw_atom_explicit(DW_ADD, flag, 1U, DW_RELAXED, DW_SCOPE_CTA); /* @narrow */
    } else if (args->faulty) {
        dw_st_relaxed(flag, 2U, DW_SCOPE_GPU);
    } else if (args->variant == THROUGH_RED) {
        dw_red(DW_ADD, flag, 1U);
    } else if (args->variant == THROUGH_CAS) {
        dw_atom_cas(flag, 1U, 2U);
    } else {
        dw_atom_add(flag, 1U);
    }
}

/* Another thread's atomic carries a release on, and its store does not. */
DW_KERNEL(release_sequence, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        publish_message(b);
    } else if (actor() == 1) {
        await_relaxed(&b->flag, 1);
        raise_flag_to_2(args, &b->flag);
        give_turn(args, 1);
    } else if (actor() == 2) {
        await_turn(args, 1);
        acquire_flag(&b->flag, 2);
        read_message(args, b->data);
    }
}

DW_KERNEL(red_never_acquires, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        publish_message(b);
        give_turn(args, 1);
    } else if (actor() == 1) {
        await_turn(args, 1);
        if (args->faulty) {
            dw_red(DW_OR, &b->flag, 2U);
        }
        while (!args->faulty && dw_atom_or(&b->flag, 2U) % 2 == 0) {
        }
        dw_fence_explicit(DW_ACQUIRE, DW_SCOPE_GPU);
        read_message(args, b->data);
    }
}

/* The last of four to finish reads all their parts. In the faulty form one does not fence. */
DW_KERNEL(last_one_sums, pair_args, args)
{
    board *b = global_board(args);
    write_message(&b->data[actor()]);
    if (!args->faulty || actor() != 2) {
        dw_fence(DW_SCOPE_GPU);
    }
    if (dw_atom_inc(&b->flag, 3U) == 3) {
        dw_fence(DW_SCOPE_GPU);
        for (uint32_t part = 0; part < 4; part++) {
            read_message(args, &b->data[part]);
        }
    }
}

enum { LOCKS_RELAXED, UNLOCKS_RELAXED };

DW_KERNEL(spin_lock, pair_args, args)
{
    uint32_t *lock = &global_board(args)->flag;
    if (args->faulty && args->variant == LOCKS_RELAXED) {
        while (dw_atom_cas(lock, 0U, 1U) != 0) {
        }
    } else {
        while (dw_atom_cas_explicit(lock, 0U, 1U, DW_ACQUIRE, DW_SCOPE_GPU) != 0) {
        }
    }
    args->out[0] += 1; /* @update */
    if (args->faulty && args->variant == UNLOCKS_RELAXED) {
        dw_atom_exch(lock, 0U);
    } else {
        release_flag(lock, 0);
    }
}

/* A write that a strong read has observed precedes what follows that read, with no release. */
DW_KERNEL(observed_write, pair_args, args)
{
    board *b = global_board(args);
    if (actor() == 0) {
        dw_st_relaxed(&b->flag, MESSAGE, DW_SCOPE_GPU); /* @write */
        give_turn(args, 1);
    } else if (actor() == 1) {
        args->faulty ? await_turn(args, 1) : await_relaxed(&b->flag, MESSAGE);
        read_message(args, &b->flag);
    }
}

enum { WARP_LINK, CTA_LINK, CLUSTER_LINK, GRID_LINK, FAR_CTA_LINK };

DW_DEVICE void relay_within_first_cta(const pair_args *args, scratch *s, uint32_t broken)
{
    const uint32_t thread = dw_linear_tid();
    if (thread == 1) {
        write_message(global_board(args)->data);
    }
    broken == WARP_LINK ? (void)dw_vote_sync_all(DW_FULL_MASK, true) : dw_syncwarp(DW_FULL_MASK);
    if (thread == 0 && broken == CTA_LINK) {
        dw_st_relaxed(s->data, 1U, DW_SCOPE_CTA);
    } else if (thread == 0) {
        dw_st_release(s->data, 1U, DW_SCOPE_CTA);
    } else if (thread == 32) {
        while (dw_ld_acquire(s->data, DW_SCOPE_CTA) == 0) {
        }
        const uint32_t next = dw_mapa_shared(&s->bar, 1);
        broken == CLUSTER_LINK
            ? dw_mbarrier_arrive_remote_explicit(next, 1, DW_RELAXED, DW_SCOPE_CLUSTER)
            : arrive_at_peer(&s->bar, 1);
    }
}

/* The message crosses a warp, a CTA, a cluster, the grid and another CTA, each link at its own
 * scope and in its own space. `variant` is the link that the faulty form weakens. */
DW_KERNEL_WITH_SHARED(relay, pair_args, args, scratch, s)
{
    board *b = global_board(args);
    const uint32_t broken = args->faulty ? args->variant : UINT32_MAX;
    set_up_cluster(s, 1);
    if (dw_ctaid().x == 0) {
        relay_within_first_cta(args, s, broken);
    } else if (dw_ctaid().x == 1 && dw_linear_tid() == 0) {
        wait_for_peers(&s->bar, 0);
        release_flag(&b->flag, 1);
    } else if (dw_ctaid().x == 2) {
        if (dw_linear_tid() == 0) {
            broken == GRID_LINK ? await_relaxed(&b->flag, 1) : acquire_flag(&b->flag, 1);
        }
        broken == FAR_CTA_LINK ? dw_syncwarp(DW_FULL_MASK) : dw_syncthreads();
        if (dw_linear_tid() == 63) {
            read_message(args, b->data);
        }
    }
    if (dw_clusterid().x == 0) {
        dw_cluster_sync();
    }
}

#define RELAY(link)                                                                                \
    {                                                                                              \
        &relay, link, .ctas = 4, .cluster = 2, .threads = 64, RACES                                \
    }

/* clang-format off */
static const pair pairs[] = {
    {&fence_misplaced, WRITER_FENCES_FIRST, WARPS(2), RACES},
    {&fence_misplaced, WRITER_FENCES_FIRST, CLUSTERS(2), RACES},
    {&fence_misplaced, READER_FENCES_FIRST, LANES(2), RACES},
    {&fence_misplaced, READER_FENCES_FIRST, CLUSTERS(2), RACES},
    {&fence_misplaced, READER_FENCES_LAST, CTAS(2), RACES},
    {&fences_without_a_flag, LANES(2), RACES},
    {&fences_without_a_flag, CLUSTERS(2), RACES},
    {&release_then_relaxed_store, RELEASES_ELSEWHERE, LANES(2), RACES},
    {&release_then_relaxed_store, RELEASES_ELSEWHERE, CLUSTERS(2), RACES},
    {&release_then_relaxed_store, RELEASES_TOO_SOON, CTAS(2), RACES},
    {&relaxed_load_then_acquire, 0, CLUSTERS(2), RACES},
    {&relaxed_load_then_acquire, 1, LANES(2), RACES},
    {&release_sequence, THROUGH_ATOM, LANES(3), RACES},
    {&release_sequence, THROUGH_ATOM, CLUSTERS(3), RACES},
    {&release_sequence, THROUGH_RED, CTAS(3), RACES},
    {&release_sequence, THROUGH_CAS, WARPS(3), RACES},
    {&release_sequence, THROUGH_NARROW_ATOM, CLUSTERS(3), .results = {MESSAGE},
     .findings = "race @write @read; race @narrow @acquire"},
    {&red_never_acquires, LANES(2), RACES},
    {&red_never_acquires, CLUSTERS(2), RACES},
    {&last_one_sums, LANES(4), .results = {4 * MESSAGE}, .findings = "race @write @read"},
    {&last_one_sums, CLUSTERS(4), .results = {4 * MESSAGE}, .findings = "race @write @read"},
    {&spin_lock, LOCKS_RELAXED, LANES(3), .results = {3}, .findings = "race @update"},
    {&spin_lock, UNLOCKS_RELAXED, CLUSTERS(3), .results = {3}, .findings = "race @update"},
    {&observed_write, LANES(2), RACES},
    {&observed_write, CLUSTERS(2), RACES},
    RELAY(WARP_LINK), RELAY(CTA_LINK), RELAY(CLUSTER_LINK), RELAY(GRID_LINK), RELAY(FAR_CTA_LINK),
};
/* clang-format on */

ADD_PAIRS("patterns", pairs)
