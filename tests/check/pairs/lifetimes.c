/* Memory and mbarriers that are used before they begin, or after they may have ended. Sleeps and
 * turns keep the first schedule from tripping over the fault. */
#include "litmus.h"

#include <string.h>

enum { USE_BY_ARRIVE, USE_BY_WAIT, USE_BY_ASYNC_ARRIVE };

DW_DEVICE void use_barrier(dw_mbarrier *bar, uint32_t use)
{
    switch (use) {
    case USE_BY_ARRIVE: dw_mbarrier_arrive(bar); break;       /* @use */
    case USE_BY_WAIT: dw_mbarrier_wait_parity(bar, 1); break; /* @use */
    default: dw_cp_async_mbarrier_arrive_noinc(bar); break;   /* @use */
    }
}

DW_KERNEL_WITH_SHARED(use_unordered_with_init, pair_args, args, scratch, s)
{
    if (actor() == 0) {
        dw_mbarrier_init(&s->bar, 2); /* @init */
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        use_barrier(&s->bar, args->variant);
    }
}

/* The thread that invalidates has seen the phase complete, but another may still be waiting. */
DW_KERNEL_WITH_SHARED(inval_unordered_with_wait, pair_args, args, scratch, s)
{
    set_up(s, 2);
    dw_mbarrier_arrive_and_wait(&s->bar); /* @use */
    args->faulty ? come_last_if(actor() == 0) : dw_syncthreads();
    if (actor() == 0) {
        dw_mbarrier_inval(&s->bar); /* @inval */
        write_message((uint32_t *)(void *)&s->bar);
    }
}

enum { NOBODY_FENCES, OTHER_THREAD_FENCES, FENCES_BEFORE_INIT };

/* Actor 0 initializes, actor 1 shares its CTA, and actor 2 is the peer. */
DW_KERNEL_WITH_SHARED(init_fence, pair_args, args, scratch, s)
{
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    if (actor() == 0 && fault == FENCES_BEFORE_INIT) {
        dw_fence_mbarrier_init();
    }
    if (actor() == 0) {
        dw_mbarrier_init(&s->bar, 1); /* @init */
    }
    if ((actor() == 0 && !args->faulty) || (actor() == 1 && fault == OTHER_THREAD_FENCES)) {
        dw_fence_mbarrier_init();
    }
    dw_cluster_arrive_relaxed();
    dw_cluster_wait();
    if (actor() == 2) {
        dw_mbarrier_arrive_remote(dw_mapa_shared(&s->bar, 0)); /* @use */
    }
    dw_cluster_sync();
}

enum { PEER_STORE, PEER_ATOMIC };

DW_DEVICE void touch_peer(scratch *s, uint32_t how)
{
    uint32_t *word = dw_mapa(&s->data[0], 0);
    how == PEER_STORE ? (void)(*word = 1) : dw_st_relaxed(word, 1U, DW_SCOPE_CLUSTER); /* @touch */
}

/* A relaxed barrier is enough to know that the peer has started. */
DW_KERNEL_WITH_SHARED(peer_may_not_have_started, pair_args, args, scratch, s)
{
    dw_cluster_arrive_relaxed();
    args->faulty ? dw_nanosleep(1000) : dw_cluster_wait();
    if (actor() == 1) {
        touch_peer(s, args->variant);
    }
    if (args->faulty) {
        dw_cluster_wait();
    }
    dw_cluster_sync();
}

/* The owner must wait, not only arrive. */
DW_KERNEL_WITH_SHARED(peer_may_have_exited, pair_args, args, scratch, s)
{
    dw_cluster_sync();
    if (actor() == 1) {
        touch_peer(s, args->variant);
    }
    dw_cluster_arrive_relaxed();
    args->faulty &&actor() == 0 ? dw_nanosleep(1000) : dw_cluster_wait();
}

/* A remote arrival needs no barrier at the end if the owner waits for it. */
DW_KERNEL_WITH_SHARED(arrival_may_outlive_peer, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 1) {
        dw_mbarrier_arrive_remote(dw_mapa_shared(&s->bar, 0)); /* @touch */
    } else {
        args->faulty ? dw_nanosleep(1000) : dw_mbarrier_wait_parity(&s->bar, 0);
    }
}

