#include "matrix_menu.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_TEXT = 1 << 18,
    MEMORY_WORDS = 12,
    INPUT_REGISTERS = 32,
    OUTPUT_REGISTERS = 8,
    INPUT_WORDS = MEMORY_WORDS + INPUT_REGISTERS
};

void menu_write(matrix_menu *menu, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t room = MOST_TEXT - menu->length;
    const size_t length = (size_t)vsnprintf(menu->text + menu->length, room, format, arguments);
    va_end(arguments);
    if (length >= room) {
        case_fail(menu->test, "the kernel", "its text is too long");
        return;
    }
    menu->length += length;
}

matrix_menu menu_begin_with(case_context *test, const char *prologue)
{
    matrix_menu menu = {test, (char *)case_words(test, MOST_TEXT / sizeof(uint32_t)), 0, 0};
    menu_write(&menu, "%s%s",
               CASE_PTX_HEADER CASE_PTX_ENTRY
               "{\n" CASE_PTX_ROWS ".reg .b32 %r<32>, %piece, %thread, %shared, %t;\n"
               ".reg .b64 %d<16>, %global, %generic, %at; .reg .pred %p;\n"
               "mov.u32 %thread, %tid.x;\n",
               prologue);
    return menu;
}

void menu_next_piece(matrix_menu *menu)
{
    menu_write(menu, "%spiece%u: setp.ne.u32 %%p, %%piece, %u; @%%p bra.uni piece%u;\n",
               menu->pieces > 0 ? "bra.uni end;\n" : "", menu->pieces, menu->pieces,
               menu->pieces + 1);
    menu->pieces++;
}

void menu_end_pieces(matrix_menu *menu)
{
    menu_write(menu,
               "piece%u: end: st.global.v4.b32 [%%out], {%%r0, %%r1, %%r2, %%r3};\n"
               "st.global.v4.b32 [%%out+16], {%%r4, %%r5, %%r6, %%r7};\n",
               menu->pieces);
}

const char *menu_list(const matrix_menu *menu, dw_element type, uint32_t first, uint32_t words)
{
    const uint32_t width = type == DW_ELEMENT_F64 ? 2 : 1;
    const char *list = "";
    for (uint32_t word = first; word < first + words; word += width) {
        list = case_text(menu->test, "%s%s%%%c%u", list, word > first ? ", " : "",
                         width == 2 ? 'd' : 'r', word / width);
    }
    return case_text(menu->test, "{%s}", list);
}

void menu_keep_result(matrix_menu *menu, dw_element type)
{
    for (uint32_t i = 0; type == DW_ELEMENT_F64 && i < OUTPUT_REGISTERS / 2; i++) {
        menu_write(menu, "mov.b64 {%%r%u, %%r%u}, %%d%u;\n", 2 * i, 2 * i + 1, i);
    }
}

const char *menu_type(dw_element type)
{
#define SPELLING(type) [DW_ELEMENT_##type] = DW_MMA_SPELL_##type
    static const char *const spellings[] = {
        SPELLING(F16), SPELLING(BF16), SPELLING(TF32), SPELLING(E4M3), SPELLING(E5M2),
        SPELLING(S8),  SPELLING(U8),   SPELLING(S4),   SPELLING(U4),   SPELLING(B1),
        SPELLING(F32), SPELLING(S32),  SPELLING(F64)};
    return spellings[type];
}

matrix_menu menu_begin(case_context *test)
{
    matrix_menu menu = menu_begin_with(
        test, ".shared .align 128 .b8 tile[6144]; .reg .b32 %own, %m<4>;\n"
              "mov.u32 %t, %ctaid.x; rem.u32 %piece, %t, %variant;\n"
              "mov.u32 %shared, tile; cvta.shared.u64 %generic, tile;\n"
              "sub.u32 %t, %row, %thread; mad.wide.u32 %global, %t, 48, %scratch;\n"
              "mad.wide.u32 %at, %thread, 48, %global; mad.lo.u32 %own, %thread, 48, %shared;\n");
    for (uint32_t at = 0; at < MEMORY_WORDS * 4; at += 16) {
        const char *four = menu_list(&menu, DW_ELEMENT_S32, 0, 4);
        menu_write(&menu, "ld.global.v4.b32 %s, [%%in+%u];\n", four, at);
        menu_write(&menu, "st.global.v4.b32 [%%at+%u], %s; st.shared.v4.b32 [%%own+%u], %s;\n", at,
                   four, at, four);
    }
    for (uint32_t word = 0; word < INPUT_REGISTERS; word += 2) {
        menu_write(&menu, "ld.global.b64 %%d%u, [%%in+%u]; mov.b64 {%%r%u, %%r%u}, %%d%u;\n",
                   word / 2, (MEMORY_WORDS + word) * 4, word, word + 1, word / 2);
    }
    menu_write(&menu, "fence.proxy.async; bar.sync 0;\n");
    return menu;
}

static void end_menu(matrix_menu *menu)
{
    menu_end_pieces(menu);
    menu_write(menu, "bar.sync 0;\n");
    for (uint32_t at = 0; at < 2 * MEMORY_WORDS * 4; at += 16) {
        menu_write(menu, "ld.%s+%u];\n",
                   at < MEMORY_WORDS * 4 ? "global.v4.b32 {%m0, %m1, %m2, %m3}, [%at"
                                         : "shared.v4.b32 {%m0, %m1, %m2, %m3}, [%own",
                   at % (MEMORY_WORDS * 4));
        menu_write(menu, "st.global.v4.b32 [%%out+%u], {%%m0, %%m1, %%m2, %%m3};\n",
                   OUTPUT_REGISTERS * 4 + at);
    }
    menu_write(menu, "}\n");
}

void menu_run(matrix_menu *menu, uint32_t threads, uint32_t rounds)
{
    end_menu(menu);
    const uint32_t rows = menu->pieces * rounds * threads;
    uint32_t *inputs = case_words(menu->test, (size_t)rows * INPUT_WORDS);
    for (size_t i = 0; i < (size_t)rows * INPUT_WORDS; i++) {
        inputs[i] = (case_random(menu->test) & 0x81BF83BFU) | 0x3C003C00U;
    }
    case_launch launch = case_shape(NULL, menu->pieces * rounds, threads, INPUT_WORDS,
                                    OUTPUT_REGISTERS + 2 * MEMORY_WORDS);
    launch.inputs = inputs;
    launch.scratch_words = rows * MEMORY_WORDS;
    launch.variant = menu->pieces;
    case_run_ptx(menu->test, "a form in each CTA", menu->text, &launch);
}
