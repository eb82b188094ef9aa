/* Reading the words that users type. */
#ifndef DRYWARP_OPTIONS_WORDS_H
#define DRYWARP_OPTIONS_WORDS_H

#include "engine/kinds.h"

/* False unless the text is digits only, and fits. */
bool dw_parse_decimal(const char *text, size_t length, uint64_t *value);

const char *dw_kind_name(dw_kind kind);

/* Case does not matter, and `_` or a space may stand for `-`. */
bool dw_kind_parse(const char *text, dw_kind *kind);

/* Whether `text` is a slip of the keyboard away from a kind's name. */
bool dw_kind_is_mistyped(const char *text);

/* Says that `text` is no kind, and which it may have meant. */
void dw_kind_explain(const char *text, char *error, size_t error_size);

#endif
