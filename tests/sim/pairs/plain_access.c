/* Accesses of plain C, among them those that an optimiser would hide from the hooks. */
#include "pairs/scratch.h"

#include <stdatomic.h>
#include <string.h>

typedef struct triple {
    uint32_t words[3];
} triple;

enum { LOAD, STORE, UPDATE, COPY_FROM, COPY_TO, MOVE, FILL, STRUCT_FROM, STRUCT_TO, LOOP };

/* Returns what is left in the last word, which holds PAIR_WORDS at first. */
DW_DEVICE uint32_t touch_before(uint32_t *end, uint32_t how)
{
    triple local = {{1, 2, 3}};
    triple *last = (triple *)end - 1;
    switch (how) {
    case LOAD: return end[-1];                                         /* @load */
    case STORE: end[-1] = 3; break;                                    /* @store */
    case UPDATE: end[-1] += 1; break;                                  /* @update */
    case COPY_FROM: memcpy(&local, end - 1, 4); return local.words[0]; /* @copy_from */
    case COPY_TO: memcpy(end - 2, &local, 8); break;                   /* @copy_to */
    case MOVE: memmove(end - 2, end - 3, 8); break;                    /* @move */
    case FILL: memset(end - 1, 1, 4); break;                           /* @fill */
    case STRUCT_FROM: local = *last; return local.words[2];            /* @struct_from */
    case STRUCT_TO: *last = local; break;                              /* @struct_to */
    default:
        while (!end[-1]) { /* @loop */
        }
    }
    return end[-1];
}

DW_KERNEL(plain_overrun, pair_args, args)
{
    tally(args, touch_before(&args->in[PAIR_WORDS + (args->faulty ? 1 : 0)], args->variant));
}

DW_KERNEL_WITH_SHARED(plain_shared_overrun, pair_args, args, scratch, s)
{
    uint32_t *data = s->data;
    data[SCRATCH_WORDS - (args->faulty ? 0 : 1)] = 1; /* @fault */
    tally(args, data[SCRATCH_WORDS - 1]);
}

typedef struct quad {
    alignas(16) uint32_t words[4];
} quad;

DW_KERNEL(plain_misaligned, pair_args, args)
{
    const void *from = &args->in[args->faulty ? 1 : 4];
    if (args->variant == 8) {
        tally(args, (uint32_t)(*(const uint64_t *)from >> 32)); /* @wide */
    } else {
        const quad vector = *(const quad *)from; /* @vector */
        tally(args, vector.words[1]);
    }
}

DW_KERNEL(local_overrun, pair_args, args)
{
    uint32_t words[4] = {0};
    const size_t bytes = args->faulty ? PAIR_WORDS * sizeof *words : sizeof words;
    switch (args->variant) {
    case COPY_TO: memcpy(words, args->in, bytes); break;   /* @to_local */
    case COPY_FROM: memcpy(args->in, words, bytes); break; /* @from_local */
    default: memcpy(args->in, args, bytes); break;         /* @from_args */
    }
    tally(args, words[3] + 1);
}

DW_KERNEL(static_variable, pair_args, args)
{
    static uint32_t calls;
    uint32_t *counter = args->faulty ? &calls : args->out;
    *counter = 1; /* @fault */
}

DW_KERNEL(argument_written, pair_args, args)
{
    uint32_t *word = args->faulty ? (uint32_t *)&args->variant : args->out;
    *word = 1; /* @fault */
}

// NOLINTNEXTLINE(misc-no-recursion)
DW_DEVICE uint32_t sum_down(const uint32_t *word, uint32_t depth)
{
    const uint32_t value = *word; /* @recursion */
    return depth == 0 ? 0 : value + sum_down(word, depth - 1);
}

DW_KERNEL(recurses, pair_args, args)
{
    tally(args, sum_down(args->in, args->faulty ? UINT32_MAX : 100));
}

DW_KERNEL(host_atomic, pair_args, args)
{
    if (args->faulty) {
        __atomic_fetch_add(args->out, 1, __ATOMIC_RELAXED); /* @fault */
    } else {
        dw_atom_add(args->out, 1U);
    }
}

