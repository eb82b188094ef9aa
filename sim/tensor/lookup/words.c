#include "tensor/lookup/words.h"

#include "tensor/element.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS "._- "
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { RUN_SIZE = 256 }; /* far more than any opcode */

typedef struct keyword {
    const char *word;
    dw_layout_family family;
    uint32_t flag;
    uint32_t matrices;
} keyword;

/* Those with only a word change no layout. */
/* clang-format off */
static const keyword keywords[] = {
    {"mma", .family = DW_LAYOUT_MMA}, {"wgmma", .family = DW_LAYOUT_WGMMA},
    {"ldmatrix", .family = DW_LAYOUT_LDMATRIX}, {"stmatrix", .family = DW_LAYOUT_STMATRIX},
    {"movmatrix", .family = DW_LAYOUT_MOVMATRIX}, {"swizzle", .family = DW_LAYOUT_SWIZZLE},
    {"trans", .flag = DW_SAYS_TRANS}, {"satfinite", .flag = DW_SAYS_SATFINITE},
    {"and", .flag = DW_SAYS_AND}, {"xor", .flag = DW_SAYS_XOR},
    {"rz", .flag = DW_SAYS_RZ}, {"rm", .flag = DW_SAYS_RM}, {"rp", .flag = DW_SAYS_RP},
    {"shared", .flag = DW_SAYS_SHARED}, {"shared::cta", .flag = DW_SAYS_SHARED},
    {"x1", .matrices = 1}, {"x2", .matrices = 2}, {"x4", .matrices = 4},
    {.word = "sync"}, {.word = "aligned"}, {.word = "async"}, {.word = "popc"}, {.word = "rn"},
    {.word = "dw"}, {.word = "cu"}, {.word = "tensor"}, {.word = "map"}};
/* clang-format on */

static bool take_keyword(dw_form_words *words, const char *word)
{
    for (const keyword *each = keywords; each < keywords + COUNT(keywords); each++) {
        if (strcmp(word, each->word) == 0 && (each->matrices == 0 || words->matrices == 0)) {
            /* The first family counts, for wgmma.mma_async. */
            words->family = words->family != 0 ? words->family : each->family;
            words->flags |= each->flag;
            words->matrices += each->matrices;
            return true;
        }
    }
    return false;
}

