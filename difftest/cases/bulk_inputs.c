#include "bulk_inputs.h"

#include <string.h>

enum { MAGNITUDES = 20, EDGES = 2 * MAGNITUDES };

/* An integer borrows the edges of a float of its size, which include its own. */
static uint32_t fraction_bits(dw_data_type type)
{
    static const uint32_t by_size[] = {[1] = 3, [2] = 10, [4] = 23, [8] = 52};
    return type == DW_DATA_BF16 ? 7 : by_size[dw_data_type_bytes(type)];
}

static uint64_t edge(dw_data_type type, uint32_t index)
{
    const uint64_t sign = UINT64_C(1) << (8 * dw_data_type_bytes(type) - 1);
    const uint64_t normal = UINT64_C(1) << fraction_bits(type);
    const uint64_t infinity = sign - normal;
    const uint64_t one = infinity >> 1 & infinity;
    const uint64_t half_ulp = one - (fraction_bits(type) + 1) * normal;
    const uint64_t tf32_tie = normal >> 11;
    /* clang-format off */
    const uint64_t magnitudes[MAGNITUDES] = {
        0, 1, 2, normal / 2, normal - 1, normal, normal + 1,
        half_ulp, one, one + 1,
        tf32_tie, one + tf32_tie, one + 3 * tf32_tie, infinity - tf32_tie,
        infinity - 1, infinity,
        infinity + 1, infinity + normal / 2, infinity + normal / 2 + 1, sign - 1};
    /* clang-format on */
    return magnitudes[index / 2] | index % 2 * sign;
}

static void put(dw_data_type type, void *elements, size_t index, uint64_t value)
{
    const size_t size = dw_data_type_bytes(type);
    memcpy((uint8_t *)elements + index * size, &value, size);
}

static uint64_t draw_one(case_context *test, dw_data_type type)
{
    enum { ONE = 2 * 8 }; /* among the edges */
    const uint32_t choice = case_random(test);
    const uint64_t high = case_random(test);
    const uint64_t bits = high << 32 | case_random(test);
    switch (choice % 3) {
    case 0: return edge(type, choice / 3 % EDGES);
    case 1: return edge(type, ONE + choice / 3 % 2) ^ bits % (UINT64_C(4) << fraction_bits(type));
    default: return bits;
    }
}

void bulk_draw(case_context *test, dw_data_type type, void *elements, size_t bytes)
{
    /* Narrow integers are only ever copied, so any bits will do. */
    const dw_data_type drawn = type <= DW_DATA_U16 ? DW_DATA_U64 : type;
    for (size_t i = 0; i < bytes / dw_data_type_bytes(drawn); i++) {
        put(drawn, elements, i, draw_one(test, drawn));
    }
}

void bulk_draw_pairs(case_context *test, dw_data_type type, void *first, void *second, size_t bytes)
{
    bulk_draw(test, type, first, bytes);
    bulk_draw(test, type, second, bytes);
    for (uint32_t i = 0; i < EDGES * EDGES; i++) {
        put(type, first, i, edge(type, i / EDGES));
        put(type, second, i, edge(type, i % EDGES));
    }
}

bulk_buffer bulk_upload(case_context *test, const void *host, size_t bytes)
{
    const bulk_buffer buffer = {host, dw_malloc(bytes), bytes / sizeof(uint32_t)};
    if (buffer.device == NULL || dw_memcpy_to_device(buffer.device, host, bytes) != DW_OK) {
        case_fail(test, "device memory", "cannot prepare a buffer");
    }
    return buffer;
}

bulk_buffer bulk_upload_random(case_context *test, size_t bytes)
{
    uint32_t *words = case_words(test, bytes / sizeof *words);
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
        words[i] = case_random(test);
    }
    return bulk_upload(test, words, bytes);
}

void bulk_report(case_context *test, const char *label, bulk_buffer buffer)
{
    uint32_t *outputs = case_words(test, buffer.words);
    case_require_ok(test, label,
                    dw_memcpy_to_host(outputs, buffer.device, buffer.words * sizeof *outputs));
    case_report(test, &(case_table){.label = label,
                                    .rows = buffer.words,
                                    .input_words = 1,
                                    .output_words = 1,
                                    .inputs = buffer.host,
                                    .outputs = outputs});
    dw_free(buffer.device);
}
