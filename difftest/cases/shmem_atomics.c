/* Remote atomics and comparisons, on each type. */
#include "pes.h"

/* Each operation goes to the next PE's `word`, which no other PE touches. */
#define APPLY_IN_TURN(type, word, in, out)                                                         \
    do {                                                                                           \
        const int32_t next = pes_onward(1);                                                        \
        const type a = (type)case_get64(in);                                                       \
        const type b = (type)case_get64((in) + 2);                                                 \
        dw_shmem_atomic_set(word, a, next);                                                        \
        dw_shmem_fence();                                                                          \
        dw_shmem_atomic_add(word, b, next);                                                        \
        dw_shmem_quiet();                                                                          \
        uint64_t seen = (uint64_t)dw_shmem_atomic_fetch_add(word, a, next);                        \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_fetch_op(DW_XOR, word, b, next);               \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_fetch_op(DW_OR, word, a, next);                \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_fetch_op(DW_AND, word, b, next);               \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_swap(word, a, next);                           \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_compare_swap(word, b, b, next);                \
        seen = 3 * seen + (uint64_t)dw_shmem_atomic_compare_swap(word, a, b, next);                \
        case_put64(out, 3 * seen + (uint64_t)dw_shmem_atomic_fetch(word, next));                   \
    } while (0)

/* Every PE's operands meet at PE 0, in an order that does not matter. */
#define REDUCE_AT_FIRST(type, words, in)                                                           \
    (dw_shmem_atomic(DW_ADD, &(words)[0], (type)case_get64(in), 0),                                \
     dw_shmem_atomic(DW_XOR, &(words)[1], (type)case_get64(in), 0),                                \
     dw_shmem_atomic(DW_OR, &(words)[2], (type)((uint64_t)1 << ((in)[0] % 61)), 0),                \
     dw_shmem_atomic(DW_AND, &(words)[3], (type) ~((uint64_t)1 << ((in)[1] % 61)), 0))

typedef struct typed_words {
    uint64_t u64[4];
    int64_t s64[4];
    uint32_t u32[4];
    int32_t s32[4];
    double f64;
    float f32;
} typed_words;

DW_DEVICE void exchange_floats(typed_words *named, const uint32_t *in, uint32_t **out)
{
    const int32_t next = pes_onward(1);
    dw_shmem_atomic_set(&named->f32, (float)(in[0] >> 8), next);
    dw_shmem_atomic_set(&named->f64, (double)in[1], next);
    dw_shmem_quiet();
    const uint32_t narrow = (uint32_t)dw_shmem_atomic_swap(&named->f32, 2.0F, next);
    const uint32_t wide = (uint32_t)dw_shmem_atomic_swap(&named->f64, 3.0, next);
    case_put(out, narrow * (uint32_t)dw_shmem_atomic_fetch(&named->f32, next) +
                      wide * (uint32_t)dw_shmem_atomic_fetch(&named->f64, next));
}

DW_KERNEL(remote_atomics_in_turn, pes_args, args)
{
    typed_words *named = (typed_words *)args->heap;
    const uint32_t *in = pes_in(args);
    uint32_t *out = pes_out(args);
    APPLY_IN_TURN(uint32_t, named->u32, in, &out);
    APPLY_IN_TURN(int32_t, named->s32, in, &out);
    APPLY_IN_TURN(uint64_t, named->u64, in, &out);
    APPLY_IN_TURN(int64_t, named->s64, in, &out);
    exchange_floats(named, in, &out);
}

DW_KERNEL(remote_atomics_together, pes_args, args)
{
    typed_words *named = (typed_words *)args->heap;
    typed_words *own = dw_shmem_local(named);
    const uint32_t *in = pes_in(args);
    own->u64[3] = UINT64_MAX, own->u32[3] = UINT32_MAX, own->s64[3] = own->s32[3] = -1;
    dw_shmem_sync_all();
    REDUCE_AT_FIRST(uint32_t, named->u32, in);
    REDUCE_AT_FIRST(int32_t, named->s32, in);
    REDUCE_AT_FIRST(uint64_t, named->u64, in);
    REDUCE_AT_FIRST(int64_t, named->s64, in);
    dw_shmem_barrier_all();
    const int32_t which = dw_shmem_my_pe() % 4;
    uint32_t *out = pes_out(args);
    case_put(&out, dw_shmem_g(&named->u32[which], 0));
    case_put(&out, (uint32_t)dw_shmem_g(&named->s32[which], 0));
    case_put64(&out, dw_shmem_g(&named->u64[which], 0));
    case_put64(&out, (uint64_t)dw_shmem_g(&named->s64[which], 0));
}

/* A bit for each comparison of `word` with `value`. Those that hold end a wait too. */
#define COMPARE_ALL_WAYS(word, value, bits)                                                        \
    for (int way = DW_CMP_EQ; way <= DW_CMP_LE; way++) {                                           \
        const bool holds = dw_shmem_test(word, (dw_shmem_comparison)way, value);                   \
        (bits) = (bits) << 1 |                                                                     \
                 (holds && dw_shmem_wait_until(word, (dw_shmem_comparison)way, value) == *(word)); \
    }

DW_KERNEL(compare_symmetric_words, pes_args, args)
{
    typed_words *own = dw_shmem_local((typed_words *)args->heap);
    const uint32_t *in = pes_in(args);
    const uint64_t word = case_get64(in);
    const uint64_t others[] = {word, case_get64(in + 2), word ^ UINT64_C(1) << 63, word + 1};
    const uint64_t value = others[dw_shmem_my_pe() % 4];
    own->u32[0] = (uint32_t)word, own->s32[0] = (int32_t)word;
    own->u64[0] = word, own->s64[0] = (int64_t)word;
    uint32_t bits = 0;
    COMPARE_ALL_WAYS(own->u32, (uint32_t)value, bits)
    COMPARE_ALL_WAYS(own->s32, (int32_t)value, bits)
    COMPARE_ALL_WAYS(own->u64, value, bits)
    COMPARE_ALL_WAYS(own->s64, (int64_t)value, bits)
    *pes_out(args) = bits;
}

static void run_on_words(case_context *test, const char *label, const dw_kernel *kernel,
                         uint32_t output_words)
{
    case_launch launch = case_shape(kernel, 1, 1, 4, output_words);
    launch.scratch_words = sizeof(typed_words) / sizeof(uint32_t);
    case_run_on_pes(test, label, &launch);
}

CASE(shmem_atomics)
{
    run_on_words(test, "in turn", &remote_atomics_in_turn, 9);
    run_on_words(test, "together", &remote_atomics_together, 6);
}

CASE(shmem_comparisons)
{
    run_on_words(test, "all ways", &compare_symmetric_words, 1);
}
