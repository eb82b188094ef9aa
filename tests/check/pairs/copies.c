/* PTX ISA: cp.async, st.async, red.async. Each operation is an actor of its own, from its issue
 * until someone has observed its completion. */
#include "litmus.h"

/* Where the inputs hold the message. */
enum { SOURCE = MESSAGE - 1 };

DW_DEVICE void copy_word(uint32_t *to, const uint32_t *from)
{
    dw_cp_async_ca(to, from, 4); /* @copy */
}

/* Three groups, of which wait_group `variant` leaves that many pending. */
DW_KERNEL_WITH_SHARED(newest_groups_stay_pending, pair_args, args, scratch, s)
{
    for (uint32_t group = 0; group < 3; group++) {
        copy_word(&s->data[group], &args->in[SOURCE]);
        dw_cp_async_commit_group();
    }
    args->variant == 1 ? dw_cp_async_wait_group(1) : dw_cp_async_wait_group(2);
    read_message(args, &s->data[(args->faulty ? 3 : 2) - args->variant]);
    dw_cp_async_wait_all();
}

/* `variant` commits are needed, the later ones of empty groups. */
DW_KERNEL_WITH_SHARED(commit_missing, pair_args, args, scratch, s)
{
    copy_word(s->data, &args->in[SOURCE]);
    for (uint32_t commits = args->faulty; commits < args->variant; commits++) {
        dw_cp_async_commit_group();
    }
    args->variant == 1 ? dw_cp_async_wait_group(0) : dw_cp_async_wait_group(1);
    read_message(args, s->data);
    dw_cp_async_wait_all();
}

/* The copy has landed, and the reader's own wait says nothing about it. */
DW_KERNEL_WITH_SHARED(wait_serves_its_thread, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        copy_word(s->data, &args->in[SOURCE]);
        dw_cp_async_wait_all();
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        dw_cp_async_wait_all();
        read_message(args, dw_mapa(&s->data[0], 0));
    }
    dw_cluster_sync();
}

enum { DESTINATION_READ, DESTINATION_WRITTEN, SOURCE_WRITTEN };

DW_KERNEL_WITH_SHARED(access_before_the_copy, pair_args, args, scratch, s)
{
    uint32_t *source = &args->in[0];
    set_up(s, 1);
    if (actor() == 0 && args->variant == DESTINATION_READ) {
        read_message(args, s->data);
        hand_over(args);
    } else if (actor() == 0) {
        write_message(args->variant == SOURCE_WRITTEN ? source : s->data);
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        copy_word(s->data, source);
        dw_cp_async_wait_all();
    }
}

enum { AFTER_THE_WAIT, BEFORE_THE_WAIT };

/* The writer is ordered after the copy's issue, at most, and needs its completion. */
DW_KERNEL_WITH_SHARED(source_changed, pair_args, args, scratch, s)
{
    board *b = global_board(args);
    if (actor() == 0) {
        copy_word(s->data, &args->in[0]);
        if (args->faulty && args->variant == BEFORE_THE_WAIT) {
            release_flag(&b->flag, 1);
        }
        dw_cp_async_wait_all();
        hand_over(args);
        tally(args, s->data[0]);
    } else if (actor() == 1) {
        take_over(args);
        acquire_flag(&b->flag, 0);
        write_message(&args->in[0]);
    }
}

/* A copy reads only `source_bytes`, and writes its whole size. */
DW_KERNEL_WITH_SHARED(zero_fill_footprint, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        dw_cp_async_cg_zfill(s->data, args->in, 8); /* @copy */
        dw_cp_async_wait_all();
    } else {
        write_message(args->variant == 0 ? &args->in[2 - args->faulty]
                                         : &s->data[4 - args->faulty]);
    }
}

enum { ORDINARY_STORE, LATER_COPY, OTHER_THREADS_COPY };

/* The async arrival publishes the thread's earlier copies and nothing else. */
DW_KERNEL_WITH_SHARED(async_arrival_publishes, pair_args, args, scratch, s)
{
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    set_up(s, 1);
    if (actor() == 0) {
        if (fault == ORDINARY_STORE) {
            write_message(s->data);
        } else if (!args->faulty) {
            copy_word(s->data, &args->in[SOURCE]);
        }
        copy_word(&s->data[1], args->in);
        dw_cp_async_mbarrier_arrive_noinc(&s->bar);
    }
    if ((actor() == 0 && fault == LATER_COPY) || (actor() == 2 && fault == OTHER_THREADS_COPY)) {
        copy_word(s->data, &args->in[SOURCE]);
    }
    dw_cp_async_wait_all();
    if (actor() == 1) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        read_message(args, s->data);
    }
}

/* A plain arrival is no substitute, and a relaxed wait acquires no copy. */
DW_KERNEL_WITH_SHARED(copy_not_tracked, pair_args, args, scratch, s)
{
    set_up(s, 1);
    if (actor() == 0) {
        copy_word(s->data, &args->in[SOURCE]);
        if (!args->faulty || args->variant == 1) {
            dw_cp_async_mbarrier_arrive(&s->bar);
        }
        dw_mbarrier_arrive(&s->bar);
        dw_cp_async_wait_all();
        return;
    }
    if (args->faulty && args->variant == 1) {
        dw_mbarrier_wait_parity_explicit(&s->bar, 0, DW_RELAXED, DW_SCOPE_CTA);
    } else {
        dw_mbarrier_wait_parity(&s->bar, 0);
    }
    read_message(args, s->data);
}

DW_DEVICE void send_word(scratch *s, uint32_t value)
{
    dw_st_async(dw_mapa_shared(s->data, 0), value, dw_mapa_shared(&s->bar, 0)); /* @copy */
}

