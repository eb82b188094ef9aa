/* The public layouts: that each is one-to-one, and has the cells that the PTX ISA gives. */
#include "testing.h"

#include <drywarp/layout.h>

#include <stdio.h>

static const dw_layout *open_layout(const char *form, const char *operand)
{
    char error[DW_LAYOUT_ERROR_SIZE];
    const dw_layout *layout = dw_layout_open(form, operand, error, sizeof error);
    if (layout == NULL) {
        fail_msg("%s", error);
    }
    return layout;
}

/* Two entries in one cell or one place could not both be found again. */
static void expect_one_to_one(const char *form, const char *operand)
{
    const dw_layout *layout = open_layout(form, operand);
    const dw_layout_entry *at = NULL;
    size_t count = 0;
    for (; (at = dw_layout_entry_at(layout, count)) != NULL; count++) {
        if (dw_layout_holder(layout, at->product, at->row, at->col) != at ||
            (layout->lanes != 0 ? dw_layout_held(layout, at->lane, at->element)
                                : dw_layout_stored(layout, at->offset, at->bit)) != at) {
            fail_msg("%s %s: entry %zu is not found again", form, layout->operand, count);
        }
    }
    assert_int_equal(count, layout->products * layout->rows * layout->cols);
    assert_true(layout->lanes == 0 || count == (size_t)layout->lanes * layout->elements);
    dw_layout_close(layout);
}

static void expect_tiles_one_to_one(const char *form, bool transposes)
{
    for (uint32_t i = 0; i < (transposes ? 16 : 8); i++) {
        char operand[32];
        snprintf(operand, sizeof operand, "%c.swizzle%u%s", "AB"[i % 2], 16U << i / 2 % 4,
                 i < 8 ? "" : ".trans");
        expect_one_to_one(form, operand);
    }
}

static void every_layout_is_one_to_one(void **state)
{
    (void)state;
    char name[DW_LAYOUT_NAME_SIZE];
    size_t count = 0;
    for (; dw_layout_form_name(count, name); count++) {
        const bool is_product = name[0] == 'm' && name[1] != 'o';
        for (const char *operand = "A\0B\0C\0D\0"; is_product && *operand; operand += 2) {
            expect_one_to_one(name, operand);
        }
        if (!is_product) {
            expect_one_to_one(name, NULL);
        }
        /* Types of one width share their tiles. */
        const char *type = strchr(name, '.');
        if (strncmp(name, "m64", 3) == 0 && strstr(".bf16 .tf32 .u8 .b1.and.popc ", type)) {
            expect_tiles_one_to_one(name, strcmp(type, ".bf16") == 0);
        }
    }
    /* mma; wgmma of floats, of integers and of bits; the moves; the swizzles */
    assert_int_equal(count, 106 + 12 * 32 + 8 * 18 + 18 + 13 + 4);
}

typedef struct cell {
    uint32_t row, col;
} cell;

typedef struct formula {
    const char *forms;
    const char *operand;
    cell (*at)(uint32_t lane, uint32_t i);
} formula;

/* The ISA's groupID and threadID_in_group, and a thread's warp. */
#define G (lane % 32 >> 2)
#define T (lane % 4)
#define W (lane / 32)
#define HIGH (lane < 16 ? 0 : 4)

/* X(name, forms, operand, row, column), from the sections "Matrix Fragments for mma", the figures
 * of "Register Fragment for wgmma", and "ldmatrix". For m16n8k256's A the ISA leaves out the
 * mask where i < 64, which would put two elements in one cell. */
