/* The vector path against the scalar code, under every rule set and in every floating-point
 * environment that a kernel may leave behind. */
#include "testing.h"

#include "engine/random.h"
#include "tensor/datapath.h"
#include "tensor/mma.h"
#include "tensor/vector.h"

#include <fenv.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#elif defined(__aarch64__)
#include <fpu_control.h>
#endif

enum { M = 16, N = 24, ROUNDS = 300, WARP_ROUNDS = 24 };

static uint32_t below(uint32_t limit)
{
    static uint64_t state = 1;
    return dw_random_below(&state, limit);
}

static uint32_t any_bits(uint32_t bits)
{
    return (below(1U << 16) << 16 | below(1U << 16)) >> (32 - bits);
}

/* How the elements of one matrix are drawn. */
typedef struct style {
    int32_t exponent;
    uint32_t spread;
    uint32_t zeros, specials; /* in 256 */
    bool nearly_two, positive;
} style;

/* Exponents gather around 0, and where sums of two reach the ends of f32 and of the vector path. */
static style any_style(void)
{
    const int32_t exponents[] = {0,    0,    0, 0,  -7, -14, -50, -63, -75,
                                 -101, -127, 7, 15, 59, 64,  119, 127};
    const uint32_t spreads[] = {1, 1, 3, 8, 30};
    const uint32_t zeros[] = {0, 0, 16, 224, 256};
    return (style){exponents[below(COUNT(exponents))],
                   spreads[below(COUNT(spreads))],
                   zeros[below(COUNT(zeros))],
                   below(4) == 0 ? 4 : 0,
                   below(3) == 0,
                   below(3) == 0};
}

static uint32_t draw_float(const dw_float_format *format, const style *how)
{
    const uint32_t sign = dw_sign_bit(format, !how->positive && below(2));
    const uint32_t full = (1U << format->fraction_bits) - 1;
    const uint32_t fraction =
        how->nearly_two ? full : any_bits(32) << below(format->fraction_bits + 1) & full;
    if (below(256) < how->specials) {
        return sign | (format->max_finite + 1) | (below(2) ? fraction : 0);
    }
    const int32_t biased = how->exponent - (int32_t)(how->spread / 2) +
                           (int32_t)below(how->spread) - format->min_exponent + 1;
    const uint64_t magnitude =
        biased > 0 ? (uint64_t)biased << format->fraction_bits | fraction : fraction >> below(4);
    if (below(256) < how->zeros) {
        return sign;
    }
    return sign | (magnitude < format->max_finite ? (uint32_t)magnitude : format->max_finite);
}

static uint32_t draw(dw_element type, const style *how)
{
    const dw_element_info *info = &dw_elements[type];
    if (info->format != NULL) {
        const uint32_t ignored = info->bits - info->format->bits;
        return draw_float(info->format, how) << ignored | below(1U << ignored);
    }
    return type == DW_ELEMENT_S32 && !how->positive ? 0x7FFF0000 + below(0x20000)
                                                    : any_bits(info->bits);
}

static void draw_packed(dw_element type, const style *how, uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        words[i] = 0;
        for (uint32_t at = 0; at < 32; at += dw_elements[type].bits) {
            words[i] |= draw(type, how) << at;
        }
    }
}

/* Flushing, unmasked exceptions and raised flags can only be set and seen in the registers. */
static uint32_t environment_now(void)
{
#ifdef __x86_64__
    return _mm_getcsr();
#elif defined(__aarch64__)
    fpu_control_t control = 0;
    _FPU_GETCW(control);
    return control | (uint32_t)fetestexcept(FE_ALL_EXCEPT);
#else
    return (uint32_t)fegetround();
#endif
}

static uint32_t upset_environment(void)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(modes[below(COUNT(modes))]);
#ifdef __x86_64__
    const uint32_t flushing = 0x8040;
    const uint32_t masks = 0x1F80;
    _mm_setcsr((_mm_getcsr() | (any_bits(16) & flushing)) & ~(below(2) * masks));
