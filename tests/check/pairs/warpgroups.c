/* When a wgmma is over with its operands, by the letter of the ISA and as production code has it.
 */
#include "litmus.h"

enum { K = 16, A_ROWS = 64, B_ROWS = 8, ROW_WORDS = K / 2, WARP_ROWS = 16, CORE_BYTES = 128 };

#define TWO_ONES 0x3C003C00U

typedef struct operands {
    alignas(128) uint32_t a[A_ROWS * ROW_WORDS];
    uint32_t b[B_ROWS * ROW_WORDS];
    uint32_t note;
    dw_mbarrier empty;
} operands;

DW_DEVICE void fill(uint32_t *words, uint32_t count, uint32_t first, uint32_t step)
{
    for (uint32_t i = first; i < count; i += step) {
        words[i] = TWO_ONES; /* @fill */
    }
    dw_fence_proxy_async();
}

DW_DEVICE void set_up_operands(operands *s, uint32_t releasers)
{
    if (dw_linear_tid() == 0) {
        dw_mbarrier_init(&s->empty, releasers);
        s->note = MESSAGE;
    }
    fill(s->a, COUNT(s->a), dw_linear_tid(), dw_ntid().x);
    fill(s->b, COUNT(s->b), dw_linear_tid(), dw_ntid().x);
    dw_syncthreads();
}

DW_DEVICE void start_product(const operands *s, float *d)
{
    const uint64_t a = dw_wgmma_descriptor(s->a, CORE_BYTES, 2 * CORE_BYTES, DW_SWIZZLE_NONE);
    const uint64_t b = dw_wgmma_descriptor(s->b, CORE_BYTES, 2 * CORE_BYTES, DW_SWIZZLE_NONE);
    dw_wgmma_fence();
    dw_wgmma_ss(DW_WGMMA_F32_F16, B_ROWS, d, a, b, false); /* @wgmma */
    dw_wgmma_commit_group();
}

DW_DEVICE void finish_product(const pair_args *args, const float *d)
{
    dw_wgmma_wait_group(0);
    if (dw_linear_tid() == 0) {
        args->out[1] = (uint32_t)d[0];
    }
}

DW_DEVICE void multiply(const pair_args *args, const operands *s)
{
    float d[4];
    start_product(s, d);
    finish_product(args, d);
}

DW_DEVICE void release_if(operands *s, bool wanted)
{
    if (wanted) {
        dw_mbarrier_arrive(&s->empty);
    }
}

/* The one thread beyond the warpgroups overwrites a word once it has been released. */
DW_DEVICE bool is_producer(operands *s, uint32_t *word)
{
    const bool producer = dw_linear_tid() + 1 == dw_ntid().x;
    if (producer) {
        dw_mbarrier_wait_parity(&s->empty, 0);
        *word = 0; /* @refill */
    }
    return producer;
}

DW_DEVICE uint32_t *last_word_of(operands *s, uint32_t operand)
{
    return operand == 0 ? &s->a[COUNT(s->a) - 1] : &s->b[COUNT(s->b) - 1];
}

DW_KERNEL_WITH_SHARED(released_before_the_wait, pair_args, args, operands, s)
{
    set_up_operands(s, 4);
    if (!is_producer(s, last_word_of(s, args->variant))) {
        float d[4];
        start_product(s, d);
        release_if(s, dw_laneid() == 0 && args->faulty);
        finish_product(args, d);
        release_if(s, dw_laneid() == 0 && !args->faulty);
    }
}

DW_KERNEL_WITH_SHARED(newest_group_is_still_running, pair_args, args, operands, s)
{
    set_up_operands(s, 4);
    if (!is_producer(s, s->b)) {
        float d[4];
        start_product(s, d);
        if (!args->faulty) {
            dw_wgmma_commit_group();
        }
        dw_wgmma_wait_group(1);
        release_if(s, dw_laneid() == 0);
        finish_product(args, d);
    }
}

DW_KERNEL_WITH_SHARED(one_thread_releases_for_its_group, pair_args, args, operands, s)
{
    set_up_operands(s, args->faulty ? 1 : 4);
    if (!is_producer(s, last_word_of(s, args->variant))) {
        multiply(args, s);
        release_if(s, args->faulty ? dw_linear_tid() == 0 : dw_laneid() == 0);
    }
}

DW_KERNEL_WITH_SHARED(one_group_releases_for_two, pair_args, args, operands, s)
{
    set_up_operands(s, args->faulty ? 1 : 2);
    if (!is_producer(s, s->b)) {
        multiply(args, s);
        release_if(s, dw_linear_tid() % (args->faulty ? 256 : DW_WARPGROUP_SIZE) == 0);
    }
}

