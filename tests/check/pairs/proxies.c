/* Where a proxy fence counts: anywhere on the path between the two accesses, for its own space. */
#include "bulk_litmus.h"

enum { BY_WRITER, BY_GO_BETWEEN, BY_ISSUER };

DW_DEVICE void fence_if(bool wanted)
{
    if (wanted) {
        dw_fence_proxy_async();
    }
}

/* Actor 0 writes, and actor 1 passes the word on to actor 2, which stores. The faulty fences are
 * just off the path. */
DW_KERNEL_WITH_SHARED(fence_on_the_path, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    const bool mine = actor() == args->variant;
    fence_if(mine && args->faulty);
    if (actor() == BY_WRITER) {
        write_message(s->data);
    } else if (actor() != NO_ACTOR) {
        dw_mbarrier_wait_parity(actor() == BY_ISSUER ? &s->other : &s->bar, 0);
    }
    fence_if(mine && !args->faulty);
    if (actor() == BY_ISSUER) {
        store_chunk(args->out, s->data);
    } else if (actor() != NO_ACTOR) {
        dw_mbarrier_arrive(actor() == BY_WRITER ? &s->bar : &s->other);
    }
    fence_if(mine);
}

/* A thread that knows of the write fences, but the issuer does not wait for that thread. */
DW_KERNEL_WITH_SHARED(fence_by_a_bystander, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        write_message(s->data);
    }
    dw_syncthreads();
    fence_if(actor() == 1);
    args->faulty ? come_last_if(actor() == 2) : dw_syncthreads();
    if (actor() == 2) {
        store_chunk(args->out, s->data);
    }
}

DW_KERNEL_WITH_SHARED(relaxed_signal_after_the_fence, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        write_message(s->data);
    }
    dw_syncthreads();
    if (actor() == 0) {
        dw_fence_proxy_async();
        hand_over(args);
    } else if (actor() == 1) {
        take_over(args);
        store_chunk(args->out, s->data);
    }
}

DW_KERNEL_WITH_SHARED(one_of_many_writers_skips_it, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    write_message(&s->data[actor()]);
    fence_if(!args->faulty || actor() != args->variant);
    dw_syncthreads();
    if (actor() == 0) {
        dw_cp_async_bulk_to_global(global_board(args)->data, s->data, 128); /* @store_all */
        dw_cp_async_bulk_commit_group();
        dw_cp_async_bulk_wait_group(0);
        read_message(args, &global_board(args)->data[31]);
    }
}

DW_KERNEL_WITH_SHARED(global_fence_for_shared, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    write_message(s->data);
    args->faulty ? dw_fence_proxy_async_explicit(DW_PROXY_GLOBAL)
                 : dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
    store_chunk(args->out, s->data);
}

DW_KERNEL_WITH_SHARED(shared_fence_for_global, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    write_message(global_board(args)->data);
    args->faulty ? dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CLUSTER)
                 : dw_fence_proxy_async_explicit(DW_PROXY_GLOBAL);
    load_chunk(&s->bar, s->data, global_board(args)->data);
    read_message(args, s->data);
}

DW_KERNEL_WITH_SHARED(own_fence_for_a_peer, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        write_message(dw_mapa(&s->data[0], 1));
        args->faulty ? dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA)
                     : dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CLUSTER);
    }
    dw_cluster_sync();
    if (actor() == 1) {
        store_chunk(args->out, s->data);
    }
}

DW_KERNEL_WITH_SHARED(fence_in_another_cluster, pair_args, args, scratch, s)
{
    board *shown = global_board(args);
    set_up_proxies(s, 1);
    if (actor() == BY_WRITER) {
        write_message(shown->data);
    } else {
        acquire_flag(actor() == BY_ISSUER ? &shown->second_flag : &shown->flag, 1);
    }
    fence_if(actor() == args->variant && !args->faulty);
    if (actor() == BY_ISSUER) {
        load_chunk(&s->bar, s->data, shown->data);
        read_message(args, s->data);
    } else {
        release_flag(actor() == BY_WRITER ? &shown->flag : &shown->second_flag, 1);
    }
    fence_if(true);
}

enum { STORE, ATOMIC, LOAD, CP_ASYNC };

DW_DEVICE void use_generically(const pair_args *args, uint32_t *word)
{
    switch (args->variant) {
    case STORE: write_message(word); break;
    case ATOMIC: dw_red_explicit(DW_ADD, word, 1, DW_RELAXED, DW_SCOPE_CTA); break; /* @atomic */
    case LOAD: read_message(args, word); break;
    default:
        dw_cp_async_cg(word, args->in); /* @copy */
        dw_cp_async_wait_all();
    }
}

