/* Each rule of docs/tensor-cores.md, on the smallest dot product that shows it. */
#include "testing.h"

#include "tensor/mma.h"

/* Powers of two. */
#define F32(exponent) ((uint32_t)((exponent) + 127) << 23)
#define F16(exponent) ((uint32_t)((exponent) + 15) << 10)
#define BF16(exponent) ((uint32_t)((exponent) + 127) << 7)
#define E4M3(exponent) ((uint32_t)((exponent) + 7) << 3)

#define MINUS_32 0x80000000U
#define MINUS_16 0x8000U
#define MINUS_8 0x80U
#define NAN_32 0x7FFFFFFFU

typedef struct product {
    uint32_t k, a, b;
} product;

/* D's first cell. All other elements are +0. */
typedef struct example {
    const char *rule;
    uint32_t expected;
    uint32_t c;
    product products[3];
} example;

static void expect_example(dw_mma_form form, uint32_t sm, const example *dot)
{
    const uint32_t bits = dw_elements[dw_mma_describe(form)->types[DW_MMA_A]].bits;
    dw_mma_registers warp = {.operands[DW_MMA_C] = {{dot->c}}};
    for (const product *p = dot->products; p < dot->products + COUNT(dot->products); p++) {
        const size_t word = p->k * bits / 32;
        warp.operands[DW_MMA_A][word / 4 * 2][word % 4] |= p->a << (p->k * bits % 32);
        warp.operands[DW_MMA_B][word / 4][word % 4] |= p->b << (p->k * bits % 32);
    }
    dw_mma_compute(form, sm, &warp);
    const uint32_t d = warp.operands[DW_MMA_D][0][0];
    if (d != dot->expected) {
        fail_msg("%s: sm_%u gave %#x, not %#x", dot->rule, sm, d, dot->expected);
    }
}

static void expect_examples(dw_mma_form form, uint32_t sm, const example *dots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        expect_example(form, sm, &dots[i]);
    }
}

#define EXPECT(form, sm, dots) expect_examples(form, sm, dots, COUNT(dots))

/* clang-format off */
static const example f16_on_every_target[] = {
    {"products are exact", 0x3F804008, 0, {{0, 0x3C01, 0x3C01}}},
    {"the sum rounds toward zero", F32(0), F32(0), {{0, F16(-12) | 0x200, F16(-12)}}},
    {"a negative sum too", MINUS_32 | F32(0), MINUS_32 | F32(0),
     {{0, MINUS_16 | F16(-12) | 0x200, F16(-12)}}},
    {"there is no sticky bit", F32(0), F32(0), {{0, MINUS_16 | F16(-13), F16(-13)}}},
    {"a zero does not lead", F32(-100), F32(-100), {{0, 0, F16(15)}}},
    {"a subnormal C is kept", 1, 1, {{0}}},
    {"-0 becomes +0", 0, MINUS_32, {{0}}},
    {"a NaN factor", NAN_32, 0, {{15, 0xFC01, 0}}},
    {"a NaN addend", NAN_32, 0xFF800001, {{0}}},
    {"infinity times zero", NAN_32, 0, {{3, F16(16), 0}}},
    {"zero times infinity", NAN_32, 0, {{3, 0, F16(16)}}},
    {"opposite infinities", NAN_32, MINUS_32 | F32(128), {{9, F16(16), F16(0)}}},
    {"one infinity", MINUS_32 | F32(128), F32(127), {{9, F16(16), MINUS_16 | 1}}},
};

static const example f16_on_sm_90[] = {
    {"25 places are kept", F32(-25), MINUS_32 | F32(0),
     {{0, F16(0), F16(0)}, {1, F16(-12), F16(-13)}}},
    {"the 26th is not", 0, MINUS_32 | F32(0), {{0, F16(0), F16(0)}, {1, F16(-13), F16(-13)}}},
    {"a product is not normalised", F32(-25), F32(-25),
     {{0, 0x3E00, 0x3E00}, {1, MINUS_16 | 0x3E00, 0x3E00}}},
    {"a subnormal factor is not normalised", F32(-24), F32(-40), {{0, 1, F16(0)}}},
    {"16 products are one block", 0, 0,
     {{0, F16(0), F16(0)}, {1, MINUS_16 | F16(0), F16(0)}, {8, F16(-14), F16(-14)}}},
};

static const example f16_before_sm_90[] = {
    {"24 places are kept", F32(-24), MINUS_32 | F32(0),
     {{0, F16(0), F16(0)}, {1, F16(-12), F16(-12)}}},
    {"the 25th is not", 0, MINUS_32 | F32(0), {{0, F16(0), F16(0)}, {1, F16(-12), F16(-13)}}},
    {"8 products are one block", 0, 0,
     {{0, F16(0), F16(0)}, {1, MINUS_16 | F16(0), F16(0)}, {7, F16(-14), F16(-14)}}},
    {"the ninth starts another", F32(-28), 0,
     {{0, F16(0), F16(0)}, {1, MINUS_16 | F16(0), F16(0)}, {8, F16(-14), F16(-14)}}},
};

