/* Writes the PTX that tries a list of patterns. */
#include <string.h>

#include "scalar_forms.h"

enum { MOST_TEXT = 1 << 19 };

typedef struct writer {
    case_context *test;
    scalar_kernel *kernel;
    const char *pattern;
    char *text;
    size_t length;
} writer;

typedef struct operand_type {
    const char *name;
    scalar_class kind;
    uint32_t bits; /* of its register */
} operand_type;

static const operand_type types[] = {
    {"u8", SCALAR_I16, 16},     {"s8", SCALAR_I16, 16},      {"b16", SCALAR_I16, 16},
    {"u16", SCALAR_I16, 16},    {"s16", SCALAR_I16, 16},     {"b32", SCALAR_I32, 32},
    {"u32", SCALAR_I32, 32},    {"s32", SCALAR_I32, 32},     {"b64", SCALAR_I64, 64},
    {"u64", SCALAR_I64, 64},    {"s64", SCALAR_I64, 64},     {"u16x2", SCALAR_I32, 32},
    {"s16x2", SCALAR_I32, 32},  {"f16", SCALAR_F16, 16},     {"f16x2", SCALAR_F16, 32},
    {"bf16", SCALAR_BF16, 16},  {"bf16x2", SCALAR_BF16, 32}, {"tf32", SCALAR_F32, 32},
    {"f32", SCALAR_F32, 32},    {"f64", SCALAR_F64, 64},     {"e4m3x2", SCALAR_I16, 16},
    {"e5m2x2", SCALAR_I16, 16},
};

static void put(writer *out, const char *text)
{
    const size_t length = strlen(text);
    if (out->length + length >= MOST_TEXT) {
        case_fail(out->test, "a list of patterns", "the kernel is too long");
        return;
    }
    memcpy(out->text + out->length, text, length);
    out->length += length;
}

#define PUT(out, ...) put(out, case_text((out)->test, __VA_ARGS__))

/* The first or the last type of the instruction that `statement` starts with. */
static const operand_type *type_in(const char *statement, bool first)
{
    const operand_type *found = NULL;
    const char *end = strchr(statement, ' ');
    for (const char *word = statement; word < end; word += strcspn(word, ". ") + 1) {
        for (size_t i = 0; i < CASE_LENGTH(types) && !(first && found != NULL); i++) {
            const size_t length = strlen(types[i].name);
            if (strcspn(word, ". ") == length && strncmp(word, types[i].name, length) == 0) {
                found = &types[i];
            }
        }
    }
    return found;
}

static void put_source(writer *out, scalar_class kind, uint32_t bits, int32_t source)
{
    PUT(out, "%%in%u_%d", bits, (int32_t)kind * SCALAR_SOURCES + source);
}

/* Returns the letter of the result that it is, or 0. */
static char put_operand(writer *out, const char *statement, char letter)
{
    if (strchr("abcdABCD", letter) != NULL) {
        const operand_type *type = type_in(statement, letter < 'a');
        const int32_t source = letter - (letter < 'a' ? 'A' : 'a');
        if (source < SCALAR_SOURCES) {
            put_source(out, type->kind, type->bits, source);
            return 0;
        }
        letter = "hd_x"[type->bits / 16 - 1];
    }
    switch (letter) {
    case 'n':
    case 'm': put_source(out, SCALAR_COUNT, 32, letter == 'm'); return 0;
    case 'y': put_source(out, SCALAR_I32, 32, 2); return 0;
    case 'z': put_source(out, SCALAR_I64, 64, 2); return 0;
    case 't': put(out, "%t"); return 0;
    default: PUT(out, "%%%c", letter); return letter;
    }
}

/* Stores are what a translated kernel is slow to compile, so four words go in each. */
static void put_word(writer *out, const char *instruction, const char *sources)
{
    scalar_kernel *kernel = out->kernel;
    if (kernel->words == SCALAR_MOST_WORDS) {
        case_fail(out->test, "a list of patterns", "the kernel has too many results");
        return;
    }
    PUT(out, "%s %%o%u, %s;\n", instruction, kernel->words % 4, sources);
    kernel->patterns[kernel->words++] = out->pattern;
    if (kernel->words % 4 == 0) {
        PUT(out, "st.global.v4.b32 [%%out+%u], {%%o0, %%o1, %%o2, %%o3};\n",
            4 * (kernel->words - 4));
    }
}

static void put_result(writer *out, char letter)
{
    if (letter == 'p' || letter == 'q') {
        put_word(out, "selp.b32", letter == 'p' ? "1, 0, %p" : "1, 0, %q");
    } else if (letter == 'h') {
        put_word(out, "cvt.u32.u16", "%h");
    } else if (letter == 'x') {
        put_word(out, "cvt.u32.u64", "%x");
        put(out, "shr.u64 %x, %x, 32;\n");
        put_word(out, "cvt.u32.u64", "%x");
    } else {
        put_word(out, "mov.b32", letter == 'd' ? "%d" : "%w");
    }
}

static void put_form(writer *out, const char *form)
{
    char results[8] = "";
    const char *statement = form;
    for (const char *at = form; *at != '\0'; at++) {
        statement = *at == ';' ? at + 2 : statement;
        if (*at != '$') {
            put(out, (const char[]){*at, '\0'});
            continue;
        }
        const char result = put_operand(out, statement, *++at);
        if (strchr(results, result) == NULL) {
            results[strlen(results)] = result;
        }
    }
    put(out, ";\n");
    for (const char *result = results; *result != '\0'; result++) {
        put_result(out, *result);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each pair of braces */
static void put_forms(writer *out, const char *pattern)
{
    const char *open = strchr(pattern, '{');
    if (open == NULL) {
        put_form(out, pattern);
        return;
    }
    const char *close = strchr(open, '}');
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1) {
        put_forms(out, case_text(out->test, "%.*s%.*s%s", (int)(open - pattern), pattern,
                                 (int)strcspn(choice, ",}"), choice, close + 1));
    }
}

static void put_prologue(writer *out)
{
    put(out, CASE_PTX_HEADER CASE_PTX_ENTRY
        "{\n" CASE_PTX_ROWS ".reg .pred %p, %q, %t; .reg .b16 %h, %in16_<99>;\n"
        ".reg .b32 %d, %w, %o<4>, %in32_<99>; .reg .b64 %x, %in64_<99>;\n");
    for (int32_t i = 0; i < SCALAR_INPUT_WORDS / 2; i++) {
        PUT(out,
            "ld.global.b64 %%in64_%d, [%%in+%d]; cvt.u32.u64 %%in32_%d, %%in64_%d; "
            "cvt.u16.u64 %%in16_%d, %%in64_%d;\n",
            i, 8 * i, i, i, i, i);
    }
    PUT(out, "setp.lt.s32 %%t, %%in32_%d, 0;\n", SCALAR_I32 * SCALAR_SOURCES + 2);
}

const scalar_kernel *scalar_generate(case_context *test, const char *const *patterns)
{
    scalar_kernel *kernel = (scalar_kernel *)case_words(test, sizeof *kernel / 4);
    writer out = {test, kernel, NULL, (char *)case_words(test, MOST_TEXT / 4), 0};
    put_prologue(&out);
    for (; *patterns != NULL; patterns++) {
        out.pattern = *patterns;
        put_forms(&out, *patterns);
    }
    out.pattern = NULL;
    while (kernel->words % 4 != 0) {
        put_word(&out, "mov.b32", "0");
    }
    put(&out, "ret;\n}\n");
    kernel->text = out.text;
    return kernel;
}
