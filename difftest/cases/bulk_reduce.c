/* Every bulk reduction, on all pairs of edge values and on random operands. Each form has a
 * cluster, and FORM_WORDS of each table. */
#include "bulk_inputs.h"
#include "bulk_waits.h"

enum { FORM_BYTES = 16384, FORM_WORDS = FORM_BYTES / sizeof(uint32_t) };

/* clang-format off */
#define BITWISE_FORMS(X, type) X(AND, type) X(OR, type) X(XOR, type)
#define ORDER_FORMS(X, type) X(MIN, type) X(MAX, type)
#define PEER_FORMS(X) \
    X(ADD, U32) ORDER_FORMS(X, U32) BITWISE_FORMS(X, U32) X(INC, U32) X(DEC, U32) \
    X(ADD, S32) ORDER_FORMS(X, S32) BITWISE_FORMS(X, S32) X(ADD, U64)
#define GLOBAL_FORMS(X) \
    PEER_FORMS(X) \
    ORDER_FORMS(X, U64) BITWISE_FORMS(X, U64) ORDER_FORMS(X, S64) BITWISE_FORMS(X, S64) \
    X(ADD, F16) ORDER_FORMS(X, F16) X(ADD, BF16) ORDER_FORMS(X, BF16) X(ADD, F32) X(ADD, F64)
/* clang-format on */

#define FORM_NAME(operation, type) FORM_##operation##_##type,
#define FORM_TYPE(operation, type) DW_DATA_##type,
enum { GLOBAL_FORMS(FORM_NAME) FORM_COUNT, PEER_FORM_COUNT = FORM_ADD_U64 + 1 };
static const dw_data_type form_types[] = {GLOBAL_FORMS(FORM_TYPE)};

typedef struct reduction_args {
    uint32_t *targets;
    const uint32_t *operands;
} reduction_args;

typedef struct reduction_tile {
    alignas(16) uint32_t words[FORM_WORDS];
    dw_mbarrier landed;
} reduction_tile;

#define TO_GLOBAL(operation, type)                                                                 \
    case FORM_##operation##_##type:                                                                \
        dw_cp_reduce_async_bulk_to_global(DW_##operation, DW_DATA_##type, to, s->words,            \
                                          FORM_BYTES);                                             \
        break;

DW_KERNEL_WITH_SHARED(reduce_in_global, reduction_args, args, reduction_tile, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const size_t form = dw_ctaid().x;
    uint32_t *to = &args->targets[form * FORM_WORDS];
    begin_with_load(s->words, &args->operands[form * FORM_WORDS], FORM_BYTES, &s->landed);
    switch (form) {
        GLOBAL_FORMS(TO_GLOBAL)
    default: dw_trap();
    }
    finish_stores();
}

#define TO_PEER(operation, type)                                                                   \
    case FORM_##operation##_##type:                                                                \
        dw_cp_reduce_async_bulk_to_peer(DW_##operation, DW_DATA_##type, peer->words, s->words,     \
                                        FORM_BYTES, &peer->landed);                                \
        break;

DW_DEVICE void send_reduction(size_t form, const reduction_tile *s, const reduction_tile *peer)
{
    switch (form) {
        PEER_FORMS(TO_PEER)
    default: dw_trap();
    }
}

DW_KERNEL_WITH_SHARED(reduce_in_peer, reduction_args, args, reduction_tile, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const size_t form = dw_clusterid().x;
    const bool sends = dw_cluster_ctarank() == 0;
    uint32_t *target = &args->targets[form * FORM_WORDS];
    begin_with_load(s->words, sends ? &args->operands[form * FORM_WORDS] : target, FORM_BYTES,
                    &s->landed);
    dw_cluster_sync();
    if (sends) {
        send_reduction(form, s, dw_mapa(s, 1));
    } else {
        await_bytes(&s->landed, 1, FORM_BYTES);
        dw_cp_async_bulk_to_global(target, s->words, FORM_BYTES);
        finish_stores();
    }
    dw_cluster_sync();
}

static void run_forms(case_context *test, const dw_kernel *kernel, uint32_t forms, uint32_t ranks)
{
    const size_t words = (size_t)forms * FORM_WORDS;
    uint32_t *first = case_words(test, words);
    uint32_t *second = case_words(test, words);
    for (size_t form = 0; form < forms; form++) {
        bulk_draw_pairs(test, form_types[form], &first[form * FORM_WORDS],
                        &second[form * FORM_WORDS], FORM_BYTES);
    }
    const bulk_buffer targets = bulk_upload(test, first, words * sizeof *first);
    const bulk_buffer operands = bulk_upload(test, second, words * sizeof *second);
    const reduction_args args = {targets.device, operands.device};
    dw_launch_config config = case_config(test, forms * ranks, 1);
    config.cluster.x = ranks;
    config.schedules = 1; /* or the bounded waits would start a search */
    case_require_ok(test, kernel->name, dw_launch(kernel, &config, &args));
    bulk_report(test, kernel->name, targets);
    dw_free(operands.device);
}

CASE_BULK(bulk_reductions, 16, 1)
{
    run_forms(test, &reduce_in_global, FORM_COUNT, 1);
    run_forms(test, &reduce_in_peer, PEER_FORM_COUNT, 2);
}
