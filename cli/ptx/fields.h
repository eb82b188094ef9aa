/* The syntax of a kernel's argument on the command line. It is one field, or for a struct several
 * joined by `+`. A field is a plain word, or FORM:OPERAND followed by settings as ,NAME=VALUE.
 * Any text splits somehow; what the parts mean is judged later. */
#ifndef DRYWARP_CLI_PTX_FIELDS_H
#define DRYWARP_CLI_PTX_FIELDS_H

#include "keep.h"

typedef struct argument_field {
    struct argument_field *next;
    const char *form; /* "" for a plain word, which is then the operand */
    const char *operand;
    word_list settings; /* each NAME=VALUE */
} argument_field;

/* Never NULL. */
const argument_field *fields_of(const char *word);

/* NULL if it has none. Of several, the last counts. */
const char *field_setting(const argument_field *given, const char *name);

/* The forms, as lines of help. */
extern const char argument_forms[];

#endif
