#include "ptx/buffers.h"

#include "engine/random.h"
#include "options/files.h"
#include "ptx/refusal.h"

#include <drywarp/detail/tensor_map_rules.h>

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static buffer *buffers;

static const char *setting_or(const argument_field *given, const char *name, const char *otherwise)
{
    const char *value = field_setting(given, name);
    return value ? value : otherwise;
}

static uint8_t *host_room(size_t bytes)
{
    uint8_t *room = calloc(1, bytes);
    if (!room)
        give_up(keep_format("the host has no memory for a buffer of %zu bytes", bytes));
    return room;
}

/* The CRC-32 of zlib and gzip, which users can compute in any language. */
static uint32_t digest_of(const uint8_t *bytes, size_t size)
{
    uint32_t table[UINT8_MAX + 1];
    for (uint32_t i = 0; i <= UINT8_MAX; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1) * UINT32_C(0xEDB88320);
    }
    uint32_t remainder = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        remainder = remainder >> 8 ^ table[(uint8_t)remainder ^ bytes[i]];
    return ~remainder;
}

void *upload(const void *host, size_t bytes, size_t argument)
{
    void *device = dw_host_malloc(keep_format("<argument %zu>", argument), 1, bytes);
    if (!device || dw_memcpy_to_device(device, host, bytes) != DW_OK)
        end_with(DW_ERROR_OUT_OF_MEMORY);
    return device;
}

static void fill_with_reals(const buffer *made, const argument_field *given, uint64_t seed,
                            uint8_t *host)
{
    const double low = read_real(setting_or(given, "min", "-1"));
    const double high = read_real(setting_or(given, "max", "1"));
    if (!(low <= high) || !isfinite(high - low))
        refuse("min must not exceed max, and both must be finite");
    for (uint64_t i = 0; i < made->extent.volume; i++) {
        const double fraction = (double)(dw_random_stream(seed, i) >> 11) * 0x1p-53;
        const uint64_t bits = made->type->encode(low + (high - low) * fraction);
        memcpy(host + i * made->type->bytes, &bits, made->type->bytes);
    }
}

static void fill_with_integers(const buffer *made, const argument_field *given, uint64_t seed,
                               uint8_t *host)
{
    const uint64_t low = read_number(made->type, setting_or(given, "min", "0"));
    const uint64_t high = read_number(made->type, setting_or(given, "max", "127"));
    if (made->type->kind == NUMBER_SIGNED ? (int64_t)low > (int64_t)high : low > high)
        refuse("min must not exceed max");
    const uint64_t count = high - low + 1; /* zero for all 64 bits */
    for (uint64_t i = 0; i < made->extent.volume; i++) {
        const uint64_t random = dw_random_stream(seed, i);
        const uint64_t bits = low + (count != 0 ? random % count : random);
        memcpy(host + i * made->type->bytes, &bits, made->type->bytes);
    }
}

/* The values do not depend on --seed, so that schedules can be compared. */
static uint8_t *generate(buffer *made, const argument_field *given, uint64_t ordinal)
{
    char *operand = keep_format("%s", given->operand);
    if (!strchr(operand, ':'))
        refuse("write %s:TYPE:SHAPE, such as %s:f32:128x64", given->form, given->form);
    made->type = read_type(strsep(&operand, ":"));
    made->extent = read_shape("the shape", operand, DW_TENSOR_MAX_RANK);
    made->bytes = made->extent.volume * made->type->bytes;
    uint8_t *host = host_room(made->bytes);
    if (strcmp(given->form, "zeros") == 0)
        return host;
    const char *chosen = field_setting(given, "seed");
    const uint64_t seed = chosen ? read_number(find_type("u64"), chosen) : ordinal;
    (made->type->kind == NUMBER_FLOAT ? fill_with_reals : fill_with_integers)(made, given, seed,
                                                                              host);
    return host;
}

/* Gives a type and a shape to bytes that exist already. */
static void reshape(buffer *made, const argument_field *given)
{
    const char *type = field_setting(given, "type");
    const char *extent = field_setting(given, "shape");
    if (type || !made->type) {
        made->type = read_type(type ? type : "u8");
        const uint64_t elements = made->bytes / made->type->bytes;
        made->extent = (shape){1, {elements}, elements};
    }
    if (extent)
        made->extent = read_shape("the shape", extent, DW_TENSOR_MAX_RANK);
    if (made->extent.volume * made->type->bytes != made->bytes)
        refuse("it has %zu bytes, and %" PRIu64 " elements of %s take %" PRIu64, made->bytes,
               made->extent.volume, made->type->name, made->extent.volume * made->type->bytes);
}

/* It may be a pipe, whose size is unknown. */
static uint8_t *read_file(const char *path, size_t *bytes)
{
    char *contents = NULL;
    char chunk[BUFSIZ];
    FILE *file = fopen(path, "re");
    FILE *copy = file ? open_memstream(&contents, bytes) : NULL;
    bool copied = copy != NULL;
    while (copied && !feof(file)) {
        const size_t size = fread(chunk, 1, sizeof chunk, file);
        copied = !ferror(file) && fwrite(chunk, 1, size, copy) == size;
    }
    if (!copied || fclose(copy) != 0)
        refuse("cannot read '%s': %s", path, strerror(errno));
    fclose(file);
    if (*bytes == 0)
        refuse("'%s' is empty", path);
    return (uint8_t *)contents;
}