/* Thread `variant` reads before the wgmma, and thread 0 releases after it. */
DW_KERNEL_WITH_SHARED(released_for_an_ordinary_read, pair_args, args, operands, s)
{
    set_up_operands(s, 1);
    if (!is_producer(s, &s->note)) {
        if (dw_linear_tid() == args->variant) {
            read_message(args, &s->note);
        }
        multiply(args, s);
        if (!args->faulty) {
            dw_bar_sync(1, DW_WARPGROUP_SIZE);
        }
        release_if(s, dw_linear_tid() == 0);
    }
}

/* Every thread loads its A from the word that thread 0 then releases. */
DW_KERNEL_WITH_SHARED(released_after_a_load_of_a, pair_args, args, operands, s)
{
    set_up_operands(s, 1);
    if (!is_producer(s, s->a)) {
        const uint32_t ones = s->a[0]; /* @load */
        const uint32_t a[4] = {ones, ones, ones, ones};
        const uint64_t b = dw_wgmma_descriptor(s->b, CORE_BYTES, 2 * CORE_BYTES, DW_SWIZZLE_NONE);
        float d[4];
        dw_wgmma_fence();
        dw_wgmma_rs(DW_WGMMA_F32_F16, B_ROWS, d, a, b, false);
        dw_wgmma_commit_group();
        finish_product(args, d);
        if (!args->faulty) {
            dw_bar_sync(1, DW_WARPGROUP_SIZE);
        }
        release_if(s, dw_linear_tid() == 0);
    }
}

/* Each phase of `empty` is completed by thread 0 alone, after a wgmma or, in the twin, a barrier.
 */
DW_KERNEL_WITH_SHARED(wgmma_keeps_warps_in_phase, pair_args, args, operands, s)
{
    set_up_operands(s, 1);
    for (uint32_t phase = 0; phase < 3; phase++) {
        release_if(s, dw_linear_tid() == 0);
        dw_mbarrier_wait_parity(&s->empty, phase % 2); /* @wait */
        multiply(args, s);
        if (!args->faulty) {
            dw_syncthreads();
        }
    }
}

/* Each warp writes 16 rows of A, and no barrier follows. In the faulty form they are not its own.
 */
DW_KERNEL_WITH_SHARED(a_warp_reads_its_own_rows, pair_args, args, operands, s)
{
    set_up_operands(s, 1);
    const uint32_t words = WARP_ROWS * ROW_WORDS;
    const size_t owner = (dw_warpid() + args->faulty) % 4;
    fill(&s->a[owner * words], words, dw_laneid(), DW_WARP_SIZE);
    dw_syncwarp(DW_FULL_MASK);
    multiply(args, s);
}

DW_KERNEL_WITH_SHARED(operand_not_fenced, pair_args, args, operands, s)
{
    set_up_operands(s, 1);
    if (dw_linear_tid() == 77) {
        *last_word_of(s, args->variant) = TWO_ONES; /* @write */
    }
    if (!args->faulty) {
        dw_fence_proxy_async();
    }
    dw_syncthreads();
    multiply(args, s);
}

#define STRICT .options.strict = 1
#define GROUP .threads = 128, .verdict = DW_VERDICT_PROVED, .results = {0, K}
#define FED .threads = 129, .verdict = DW_VERDICT_PROVED, .results = {0, K}
#define READ .threads = 129, .results = {MESSAGE, K}
#define REFILLED .findings = "async-race @refill @wgmma"

/* clang-format off */
static const pair pairs[] = {
    {&released_before_the_wait, 0, FED, REFILLED},
    {&released_before_the_wait, 1, FED, STRICT, REFILLED},
    {&newest_group_is_still_running, FED, REFILLED},
    {&one_thread_releases_for_its_group, 0, FED, .findings = ""},
    {&one_thread_releases_for_its_group, 1, FED, .findings = ""},
    {&one_thread_releases_for_its_group, 0, FED, STRICT, REFILLED},
    {&one_thread_releases_for_its_group, 1, FED, STRICT, REFILLED},
    {&one_group_releases_for_two, .threads = 257, .results = {0, K}, REFILLED},
    {&released_for_an_ordinary_read, 5, READ, .findings = ""},
    {&released_for_an_ordinary_read, 5, READ, STRICT, .findings = "race @refill @read"},
    {&released_for_an_ordinary_read, 37, READ, .findings = "race @refill @read"},
    {&released_after_a_load_of_a, FED, .findings = ""},
    {&released_after_a_load_of_a, FED, STRICT, .findings = "race @refill @load"},
    {&wgmma_keeps_warps_in_phase, GROUP, .findings = ""},
    {&wgmma_keeps_warps_in_phase, GROUP, STRICT, .findings = "mbarrier-lapped @wait"},
    {&a_warp_reads_its_own_rows, GROUP, STRICT, .findings = "async-race @wgmma @fill"},
    {&operand_not_fenced, 0, GROUP, .findings = "proxy-fence @wgmma @write"},
    {&operand_not_fenced, 1, GROUP, .findings = "proxy-fence @wgmma @write"},
};
/* clang-format on */

ADD_PAIRS("warpgroups", pairs)