/* No barrier completes a st.async. */
DW_KERNEL_WITH_SHARED(store_may_outlive_peer, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 1) {
        dw_st_async(dw_mapa_shared(s->data, 0), 1U, dw_mapa_shared(&s->bar, 0)); /* @touch */
    } else if (!args->faulty) {
        dw_mbarrier_arrive_expect_tx(&s->bar, 4);
        wait_for_peers(&s->bar, 0);
    }
    dw_cluster_sync();
}

/* The CTA lives as long as any of its threads. */
DW_KERNEL_WITH_SHARED(one_thread_keeps_cta_alive, pair_args, args, scratch, s)
{
    dw_cluster_sync();
    if (actor() == 2) {
        touch_peer(s, PEER_STORE);
        hand_over(args);
    } else if (actor() == 1) {
        args->faulty ? dw_nanosleep(1000) : take_over(args);
    }
}

enum { BY_LOAD, BY_ADDRESS, BY_STRONG_LOAD, BY_ATOMIC, BY_LDMATRIX, BY_PEER };

/* One byte of the first word is missing. */
DW_KERNEL_WITH_SHARED(byte_never_written, pair_args, args, scratch, s)
{
    uint32_t registers[1];
    if (actor() == 0) {
        memset((uint8_t *)s->data + args->faulty, 0, 15);
        ((uint8_t *)s->data)[15] = 0;
    }
    dw_cluster_sync();
    switch (args->variant) {
    case BY_LOAD: read_message(args, s->data); break;
    case BY_ADDRESS: tally(args, dw_ld_shared_u32(s->data)); break;   /* @read */
    case BY_STRONG_LOAD: tally(args, dw_ld_volatile(s->data)); break; /* @read */
    case BY_ATOMIC: dw_red(DW_ADD, s->data, 1U); break;               /* @read */
    case BY_LDMATRIX: dw_ldmatrix_x1(registers, s->data); break;      /* @read */
    default: read_message(args, dw_mapa(&s->data[0], 0)); break;
    }
    dw_cluster_sync();
}

/* What an earlier CTA left behind is not this one's. */
DW_KERNEL(leftovers_of_another_cta, pair_args, args)
{
    uint32_t *word = dw_dynamic_shared();
    if (!args->faulty || actor() != 30) {
        write_message(word);
    }
    read_message(args, word);
}

DW_KERNEL_WITH_SHARED(zero_fill_initializes, pair_args, args, scratch, s)
{
    dw_cp_async_cg_zfill(s->data, args->in, 0);
    dw_cp_async_wait_all();
    read_message(args, &s->data[args->faulty ? 4 : 3]);
}

/* The race is the cause, so the read is not also reported as uninitialized. */
DW_KERNEL_WITH_SHARED(read_before_first_write, pair_args, args, scratch, s)
{
    if (actor() == 0) {
        come_last_if(true);
        write_message(s->data);
    }
    if (!args->faulty) {
        dw_syncthreads();
    }
    if (actor() == 1) {
        read_message(args, s->data);
    }
}

enum { BEFORE_INIT, AFTER_INVAL };

/* An mbarrier's bytes serve as data, with nothing to keep that apart from its life. */
DW_KERNEL_WITH_SHARED(bytes_shared_with_mbarrier, pair_args, args, scratch, s)
{
    if (actor() == 1) {
        take_over(args);
    }
    if (actor() == args->variant) {
        write_message((uint32_t *)(void *)&s->bar);
    } else {
        dw_mbarrier_init(&s->bar, 1); /* @life */
        dw_mbarrier_inval(&s->bar);   /* @life */
    }
    if (actor() == 0) {
        hand_over(args);
    }
}

DW_KERNEL_WITH_SHARED(init_unordered_with_inval, pair_args, args, scratch, s)
{
    if (actor() == 1) {
        take_over(args);
    }
    dw_mbarrier_init(&s->bar, 1); /* @life */
    dw_mbarrier_arrive_and_wait(&s->bar);
    dw_mbarrier_inval(&s->bar); /* @life */
    if (actor() == 0) {
        hand_over(args);
    }
}

