/* What completes a bulk copy, for which of its ends, and for whom. */
#include "bulk_litmus.h"

DW_KERNEL_WITH_SHARED(read_before_the_load_lands, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        load_chunk(&s->bar, s->data, &args->in[MESSAGE_CHUNK]);
    } else if (actor() == 1) {
        args->faulty ? come_last_if(true) : dw_mbarrier_wait_parity(&s->bar, 0);
        read_message(args, &s->data[MESSAGE_WORD]);
    }
}

DW_KERNEL_WITH_SHARED(source_changed_under_a_load, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    start_load(&s->bar, s->data, &args->in[MESSAGE_CHUNK]);
    write_message(&args->in[MESSAGE_CHUNK + (args->faulty ? 3 : CHUNK_WORDS)]);
    dw_mbarrier_wait_parity(&s->bar, 0);
    read_message(args, &s->data[MESSAGE_WORD]);
}

enum { NO_WAIT, NO_COMMIT, TOO_FEW_GROUPS, OTHER_KIND_OF_GROUP };

DW_KERNEL_WITH_SHARED(source_reused, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    dw_cp_async_bulk_to_global(global_board(args)->data, s->data, CHUNK_BYTES); /* @first */
    if (fault != NO_COMMIT) {
        dw_cp_async_bulk_commit_group();
        dw_cp_async_bulk_commit_group();
    }
    if (fault == TOO_FEW_GROUPS) {
        dw_cp_async_bulk_wait_group_read(2);
    } else if (fault == OTHER_KIND_OF_GROUP) {
        dw_cp_async_wait_all();
    } else if (fault != NO_WAIT) {
        dw_cp_async_bulk_wait_group_read(1);
    }
    write_message(&s->data[3]);
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(0);
}

DW_KERNEL_WITH_SHARED(wait_is_the_issuers_alone, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        start_store(global_board(args)->data, s->data);
    }
    dw_syncthreads();
    dw_cp_async_bulk_wait_group_read(0);
    args->faulty ? come_last_if(actor() == 1) : dw_syncthreads();
    if (actor() == 1) {
        write_message(s->data);
    }
}

DW_DEVICE void store_message(const pair_args *args, scratch *s, bool only_reads)
{
    s->data[0] = MESSAGE;
    dw_fence_proxy_async();
    start_store(global_board(args)->data, s->data);
    only_reads ? dw_cp_async_bulk_wait_group_read(0) : dw_cp_async_bulk_wait_group(0);
}

/* The last actor reads; with only one, that is the issuer. */
DW_KERNEL_WITH_SHARED(read_wait_leaves_the_destination, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        store_message(args, s, args->faulty);
        release_flag(&global_board(args)->flag, 1);
    }
    if (actor() == args->variant) {
        acquire_flag(&global_board(args)->flag, 1);
        read_message(args, global_board(args)->data);
    }
}

DW_KERNEL_WITH_SHARED(stores_are_unordered, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    s->data[CHUNK_WORDS] = MESSAGE;
    dw_fence_proxy_async();
    start_store(global_board(args)->data, s->data);
    args->faulty ? dw_cp_async_bulk_wait_group_read(0) : dw_cp_async_bulk_wait_group(0);
    store_chunk(global_board(args)->data, &s->data[CHUNK_WORDS]);
}

enum { ALL_LANES_REPEAT_IT, AFTER_A_READ, ONE_LANE_DIFFERS, SOURCE_CHANGES };

/* In the twin only lane 0 stores. */
DW_KERNEL_WITH_SHARED(store_repeated, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        s->data[0] = MESSAGE + (args->variant == AFTER_A_READ ? args->out[1] : 0);
        dw_fence_proxy_async();
    }
    dw_syncthreads();
    if (args->faulty || actor() == 0) {
        start_store(args->out, &s->data[args->variant == ONE_LANE_DIFFERS && actor() == 9 ? 4 : 0]);
        dw_cp_async_bulk_wait_group_read(0);
    }
    dw_syncthreads();
    if (args->variant == SOURCE_CHANGES && args->faulty && actor() == 0) {
        s->data[1] = 1;
        dw_fence_proxy_async();
        store_chunk(args->out, s->data);
    }
}

