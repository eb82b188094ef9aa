/* Addresses that are out of range, misaligned or in the wrong space, given to the API. */
#include "pairs/scratch.h"

DW_CONSTANT uint32_t constants[] = {5, 6};
static uint32_t host_word = 1;

DW_KERNEL(beyond_allocation, pair_args, args)
{
    const int32_t index = args->faulty ? (int32_t)args->variant : PAIR_WORDS - 1;
    tally(args, dw_ld_relaxed(args->in + index, DW_SCOPE_GPU)); /* @fault */
}

DW_KERNEL_WITH_SHARED(beyond_shared, pair_args, args, scratch, s)
{
    const uint32_t last = dw_cvta_to_shared(dw_dynamic_shared()) + dw_dynamic_shared_size() - 4;
    const uint32_t address = args->faulty ? args->variant : last;
    dw_st_shared_u32(address, 3); /* @fault */
    tally(args, dw_ld_shared_u32(address));
}

DW_KERNEL(misaligned_atomic, pair_args, args)
{
    uint64_t *wide = (uint64_t *)(void *)&args->in[args->faulty ? 1 : 2];
    tally(args, (uint32_t)dw_atom_add(wide, 1)); /* @fault */
}

DW_KERNEL(misaligned_dynamic, pair_args, args)
{
    const uint32_t address = dw_cvta_to_shared(dw_dynamic_shared()) + (args->faulty ? 2 : 4);
    dw_st_shared_u32(address, 3); /* @fault */
    tally(args, dw_ld_shared_u32(address));
}

enum { ATOMIC, LOAD, STORE, CONVERT, SHARED_LOAD };

DW_KERNEL_WITH_SHARED(local_variable, pair_args, args, scratch, s)
{
    uint32_t local = 0;
    uint32_t *word = args->faulty ? &local : s->data;
    *word = 1;
    switch (args->variant) {
    case ATOMIC: dw_atom_add(word, 1U); break;                         /* @atomic */
    case LOAD: *word += dw_ld_acquire(word, DW_SCOPE_CTA); break;      /* @load */
    case STORE: dw_st_release(word, 2U, DW_SCOPE_CTA); break;          /* @store */
    case CONVERT: dw_st_shared_u32(dw_cvta_to_shared(word), 2); break; /* @convert */
    default: *word += dw_ld_shared_u32(word);                          /* @shared_load */
    }
    tally(args, *word);
}

DW_KERNEL(read_only, pair_args, args)
{
    const uint32_t *constant = args->variant == 0 ? &constants[1] : &args->variant;
    const uint32_t value = dw_ld_volatile(constant);
    dw_st_volatile(args->faulty ? (uint32_t *)constant : args->out, value); /* @fault */
}

enum { NULL_POINTER, SHARED_ADDRESS, HOST_VARIABLE, NOT_CANONICAL };

DW_KERNEL(wild_load, pair_args, args)
{
    const uintptr_t wrong[] = {0, 0x400, (uintptr_t)&host_word, UINT64_C(0x7654321076543210)};
    const uint32_t *word = args->faulty ? (const uint32_t *)wrong[args->variant] : args->in;
    tally(args, dw_ld_volatile(word)); /* @fault */
}

DW_KERNEL_WITH_SHARED(local_of_another_thread, pair_args, args, scratch, s)
{
    uint32_t local = 1;
    uint32_t **published = (uint32_t **)(void *)s->data;
    if (dw_linear_tid() == 0) {
        *published = args->faulty ? &local : args->in;
    }
    dw_syncthreads();
    tally(args, dw_ld_volatile(*published)); /* @fault */
    dw_syncthreads();
    if (dw_linear_tid() == 0) {
        *published = NULL;
    }
}

DW_KERNEL(after_free, pair_args, args)
{
    tally(args, 1 + dw_ld_volatile(&args->in[1])); /* @fault */
}

static dw_status launch_after_free(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    args.in = dw_malloc(8); /* @malloc */
    assert_int_equal(dw_memset(args.in, 0, 8), DW_OK);
    assert_int_equal(dw_free(args.faulty ? args.in : NULL), DW_OK); /* @free */
    const dw_status status = dw_launch(kernel, &config, &args);
    assert_int_equal(dw_free(args.faulty ? NULL : args.in), DW_OK);
    return status;
}

