/* Each family spells its forms, and the reader of names turns that into words. */
#include "tensor/lookup/catalog.h"

#include "tensor/wgmma.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NAME(form, ...) dw_append((form)->name, sizeof(form)->name, __VA_ARGS__)

enum {
    WGMMA_TYPES = DW_WGMMA_S32_B1_AND_POPC - DW_WGMMA_F16_F16 + 1,
    MOST_WGMMA = 2 * WGMMA_TYPES * DW_WGMMA_MOST_N / DW_MMA_N,
    MOST_OTHERS = 32
};

/* Filled once, on first use. */
static dw_listed_form forms[DW_MMA_FORM_COUNT + MOST_WGMMA + MOST_OTHERS];
static size_t form_count;

void dw_append(char *text, size_t size, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

/* Leaves out what a name implies: row.col, B's type if it is A's, and the widest accumulators. */
static void name_product(dw_listed_form *form, const char *modifier)
{
    const dw_form_words *words = &form->words;
    const char *a = words->types[DW_MMA_A];
    const char *b = words->types[DW_MMA_B];
    const char *c = words->types[DW_MMA_C];
    const char *d = words->types[DW_MMA_D];
    NAME(form, "m%un%uk%u", words->m, words->n, words->k);
    if (words->layout_count != 0 && (words->by_columns[0] || !words->by_columns[1])) {
        NAME(form, ".%s.%s", words->by_columns[0] ? "col" : "row",
             words->by_columns[1] ? "col" : "row");
    }
    if (strcmp(c, d) != 0) {
        NAME(form, ".%s.%s.%s.%s", d, a, b, c);
    } else if (strcmp(d, "f16") == 0) {
        NAME(form, ".%s.%s.%s", d, a, b);
    } else if (strcmp(a, b) != 0) {
        NAME(form, ".%s.%s", a, b);
    } else {
        NAME(form, ".%s", a);
    }
    NAME(form, "%s", modifier);
}

__attribute__((format(printf, 1, 2))) static dw_listed_form *add(const char *spelling, ...)
{
    dw_listed_form *form = &forms[form_count++];
    va_list arguments;
    va_start(arguments, spelling);
    vsnprintf(form->spelling, sizeof form->spelling, spelling, arguments);
    va_end(arguments);
    form->words = dw_read_qualifiers(form->spelling);
    return form;
}

static void add_mma(void)
{
#define MODIFIER(name, m, k, layouts, d, a, b, c, modifier, sm) DW_MMA_SPELL_##modifier,
    static const char *const modifiers[] = {DW_MMA_FORMS(MODIFIER)};
    for (size_t i = 0; i < DW_MMA_FORM_COUNT; i++) {
        const dw_mma_info *info = dw_mma_describe((dw_mma_form)i);
        if (info->modifier != DW_MMA_TWICE) {
            dw_listed_form *form = add("mma.sync.aligned%s", info->spelling);
            form->mma = info;
            name_product(form, modifiers[i]);
        }
    }
}

static void add_wgmma_shapes(dw_wgmma_form types, const char *modifier)
{
    const dw_wgmma_info *info = dw_wgmma_describe(types);
    for (uint32_t n = DW_MMA_N; n <= DW_WGMMA_MOST_N; n += DW_MMA_N) {
        if (DW_WGMMA_HAS_N(types, n)) {
            dw_listed_form *form =
                add("wgmma.mma_async.sync.aligned.m%dn%uk%u.%s.%s.%s%s", DW_WGMMA_M, n,
                    dw_wgmma_k(types), dw_elements[info->d].name, dw_elements[info->a].name,
                    dw_elements[info->b].name, modifier);
            dw_form_words *words = &form->words;
            memcpy(words->types[words->type_count++], words->types[DW_MMA_D], DW_WORD_SIZE);
            name_product(form, modifier);
        }
    }
}

static void add_wgmma(void)
{
    for (dw_wgmma_form types = DW_WGMMA_F16_F16; DW_WGMMA_IS_FORM(types); types++) {
        add_wgmma_shapes(types, types == DW_WGMMA_S32_B1_AND_POPC ? DW_MMA_SPELL_AND : "");
        if ((DW_WGMMA_MODIFIERS(types) & DW_WGMMA_SATFINITE) != 0) {
            add_wgmma_shapes(types, DW_MMA_SPELL_SATFINITE);
        }
    }
}

static void add_moves(const char *opcode, const char *trans)
{
    for (uint32_t matrices = 1; matrices <= 4; matrices *= 2) {
        dw_listed_form *form =
            add("%s.sync.aligned.m8n8.x%u%s.shared.b16", opcode, matrices, trans);
        NAME(form, "%s.x%u%s", opcode, matrices, trans);
    }
}

static void add_swizzles(void)
{
    for (dw_swizzle each = DW_SWIZZLE_NONE; each <= DW_SWIZZLE_128; each++) {
        dw_listed_form *form = each == DW_SWIZZLE_NONE ? add("swizzle.none")
                                                       : add("swizzle%u", dw_swizzle_width(each));
        form->words.family = DW_LAYOUT_SWIZZLE;
        memcpy(form->name, form->spelling, sizeof form->name);
    }
}

static void add_all(void)
{
    add_mma();
    add_wgmma();
    add_moves("ldmatrix", "");
    add_moves("ldmatrix", ".trans");
    add_moves("stmatrix", "");
    add_moves("stmatrix", ".trans");
    dw_listed_form *movmatrix = add("movmatrix.sync.aligned.m8n8.trans.b16");
    NAME(movmatrix, "movmatrix");
    add_swizzles();
}

const dw_listed_form *dw_listed_form_at(size_t index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_all);
    return index < form_count ? &forms[index] : NULL;
}

bool dw_layout_form_name(size_t index, char name[DW_LAYOUT_NAME_SIZE])
{
    const dw_listed_form *form = dw_listed_form_at(index);
    snprintf(name, DW_LAYOUT_NAME_SIZE, "%s", form != NULL ? form->name : "");
    return form != NULL;
}
