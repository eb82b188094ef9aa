#include "tensor/tensor_map.h"

#include <string.h>

enum { CHECKSUM_WORD = sizeof(dw_tensor_map) / sizeof(uint64_t) - 1 };

_Static_assert(sizeof(dw_tensor) <= CHECKSUM_WORD * sizeof(uint64_t), "a tensor fits in a map");

/* Each step is a bijection, so a change to any one word changes the result. */
static uint64_t checksum(const uint64_t *words)
{
    uint64_t sum = 1;
    for (size_t i = 0; i < CHECKSUM_WORD; i++) {
        sum = (sum ^ sum >> 29 ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return sum;
}

void dw_tensor_pack(dw_tensor_map *map, const dw_tensor_map_config *config)
{
    dw_tensor tensor = {.base = (uintptr_t)config->base,
                        .type = (uint16_t)config->type,
                        .rank = (uint16_t)config->rank,
                        .interleave = (uint16_t)config->interleave,
                        .swizzle = (uint16_t)config->swizzle,
                        .l2_promotion = (uint16_t)config->l2_promotion,
                        .oob_fill = (uint16_t)config->oob_fill};
    for (uint32_t i = 0; i < config->rank; i++) {
        tensor.dims[i] = config->dims[i];
        tensor.box[i] = (uint16_t)config->box[i];
        tensor.element_strides[i] = (uint16_t)config->element_strides[i];
    }
    memcpy(tensor.strides, config->strides, (config->rank - 1) * sizeof *tensor.strides);

    uint64_t words[CHECKSUM_WORD + 1] = {0};
    memcpy(words, &tensor, sizeof tensor);
    words[CHECKSUM_WORD] = checksum(words);
    /* The driver takes a map at any address, such as one from malloc. */
    memcpy((void *)map, words, sizeof words);
}

bool dw_tensor_unpack(const dw_tensor_map *map, dw_tensor *tensor)
{
    memcpy(tensor, map, sizeof *tensor);
    return map->opaque[CHECKSUM_WORD] == checksum(map->opaque);
}