#elif defined(__aarch64__)
    const uint32_t modes_of_numbers = 0x07080000; /* AHP, DN, FZ and FZ16 */
    fpu_control_t control = 0;
    _FPU_GETCW(control);
    _FPU_SETCW(control | (any_bits(32) & modes_of_numbers));
#endif
    return environment_now();
}

static void expect_environment_kept(uint32_t before)
{
    const uint32_t after = environment_now();
    fesetenv(FE_DFL_ENV);
#ifdef __aarch64__
    _FPU_SETCW(0); /* the C library leaves AHP and DN alone */
#endif
    assert_int_equal(after, before);
}

typedef struct problem {
    dw_factor a, b;
    dw_line rows[M], columns[N];
    uint32_t sums[M * N];
} problem;

static void solve(const dw_product_rules *rules, problem *subject)
{
    dw_panel a[M / DW_PANEL_LINES];
    dw_panel b[N / DW_PANEL_LINES];
    dw_decode_panels(rules, subject->a, subject->rows, M, a);
    dw_decode_panels(rules, subject->b, subject->columns, N, b);
    dw_multiply_panels(rules, a, M, b, N, subject->sums);
}

static problem draw_problem(dw_element a, dw_element b, dw_element accumulator)
{
    const bool floats = accumulator != DW_ELEMENT_S32;
    const style of_a = any_style();
    const style of_b = below(2) ? of_a : any_style();
    style of_c = any_style();
    of_c.exponent = below(2) ? of_a.exponent + of_b.exponent : of_c.exponent;
    problem drawn = {.a = {a, floats && below(2)}, .b = {b, floats && below(2)}};
    for (size_t i = 0; i < M; i++) {
        draw_packed(a, &of_a, drawn.rows[i].words, DW_LINE_WORDS);
    }
    for (size_t i = 0; i < N; i++) {
        draw_packed(b, &of_b, drawn.columns[i].words, DW_LINE_WORDS);
    }
    for (size_t i = 0; i < COUNT(drawn.sums); i++) {
        drawn.sums[i] = draw(accumulator, &of_c);
    }
    return drawn;
}

static void expect_equal_paths(dw_product_rules rules, dw_element a, dw_element b,
                               dw_element accumulator)
{
    for (uint32_t round = 0; round < ROUNDS; round++) {
        problem vector = draw_problem(a, b, accumulator);
        problem scalar = vector;
        rules.k = (256 >> below(2)) / dw_elements[a].bits;
        rules.scalar_only = true;
        solve(&rules, &scalar);
        rules.scalar_only = false;
        const uint32_t environment = upset_environment();
        solve(&rules, &vector);
        expect_environment_kept(environment);
        for (size_t i = 0; i < COUNT(vector.sums); i++) {
            if (vector.sums[i] != scalar.sums[i]) {
                fail_msg(
                    "%s by %s to %s, k %u, round %u, cell %zu: %#x, but the scalar code gives %#x",
                    dw_elements[a].name, dw_elements[b].name, dw_elements[accumulator].name,
                    rules.k, round, i, vector.sums[i], scalar.sums[i]);
            }
        }
    }
}

static void skip_without_vectors(void)
{
    if (dw_host_vector_path() == NULL) {
        skip();
    }
}

static void every_datapath_agrees(void **state)
{
    (void)state;
    skip_without_vectors();
    const dw_element pairs[][2] = {
        {DW_ELEMENT_F16, DW_ELEMENT_F16},   {DW_ELEMENT_BF16, DW_ELEMENT_BF16},
        {DW_ELEMENT_TF32, DW_ELEMENT_TF32}, {DW_ELEMENT_E4M3, DW_ELEMENT_E4M3},
        {DW_ELEMENT_E4M3, DW_ELEMENT_E5M2}, {DW_ELEMENT_E5M2, DW_ELEMENT_E5M2}};
    /* sm_89 has every datapath of the older targets. */
    for (uint32_t sm = 89; sm <= 90; sm++) {
        for (size_t i = 0; i < 2 * COUNT(pairs); i++) {
            const dw_element *types = pairs[i / 2];
            const dw_element accumulator = i % 2 ? DW_ELEMENT_F16 : DW_ELEMENT_F32;
            const dw_product_rules rules = {DW_SUM_FUSED,
                                            .dot = dw_datapath(sm, types[0], accumulator)};
            if (types[0] != DW_ELEMENT_TF32 || accumulator == DW_ELEMENT_F32) {
                expect_equal_paths(rules, types[0], types[1], accumulator);
            }
        }
    }
}

