#include "ptx/arguments.h"

#include "ptx/buffers.h"
#include "ptx/refusal.h"

#include <stdlib.h>
#include <string.h>

/* A parameter that is being filled, as a C compiler lays out a struct. */
typedef struct filling {
    const dw_parameter_info *parameter;
    size_t index;
    bool has_one_field;
    uint8_t *bytes;
    size_t used;
    size_t alignment;
} filling;

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Bytes that do not fit are only counted. */
static void append(filling *into, const void *bytes, size_t size, size_t alignment)
{
    const size_t offset = round_up(into->used, alignment);
    into->used = offset + size;
    into->alignment = alignment > into->alignment ? alignment : into->alignment;
    if (into->used <= into->parameter->bytes)
        memcpy(into->bytes + offset, bytes, size);
}

static void append_pointer(filling *into, const void *pointer)
{
    append(into, &pointer, sizeof pointer, sizeof pointer);
}

static void append_number(filling *into, const number_type *type, const char *text)
{
    const uint64_t bits = read_number(type, text);
    append(into, &bits, type->bytes, type->bytes);
}

static void append_raw(filling *into, const char *digits)
{
    if (strlen(digits) % 2 != 0 || digits[strspn(digits, "0123456789abcdefABCDEF")] != '\0')
        refuse("bytes need two hexadecimal digits each");
    for (; *digits != '\0'; digits += 2) {
        const uint8_t byte = (uint8_t)strtoul((const char[]){digits[0], digits[1], 0}, NULL, 16);
        append(into, &byte, 1, 1);
    }
}

/* A parameter of a pointer's size gets the address of a map in global memory. */
static void append_buffer(filling *into, const buffer *made, const argument_field *given)
{
    if (!field_setting(given, "box")) {
        append_pointer(into, made->device);
        return;
    }
    const dw_tensor_map map = buffer_map(made, given);
    if (into->parameter->bytes < sizeof map)
        append_pointer(into, upload(&map, sizeof map, into->index));
    else
        append(into, &map, sizeof map, alignof(dw_tensor_map));
}

/* Compilers declare signed integers as unsigned, and some declare floats as bits. */
static const number_type *implied_type(const filling *into, const char *text)
{
    const dw_parameter_info *parameter = into->parameter;
    const number_type *bits = find_type(keep_format("b%zu", 8 * parameter->bytes));
    if (!bits || !into->has_one_field)
        refuse("a struct's fields need types, as in s32:1+f32:0.5, and a tensor map needs ,box=");
    if (parameter->type[0] != 'f' && is_integer(text))
        return bits;
    (void)read_real(text);
    const number_type *real = find_type(keep_format("f%zu", 8 * parameter->bytes));
    if (real && (parameter->type[0] == 'f' || (parameter->type[0] == 'b' && real->bytes > 2)))
        return real;
    refuse("this is no whole number; if it is meant, give its type, as in %s:%s",
           real ? real->name : "e4m3", text);
}

static const char *settings_allowed(const argument_field *given)
{
    const char *own = strcmp(given->form, "random") == 0 ? " min max seed"
                      : strcmp(given->form, "file") == 0 || strcmp(given->form, "same") == 0
                          ? " type shape"
                      : strcmp(given->form, "zeros") == 0 ? ""
                                                          : NULL;
    return own ? keep_format(" out box%s%s ", field_setting(given, "box") ? " swizzle oob" : "",
                             own)
               : " none ";
}

static void check_settings(const argument_field *given)
{
    const char *allowed = settings_allowed(given);
    for (size_t i = 0; i < given->settings.count; i++) {
        const char *setting = given->settings.words[i];
        const char *name = keep_format(" %.*s ", (int)strcspn(setting, "="), setting);
        if (strcmp(name, " none ") == 0 || !strstr(allowed, name))
            refuse("there is no setting%shere; it takes:%.*s", name, (int)strlen(allowed) - 1,
                   allowed);
    }
}

static void append_field(filling *into, const argument_field *given)
{
    check_settings(given);
    const buffer *made = buffer_create(given, into->index);
    if (made)
        append_buffer(into, made, given);
    else if (strcmp(given->form, "bytes") == 0)
        append_raw(into, given->operand);
    else if (find_type(given->form))
        append_number(into, find_type(given->form), given->operand);
    else if (*given->form != '\0')
        refuse("'%s' is neither a type, nor zeros, random, file, same or bytes", given->form);
    else if (strcmp(given->operand, "null") == 0)
        append_pointer(into, NULL);
    else
        append_number(into, implied_type(into, given->operand), given->operand);
}

void *read_argument(const char *word, const dw_kernel_info *kernel, size_t index)
{
    const dw_parameter_info *parameter = &kernel->parameters[index];
    const argument_field *fields = fields_of(word);
    filling into = {parameter, index, !fields->next, keep(parameter->bytes), 0, 1};
    context.argument = keep_format("argument %zu, '%.200s'", index, word);
    for (const argument_field *each = fields; each; each = each->next)
        append_field(&into, each);
    const size_t size = round_up(into.used, into.alignment);
    if (size != parameter->bytes && into.used != parameter->bytes)
        refuse("it makes %s, and the parameter, a %s, takes %zu%s", counted(size, "byte", "bytes"),
               parameter_type(parameter), parameter->bytes,
               parameter->bytes == sizeof(dw_tensor_map) ? "; for a tensor map, add ,box=SHAPE"
                                                         : "");
    context.argument = NULL;
    return into.bytes;
}