static const buffer *earlier_buffer(const char *number)
{
    const uint64_t argument = read_number(find_type("u32"), number);
    for (const buffer *each = buffers; each; each = each->next)
        if (each->argument == argument)
            return each;
    refuse("no earlier argument %s has a buffer", number);
}

const buffer *buffer_create(const argument_field *given, size_t argument)
{
    buffer **end = &buffers;
    uint64_t ordinal = 1;
    for (; *end; end = &(*end)->next)
        ordinal++;
    buffer *made = keep(sizeof *made);
    uint8_t *host = NULL;
    if (strcmp(given->form, "zeros") == 0 || strcmp(given->form, "random") == 0)
        host = generate(made, given, ordinal);
    else if (strcmp(given->form, "file") == 0)
        host = read_file(given->operand, &made->bytes);
    else if (strcmp(given->form, "same") == 0)
        *made = *earlier_buffer(given->operand);
    else
        return NULL;
    if (host) {
        made->device = upload(host, made->bytes, argument);
        made->first_digest = digest_of(host, made->bytes);
        free(host);
    }
    reshape(made, given);
    made->next = NULL;
    made->argument = argument;
    made->out = field_setting(given, "out");
    return *end = made;
}

static dw_swizzle read_swizzle(const char *text)
{
    static const char *const widths[] = {[DW_SWIZZLE_NONE] = "0",
                                         [DW_SWIZZLE_32] = "32",
                                         [DW_SWIZZLE_64] = "64",
                                         [DW_SWIZZLE_128] = "128"};
    for (size_t i = 0; i < sizeof widths / sizeof widths[0]; i++)
        if (strcmp(text, widths[i]) == 0)
            return (dw_swizzle)i;
    refuse("swizzle is '%s', but must be 0, 32, 64 or 128", text);
}

static dw_tensor_map_config describe_map(const buffer *tensor, const argument_field *given)
{
    const shape box = read_shape("the box", field_setting(given, "box"), DW_TENSOR_MAX_RANK);
    const char *fill = setting_or(given, "oob", "zero");
    if (box.rank != tensor->extent.rank)
        refuse("the box has rank %u, and the buffer %u", box.rank, tensor->extent.rank);
    if (strcmp(fill, "zero") != 0 && strcmp(fill, "nan") != 0)
        refuse("oob is '%s', but must be zero or nan", fill);
    dw_tensor_map_config config = {.type = tensor->type->in_tensor_map,
                                   .rank = box.rank,
                                   .base = tensor->device,
                                   .swizzle = read_swizzle(setting_or(given, "swizzle", "0")),
                                   .oob_fill = *fill == 'n' ? DW_OOB_FILL_NAN : DW_OOB_FILL_ZERO};
    uint64_t stride = tensor->type->bytes;
    for (uint32_t i = 0; i < box.rank; i++) {
        if (i > 0)
            config.strides[i - 1] = stride;
        config.dims[i] = tensor->extent.sizes[box.rank - 1 - i];
        config.box[i] = (uint32_t)box.sizes[box.rank - 1 - i];
        stride *= config.dims[i];
    }
    return config;
}

dw_tensor_map buffer_map(const buffer *tensor, const argument_field *given)
{
    const dw_tensor_map_config config = describe_map(tensor, given);
    dw_tensor_map map;
    dw_tensor_map_config complete;
    dw_map_problem problem;
    if (!dw_map_read_config(&map, &config, sizeof config, &complete, &problem) ||
        !dw_map_is_valid(&complete, &problem))
        refuse("no tensor map is possible: %s (dimension 0 is the last of a shape)", problem.text);
    const dw_status status = dw_tensor_map_encode_tiled(&map, &config);
    if (status != DW_OK)
        end_with(status);
    return map;
}

static void print_digest(const buffer *done, uint32_t digest)
{
    printf("argument %zu: %s", done->argument, done->type->name);
    for (uint32_t i = 0; i < done->extent.rank; i++)
        printf("%c%" PRIu64, i == 0 ? ':' : 'x', done->extent.sizes[i]);
    printf(", crc32 %08" PRIx32 "%s\n", digest, digest == done->first_digest ? ", unchanged" : "");
    fflush(stdout);
}

void buffers_conclude(void)
{
    for (const buffer *each = buffers; each; each = each->next) {
        uint8_t *host = host_room(each->bytes);
        const dw_status status = dw_memcpy_to_host(host, each->device, each->bytes);
        if (status != DW_OK)
            end_with(status);
        const bool written = !each->out || dw_write_whole(each->out, host, each->bytes);
        const int error = errno;
        print_digest(each, digest_of(host, each->bytes));
        free(host);
        if (!written)
            give_up(keep_format("cannot write '%s': %s", each->out, strerror(error)));
    }
}
