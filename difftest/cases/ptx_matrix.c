/* ldmatrix, stmatrix, movmatrix, mma and wgmma in PTX: that each spelling means the right form.
 * Other cases go into their arithmetic. */
#include "matrix_menu.h"

static void write_moves(matrix_menu *menu)
{
    for (uint32_t form = 0; form < 3 * 2 * 2; form++) {
        const uint32_t count = 1U << form % 3;
        const bool generic = form / 6 != 0;
        const char *modifiers =
            case_text(menu->test, ".sync.aligned.x%u%s.m8n8%s.b16", count,
                      form / 3 % 2 != 0 ? ".trans" : "", generic ? "" : ".shared");
        const char *row = generic ? "[%d15+16]" : "[%own+16]";
        menu_next_piece(menu);
        menu_write(menu, "mad.wide.u32 %%d15, %%thread, 48, %%generic;\n");
        menu_write(menu, "ldmatrix%s %s, %s; bar.warp.sync -1;\n", modifiers,
                   menu_list(menu, DW_ELEMENT_F16, 0, count), row);
        menu_write(menu, "stmatrix%s %s, %s;\n", modifiers, row,
                   menu_list(menu, DW_ELEMENT_F16, 8, count));
        menu_write(menu, "movmatrix.sync.aligned.m8n8.trans.b16 %%r7, %%r7;\n");
    }
}

typedef struct mma_spelling {
    const char *modifiers;
    uint32_t m, k;
    dw_element d, a, c;
} mma_spelling;

#define SPELLING(name, m, k, layouts, d, a, b, c, modifier, sm)                                    \
    {DW_MMA_SPELLING(m, k, layouts, d, a, b, c, modifier),                                         \
     m,                                                                                            \
     k,                                                                                            \
     DW_ELEMENT_##d,                                                                               \
     DW_ELEMENT_##a,                                                                               \
     DW_ELEMENT_##c},
static const mma_spelling mma_spellings[] = {DW_MMA_FORMS(SPELLING)};

static const char *mma_operand(const matrix_menu *menu, const mma_spelling *form, dw_element type,
                               uint32_t first, uint32_t cells)
{
    return menu_list(menu, type, first, DW_MMA_WORDS(form->m, form->a, cells, type));
}

CASE_BULK(ptx_mma_spellings, 4, 1)
{
    matrix_menu menu = menu_begin(test);
    write_moves(&menu);
    for (size_t i = 0; i < CASE_LENGTH(mma_spellings); i++) {
        const mma_spelling *form = &mma_spellings[i];
        menu_next_piece(&menu);
        menu_write(&menu, "mma.sync.aligned%s %s, %s, %s, %s;\n", form->modifiers,
                   mma_operand(&menu, form, form->d, 0, form->m * 8),
                   mma_operand(&menu, form, form->a, 16, form->m * form->k),
                   mma_operand(&menu, form, form->a, 8, form->k * 8),
                   mma_operand(&menu, form, form->c, 0, form->m * 8));
        menu_keep_result(&menu, form->d);
    }
    menu_run(&menu, DW_WARP_SIZE, 1);
}

typedef struct wgmma_spelling {
    const char *modifiers;
    uint32_t scales; /* immediates that it has for A and for B: a sign, and then a transposition */
} wgmma_spelling;

/* Each has eight accumulators. */
static const wgmma_spelling wgmma_spellings[] = {
    {"m64n32k16.f16.f16.f16", 2},         {"m64n16k16.f32.f16.f16", 2},
    {"m64n16k16.f32.bf16.bf16", 2},       {"m64n16k8.f32.tf32.tf32", 1},
    {"m64n32k32.f16.e4m3.e4m3", 1},       {"m64n32k32.f16.e4m3.e5m2", 1},
    {"m64n32k32.f16.e5m2.e4m3", 1},       {"m64n32k32.f16.e5m2.e5m2", 1},
    {"m64n16k32.f32.e4m3.e4m3", 1},       {"m64n16k32.f32.e4m3.e5m2", 1},
    {"m64n16k32.f32.e5m2.e4m3", 1},       {"m64n16k32.f32.e5m2.e5m2", 1},
    {"m64n16k32.s32.s8.s8", 0},           {"m64n16k32.s32.s8.u8", 0},
    {"m64n16k32.s32.u8.s8", 0},           {"m64n16k32.s32.u8.u8", 0},
    {"m64n16k32.satfinite.s32.u8.u8", 0}, {"m64n16k32.s32.s8.s8.satfinite", 0},
    {"m64n16k256.s32.b1.b1.and.popc", 0}};

/* Bit i of `way` turns the i-th immediate on. */
static void write_wgmma(matrix_menu *menu, const wgmma_spelling *form, bool a_in_registers,
                        uint32_t way, const char *scale_d)
{
    menu_write(menu, "wgmma.mma_async.sync.aligned.%s %s, %s, %%d15, %s", form->modifiers,
               menu_list(menu, DW_ELEMENT_S32, 0, 8),
               a_in_registers ? menu_list(menu, DW_ELEMENT_S32, 8, 4) : "%d14", scale_d);
    for (uint32_t i = 0; i < 2 * form->scales; i++) {
        const bool on = (way >> i & 1) != 0;
        if (i != 2 || !a_in_registers) {
            menu_write(menu, ", %d", i < 2 ? (on ? -1 : 1) : (int)on);
        }
    }
    menu_write(menu, ";\n");
}

CASE_BULK(ptx_wgmma_spellings, 4, 1)
{
    matrix_menu menu = menu_begin(test);
    menu_write(&menu, "shr.u32 %%t, %%shared, 4; cvt.u64.u32 %%d14, %%t;\n"
                      "or.b64 %%d14, %%d14, 0x1000080000; add.u64 %%d15, %%d14, 192;\n"
                      ".reg .pred %%adds; setp.ne.u32 %%adds, %%variant, 0;\n");
    for (uint32_t i = 0; i < 2 * CASE_LENGTH(wgmma_spellings); i++) {
        const wgmma_spelling *form = &wgmma_spellings[i / 2];
        menu_next_piece(&menu);
        /* Near enough to overflow for .satfinite to matter. */
        menu_write(&menu, "%swgmma.fence.sync.aligned;\n",
                   form->scales == 0 ? "or.b32 %r0, %r0, 0x7FFFC000;\n" : "");
        write_wgmma(&menu, form, i % 2 != 0, 5, i % 6 == 0 ? "0" : "%adds");
        write_wgmma(&menu, form, i % 2 != 0, i % 2 != 0 ? 11 : 10, "1");
        menu_write(&menu, "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n");
    }
    menu_run(&menu, DW_WARPGROUP_SIZE, 1);
}