static dw_status launch_between_atomics(const dw_kernel *kernel, dw_launch_config config,
                                        pair_args args)
{
    static atomic_uint word;
    atomic_store(&word, 5);
    assert_int_equal(atomic_fetch_add(&word, 2), 5);
    const dw_status status = dw_launch(kernel, &config, &args);
    unsigned expected = 6;
    assert_false(atomic_compare_exchange_strong(&word, &expected, 8));
    assert_true(atomic_compare_exchange_strong(&word, &expected, 9));
    atomic_thread_fence(memory_order_seq_cst);
    assert_int_equal(atomic_exchange(&word, 1), 9);
    assert_int_equal(atomic_load(&word), 1);
    return status;
}

#ifdef __clang__
#define NEEDS_COPY_ALIGNMENT "clang 14 does not check the alignment of a struct copy"
#else
#define NEEDS_COPY_ALIGNMENT NEEDS_HOOKS
#endif

#define OVERRUN(how, result, label, access)                                                        \
    {                                                                                              \
        &plain_overrun, .variant = (how), .skip = NEEDS_HOOKS, .results = {result},                \
                        .report = label ": error[out-of-bounds]: " access                          \
                                        " of a global allocation is out of bounds"                 \
    }

/* clang-format off */
static const pair pairs[] = {
    OVERRUN(LOAD, PAIR_WORDS, "@load", "a load of 4 bytes at offset 16384"),
    OVERRUN(STORE, 3, "@store", "a store of 4 bytes at offset 16384"),
    OVERRUN(UPDATE, PAIR_WORDS + 1, "@update", "a load of 4 bytes at offset 16384"),
    OVERRUN(COPY_FROM, PAIR_WORDS, "@copy_from", "a load of 4 bytes at offset 16384"),
    OVERRUN(COPY_TO, 2, "@copy_to", "a store of 8 bytes at offset 16380"),
    OVERRUN(MOVE, PAIR_WORDS - 1, "@move", "a store of 8 bytes at offset 16380"),
    OVERRUN(FILL, 0x01010101, "@fill", "a store of 4 bytes at offset 16384"),
    OVERRUN(STRUCT_FROM, PAIR_WORDS, "@struct_from", "a load of 12 bytes at offset 16376"),
    OVERRUN(STRUCT_TO, 3, "@struct_to", "a store of 12 bytes at offset 16376"),
    OVERRUN(LOOP, PAIR_WORDS, "@loop", "a load of 4 bytes at offset 16384"),
    {&plain_shared_overrun, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@fault: error[out-of-bounds]: a store of 4 bytes at shared offset 0x610 is out of bounds"},
    {&plain_misaligned, .variant = 8, .skip = NEEDS_HOOKS, .results = {6}, .report =
     "@wide: error[misaligned]: an access of 8 bytes at offset 4 of a global allocation is not "
     "aligned to 8 bytes"},
    {&plain_misaligned, .variant = 16, .skip = NEEDS_COPY_ALIGNMENT, .results = {6}, .report =
     "@vector: error[misaligned]: an access of 16 bytes at offset 4 of a global allocation is not "
     "aligned to 16 bytes"},
    {&local_overrun, .variant = COPY_TO, .skip = NEEDS_HOOKS, .results = {5}, .report =
     "@to_local: error[out-of-bounds]: a store of 16384 bytes at a local variable is out of "
     "bounds"},
    {&local_overrun, .variant = COPY_FROM, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@from_local: error[out-of-bounds]: a load of 16384 bytes at a local variable is out of "
     "bounds"},
    {&local_overrun, .variant = LOAD, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@from_args: error[out-of-bounds]: a load of 16384 bytes at a constant or kernel argument is "
     "out of bounds"},
    {&static_variable, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@fault: error[wild-pointer]: a store goes through a pointer that is not to device memory"},
    {&argument_written, .skip = NEEDS_HOOKS, .results = {1}, .report =
     "@fault: error[wrong-space]: a store of 4 bytes at a constant or kernel argument must be in "
     "writable memory"},
    {&recurses, .skip = NEEDS_HOOKS, .results = {100}, .report =
     "@recursion: error[stack-overflow]: a thread has used up its 128 KiB of stack"},
    {&host_atomic, .threads = 4, .launch = launch_between_atomics, .skip = NEEDS_HOOKS,
     .status = DW_ERROR_LIMIT, .results = {4}, .report =
     "@fault: error[unsupported]: the host language's atomics are not modelled in kernels: use "
     "dw_atom, dw_ld, dw_st and dw_fence"},
};
/* clang-format on */

ADD_PAIRS("plain_access", pairs)