static const example bf16_on_sm_90[] = {
    {"2^128 is infinite", F32(128), 0, {{0, BF16(64), BF16(64)}}},
    {"anything less is finite", 0x7F7FFFFF, 0x7F7FFFFF, {{0, BF16(51), BF16(52)}}},
    {"products do not overflow", 0, 0,
     {{0, BF16(127), BF16(127)}, {1, MINUS_16 | BF16(127), BF16(127)}}},
    {"a negative underflow is +0", 0, 0, {{0, MINUS_16 | BF16(-75), BF16(-75)}}},
    {"the floor keeps 2^-158", 0, 0,
     {{0, BF16(-74), BF16(-75)}, {1, MINUS_16 | BF16(-79), BF16(-79)}}},
    {"but not 2^-159", 1, 0, {{0, BF16(-74), BF16(-75)}, {1, MINUS_16 | BF16(-79), BF16(-80)}}},
};

static const example bf16_before_sm_90[] = {
    {"the floor keeps 2^-156", 0, 0,
     {{0, BF16(-74), BF16(-75)}, {1, MINUS_16 | BF16(-78), BF16(-78)}}},
    {"but not 2^-157", 1, 0, {{0, BF16(-74), BF16(-75)}, {1, MINUS_16 | BF16(-78), BF16(-79)}}},
};

static const example e4m3_on_sm_90[] = {
    {"0x7E is 448", 0x48440000, 0, {{0, 0x7E, 0x7E}}},
    {"0xFF is NaN", NAN_32, 0, {{15, 0xFF, 0}}},
    {"C is added to nearest", F32(0) + 1, F32(-24) | 0x400000, {{0, E4M3(0), E4M3(0)}}},
    {"the low halves are one block", 0, 0,
     {{0, E4M3(8), E4M3(8)}, {1, MINUS_8 | E4M3(8), E4M3(8)}, {13, E4M3(-6), E4M3(-6)}}},
    {"the high halves come after", F32(-12), 0,
     {{0, E4M3(8), E4M3(8)}, {1, MINUS_8 | E4M3(8), E4M3(8)}, {2, E4M3(-6), E4M3(-6)}}},
    {"and take in the first block's result", 0, 0,
     {{2, E4M3(8), E4M3(8)}, {3, MINUS_8 | E4M3(8), E4M3(8)}, {0, E4M3(-6), E4M3(-6)}}},
};

static const example e4m3_on_sm_89[] = {
    {"13 places are kept", F32(-13), F32(-13),
     {{0, E4M3(0), E4M3(0)}, {15, MINUS_8 | E4M3(0), E4M3(0)}}},
    {"the 14th is not", 0, F32(-14), {{0, E4M3(0), E4M3(0)}, {15, MINUS_8 | E4M3(0), E4M3(0)}}},
    {"the result keeps its 13th bit", F32(0) | 0x400, F32(-13), {{0, E4M3(0), E4M3(0)}}},
    {"but not its 14th", F32(1), F32(-13), {{0, E4M3(0), E4M3(0)}, {1, E4M3(0), E4M3(0)}}},
    {"a NaN keeps all its bits", NAN_32, 0, {{0, 0x7F, 0}}},
};

static const example f16_on_sm_75[] = {
    {"24 places are kept", F32(-24), MINUS_32 | F32(0),
     {{0, F16(0), F16(0)}, {7, F16(-12), F16(-12)}}},
    {"the 25th is not", 0, MINUS_32 | F32(0), {{0, F16(0), F16(0)}, {7, F16(-12), F16(-13)}}},
};

static const example tf32_before_sm_90[] = {
    {"the low bits are ignored", F32(0), 0, {{0, F32(0) | 0x1FFF, F32(0)}}},
    {"24 places are kept", F32(-24), MINUS_32 | F32(0), {{0, F32(0), F32(0)}, {1, F32(-24), F32(0)}}},
    {"the 25th is not", 0, MINUS_32 | F32(0), {{0, F32(0), F32(0)}, {3, F32(-25), F32(0)}}},
    {"the fifth product starts a block", F32(-25), MINUS_32 | F32(0),
     {{0, F32(0), F32(0)}, {4, F32(-25), F32(0)}}},
};

