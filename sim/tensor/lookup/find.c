/* Which form a text means. Each form lies at some distance from it. Those at 0 match, and must
 * agree in all that decides the factors' layouts; the plainest of them is taken. */
#include "tensor/lookup/catalog.h"

#include <string.h>

enum { MOST_SUGGESTIONS = 7, SUGGESTION_REACH = 4 };

/* What each difference adds to the distance. */
enum { OTHER_FAMILY = 40, STRANGE_WORD = 14, OTHER_TYPE = 10, OTHER_NUMBER = 6, DETAIL = 3 };

/* A rank is the distance in units of this, plus the oddity. */
enum { ODDITIES = 16 };

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static uint32_t number_distance(uint32_t given, uint32_t real)
{
    const uint32_t larger = given > real ? given : real;
    const uint32_t gap = 2 * larger - given - real;
    return given == 0 || gap == 0 ? 0 : OTHER_NUMBER + 2 * OTHER_NUMBER * gap / larger;
}

/* One type is the factors'. Two are D's and the factors', or A's and B's. Three leave out C's. */
static bool has_product_types(const dw_form_words *given, const dw_form_words *form)
{
    const char(*said)[DW_WORD_SIZE] = given->types;
    const char *a = form->types[DW_MMA_A];
    const char *b = form->types[DW_MMA_B];
    const char *c = form->types[DW_MMA_C];
    const bool d_first = same(said[0], form->types[DW_MMA_D]);
    switch (given->type_count) {
    case 1: return same(said[0], a) && same(a, b);
    case 2:
        return d_first ? same(said[0], c) && same(said[1], a) && same(a, b)
                       : !same(a, "f16") && same(said[0], a) && same(said[1], b);
    default:
        return d_first && same(said[1], a) && same(said[2], b) &&
               same(said[given->type_count == 3 ? 0 : 3], c);
    }
}

static uint32_t type_distance(const dw_form_words *given, const dw_form_words *form)
{
    const bool is_product = form->type_count == DW_MOST_TYPES;
    if (given->type_count == 0 || (is_product && has_product_types(given, form)) ||
        (given->type_count == 1 && !is_product &&
         (form->family == DW_LAYOUT_SWIZZLE || same(given->types[0], form->types[0])))) {
        return 0;
    }
    /* A lone type is more likely meant for the factors than for the sums. */
    uint32_t distance = given->type_count == 1 ? OTHER_TYPE + DETAIL : 2 * DETAIL;
    for (uint32_t i = 0; i < given->type_count; i++) {
        bool occurs = false;
        for (uint32_t j = 0; j < form->type_count; j++) {
            occurs |= same(given->types[i], form->types[j]);
        }
        distance += occurs ? 0 : OTHER_TYPE;
    }
    return distance;
}

static uint32_t qualifier_distance(const dw_form_words *given, const dw_form_words *form)
{
    const uint32_t operations = DW_SAYS_AND | DW_SAYS_XOR;
    const uint32_t implied = DW_SAYS_SHARED | ((given->flags & operations) != 0 ? 0 : operations) |
                             (form->family == DW_LAYOUT_MOVMATRIX ? DW_SAYS_TRANS : 0);
    const uint32_t flags = (given->flags & ~form->flags) | (form->flags & ~given->flags & ~implied);
    const bool row_col = form->layout_count == 0 || (!form->by_columns[0] && form->by_columns[1]);
    const bool same_layouts =
        given->layout_count == 0
            ? row_col
            : given->layout_count == form->layout_count &&
                  memcmp(given->by_columns, form->by_columns, sizeof form->by_columns) == 0;
    return DETAIL * ((uint32_t)__builtin_popcount(flags) + !same_layouts);
}

/* The fewer letters it shares with the beginning and end of any of the form's words, the more. */
static uint32_t word_distance(const char *word, const char *spelling)
{
    const size_t length = strlen(word);
    size_t best = 0;
    for (const char *other = spelling; length != 0 && *other != '\0';) {
        const size_t other_length = strcspn(other, ".");
        const size_t most = length < other_length ? length : other_length;
        size_t shared = 0;
        while (shared < most && word[shared] == other[shared]) {
            shared++;
        }
        for (size_t i = 1; shared < most && word[length - i] == other[other_length - i]; i++) {
            shared++;
        }
        const size_t likeness = 2 * shared * STRANGE_WORD / (length + other_length);
        best = likeness > best ? likeness : best;
        other += other_length + (other[other_length] == '.');
    }
    return length == 0 ? 0 : 1 + 2 * (STRANGE_WORD - (uint32_t)best);
}