DW_KERNEL_WITH_SHARED(refill_after_a_generic_use, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    use_generically(args, s->data);
    fence_if(!args->faulty);
    load_chunk(&s->bar, s->data, &args->in[MESSAGE_CHUNK]);
    tally(args, s->data[MESSAGE_WORD]);
}

DW_KERNEL_WITH_SHARED(store_over_a_global_load, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    read_message(args, &args->in[MESSAGE_CHUNK + MESSAGE_WORD]);
    fence_if(!args->faulty);
    store_chunk(&args->in[MESSAGE_CHUNK], s->data);
}

/* st.async is late, but in the generic proxy. */
DW_KERNEL_WITH_SHARED(store_of_a_remote_store, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    if (actor() == 0) {
        dw_st_async(dw_mapa_shared(s->data, 1), MESSAGE, dw_mapa_shared(&s->bar, 1)); /* @send */
    } else {
        dw_mbarrier_arrive_expect_tx(&s->bar, 4);
        wait_for_peers(&s->bar, 0);
        fence_if(!args->faulty);
        store_chunk(args->out, s->data);
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(async_to_async_needs_none, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    load_chunk(&s->bar, s->data, &args->in[MESSAGE_CHUNK]);
    store_chunk(global_board(args)->data, s->data);
    load_chunk(&s->other, s->data, global_board(args)->data);
    read_message(args, &s->data[MESSAGE_WORD]);
}

/* Any one of the equal stores will do, if it is fenced. */
DW_KERNEL_WITH_SHARED(equal_stores_before_a_copy, pair_args, args, scratch, s)
{
    set_up_proxies(s, 1);
    write_message(s->data);
    fence_if(!args->faulty && actor() == 1);
    dw_syncthreads();
    if (actor() == 0) {
        store_chunk(args->out, s->data);
    }
}

#define STRICT .options.strict = 1
#define UNFENCED(other) IS_ORDERED, .findings = "proxy-fence " other
#define PROVED .verdict = DW_VERDICT_PROVED

/* clang-format off */
static const pair pairs[] = {
    {&fence_on_the_path, BY_WRITER, WARPS(3), STRICT, PROVED, UNFENCED("@store @write")},
    {&fence_on_the_path, BY_GO_BETWEEN, WARPS(3), STRICT, PROVED, UNFENCED("@store @write")},
    {&fence_on_the_path, BY_ISSUER, WARPS(3), STRICT, PROVED, UNFENCED("@store @write")},
    {&fence_by_a_bystander, WARPS(3), UNFENCED("@store @write")},
    {&relaxed_signal_after_the_fence, WARPS(2), UNFENCED("@store @write")},
    {&one_of_many_writers_skips_it, 0, LANES(32), UNFENCED("@store_all @write")},
    {&one_of_many_writers_skips_it, 30, LANES(32), UNFENCED("@store_all @write")},
    {&global_fence_for_shared, UNFENCED("@store @write")},
    {&shared_fence_for_global, UNFENCED("@load @write")},
    {&own_fence_for_a_peer, CTAS(2), UNFENCED("@store @write")},
    {&fence_in_another_cluster, BY_WRITER, CLUSTERS(3), UNFENCED("@load @write")},
    {&fence_in_another_cluster, BY_GO_BETWEEN, CLUSTERS(3), UNFENCED("@load @write")},
    {&fence_in_another_cluster, BY_ISSUER, CLUSTERS(3), UNFENCED("@load @write")},
    {&refill_after_a_generic_use, STORE, UNFENCED("@load @write")},
    {&refill_after_a_generic_use, ATOMIC, UNFENCED("@load @atomic")},
    {&refill_after_a_generic_use, LOAD, IS_ORDERED, .findings = "warning proxy-fence @load @read"},
    {&refill_after_a_generic_use, LOAD, STRICT, UNFENCED("@load @read")},
    {&refill_after_a_generic_use, CP_ASYNC, IS_ORDERED, .findings = ""},
    {&refill_after_a_generic_use, CP_ASYNC, STRICT, UNFENCED("@load @copy")},
    {&store_over_a_global_load, IS_ORDERED, .findings = ""},
    {&store_over_a_global_load, STRICT, UNFENCED("@store @read")},
    {&store_of_a_remote_store, CTAS(2), UNFENCED("@store @send")},
    {&async_to_async_needs_none, STRICT, PROVED, IS_ORDERED},
    {&equal_stores_before_a_copy, LANES(3), UNFENCED("@store @write")},
};
/* clang-format on */

ADD_PAIRS("proxies", pairs)