static const example f16_results_before_sm_90[] = {
    {"the sum rounds to nearest", F16(0) + 1, F16(0), {{0, F16(-11) | 1, F16(0)}}},
    {"a tie goes to even", F16(0), F16(0), {{0, F16(-11), F16(0)}}},
    {"each block rounds", F16(0), F16(0), {{0, F16(-11), F16(0)}, {8, F16(-11), F16(0)}}},
    {"the floor keeps 2^-44", 1, 0, {{0, F16(-12), F16(-13)}, {1, 4, 4}}},
    {"but not 2^-45", 0, 0, {{0, F16(-12), F16(-13)}, {1, 4, 2}}},
};

static const example small_product_at_k_16 =
    {"k 16 shares a block with k 0", 0, 0,
     {{0, E4M3(8), E4M3(8)}, {1, MINUS_8 | E4M3(8), E4M3(8)}, {16, E4M3(-6), E4M3(-6)}}};
/* clang-format on */

static void f16_follows_each_targets_rules(void **state)
{
    (void)state;
    const uint32_t targets[] = {80, 86, 89, 90};
    for (const uint32_t *sm = targets; sm < targets + COUNT(targets); sm++) {
        EXPECT(DW_MMA_M16N8K16_F32_F16, *sm, f16_on_every_target);
        if (*sm < 90) {
            EXPECT(DW_MMA_M16N8K16_F32_F16, *sm, f16_before_sm_90);
        }
    }
    EXPECT(DW_MMA_M16N8K16_F32_F16, 90, f16_on_sm_90);
}

static void bf16_reaches_both_ends_of_f32(void **state)
{
    (void)state;
    EXPECT(DW_MMA_M16N8K16_F32_BF16, 90, bf16_on_sm_90);
    EXPECT(DW_MMA_M16N8K16_F32_BF16, 80, bf16_before_sm_90);
}

static void e4m3_is_native_on_sm_89_and_a_sequence_on_sm_90(void **state)
{
    (void)state;
    const dw_mma_form forms[] = {DW_MMA_M16N8K16_F32_E4M3, DW_MMA_M16N8K32_F32_E4M3,
                                 DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16};
    for (size_t i = 0; i < COUNT(forms); i++) {
        EXPECT(forms[i], 90, e4m3_on_sm_90);
        EXPECT(forms[i], 89, e4m3_on_sm_89);
    }
}

static void k32_differs_from_two_k16_only_on_sm_90(void **state)
{
    (void)state;
    expect_example(DW_MMA_M16N8K32_F32_E4M3, 90, &small_product_at_k_16);

    example split = small_product_at_k_16;
    split.rule = "k 16 starts another block";
    split.expected = F32(-12);
    expect_example(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, 90, &split);
    expect_example(DW_MMA_M16N8K32_F32_E4M3_AS_TWO_K16, 89, &split);
    expect_example(DW_MMA_M16N8K32_F32_E4M3, 89, &split);
}

static void older_targets_follow_the_published_parameters(void **state)
{
    (void)state;
    EXPECT(DW_MMA_M16N8K8_F32_F16, 75, f16_on_sm_75);
    for (uint32_t sm = 80; sm <= 89; sm += 9) {
        EXPECT(DW_MMA_M16N8K8_F32_TF32, sm, tf32_before_sm_90);
        EXPECT(DW_MMA_M16N8K16_F16_F16, sm, f16_results_before_sm_90);
    }
}

/* Turing's f16 results and its m8n8k4 are the only forms without published rules. */
static void every_other_form_runs_on_all_its_targets(void **state)
{
    (void)state;
    const uint32_t targets[] = {75, 80, 86, 89, 90};
    for (dw_mma_form form = 0; form < DW_MMA_FORM_COUNT; form++) {
        const dw_mma_info *info = dw_mma_describe(form);
        const bool widens = info->types[DW_MMA_C] != info->types[DW_MMA_D];
        const uint32_t c = info->types[DW_MMA_C] == DW_ELEMENT_F16 ? F16(3) : F32(3);
        const example only_c = {info->name, widens ? F32(3) : c, c, {{0}}};
        for (const uint32_t *sm = targets; sm < targets + COUNT(targets); sm++) {
            const bool unpublished =
                *sm == 75 && (info->k == 4 || info->types[DW_MMA_D] == DW_ELEMENT_F16);
            if (*sm >= info->min_sm) {
                assert_int_equal(dw_mma_is_modelled(form, *sm), !unpublished);
            }
            if (*sm >= info->min_sm && !unpublished) {
                expect_example(form, *sm, &only_c);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f16_follows_each_targets_rules),
        cmocka_unit_test(bf16_reaches_both_ends_of_f32),
        cmocka_unit_test(e4m3_is_native_on_sm_89_and_a_sequence_on_sm_90),
        cmocka_unit_test(k32_differs_from_two_k16_only_on_sm_90),
        cmocka_unit_test(older_targets_follow_the_published_parameters),
        cmocka_unit_test(every_other_form_runs_on_all_its_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