/* Copying a struct reads its padding, which nobody need have written. */
DW_KERNEL(struct_with_padding, pair_args, args)
{
    struct padded {
        uint8_t tag;
        uint32_t value;
    } *entry = dw_dynamic_shared();
    entry->tag = 1;
    entry->value = MESSAGE;
    const struct padded copy = *entry;
    tally(args, copy.tag * copy.value);
}

DW_DEVICE dw_dim3 three_messages(void)
{
    const dw_dim3 messages = {MESSAGE, MESSAGE, MESSAGE};
    return messages;
}

/* gcc has no hook for this store. */
DW_KERNEL(struct_stored_from_a_call, pair_args, args)
{
    dw_dim3 *entries = dw_dynamic_shared();
    entries[0] = three_messages();
    read_message(args, args->faulty ? &entries[1].x : &entries[0].z);
}

#define UNPUBLISHED .findings = "mbarrier-uninitialized @use @init"
#define OUTSIDE_LIFETIME .findings = "peer-lifetime @touch"
#define OVERLAPS_A_LIFE .findings = "race @write @life | mbarrier-access @write"
#define UNWRITTEN .findings = "uninitialized-read @read"

/* clang-format off */
static const pair pairs[] = {
    {&use_unordered_with_init, USE_BY_ARRIVE, LANES(2), UNPUBLISHED},
    {&use_unordered_with_init, USE_BY_WAIT, WARPS(2), UNPUBLISHED},
    {&use_unordered_with_init, USE_BY_ASYNC_ARRIVE, WARPS(2), UNPUBLISHED},
    {&inval_unordered_with_wait, LANES(2), .findings = "mbarrier-uninitialized @use @inval"},
    {&init_fence, NOBODY_FENCES, CTAS(2), .threads = 2, UNPUBLISHED},
    {&init_fence, OTHER_THREAD_FENCES, CTAS(2), .threads = 2, UNPUBLISHED},
    {&init_fence, FENCES_BEFORE_INIT, CTAS(2), .threads = 2, UNPUBLISHED},
    {&peer_may_not_have_started, PEER_STORE, CTAS(2), OUTSIDE_LIFETIME},
    {&peer_may_not_have_started, PEER_ATOMIC, CTAS(2), OUTSIDE_LIFETIME},
    {&peer_may_have_exited, PEER_STORE, CTAS(2), OUTSIDE_LIFETIME},
    {&peer_may_have_exited, PEER_ATOMIC, CTAS(2), OUTSIDE_LIFETIME},
    {&arrival_may_outlive_peer, CTAS(2), OUTSIDE_LIFETIME},
    {&store_may_outlive_peer, CTAS(2), OUTSIDE_LIFETIME},
    {&one_thread_keeps_cta_alive, CTAS(2), .threads = 2, OUTSIDE_LIFETIME},
    {&byte_never_written, BY_LOAD, UNWRITTEN},
    {&byte_never_written, BY_ADDRESS, UNWRITTEN},
    {&byte_never_written, BY_STRONG_LOAD, UNWRITTEN},
    {&byte_never_written, BY_ATOMIC, UNWRITTEN},
    {&byte_never_written, BY_LDMATRIX, LANES(32), UNWRITTEN},
    {&byte_never_written, BY_PEER, CTAS(2), UNWRITTEN},
    {&leftovers_of_another_cta, CLUSTERS(32), .options.dynamic_shared_bytes = 4,
     .results = {32 * MESSAGE}, UNWRITTEN},
    {&zero_fill_initializes, UNWRITTEN},
    {&read_before_first_write, WARPS(2), RACES},
    {&bytes_shared_with_mbarrier, BEFORE_INIT, LANES(2), OVERLAPS_A_LIFE},
    {&bytes_shared_with_mbarrier, AFTER_INVAL, LANES(2), OVERLAPS_A_LIFE},
    {&init_unordered_with_inval, LANES(2), .findings = "mbarrier-reinit @life | race @life"},
    {&struct_stored_from_a_call, .options.dynamic_shared_bytes = 24, .results = {MESSAGE},
     UNWRITTEN},
    {&struct_with_padding, .options.dynamic_shared_bytes = 8, .results = {MESSAGE}},
};
/* clang-format on */

ADD_PAIRS("lifetimes", pairs)