static void integers_agree(void **state)
{
    (void)state;
    skip_without_vectors();
    for (dw_sum_kind kind = DW_SUM_WRAPPING; kind <= DW_SUM_SATURATING; kind++) {
        const dw_product_rules rules = {.kind = kind};
        expect_equal_paths(rules, DW_ELEMENT_S8, DW_ELEMENT_U8, DW_ELEMENT_S32);
        expect_equal_paths(rules, DW_ELEMENT_U4, DW_ELEMENT_S4, DW_ELEMENT_S32);
    }
}

static void expect_equal_warps(dw_mma_form form)
{
    const dw_mma_info *info = dw_mma_describe(form);
    dw_mma_registers vector = {{{{0}}}};
    for (dw_mma_operand operand = DW_MMA_A; operand <= DW_MMA_C; operand++) {
        const style how = any_style();
        for (uint32_t word = 0; word < dw_mma_words(info, operand); word++) {
            draw_packed(info->types[operand], &how, vector.operands[operand][word], DW_WARP_SIZE);
        }
    }
    dw_mma_registers scalar = vector;
    dw_mma_compute_scalar(form, 90, &scalar);
    const uint32_t environment = upset_environment();
    dw_mma_compute(form, 90, &vector);
    expect_environment_kept(environment);
    if (memcmp(&vector, &scalar, sizeof vector) != 0) {
        fail_msg("the paths differ for %s", info->name);
    }
}

/* This reaches the sequence that fp8 takes on sm_90, with its widening and its last addition. */
static void whole_instructions_agree(void **state)
{
    (void)state;
    skip_without_vectors();
    for (dw_mma_form form = 0; form < DW_MMA_M8N8K128_S32_B1_XOR; form++) {
        const bool is_fp8 = dw_mma_describe(form)->min_sm == 89;
        for (uint32_t round = 0; round < (is_fp8 ? ROUNDS : WARP_ROUNDS); round++) {
            expect_equal_warps(form);
        }
    }
}

/* Otherwise the tests above might only compare the scalar code with itself. */
static void only_unusual_outputs_are_left_to_the_scalar_code(void **state)
{
    (void)state;
    skip_without_vectors();
    const dw_product_rules rules = {DW_SUM_FUSED, 16,
                                    .dot = dw_datapath(90, DW_ELEMENT_F16, DW_ELEMENT_F32)};
    dw_line lines[2 * DW_PANEL_LINES] = {0};
    for (size_t i = 1; i < COUNT(lines); i++) {
        draw_packed(DW_ELEMENT_F16, &(style){.spread = 30, .zeros = 16}, lines[i].words,
                    DW_LINE_WORDS);
    }
    lines[2].words[7] = 0x7C00;
    uint32_t sums[DW_PANEL_LINES * DW_PANEL_LINES] = {[63] = 0x7FC00000};
    dw_panel panels[2];
    dw_decode_panels(&rules, (dw_factor){DW_ELEMENT_F16, false}, lines, COUNT(lines), panels);
    const dw_vector_path *path = dw_host_vector_path();
    const uint64_t environment = path->enter();
    const dw_tile_outputs left =
        path->compute(&(dw_tile){&rules, &panels[0], &panels[1], 0, 16, sums, DW_PANEL_LINES});
    path->leave(environment);
    assert_int_equal(left, UINT64_C(0x8000000000FF0000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_datapath_agrees),
        cmocka_unit_test(integers_agree),
        cmocka_unit_test(whole_instructions_agree),
        cmocka_unit_test(only_unusual_outputs_are_left_to_the_scalar_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