/* clang-format off */
#define FORMULAS(X)                                                                                \
    X(a884_row, "m8n8k4.row.col.f16 m8n8k4.row.row.f16", "A", lane % 4 + HIGH, i)                  \
    X(a884_col, "m8n8k4.col.col.f16 m8n8k4.col.row.f16", "A", i % 4 + HIGH, lane % 4)              \
    X(b884_row, "m8n8k4.row.row.f16 m8n8k4.col.row.f16", "B", lane % 4, i + HIGH)                  \
    X(b884_col, "m8n8k4.row.col.f16 m8n8k4.col.col.f16", "B", i, lane % 4 + HIGH)                  \
    X(c884_f16, "m8n8k4.f32.f16.f16.f16 m8n8k4.f16.f16.f16.f16", "C", lane % 4 + HIGH, i)          \
    X(d884_f32, "m8n8k4.f32.f16.f16.f16 m8n8k4.f16", "D", (lane & 1) + (i & 2) + HIGH,             \
      (i & 4) + (lane & 2) + (i & 1))                                                              \
    X(a884_f64, "m8n8k4.f64", "A", lane >> 2, lane % 4)                                            \
    X(b884_f64, "m8n8k4.f64 m16n8k4.f64 m16n8k4.tf32", "B", lane % 4, lane >> 2)                   \
    X(c88, "m8n8k4.f64 m8n8k16.s8 m8n8k32.u4 m8n8k128.b1", "C", G, T * 2 + i)                      \
    X(a8816, "m8n8k16.s8", "A", G, T * 4 + i)                                                      \
    X(b8816, "m8n8k16.u8 m16n8k16.s8 m16n8k16.e4m3", "B", T * 4 + i, G)                            \
    X(a8832, "m8n8k32.s4", "A", G, T * 8 + i)                                                      \
    X(b8832, "m8n8k32.u4 m16n8k32.s4", "B", T * 8 + i, G)                                          \
    X(a88128, "m8n8k128.b1", "A", G, T * 32 + i)                                                   \
    X(b88128, "m8n8k128.b1 m16n8k128.b1", "B", T * 32 + i, G)                                      \
    X(a1684, "m16n8k4.tf32 m16n8k4.f64", "A", i == 0 ? G : G + 8, T)                               \
    X(a1688_f16, "m16n8k8.f16 m16n8k8.bf16", "A", i < 2 ? G : G + 8, T * 2 + (i & 1))              \
    X(b1688_f16, "m16n8k8.f16 m16n8k8.bf16", "B", T * 2 + i, G)                                    \
    X(a1688, "m16n8k8.tf32 m16n8k8.f64", "A", i % 2 == 0 ? G : G + 8, i < 2 ? T : T + 4)           \
    X(b1688, "m16n8k8.tf32 m16n8k8.f64 m16n8k16.f64", "B", T + i * 4, G)                           \
    X(a16816_f16, "m16n8k16.f16 m16n8k16.bf16", "A", i < 2 || (i >= 4 && i < 6) ? G : G + 8,       \
      T * 2 + (i & 1) + (i < 4 ? 0 : 8))                                                           \
    X(b16816_f16, "m16n8k16.f16 m16n8k16.bf16", "B", T * 2 + (i & 1) + (i < 2 ? 0 : 8), G)         \
    X(a16816_f64, "m16n8k16.f64", "A", i % 2 == 0 ? G : G + 8, i * 2 - (i % 2 == 0 ? 0 : 2) + T)   \
    X(a16816, "m16n8k16.s8 m16n8k16.e5m2", "A", i < 4 ? G : G + 8, T * 4 + (i & 3))                \
    X(a16832_s4, "m16n8k32.s4", "A", i < 8 ? G : G + 8, T * 8 + (i & 7))                           \
    X(a16832, "m16n8k32.u8 m16n8k32.e4m3", "A", i < 4 || (i >= 8 && i < 12) ? G : G + 8,           \
      T * 4 + (i & 3) + (i < 8 ? 0 : 16))                                                          \
    X(b16832, "m16n8k32.u8 m16n8k32.e4m3", "B", T * 4 + (i & 3) + (i < 4 ? 0 : 16), G)             \
    X(a16864, "m16n8k64.s4", "A", i < 8 || (i >= 16 && i < 24) ? G : G + 8,                        \
      T * 8 + (i & 7) + (i < 16 ? 0 : 32))                                                         \
    X(b16864, "m16n8k64.s4", "B", T * 8 + (i & 7) + (i < 8 ? 0 : 32), G)                           \
    X(a168128, "m16n8k128.b1", "A", i < 32 ? G : G + 8, T * 32 + (i & 31))                         \
    X(a168256, "m16n8k256.b1", "A", i < 32 || (i >= 64 && i < 96) ? G : G + 8,                     \
      T * 32 + (i & 31) + (i < 64 ? 0 : 128))                                                      \
    X(b168256, "m16n8k256.b1", "B", T * 32 + (i & 31) + (i < 32 ? 0 : 128), G)                     \
    X(d168, "m16n8k4.f64 m16n8k8.f16.f16 m16n8k16.f16 m16n8k64.u4", "D", i < 2 ? G : G + 8,        \
      T * 2 + (i & 1))                                                                             \
    X(wgmma_a8, "m64n8k8.tf32", "A", 16 * W + G + i % 2 * 8, T + i / 2 * 4)                        \
    X(wgmma_a16, "m64n8k16.f16", "A", 16 * W + G + i / 2 % 2 * 8, T * 2 + i % 2 + i / 4 * 8)       \
    X(wgmma_a32, "m64n8k32.s8", "A", 16 * W + G + i / 4 % 2 * 8, T * 4 + i % 4 + i / 8 * 16)       \
    X(wgmma_d, "m64n8k8.tf32 m64n40k16.f16.f16 m64n256k32.u8", "D", 16 * W + G + i / 2 % 2 * 8,    \
      T * 2 + i % 2 + i / 4 * 8)                                                                   \
    X(plain, "ldmatrix.x1 ldmatrix.x4 stmatrix.x2 movmatrix", "A", i / 2 * 8 + G, T * 2 + i % 2)   \
    X(trans, "ldmatrix.x4.trans stmatrix.x1.trans movmatrix", "D", i / 2 * 8 + T * 2 + i % 2, G)