static size_t length_if_first(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

/* Steps past `prefix` and the few digits after it. 0 if they are not there. */
static uint32_t take_number(const char **text, const char *prefix)
{
    const size_t length = strlen(prefix);
    const size_t digits =
        strncmp(*text, prefix, length) == 0 ? strspn(*text + length, "0123456789") : 0;
    if (digits == 0 || digits > 4) {
        return 0;
    }
    const uint32_t number = (uint32_t)strtoul(*text + length, NULL, 10);
    *text += number != 0 ? length + digits : 0;
    return number;
}

static bool take_shape(dw_form_words *words, const char *word)
{
    const uint32_t m = take_number(&word, "m");
    const uint32_t n = take_number(&word, "n");
    word += length_if_first("nn", word); /* the ISA's m64nNk16 */
    const uint32_t k = take_number(&word, "k");
    if (m == 0 || *word != '\0' || words->m != 0) {
        return false;
    }
    words->m = m;
    words->n = n;
    words->k = k;
    return true;
}

/* swizzle128, sw128b, 128b or none. */
static bool take_swizzle(dw_form_words *words, const char *word)
{
    word += length_if_first("swizzle", word);
    word += length_if_first("sw", word);
    const bool none = strcmp(word, "none") == 0;
    const uint32_t bytes = none ? dw_swizzle_width(DW_SWIZZLE_NONE) : take_number(&word, "");
    if (bytes == 0 || words->swizzle_bytes != 0 ||
        (!none && word[length_if_first("b", word)] != '\0')) {
        return false;
    }
    words->swizzle_bytes = bytes;
    return true;
}

static bool take_layout(dw_form_words *words, const char *word)
{
    const bool by_columns = strcmp(word, "col") == 0;
    if (words->layout_count == COUNT(words->by_columns) ||
        (!by_columns && strcmp(word, "row") != 0)) {
        return false;
    }
    words->by_columns[words->layout_count++] = by_columns;
    return true;
}

uint32_t dw_bits_of_type(const char *word)
{
    for (size_t type = 0; type <= DW_ELEMENT_F64; type++) {
        if (strcmp(word, dw_elements[type].name) == 0) {
            return dw_elements[type].bits;
        }
    }
    if (*word == '\0' || strchr("bsu", *word++) == NULL) {
        return 0;
    }
    const uint32_t bits = take_number(&word, "");
    return *word == '\0' && bits >= 8 && bits <= 128 && (bits & (bits - 1)) == 0 ? bits : 0;
}

static bool take_type(dw_form_words *words, const char *word)
{
    /* In DW_MMA_M8N8K4_ROW_COL_F32_F16_C_F16, B's type is left out before the C. */
    const bool repeats = strcmp(word, "c") == 0 && words->type_count == 2;
    if (words->type_count == DW_MOST_TYPES || (!repeats && dw_bits_of_type(word) == 0)) {
        return false;
    }
    memcpy(words->types[words->type_count++], repeats ? words->types[1] : word, DW_WORD_SIZE);
    return true;
}

dw_form_words dw_read_qualifiers(const char *text)
{
    dw_form_words words = {0};
    for (text += strspn(text, SEPARATORS); *text != '\0'; text += strspn(text, SEPARATORS)) {
        char word[DW_WORD_SIZE] = {0};
        for (size_t i = 0; *text != '\0' && strchr(SEPARATORS, *text) == NULL; i++, text++) {
            if (i < sizeof word - 1) {
                word[i] = (char)tolower((unsigned char)*text);
            }
        }
        if (!take_keyword(&words, word) && !take_shape(&words, word) &&
            !take_swizzle(&words, word) && !take_layout(&words, word) && !take_type(&words, word) &&
            words.unknown[0] == '\0') {
            memcpy(words.unknown, word, sizeof word);
        }
    }
    return words;
}

static bool is_in_opcode(char letter)
{
    return isalnum((unsigned char)letter) || (letter != '\0' && strchr("._-:", letter) != NULL);
}

/* Steps over the seam between two string literals, which C would join. */
static const char *past_seam(const char *text)
{
    const size_t gap = *text == '"' ? 1 + strspn(text + 1, " \t\r\n\\") : 0;
    return gap != 0 && text[gap] == '"' ? text + gap + 1 : text;
}

/* Copies the letters that begin `text`, and returns what follows the mark that ends them. */
static const char *take_run(const char *text, char run[RUN_SIZE])
{
    size_t length = 0;
    for (; is_in_opcode(*text); text = past_seam(text + 1)) {
        if (length < RUN_SIZE - 1) {
            run[length++] = *text;
        }
    }
    run[length] = '\0';
    const bool is_escape = text[0] == '\\' && text[1] != '\0' && strchr("nrt", text[1]) != NULL;
    return text + is_escape + (*text != '\0');
}

/* A label, a comment or a function's name may hold some of an opcode's words, but seldom all. */
static uint32_t likeness_to_opcode(const dw_form_words *words, const char *run)
{
    const bool has_size = words->m != 0 || words->matrices != 0 || words->swizzle_bytes != 0;
    const uint32_t likeness = 4U * (words->family != 0) + 2U * has_size;
    return likeness + (likeness != 0 && strchr(run, '.') != NULL);
}

dw_form_words dw_read_form(const char *text)
{
    dw_form_words best = dw_read_qualifiers(text);
    uint32_t best_likeness = 0;
    while (*text != '\0') {
        char run[RUN_SIZE];
        text = take_run(text, run);
        const dw_form_words words = dw_read_qualifiers(run);
        const uint32_t likeness = likeness_to_opcode(&words, run);
        if (likeness > best_likeness) {
            best = words;
            best_likeness = likeness;
        }
    }
    return best;
}
