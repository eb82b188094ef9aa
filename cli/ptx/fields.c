#include "ptx/fields.h"

#include <string.h>

const char argument_forms[] =
    "  42  -1  0xff  1.5      a number of the parameter's type\n"
    "  TYPE:NUMBER            one of u8 to u64, s8 to s64, f16, bf16, f32, f64, e4m3 or e5m2\n"
    "  null                   a null pointer\n"
    "  bytes:HEX              raw bytes, lowest address first\n"
    "  zeros:TYPE:SHAPE       a buffer, such as zeros:f32:128x64\n"
    "  random:TYPE:SHAPE      one of random values; takes ,min=A ,max=B and ,seed=N\n"
    "  file:PATH              one that holds a file's bytes; takes ,type=TYPE and ,shape=SHAPE\n"
    "  same:N                 the buffer of argument N, from 0; takes those too\n"
    "  BUFFER,out=PATH        write the buffer to a file after the launch\n"
    "  BUFFER,box=SHAPE       a tensor map over the buffer; takes ,swizzle=32|64|128 and ,oob=nan\n"
    "  FIELD+FIELD+...        a struct of any of these\n";

/* Whether a name comes next, and then `mark`. */
static bool starts_name(const char *text, char mark)
{
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
    return *text >= 'a' && length > 0 && text[length] == mark;
}

/* So that 1e+5 is a number, and a path may hold most commas and plus signs. */
static bool separates(const char *at, char separator)
{
    if (*at != separator)
        return false;
    return separator == ','
               ? starts_name(at + 1, '=')
               : starts_name(at + 1, ':') || (strncmp(at, "+null", 5) == 0 && strchr("+", at[5]));
}

/* Ends `*rest` at the first separator, steps past that, and returns the part before it. */
static char *cut(char **rest, char separator)
{
    char *part = *rest;
    char *end = part;
    while (*end != '\0' && !separates(end, separator))
        end++;
    *rest = *end != '\0' ? end + 1 : NULL;
    *end = '\0';
    return part;
}

static argument_field *split_field(char *text)
{
    argument_field *split = keep(sizeof *split);
    split->form = starts_name(text, ':') ? strsep(&text, ":") : "";
    split->operand = cut(&text, ',');
    while (text)
        word_list_add(&split->settings, cut(&text, ','));
    return split;
}

const argument_field *fields_of(const char *word)
{
    char *rest = keep_format("%s", word);
    argument_field *first = split_field(cut(&rest, '+'));
    for (argument_field *last = first; rest; last = last->next)
        last->next = split_field(cut(&rest, '+'));
    return first;
}

const char *field_setting(const argument_field *given, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = given->settings.count; i-- > 0;) {
        const char *setting = given->settings.words[i];
        if (strncmp(setting, name, length) == 0 && setting[length] == '=')
            return setting + length + 1;
    }
    return NULL;
}
