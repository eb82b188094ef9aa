/* Every atomic on every type, in global memory, the CTA's shared memory and a peer's.
 *
 * Each thread has a cell of its own. Its inputs are the cell's value and the operand, two words
 * each. For each operation it reports how the returned value differs from the one that it stored,
 * which is not at all, and then the new value. */
#include "clusters.h"

enum { IN_GLOBAL, IN_SHARED, IN_PEER, SPACES };
enum { MOST_THREADS = 256 };

typedef struct cells {
    uint64_t of_thread[MOST_THREADS];
} cells;

DW_DEVICE void *find_cell(const case_args *args, cells *shared)
{
    if (args->variant == IN_GLOBAL) {
        return &args->scratch[2 * case_row()];
    }
    uint64_t *own = &shared->of_thread[dw_tid().x];
    return dw_target_sm() >= 90 && args->variant == IN_PEER ? dw_mapa(own, rank_after(1)) : own;
}

DW_DEVICE void meet_peers(void)
{
    if (dw_target_sm() >= 90) {
        dw_cluster_sync();
    }
}

DW_DEVICE void put_bits(uint32_t **out, size_t bytes, uint64_t bits)
{
    if (bytes == 8) {
        case_put64(out, bits);
    } else {
        case_put(out, (uint32_t)bits);
    }
}

/* These work on the variables that BEGIN declares. Values stay bits outside the API's calls, so
 * that the host's arithmetic cannot quiet a NaN. */
#define BEGIN(type, where)                                                                         \
    typedef type value_type;                                                                       \
    value_type *cell = (value_type *)(where);                                                      \
    uint32_t *out = case_out(args);                                                                \
    const value_type old = DW_FROM_BITS(*cell, case_get64(case_in(args)));                         \
    const value_type operand = DW_FROM_BITS(*cell, case_get64(case_in(args) + 2))
#define BITS(value) DW_TO_BITS(old, value)
#define TRY_RED(call)                                                                              \
    (dw_st_relaxed(cell, old, DW_SCOPE_GPU), call,                                                 \
     put_bits(&out, sizeof old, BITS(dw_ld_relaxed(cell, DW_SCOPE_GPU))))
#define TRY_ATOM(call) TRY_RED(case_put(&out, BITS(call) != BITS(old)))

#define TRY_ANY_TYPE()                                                                             \
    TRY_ATOM(dw_atom_add(cell, operand));                                                          \
    TRY_ATOM(dw_atom_exch(cell, operand));                                                         \
    TRY_ATOM(dw_atom_cas(cell, operand, (value_type)5));                                           \
    TRY_RED(dw_red(DW_ADD, cell, operand))

#define TRY_INTEGER()                                                                              \
    TRY_ANY_TYPE();                                                                                \
    TRY_ATOM(dw_atom_min(cell, operand));                                                          \
    TRY_ATOM(dw_atom_max(cell, operand));                                                          \
    TRY_ATOM(dw_atom_and(cell, operand));                                                          \
    TRY_ATOM(dw_atom_or(cell, operand));                                                           \
    TRY_ATOM(dw_atom_xor(cell, operand));                                                          \
    TRY_RED(dw_red(DW_MIN, cell, operand));                                                        \
    TRY_RED(dw_red(DW_MAX, cell, operand));                                                        \
    TRY_RED(dw_red(DW_AND, cell, operand));                                                        \
    TRY_RED(dw_red(DW_OR, cell, operand));                                                         \
    TRY_RED(dw_red(DW_XOR, cell, operand))

#define TRY_U32()                                                                                  \
    TRY_INTEGER();                                                                                 \
    TRY_ATOM(dw_atom_inc(cell, operand));                                                          \
    TRY_ATOM(dw_atom_dec(cell, operand));                                                          \
    TRY_RED(dw_red(DW_INC, cell, operand));                                                        \
    TRY_RED(dw_red(DW_DEC, cell, operand))

#define ATOMICS_KERNEL(name, type, where, try_all)                                                 \
    DW_KERNEL_WITH_SHARED(name, case_args, args, cells, shared)                                    \
    {                                                                                              \
        BEGIN(type, where);                                                                        \
        meet_peers();                                                                              \
        try_all();                                                                                 \
        meet_peers();                                                                              \
    }

ATOMICS_KERNEL(atomics_u32, uint32_t, find_cell(args, shared), TRY_U32)
ATOMICS_KERNEL(atomics_s32, int32_t, find_cell(args, shared), TRY_INTEGER)
ATOMICS_KERNEL(atomics_u64, uint64_t, find_cell(args, shared), TRY_INTEGER)
ATOMICS_KERNEL(atomics_s64, int64_t, find_cell(args, shared), TRY_INTEGER)
ATOMICS_KERNEL(atomics_f32, float, find_cell(args, shared), TRY_ANY_TYPE)
ATOMICS_KERNEL(atomics_f64, double, find_cell(args, shared), TRY_ANY_TYPE)

/* Here ptxas can tell the space, and picks other instructions. */
ATOMICS_KERNEL(atomics_f32_known_shared, float, &shared->of_thread[dw_tid().x], TRY_ANY_TYPE)
ATOMICS_KERNEL(atomics_f64_known_shared, double, &shared->of_thread[dw_tid().x], TRY_ANY_TYPE)

/* How many output words each kernel has. */
enum { U32_WORDS = 28, S32_WORDS = 22, INT64_WORDS = 36, F32_WORDS = 7, F64_WORDS = 11 };

