/* Threads that contend for one word, and threads that pass messages with every order and scope.
 * The outputs are those that no schedule can change. */
#include "bounded.h"
#include "clusters.h"

enum { CONTENDED_WORDS = 8 };

typedef struct contended {
    uint32_t words[CONTENDED_WORDS];
} contended;

DW_DEVICE void contend(uint32_t *words, uint32_t value)
{
    dw_atom_explicit(DW_ADD, &words[0], value, DW_ACQ_REL, DW_SCOPE_CLUSTER);
    dw_atom_explicit(DW_MAX, &words[1], value, DW_ACQUIRE, DW_SCOPE_SYS);
    dw_atom_explicit(DW_INC, &words[2], 37U, DW_RELEASE, DW_SCOPE_GPU);
    dw_red_explicit(DW_XOR, &words[3], value, DW_RELEASE, DW_SCOPE_CLUSTER);
    dw_red_explicit(DW_DEC, &words[4], 11U, DW_RELAXED, DW_SCOPE_SYS);
    /* Whoever gets which old value, these add up to the sum of all tickets. */
    dw_red(DW_ADD, &words[6], dw_atom_add(&words[5], 1U));
    uint32_t seen = 0;
    for (uint32_t guess = 1; dw_laneid() == 0 && seen != guess;) {
        guess = seen;
        seen = dw_atom_cas_explicit(&words[7], guess, guess + value, DW_RELAXED, DW_SCOPE_GPU);
    }
}

/* The words are in global memory, or for variant 1 in the shared memory of rank 0. */
DW_KERNEL_WITH_SHARED(contend_in_cluster, case_args, args, contended, shared)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const uint32_t word = dw_tid().x % CONTENDED_WORDS;
    uint32_t *words = args->variant == 0 ? args->scratch : dw_mapa(&shared->words[0], 0);
    if (dw_tid().x < CONTENDED_WORDS) {
        shared->words[word] = 0;
    }
    dw_cluster_sync();
    contend(words, case_in(args)[0]);
    dw_cluster_sync();
    case_out(args)[0] = words[word];
    dw_cluster_sync();
}

CASE(memory_contention)
{
    case_launch launch = cluster_shape(&contend_in_cluster, 3, 70, 1, 1);
    launch.scratch_words = CONTENDED_WORDS;
    case_run(test, "global memory", &launch);
    launch.variant = 1;
    case_run(test, "shared memory of one CTA", &launch);
}

typedef struct mailbox {
    uint32_t payload, flag;
} mailbox;

/* Each thread sends its input to a neighbour in five ways, and reports what it gets. */
enum { WAYS = 5, WARP_PAIR = 64 };

#define SEND(way, ...) (to[way].payload = message + (way), __VA_ARGS__)
#define RECEIVE(way, arrived, ...)                                                                 \
    POLL_UNTIL(arrived);                                                                           \
    __VA_ARGS__;                                                                                   \
    case_out(args)[way] = own[way].payload

#define EXCHANGE_FUNCTION(name, scope)                                                             \
    DW_DEVICE void name(const case_args *args, mailbox *own, mailbox *to)                          \
    {                                                                                              \
        const uint32_t message = case_in(args)[0];                                                 \
        SEND(0, dw_st_release(&to[0].flag, 1U, scope));                                            \
        SEND(1, dw_fence(scope), dw_st_relaxed(&to[1].flag, 1U, scope));                           \
        SEND(2, dw_fence_explicit(DW_SC, scope), dw_st_volatile(&to[2].flag, 1U));                 \
        SEND(3, dw_red_explicit(DW_ADD, &to[3].flag, 1U, DW_RELEASE, scope));                      \
        SEND(4, FENCE_ONE_WAY(DW_RELEASE, scope), dw_st_relaxed(&to[4].flag, 1U, scope));          \
        RECEIVE(0, dw_ld_acquire(&own[0].flag, scope), (void)0);                                   \
        RECEIVE(1, dw_ld_relaxed(&own[1].flag, scope), dw_fence(scope));                           \
        RECEIVE(2, dw_ld_volatile(&own[2].flag), dw_fence_explicit(DW_SC, scope));                 \
        RECEIVE(3, dw_atom_cas_explicit(&own[3].flag, 1U, 2U, DW_ACQUIRE, scope), (void)0);        \
        RECEIVE(4, dw_ld_relaxed(&own[4].flag, scope), FENCE_ONE_WAY(DW_ACQUIRE, scope));          \
    }
#define FENCE_ONE_WAY(order, scope)                                                                \
    (dw_target_sm() >= 90 ? dw_fence_explicit(order, scope) : dw_fence(scope))

EXCHANGE_FUNCTION(exchange_in_cta, DW_SCOPE_CTA)
EXCHANGE_FUNCTION(exchange_in_cluster, DW_SCOPE_CLUSTER)
EXCHANGE_FUNCTION(exchange_in_gpu, DW_SCOPE_GPU)
EXCHANGE_FUNCTION(exchange_in_system, DW_SCOPE_SYS)

/* The variant is the scope. The neighbour is in the other warp, or beyond CTA scope the other CTA.
 */
DW_KERNEL(pass_messages, case_args, args)
{
    const size_t neighbour =
        case_row() ^ (args->variant == DW_SCOPE_CTA ? DW_WARP_SIZE : WARP_PAIR);
    mailbox *own = (mailbox *)args->scratch + case_row() * WAYS;
    mailbox *to = (mailbox *)args->scratch + neighbour * WAYS;
    if (dw_laneid() >= 2) {
        return;
    }
    if (args->variant == DW_SCOPE_CTA) {
        exchange_in_cta(args, own, to);
    } else if (args->variant == DW_SCOPE_GPU) {
        exchange_in_gpu(args, own, to);
    } else if (args->variant == DW_SCOPE_SYS) {
        exchange_in_system(args, own, to);
    } else if (dw_target_sm() >= 90) {
        exchange_in_cluster(args, own, to);
    }
}

CASE(memory_message_passing)
{
    static const char *const scopes[] = {"cta", "cluster", "gpu", "sys"};
    for (uint32_t i = 0; i < CASE_LENGTH(scopes); i++) {
        case_launch launch = case_shape(&pass_messages, 2, WARP_PAIR, 1, WAYS);
        launch.variant = DW_SCOPE_CTA + i;
        launch.config.cluster.x = launch.variant == DW_SCOPE_CLUSTER ? 2 : 1;
        launch.scratch_words = 2 * WARP_PAIR * WAYS * 2;
        case_run(test, scopes[i], &launch);
    }
}

/* With no async proxy in use, all that can show is that these fences run and change nothing. */
DW_KERNEL_WITH_SHARED(fence_proxies, case_args, args, contended, shared)
{
    if (dw_target_sm() < 90) {
        return;
    }
    shared->words[dw_tid().x] = case_in(args)[0];
    dw_fence_proxy_async();
    dw_fence_proxy_async_explicit(DW_PROXY_GLOBAL);
    dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CTA);
    dw_fence_proxy_async_explicit(DW_PROXY_SHARED_CLUSTER);
    dw_syncthreads();
    case_out(args)[0] = shared->words[dw_tid().x ^ 1];
}

CASE(memory_proxy_fences)
{
    const case_launch launch = case_shape(&fence_proxies, 1, CONTENDED_WORDS, 1, 1);
    case_run(test, "each space", &launch);
}
