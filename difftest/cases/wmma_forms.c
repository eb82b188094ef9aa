#include "wmma_forms.h"

#include "matrix_menu.h"
#include "mma_inputs.h"

enum { LAYOUTS = 4, FRAGMENT_WORDS = 8, MOST_ELEMENTS = 1024, WARP_BITS = 32 * DW_WARP_SIZE };

typedef struct product {
    uint32_t m, n, k;
    dw_element d, factor, c;
    const char *modifier;
} product;

#define FORM(m, n, k, d, factor, c, modifier)                                                      \
    {m, n, k, DW_ELEMENT_##d, DW_ELEMENT_##factor, DW_ELEMENT_##c, DW_MMA_SPELL_##modifier},
#define INTEGERS(m, n, k, type)                                                                    \
    FORM(m, n, k, S32, type, S32, PLAIN) FORM(m, n, k, S32, type, S32, SATFINITE)
/* clang-format off */
#define OF_K16(m, n) \
    FORM(m, n, 16, F16, F16, F16, PLAIN) FORM(m, n, 16, F32, F16, F32, PLAIN) \
    FORM(m, n, 16, F16, F16, F32, PLAIN) FORM(m, n, 16, F32, F16, F16, PLAIN) \
    FORM(m, n, 16, F32, BF16, F32, PLAIN) INTEGERS(m, n, 16, S8) INTEGERS(m, n, 16, U8)
static const product products[] = {
    OF_K16(16, 16) OF_K16(8, 32) OF_K16(32, 8)
    FORM(16, 16, 8, F32, TF32, F32, PLAIN)
    FORM(8, 8, 4, F64, F64, F64, PLAIN) FORM(8, 8, 4, F64, F64, F64, RZ)
    FORM(8, 8, 4, F64, F64, F64, RM) FORM(8, 8, 4, F64, F64, F64, RP)
    INTEGERS(8, 8, 32, S4) INTEGERS(8, 8, 32, U4)
    FORM(8, 8, 128, S32, B1, S32, XOR) FORM(8, 8, 128, S32, B1, S32, AND)
};
/* clang-format on */

/* One of a product's matrices, as it lies in memory. */
typedef struct matrix {
    char name;
    dw_element type;
    uint32_t rows, columns;
    bool by_columns;
} matrix;

static matrix matrix_of(const product *form, char name, bool by_columns)
{
    const bool is_factor = name == 'a' || name == 'b';
    const dw_element type = is_factor ? form->factor : name == 'c' ? form->c : form->d;
    return (matrix){name, type, name == 'b' ? form->k : form->m, name == 'a' ? form->k : form->n,
                    mma_element_bits(type) < 8 ? name == 'b' : by_columns};
}

/* For each lane. */
static uint32_t memory_words(const matrix *of)
{
    return of->rows * of->columns * mma_element_bits(of->type) / WARP_BITS;
}

static uint32_t fragment_words(const matrix *of)
{
    return of->type == DW_ELEMENT_F16 && of->name < 'c' ? FRAGMENT_WORDS : memory_words(of);
}

static const char *fragment(const matrix_menu *menu, const matrix *of, uint32_t first)
{
    return menu_list(menu, of->type, first, fragment_words(of));
}

static const char *layout(const matrix *of)
{
    return of->by_columns ? ".col" : ".row";
}

static void write_opcode(matrix_menu *menu, const product *form, const matrix *of,
                         const char *space)
{
    menu_write(menu, "wmma.%s.%c.sync.aligned%s.m%un%uk%u%s%s ", of->name == 'd' ? "store" : "load",
               of->name, layout(of), form->m, form->n, form->k, space, menu_type(of->type));
}

/* Strides come as a register, as a constant, and not at all. */
static void write_accesses(matrix_menu *menu, const product *form, const matrix *of)
{
    static const char *const spaces[] = {".global", ".shared", ""};
    static const char *const addresses[] = {"[%global]", "[%shared]", "[%generic+32]"};
    const uint32_t stride =
        (of->by_columns ? of->rows : of->columns) + 128 / mma_element_bits(of->type);
    const char *strides[] = {", %t", case_text(menu->test, ", %u", stride), ""};
    const char *registers = fragment(menu, of, 0);
    for (size_t i = 0; i < CASE_LENGTH(spaces); i++) {
        menu_next_piece(menu);
        menu_write(menu, "mov.u32 %%t, %u; ", stride);
        write_opcode(menu, form, of, spaces[i]);
        menu_write(menu, "%s, %s%s;\n", of->name == 'd' ? addresses[i] : registers,
                   of->name == 'd' ? registers : addresses[i], strides[i]);
        menu_keep_result(menu, of->type);
    }
}

static bool is_first_with(const product *form, const matrix *of)
{
    for (const product *earlier = products; earlier < form; earlier++) {
        if (earlier->m == form->m && earlier->k == form->k &&
            matrix_of(earlier, of->name, false).type == of->type) {
            return false;
        }
    }
    return true;
}

void wmma_run_fragments(case_context *test)
{
    matrix_menu menu = menu_begin(test);
    for (const product *form = products; form < products + CASE_LENGTH(products); form++) {
        for (uint32_t i = 0; i < 4 * 2; i++) {
            const matrix of = matrix_of(form, "abcd"[i / 2], i % 2 != 0);
            if (is_first_with(form, &of) && of.by_columns == (i % 2 != 0)) {
                write_accesses(&menu, form, &of);
            }
        }
    }
    menu_run(&menu, DW_WARP_SIZE, 1);
}

static matrix input_of(const product *form, size_t index, uint32_t layouts)
{
    return matrix_of(form, "abc"[index], ((index < 2 ? layouts >> index : layouts) & 1) != 0);
}

static void write_product(matrix_menu *menu, const product *form, uint32_t layouts)
{
    matrix inputs[3];
    const char *registers[3];
    uint32_t offset = 0;
    menu_next_piece(menu);
    for (uint32_t i = 0; i < 3; i++) {
        inputs[i] = input_of(form, i, layouts);
        registers[i] = fragment(menu, &inputs[i], (i + 1) * FRAGMENT_WORDS);
        write_opcode(menu, form, &inputs[i], ".global");
        menu_write(menu, "%s, [%%global+%u];\n", registers[i], offset);
        offset += memory_words(&inputs[i]) * WARP_BITS / 8;
        /* A repeat that is spoilt shows whether it is used. */
        for (uint32_t word = memory_words(&inputs[i]); word < fragment_words(&inputs[i]); word++) {
            menu_write(menu, "mov.b32 %%r%u, %%row;\n", (i + 1) * FRAGMENT_WORDS + word);
        }
    }
    const matrix d = matrix_of(form, 'd', false);
    const char *factor = form->factor == DW_ELEMENT_F16 ? "" : menu_type(form->factor);
    menu_write(menu, "wmma.mma%s.sync.aligned%s%s.m%un%uk%u%s%s%s%s %s, %s, %s, %s;\n",
               form->modifier, layout(&inputs[0]), layout(&inputs[1]), form->m, form->n, form->k,
               menu_type(form->d), factor, factor, menu_type(form->c), fragment(menu, &d, 0),
               registers[0], registers[1], registers[2]);
    menu_keep_result(menu, form->d);
}

/* `elements` has B by columns, and the others by rows. Returns the end of what it wrote. */
static uint32_t *put_matrix(uint32_t *to, const matrix *of, const uint32_t *elements)
{
    const size_t width = of->type == DW_ELEMENT_F64 ? 2 : 1;
    uint32_t ordered[MOST_ELEMENTS];
    for (size_t i = 0; i < (size_t)of->rows * of->columns * width; i++) {
        const size_t row = of->by_columns ? i / width % of->rows : i / width / of->columns;
        const size_t column = of->by_columns ? i / width / of->rows : i / width % of->columns;
        const size_t from = of->name == 'b' ? column * of->rows + row : row * of->columns + column;
        ordered[i] = elements[from * width + i % width];
    }
    for (uint32_t word = 0; word < memory_words(of) * DW_WARP_SIZE; word++) {
        *to++ = mma_packed(of->type, ordered, word);
    }
    return to;
}

/* A warp's inputs are A, B and C, one after another. */
static void run_product(const matrix_menu *menu, const product *form, uint32_t outputs)
{
    const uint32_t warps = MMA_FAMILIES * LAYOUTS + outputs / (form->m * form->n);
    case_launch launch = case_shape(NULL, warps, DW_WARP_SIZE, 0, FRAGMENT_WORDS);
    for (size_t i = 0; i < 3; i++) {
        const matrix input = input_of(form, i, 0);
        launch.input_words += memory_words(&input);
    }
    uint32_t *to = case_words(menu->test, (size_t)warps * DW_WARP_SIZE * launch.input_words);
    launch.inputs = to;
    launch.variant = (uint32_t)(form - products) * LAYOUTS;
    for (uint32_t warp = 0; warp < warps; warp++) {
        uint32_t drawn[3][MOST_ELEMENTS];
        mma_draw(menu->test,
                 &(mma_matrices){form->factor, form->factor, form->c, form->m, form->n, form->k,
                                 drawn[0], drawn[1], drawn[2]},
                 warp);
        for (size_t i = 0; i < 3; i++) {
            const matrix input = input_of(form, i, warp / MMA_FAMILIES % LAYOUTS);
            to = put_matrix(to, &input, drawn[i]);
        }
    }
    case_run_ptx(menu->test,
                 case_text(menu->test, "m%un%uk%u%s%s%s%s", form->m, form->n, form->k,
                           menu_type(form->d), menu_type(form->factor), menu_type(form->c),
                           form->modifier),
                 menu->text, &launch);
}

void wmma_run_products(case_context *test, uint32_t outputs)
{
    matrix_menu menu = menu_begin_with(
        test, "mov.u32 %t, %ctaid.x; bfe.u32 %t, %t, 4, 2; add.u32 %piece, %variant, %t;\n"
              "ld.param.u32 %t, [input_words]; mul.lo.u32 %t, %t, %thread;\n"
              "mad.wide.s32 %global, %t, -4, %in; mov.b64 %d2, 0; mov.b64 %d3, 0;\n");
    for (uint32_t i = 0; i < FRAGMENT_WORDS; i++) {
        menu_write(&menu, "mov.b32 %%r%u, 0;\n", i);
    }
    for (uint32_t i = 0; i < CASE_LENGTH(products) * LAYOUTS; i++) {
        write_product(&menu, &products[i / LAYOUTS], i % LAYOUTS);
    }
    menu_end_pieces(&menu);
    menu_write(&menu, "}\n");
    for (size_t i = 0; i < CASE_LENGTH(products); i++) {
        run_product(&menu, &products[i], outputs);
    }
}