/* clang-format on */

#define DEFINE(name, forms, operand, row, col)                                                     \
    static cell name(uint32_t lane, __attribute__((unused)) uint32_t i)                            \
    {                                                                                              \
        return (cell){row, col};                                                                   \
    }
FORMULAS(DEFINE)

static void expect_formula(const char *form, const formula *rule)
{
    const dw_layout *layout = open_layout(form, rule->operand);
    const uint32_t per_register = layout->element_bits < 32 ? 32 / layout->element_bits : 1;
    const dw_layout_entry *at = NULL;
    for (size_t i = 0; (at = dw_layout_entry_at(layout, i)) != NULL; i++) {
        const cell expected = rule->at(at->lane, at->element);
        if (at->row != expected.row || at->col != expected.col) {
            fail_msg("%s %s: lane %u, element %u", form, rule->operand, at->lane, at->element);
        }
        assert_int_equal(at->reg, at->element / per_register);
        assert_int_equal(at->bit, at->element % per_register * layout->element_bits);
        assert_int_equal(at->product, layout->products == 4 ? at->lane % 16 / 4 : 0);
    }
    dw_layout_close(layout);
}

static void fragments_follow_the_isa(void **state)
{
    (void)state;
#define ROW(name, forms, operand, ...) {forms, operand, name},
    static const formula formulas[] = {FORMULAS(ROW)};
    for (size_t i = 0; i < COUNT(formulas); i++) {
        char form[DW_LAYOUT_NAME_SIZE];
        int length = 0;
        for (const char *next = formulas[i].forms; sscanf(next, "%95s%n", form, &length) == 1;
             next += length) {
            expect_formula(form, &formulas[i]);
        }
    }
}

static uint32_t offset_of(const char *form, const char *operand, uint32_t row, uint32_t col)
{
    const dw_layout *layout = open_layout(form, operand);
    const uint32_t offset = dw_layout_holder(layout, 0, row, col)->offset;
    dw_layout_close(layout);
    return offset;
}