static void set_operands(uint32_t *row, uint64_t old, uint64_t operand)
{
    row[0] = (uint32_t)(old >> 32);
    row[1] = (uint32_t)old;
    row[2] = (uint32_t)(operand >> 32);
    row[3] = (uint32_t)operand;
}

static void run_in(case_context *test, case_launch launch, uint32_t space)
{
    static const char *const names[SPACES] = {"global", "shared", "a peer's shared"};
    launch.variant = space;
    launch.scratch_words = 2 * launch.config.grid.x * launch.config.block.x;
    case_run(test, case_text(test, "%s in %s memory", launch.kernel->name, names[space]), &launch);
}

static void run_everywhere(case_context *test, case_launch launch)
{
    for (uint32_t space = 0; space < SPACES; space++) {
        run_in(test, launch, space);
    }
}

/* A thread for each pair of an even number of values. */
static case_launch all_pairs(case_context *test, const dw_kernel *kernel, uint32_t output_words,
                             const uint64_t *values, size_t count)
{
    case_launch launch = cluster_shape(kernel, 2, (uint32_t)(count * count / 2), 4, output_words);
    uint32_t *inputs = case_words(test, 4 * count * count);
    for (size_t row = 0; row < count * count; row++) {
        set_operands(&inputs[4 * row], values[row / count], values[row % count]);
    }
    launch.inputs = inputs;
    return launch;
}

CASE(memory_atomics_integer)
{
    static const uint64_t narrow[] = {0, 1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    static const uint64_t wide[] = {0, 1, 0xFFFFFFFF, INT64_MAX, UINT64_C(1) << 63, UINT64_MAX};
    run_everywhere(test, all_pairs(test, &atomics_u32, U32_WORDS, narrow, CASE_LENGTH(narrow)));
    run_everywhere(test, all_pairs(test, &atomics_s32, S32_WORDS, narrow, CASE_LENGTH(narrow)));
    run_everywhere(test, all_pairs(test, &atomics_u64, INT64_WORDS, wide, CASE_LENGTH(wide)));
    run_everywhere(test, all_pairs(test, &atomics_s64, INT64_WORDS, wide, CASE_LENGTH(wide)));
}

/* Zeros, subnormals, normals whose sum is subnormal, a tie, the largest, infinities, and NaNs that
 * are quiet, negative and signalling. */
static const uint64_t f32_edges[] = {0,          0x80000000, 1,          0x807FFFFF, 0x00800000,
                                     0x80800001, 0x3F800001, 0x33800000, 0x7F7FFFFF, 0x7F800000,
                                     0xFF800000, 0x7FC12345, 0xFFC54321, 0x7F800123};
static const uint64_t f64_edges[] = {0,
                                     0x8000000000000000,
                                     1,
                                     0x800FFFFFFFFFFFFF,
                                     0x0010000000000000,
                                     0x8010000000000001,
                                     0x3FF0000000000001,
                                     0x3CA0000000000000,
                                     0x7FEFFFFFFFFFFFFF,
                                     0x7FF0000000000000,
                                     0xFFF0000000000000,
                                     0x7FF8000000012345,
                                     0xFFF8000000054321,
                                     0x7FF0000000000123};

static void run_edges(case_context *test, const dw_kernel *generic, const dw_kernel *known_shared,
                      uint32_t output_words, const uint64_t *edges)
{
    case_launch launch = all_pairs(test, generic, output_words, edges, CASE_LENGTH(f32_edges));
    run_everywhere(test, launch);
    launch.kernel = known_shared;
    run_in(test, launch, IN_SHARED);
}

CASE(memory_atomics_f32)
{
    run_edges(test, &atomics_f32, &atomics_f32_known_shared, F32_WORDS, f32_edges);
}

CASE(memory_atomics_f64)
{
    run_edges(test, &atomics_f64, &atomics_f64_known_shared, F64_WORDS, f64_edges);
}

/* A finite number with any sign and fraction, and an exponent field of `base` or a little more. */
static uint64_t random_near(case_context *test, uint32_t base, uint32_t fraction_bits,
                            uint32_t sign_bit)
{
    const uint64_t high = case_random(test);
    const uint64_t fraction = (high << 32 | case_random(test)) >> (64 - fraction_bits);
    const uint32_t choice = case_random(test);
    const uint64_t exponent = base + (choice >> 8) % (choice & 2 ? 3 : 60);
    return (uint64_t)(choice & 1) << sign_bit | exponent << fraction_bits | fraction;
}

static void run_sums(case_context *test, const dw_kernel *kernel, uint32_t output_words,
                     uint32_t fraction_bits, uint32_t sign_bit)
{
    const uint32_t largest = (1U << (sign_bit - fraction_bits)) - 2;
    const uint32_t bases[] = {0, largest / 2, largest - 59};
    case_launch launch = cluster_shape(kernel, 2, MOST_THREADS, 4, output_words);
    uint32_t *inputs = case_words(test, (size_t)4 * 2 * MOST_THREADS);
    for (size_t row = 0; row < (size_t)2 * MOST_THREADS; row++) {
        const uint64_t old = random_near(test, bases[row % 3], fraction_bits, sign_bit);
        set_operands(&inputs[4 * row], old,
                     random_near(test, bases[row % 3], fraction_bits, sign_bit));
    }
    launch.inputs = inputs;
    run_everywhere(test, launch);
}

CASE_BULK(memory_atomics_random_sums, 32, 1)
{
    run_sums(test, &atomics_f32, F32_WORDS, 23, 31);
    run_sums(test, &atomics_f64, F64_WORDS, 52, 63);
}