/* The copy's completion publishes the copy, and nothing else that its issuer did. */
DW_KERNEL_WITH_SHARED(issuers_write_is_not_published, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        dw_mbarrier_arrive_expect_tx(&s->bar, CHUNK_BYTES);
        write_message(&s->data[CHUNK_WORDS]);
        dw_cp_async_bulk_to_shared(s->data, args->in, CHUNK_BYTES, &s->bar);
        dw_mbarrier_arrive(&s->other);
    } else if (actor() == 1) {
        dw_mbarrier_wait_parity(&s->bar, 0);
        if (!args->faulty) {
            dw_mbarrier_wait_parity(&s->other, 0);
        }
        read_message(args, &s->data[CHUNK_WORDS]);
    }
}

DW_DEVICE void multicast_message(const pair_args *args, scratch *s)
{
    dw_mbarrier_arrive_expect_tx(&s->bar, CHUNK_BYTES);
    if (actor() == 0) {
        const uint32_t *from = &args->in[MESSAGE_CHUNK];
        dw_cp_async_bulk_multicast(s->data, from, CHUNK_BYTES, &s->bar, 3); /* @multicast */
    }
}

DW_KERNEL_WITH_SHARED(each_target_has_its_own_barrier, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    multicast_message(args, s);
    wait_for_peers(&s->bar, 0);
    if (!args->faulty) {
        dw_cluster_sync();
    }
    if (actor() == 0) {
        read_message(args, dw_mapa(&s->data[MESSAGE_WORD], 1));
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(multicast_over_a_reader, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 1) {
        read_message(args, s->data);
        dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
        arrive_at_peer(&s->other, 0);
    } else {
        args->faulty ? come_last_if(true) : wait_for_peers(&s->other, 0);
    }
    multicast_message(args, s);
    wait_for_peers(&s->bar, 0);
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(target_exits_early, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    multicast_message(args, s);
    if (actor() == 0 || !args->faulty) {
        wait_for_peers(&s->bar, 0);
    }
    dw_cluster_sync();
}

DW_DEVICE void send_to_rank_1(scratch *s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        const uint32_t bar = dw_mapa_shared(&s->bar, 1);
        dw_cp_async_bulk_to_peer(dw_mapa_shared(s->data, 1), s->data, CHUNK_BYTES, bar); /* @send */
    } else {
        dw_mbarrier_arrive_expect_tx(&s->bar, CHUNK_BYTES);
        wait_for_peers(&s->bar, 0);
    }
}

DW_KERNEL_WITH_SHARED(exit_under_a_send, pair_args, args, scratch, s)
{
    send_to_rank_1(s);
    if (!args->faulty) {
        dw_cluster_sync();
    }
}

DW_KERNEL_WITH_SHARED(source_reused_under_a_send, pair_args, args, scratch, s)
{
    send_to_rank_1(s);
    if (!args->faulty) {
        dw_cluster_sync();
    }
    if (actor() == 0) {
        write_message(s->data);
    }
    dw_cluster_sync();
}

enum { WITH_A_STORE, WITH_AN_ATOMIC, WITH_A_WIDER_SUM };

DW_DEVICE void rival_sum(const pair_args *args, scratch *s)
{
    switch (args->variant) {
    case WITH_A_STORE: start_store(args->out, s->data); break;
    case WITH_AN_ATOMIC: dw_red(DW_ADD, args->out, 1); break; /* @atomic */
    default:
        dw_cp_reduce_async_bulk_to_global(DW_ADD, DW_DATA_U64, args->out, s->data, 16); /* @wide */
    }
}

DW_KERNEL_WITH_SHARED(sums_of_many, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    s->data[0] = MESSAGE;
    dw_fence_proxy_async();
    if (args->faulty && actor() == 2) {
        rival_sum(args, s);
    } else {
        dw_cp_reduce_async_bulk_to_global(DW_ADD, DW_DATA_U32, args->out, s->data, 16); /* @sum */
    }
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group_read(0);
}

DW_KERNEL_WITH_SHARED(float_sums_depend_on_their_order, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    dw_cp_reduce_async_bulk_to_global(DW_ADD, DW_DATA_F32, args->out, s->data, CHUNK_BYTES);
    dw_cp_async_bulk_commit_group();
    dw_cp_async_bulk_wait_group(0);
}

DW_KERNEL_WITH_SHARED(store_of_nothing_written, pair_args, args, scratch, s)
{
    if (!args->faulty) {
        s->data[0] = 0;
    }
    dw_fence_proxy_async();
    store_chunk(global_board(args)->data, s->data);
}

DW_KERNEL_WITH_SHARED(exit_under_a_store, pair_args, args, scratch, s)
{
    s->data[0] = MESSAGE;
    s->data[1] = s->data[2] = s->data[3] = 0;
    dw_fence_proxy_async();
    start_store(args->out, s->data);
    if (!args->faulty) {
        dw_cp_async_bulk_wait_group_read(0);
    }
}

DW_KERNEL_WITH_SHARED(exit_under_a_load, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    start_load(&s->bar, s->data, args->in);
    if (!args->faulty) {
        dw_mbarrier_wait_parity(&s->bar, 0);
    }
}

#define STRICT .options.strict = 1
#define PROVED .verdict = DW_VERDICT_PROVED
#define SUMMED CLUSTERS(4), PROVED, .results = {4 * MESSAGE}

/* clang-format off */
static const pair pairs[] = {
    {&read_before_the_load_lands, WARPS(2), PROVED, IS_ORDERED, .findings = "async-race @load @read"},
    {&source_changed_under_a_load, IS_ORDERED, .findings = "async-race @write @load"},
    {&source_reused, NO_WAIT, .findings = "async-race @write @first"},
    {&source_reused, NO_COMMIT, .findings = "async-race @write @first"},
    {&source_reused, TOO_FEW_GROUPS, .findings = "async-race @write @first"},
    {&source_reused, OTHER_KIND_OF_GROUP, .findings = "async-race @write @first"},
    {&wait_is_the_issuers_alone, LANES(2), .findings = "async-race @write @store"},
    {&read_wait_leaves_the_destination, 0, IS_ORDERED, .findings = "async-race @read @store"},
    {&read_wait_leaves_the_destination, 1, WARPS(2), IS_ORDERED, .findings = "async-race @read @store"},
    {&read_wait_leaves_the_destination, 1, CLUSTERS(2), IS_ORDERED, .findings = "async-race @read @store"},
    {&stores_are_unordered, .findings = "async-race @store"},
    {&store_repeated, ALL_LANES_REPEAT_IT, LANES(32), PROVED, IS_ORDERED, .findings = ""},
    {&store_repeated, ALL_LANES_REPEAT_IT, LANES(32), STRICT, IS_ORDERED, .findings = "async-race @store"},
    {&store_repeated, AFTER_A_READ, LANES(32), IS_ORDERED, .findings = ""},
    {&store_repeated, ONE_LANE_DIFFERS, LANES(32), IS_ORDERED, .findings = "async-race @store"},
    {&store_repeated, SOURCE_CHANGES, LANES(32), IS_ORDERED, .findings = "async-race @store"},
    {&issuers_write_is_not_published, WARPS(2), PROVED, RACES},
    {&each_target_has_its_own_barrier, CTAS(2), PROVED, IS_ORDERED, .findings = "async-race @read @multicast"},
    {&multicast_over_a_reader, CTAS(2), PROVED, STRICT, .findings = "async-race @multicast @read"},
    {&target_exits_early, CTAS(2), .findings = "peer-lifetime @multicast"},
    {&source_reused_under_a_send, CTAS(2), PROVED, .findings = "async-race @write @send"},
    {&sums_of_many, WITH_A_STORE, SUMMED, .findings = "async-race @sum @store"},
    {&sums_of_many, WITH_AN_ATOMIC, SUMMED, .findings = "async-race @sum @atomic"},
    {&sums_of_many, WITH_A_WIDER_SUM, SUMMED, .findings = "async-race @sum @wide"},
    {&float_sums_depend_on_their_order, CLUSTERS(3), .verdict = DW_VERDICT_SAMPLED},
    {&store_of_nothing_written, .findings = "uninitialized-read @store"},
    {&exit_under_a_store, IS_ORDERED, PROVED, .findings = "warning async-race @store"},
    {&exit_under_a_store, STRICT, IS_ORDERED, .findings = "async-race @store"},
    {&exit_under_a_send, CTAS(2), PROVED, .findings = "async-race @send"},
    {&exit_under_a_load, PROVED, .findings = "warning async-race @load"},
    {&exit_under_a_load, STRICT, .findings = "async-race @load"},
};
/* clang-format on */

ADD_PAIRS("bulk_copies", pairs)