static uint32_t distance_to(const dw_form_words *given, const dw_listed_form *listed)
{
    const dw_form_words *form = &listed->words;
    return (given->family == 0 || given->family == form->family ? 0 : OTHER_FAMILY) +
           2 * number_distance(given->m, form->m) + number_distance(given->n, form->n) +
           number_distance(given->k, form->k) + number_distance(given->matrices, form->matrices) +
           number_distance(given->swizzle_bytes, form->swizzle_bytes) + type_distance(given, form) +
           qualifier_distance(given, form) + word_distance(given->unknown, listed->spelling);
}

/* Of forms at one distance, those come first whose names need the fewest words. */
static uint32_t oddity(const char *name)
{
    uint32_t dots = 0;
    for (; *name != '\0'; name++) {
        dots += *name == '.';
    }
    return dots;
}

static bool lie_alike(const dw_form_words *a, const dw_form_words *b)
{
    return a->family == b->family && a->m == b->m && a->n == b->n && a->k == b->k &&
           a->matrices == b->matrices && a->swizzle_bytes == b->swizzle_bytes &&
           dw_bits_of_type(a->types[DW_MMA_A]) == dw_bits_of_type(b->types[DW_MMA_A]);
}

typedef struct candidate {
    const dw_listed_form *form;
    uint32_t rank;
} candidate;

typedef struct shortlist {
    candidate best[MOST_SUGGESTIONS + 1]; /* in order; the last is spare */
    size_t count;
    size_t matches;
    bool ambiguous;
} shortlist;

static void consider(shortlist *list, candidate next)
{
    size_t at = list->count;
    for (; at > 0 && list->best[at - 1].rank > next.rank; at--) {
        list->best[at] = list->best[at - 1];
    }
    list->best[at] = next;
    list->count += list->count < MOST_SUGGESTIONS;
}

static shortlist rank_forms(const dw_form_words *given)
{
    shortlist list = {0};
    const dw_listed_form *match = NULL;
    for (size_t i = 0; dw_listed_form_at(i) != NULL; i++) {
        const dw_listed_form *form = dw_listed_form_at(i);
        const uint32_t distance = distance_to(given, form);
        consider(&list, (candidate){form, distance * ODDITIES + oddity(form->name)});
        if (distance == 0) {
            list.ambiguous |= match != NULL && !lie_alike(&match->words, &form->words);
            list.matches++;
            match = form;
        }
    }
    return list;
}

static const char *reason_to_refuse(const char *word)
{
    if (same(word, "sp") || same(word, "sp::ordered")) {
        return ": sparse matrices are not modelled";
    }
    if (same(word, "wmma")) {
        return ": the ISA leaves the layouts of wmma open";
    }
    const bool too_new = same(word, "tcgen05") || strncmp(word, "kind::", 6) == 0;
    return too_new ? ": targets after sm_90a are not modelled" : "";
}

static void explain(const char *text, const dw_form_words *given, const shortlist *list,
                    char error[DW_LAYOUT_ERROR_SIZE])
{
    const uint32_t reach = list->ambiguous ? 0 : list->best[0].rank / ODDITIES + SUGGESTION_REACH;
    if (list->ambiguous) {
        dw_append(error, DW_LAYOUT_ERROR_SIZE, "'%.120s' could be any of %zu forms, such as", text,
                  list->matches);
    } else {
        dw_append(error, DW_LAYOUT_ERROR_SIZE, "there is no form '%.120s'%s; the nearest are", text,
                  reason_to_refuse(given->unknown));
    }
    for (size_t i = 0; i < list->count; i++) {
        if (list->best[i].rank / ODDITIES <= reach || (i < 3 && !list->ambiguous)) {
            dw_append(error, DW_LAYOUT_ERROR_SIZE, "%s %s", i == 0 ? "" : ",",
                      list->best[i].form->name);
        }
    }
}

bool dw_find_form(const char *text, dw_listed_form *form, char error[DW_LAYOUT_ERROR_SIZE])
{
    const dw_form_words given = dw_read_form(text);
    const shortlist list = rank_forms(&given);
    if (list.matches == 0 || list.ambiguous) {
        explain(text, &given, &list, error);
        return false;
    }
    *form = *list.best[0].form;
    if (form->words.family == DW_LAYOUT_SWIZZLE) {
        memcpy(form->words.types[0], given.types[0], DW_WORD_SIZE);
    }
    return true;
}