#define WILD "@fault: error[wild-pointer]: a load goes through "
#define LOCAL(label, what)                                                                         \
    label ": error[wrong-space]: " what " of 4 bytes at a local variable must be in global or "    \
          "shared memory"
#define READ_ONLY                                                                                  \
    "@fault: error[wrong-space]: a store of 4 bytes at a constant or kernel argument must be in "  \
    "writable memory"

/* clang-format off */
static const pair pairs[] = {
    {&beyond_allocation, .variant = PAIR_WORDS, .results = {PAIR_WORDS}, .report =
     "@fault: error[out-of-bounds]: a load of 4 bytes at offset 16384 of a global allocation is "
     "out of bounds\n"
     "  kernel `beyond_allocation`, block (0,0,0), thread 0\n"
     "@in: note: its 16384 bytes were allocated here\n"},
    {&beyond_allocation, .variant = UINT32_MAX, .results = {PAIR_WORDS}, .report =
     "@fault: error[out-of-bounds]: a load of 4 bytes at offset -4 of a global allocation is out "
     "of bounds"},
    {&beyond_shared, .variant = 0x650, .options.dynamic_shared_bytes = 64, .results = {3}, .report =
     "@fault: error[out-of-bounds]: a store of 4 bytes at shared offset 0x650 is out of bounds\n"
     "  kernel `beyond_shared`, block (0,0,0), thread 0\n"
     "  shared memory has 528 static bytes at offset 0x400 and 64 dynamic bytes at 0x610\n"},
    {&beyond_shared, .variant = 0x3FC, .results = {3}, .report =
     "@fault: error[out-of-bounds]: a store of 4 bytes at shared offset 0x3fc is out of bounds"},
    {&beyond_shared, .variant = 0x1000400, .results = {3}, .report =
     "@fault: error[out-of-bounds]: `st.shared` at shared address 0x1000400 is outside this "
     "cluster of 1 CTA"},
    {&misaligned_atomic, .results = {3}, .report =
     "@fault: error[misaligned]: an atomic of 8 bytes at offset 4 of a global allocation is not "
     "aligned to 8 bytes"},
    {&misaligned_dynamic, .options.dynamic_shared_bytes = 8, .results = {3}, .report =
     "@fault: error[misaligned]: a store of 4 bytes at dynamic shared memory + 2 is not aligned "
     "to 4 bytes"},

    {&local_variable, .variant = ATOMIC, .results = {2}, .report = LOCAL("@atomic", "an atomic")},
    {&local_variable, .variant = LOAD, .results = {2}, .report = LOCAL("@load", "a load")},
    {&local_variable, .variant = STORE, .results = {2}, .report = LOCAL("@store", "a store")},
    {&local_variable, .variant = CONVERT, .results = {2}, .report =
     "@convert: error[wrong-space]: `cvta.to.shared` takes a pointer into shared memory, and this "
     "one is not"},
    {&local_variable, .variant = SHARED_LOAD, .results = {2}, .report =
     "@shared_load: error[wrong-space]: `ld.shared` takes a pointer into shared memory, and this "
     "one is not"},
    {&read_only, .variant = 0, .results = {6}, .report = READ_ONLY},
    {&read_only, .variant = 1, .results = {1}, .report = READ_ONLY},

    {&wild_load, .variant = NULL_POINTER, .results = {1}, .report = WILD "the null pointer 0x0\n"
     "  kernel `wild_load`, block (0,0,0), thread 0\n"
     "  help: a kernel may use dw_malloc memory, shared memory, its arguments, constants and its "
     "own locals\n"},
    {&wild_load, .variant = SHARED_ADDRESS, .results = {1}, .report = WILD "the pointer 0x400"},
    {&wild_load, .variant = HOST_VARIABLE, .results = {1},
     .report = WILD "a pointer that is not to device memory"},
    {&wild_load, .variant = NOT_CANONICAL, .results = {1},
     .report = WILD "a pointer that is not to device memory"},
    {&local_of_another_thread, .threads = 2, .results = {2},
     .report = WILD "a pointer that is not to device memory"},
    {&after_free, .launch = launch_after_free, .results = {1}, .report =
     "@fault: error[use-after-free]: a load of 4 bytes at offset 4 of a global allocation comes "
     "after it was freed\n"
     "  kernel `after_free`, block (0,0,0), thread 0\n"
     "@malloc: note: its 8 bytes were allocated here\n"
     "@free: note: and freed here\n"},
};
/* clang-format on */

ADD_PAIRS("memory", pairs)
