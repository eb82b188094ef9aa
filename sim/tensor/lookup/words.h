/* What the words of a form's name say. Names, PTX opcodes and the API's constants all read alike:
 * words in any case and order, between dots, underscores or hyphens. Only the types and the two
 * layouts keep their order. Zero means that the text does not say. */
#ifndef DRYWARP_TENSOR_LOOKUP_WORDS_H
#define DRYWARP_TENSOR_LOOKUP_WORDS_H

#include <drywarp/layout.h>

enum { DW_WORD_SIZE = 24, DW_MOST_TYPES = 4 };

enum {
    DW_SAYS_TRANS = 1 << 0,
    DW_SAYS_SATFINITE = 1 << 1,
    DW_SAYS_AND = 1 << 2,
    DW_SAYS_XOR = 1 << 3,
    DW_SAYS_RZ = 1 << 4,
    DW_SAYS_RM = 1 << 5,
    DW_SAYS_RP = 1 << 6,
    DW_SAYS_SHARED = 1 << 7
};

typedef struct dw_form_words {
    dw_layout_family family;
    uint32_t m, n, k;
    uint32_t matrices;      /* .x4 */
    uint32_t swizzle_bytes; /* 16 for none */
    uint32_t flags;
    uint32_t layout_count;
    bool by_columns[2]; /* .col, for A and for B */
    uint32_t type_count;
    char types[DW_MOST_TYPES][DW_WORD_SIZE];
    char unknown[DW_WORD_SIZE]; /* the first word that means nothing here, or is one too many */
} dw_form_words;

/* Reads the opcode in `text`, which may have PTX or C around it, and be split between literals. */
dw_form_words dw_read_form(const char *text);

/* Reads all of `text`. */
dw_form_words dw_read_qualifiers(const char *text);

/* 0 if the word is no type. Besides mma's there are those such as b16 and u64. */
uint32_t dw_bits_of_type(const char *word);

#endif