/* "Swizzling Modes" lists which chunk each place of a 128-byte line has. */
static void swizzles_follow_the_isa(void **state)
{
    (void)state;
    static const char *const lines[] = {"01234567", "10325476", "23016745", "32107654",
                                        "45670123", "54761032", "67452301", "76543210"};
    static const char *const names[] = {"swizzle.none", "swizzle32", "swizzle64", "swizzle128"};
    for (uint32_t mode = 0; mode < COUNT(names); mode++) {
        const dw_layout *layout = open_layout(names[mode], NULL);
        assert_int_equal(layout->bytes, 128 << mode);
        for (uint32_t place = 0; place < 8U << mode; place++) {
            const dw_layout_entry *at = dw_layout_stored(layout, place * 16 + 15, 7);
            assert_int_equal(at->row * layout->cols + at->col,
                             place / 8 * 8 + (uint32_t)(lines[place / 8][place % 8] - '0'));
        }
        dw_layout_close(layout);
    }
    assert_int_equal(offset_of("swizzle128", "f16", 3, 17), 3 * 128 + 1 * 16 + 2);
}

static void tiles_follow_their_descriptors(void **state)
{
    (void)state;
    assert_int_equal(offset_of("m64n16k16.f16", "B", 9, 10), 256 + 128 + 2 * 16 + 2);
    assert_int_equal(offset_of("m64n16k16.f16", "A.shared", 10, 9), 256 + 128 + 2 * 16 + 2);
    assert_int_equal(offset_of("m64n16k32.s8", "B.swizzle128", 17, 10),
                     1024 + 2 * 128 + 3 * 16 + 1);
    assert_int_equal(offset_of("m64n64k16.f16", "B.swizzle64.trans", 10, 33),
                     1024 + 512 + 2 * 64 + 1 * 16 + 2);
}

static void an_output_takes_its_row_and_column(void **state)
{
    (void)state;
    const dw_layout *a = open_layout("m8n8k4.f16", "A");
    const dw_layout *b = open_layout("m8n8k4.f16", "B");
    const dw_layout *c = open_layout("m8n8k4.f32.f16.f16.f16", "C");
    const dw_layout *d = open_layout("m8n8k4.f16", "D");
    const dw_layout_entry *output = dw_layout_holder(d, 2, 5, 3);
    assert_ptr_equal(dw_layout_input(a, output, 2), dw_layout_held(a, 25, 2));
    assert_ptr_equal(dw_layout_input(b, output, 1), dw_layout_held(b, 11, 1));
    assert_ptr_equal(dw_layout_input(c, output, 9), dw_layout_held(c, 25, 3));
    assert_null(dw_layout_input(a, output, 4));
    dw_layout_close(a);
    dw_layout_close(b);
    dw_layout_close(c);
    dw_layout_close(d);
}

static void what_is_not_there_is_null(void **state)
{
    (void)state;
    const dw_layout *a = open_layout("m64n8k16.f16", "A");
    const dw_layout *b = open_layout("m64n8k16.f16", "B.swizzle128");
    assert_null(dw_layout_held(a, 128, 0));
    assert_null(dw_layout_held(a, 0, 8));
    assert_null(dw_layout_holder(a, 1, 0, 0));
    assert_null(dw_layout_holder(a, 0, 64, 0));
    assert_null(dw_layout_holder(a, 0, 0, 16));
    assert_null(dw_layout_stored(a, 0, 0));
    assert_null(dw_layout_held(b, 0, 0));
    assert_null(dw_layout_stored(b, 32, 0)); /* the next instruction's k */
    assert_null(dw_layout_stored(b, 0, 8));
    assert_null(dw_layout_entry_at(NULL, 0));
    dw_layout_close(a);
    dw_layout_close(b);
    dw_layout_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_is_one_to_one),
        cmocka_unit_test(fragments_follow_the_isa),
        cmocka_unit_test(swizzles_follow_the_isa),
        cmocka_unit_test(tiles_follow_their_descriptors),
        cmocka_unit_test(an_output_takes_its_row_and_column),
        cmocka_unit_test(what_is_not_there_is_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