DW_DEVICE void receive_bytes(scratch *s, uint32_t bytes)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, bytes);
    wait_for_peers(&s->bar, 0);
}

/* Actors 0 and 1 are in the receiving CTA, and only the first waits. */
DW_KERNEL_WITH_SHARED(store_seen_by_the_waiter, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        receive_bytes(s, 4);
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        read_message(args, s->data);
    } else if (actor() == 2) {
        send_word(s, MESSAGE);
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(store_overtakes_a_read, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        read_message(args, s->data);
        hand_over(args);
        receive_bytes(s, 4);
    } else {
        take_over(args);
        send_word(s, MESSAGE);
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(barrier_completes_no_store, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 1) {
        send_word(s, MESSAGE);
        dw_fence(DW_SCOPE_SYS);
    }
    dw_cluster_sync();
    if (actor() == 0) {
        args->faulty ? read_message(args, s->data) : receive_bytes(s, 4);
        args->faulty ? receive_bytes(s, 4) : read_message(args, s->data);
    }
    dw_cluster_sync();
}

/* Two peers may reduce into one word at once, but not store to it. */
DW_KERNEL_WITH_SHARED(two_senders, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        receive_bytes(s, 8);
        read_message(args, s->data);
    } else if (args->faulty && actor() <= args->variant) {
        send_word(s, actor());
    } else {
        const uint32_t bar = dw_mapa_shared(&s->bar, 0);
        dw_red_async(DW_ADD, dw_mapa_shared(s->data, 0), actor() + 2, bar); /* @reduce */
    }
    dw_cluster_sync();
}

/* Groups complete in order, but their copies may land in any. */
DW_KERNEL_WITH_SHARED(two_groups_one_destination, pair_args, args, scratch, s)
{
    copy_word(s->data, args->in);
    args->faulty ? dw_cp_async_commit_group() : dw_cp_async_wait_all();
    copy_word(s->data, &args->in[SOURCE]);
    dw_cp_async_wait_all();
    read_message(args, s->data);
}

/* red.async is strong at cluster scope, so the owner's atomics may meet it if they are too. */
DW_KERNEL_WITH_SHARED(reduction_beside_atomic, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    if (actor() == 0) {
        args->faulty ? write_message(s->data) : dw_red(DW_ADD, s->data, 3U);
        receive_bytes(s, 4);
        read_message(args, s->data);
    } else {
        const uint32_t bar = dw_mapa_shared(&s->bar, 0);
        dw_red_async(DW_ADD, dw_mapa_shared(s->data, 0), 4U, bar); /* @copy */
    }
    dw_cluster_sync();
}

#define READS_EARLY .results = {MESSAGE}, .findings = "async-race @copy @read"
#define MEETS_A_WRITE .findings = "async-race @copy @write"

/* clang-format off */
static const pair pairs[] = {
    {&newest_groups_stay_pending, 1, READS_EARLY},
    {&newest_groups_stay_pending, 2, READS_EARLY},
    {&commit_missing, 1, READS_EARLY},
    {&commit_missing, 2, READS_EARLY},
    {&wait_serves_its_thread, LANES(2), READS_EARLY},
    {&wait_serves_its_thread, WARPS(2), READS_EARLY},
    {&wait_serves_its_thread, CTAS(2), READS_EARLY},
    {&access_before_the_copy, DESTINATION_READ, WARPS(2), .findings = "async-race @copy @read"},
    {&access_before_the_copy, DESTINATION_WRITTEN, LANES(2), MEETS_A_WRITE},
    {&access_before_the_copy, SOURCE_WRITTEN, LANES(2), MEETS_A_WRITE},
    {&access_before_the_copy, SOURCE_WRITTEN, CLUSTERS(2), MEETS_A_WRITE},
    {&source_changed, AFTER_THE_WAIT, LANES(2), .results = {1}, MEETS_A_WRITE},
    {&source_changed, AFTER_THE_WAIT, CTAS(2), .results = {1}, MEETS_A_WRITE},
    {&source_changed, AFTER_THE_WAIT, CLUSTERS(2), .results = {1}, MEETS_A_WRITE},
    {&source_changed, BEFORE_THE_WAIT, WARPS(2), .results = {1}, MEETS_A_WRITE},
    {&source_changed, BEFORE_THE_WAIT, CLUSTERS(2), .results = {1}, MEETS_A_WRITE},
    {&zero_fill_footprint, 0, LANES(2), MEETS_A_WRITE},
    {&zero_fill_footprint, 1, LANES(2), MEETS_A_WRITE},
    {&async_arrival_publishes, ORDINARY_STORE, LANES(3), RACES},
    {&async_arrival_publishes, LATER_COPY, LANES(3), READS_EARLY},
    {&async_arrival_publishes, OTHER_THREADS_COPY, WARPS(3), READS_EARLY},
    {&copy_not_tracked, 0, LANES(2), READS_EARLY},
    {&copy_not_tracked, 1, LANES(2), READS_EARLY},
    {&store_seen_by_the_waiter, CTAS(2), .threads = 2, READS_EARLY},
    {&store_overtakes_a_read, CTAS(2), .findings = "async-race @copy @read"},
    {&barrier_completes_no_store, CTAS(2), READS_EARLY},
    {&two_senders, 1, CTAS(3), .results = {3 + 4}, .findings = "async-race @copy @reduce"},
    {&two_senders, 2, CTAS(3), .results = {3 + 4}, .findings = "async-race @copy"},
    {&two_groups_one_destination, IS_ORDERED, .findings = "async-race @copy"},
    {&reduction_beside_atomic, CTAS(2), IS_ORDERED, MEETS_A_WRITE},
};
/* clang-format on */

ADD_PAIRS("copies", pairs)
