#include "tensor_trials.h"

enum { CHUNK = 16, LINE = 128, PERIOD = 1024, TYPES = DW_DATA_TF32_FTZ + 1 };

static uint32_t below(case_context *test, uint32_t limit)
{
    return case_random(test) % limit;
}

#define ONE_OF(test, ...)                                                                          \
    ((const uint64_t[]){__VA_ARGS__})[below(test, CASE_LENGTH(((const uint64_t[]){__VA_ARGS__})))]

/* Every reduction that a GPU has for the type, or a plain store. */
static uint32_t draw_reduction(case_context *test, dw_data_type type)
{
    switch (type) {
    case DW_DATA_U8:
    case DW_DATA_U16: return TRIAL_STORE;
    case DW_DATA_U32: return DW_ADD + below(test, DW_XOR - DW_ADD + 1);
    case DW_DATA_S32:
    case DW_DATA_U64: return (uint32_t)ONE_OF(test, DW_ADD, DW_MIN, DW_MAX, DW_AND, DW_OR, DW_XOR);
    case DW_DATA_S64: return DW_MIN + below(test, 2);
    case DW_DATA_F16:
    case DW_DATA_BF16: return DW_ADD + below(test, 3);
    default: return DW_ADD;
    }
}

static void draw_modes(case_context *test, dw_tensor_map_config *config)
{
    *config = (dw_tensor_map_config){.type = below(test, TYPES)};
    config->rank = 1 + below(test, DW_TENSOR_MAX_RANK);
    config->swizzle = below(test, DW_SWIZZLE_128 + 1);
    config->l2_promotion = below(test, DW_L2_PROMOTION_256 + 1);
    config->oob_fill = config->type >= DW_DATA_F16 ? below(test, 2) : DW_OOB_FILL_ZERO;
    config->base = (const void *)(uintptr_t)(CHUNK * below(test, 8));
}

static uint32_t draw_row_bytes(case_context *test, const dw_tensor_map_config *config)
{
    if (config->swizzle == DW_SWIZZLE_NONE) {
        const uint32_t most = config->rank == 1 ? 16 * dw_data_type_bytes(config->type) : 10;
        return CHUNK * (1 + below(test, most));
    }
    const uint32_t width = dw_swizzle_width(config->swizzle);
    return below(test, 2) == 0 ? width : CHUNK * (1 + below(test, width / CHUNK));
}

/* Returns the bytes that the tensor spans. Only a load may have rows that overlap. */
static uint64_t draw_shape(case_context *test, dw_tensor_map_config *config, bool loads)
{
    const uint32_t size = dw_data_type_bytes(config->type);
    config->box[0] = draw_row_bytes(test, config) / size;
    config->element_strides[0] = below(test, 9);
    config->dims[0] = 1 + below(test, 2 * config->box[0]);
    uint64_t span = (config->dims[0] * size + CHUNK - 1) / CHUNK * CHUNK;
    for (uint32_t i = 1; i < config->rank; i++) {
        config->box[i] = 1 + below(test, 40 / config->rank / config->rank + 3);
        config->element_strides[i] = below(test, 2) == 0 ? 1 : below(test, 9);
        config->dims[i] = 1 + below(test, 2 * config->box[i]);
        const uint64_t padding = (uint64_t)CHUNK * below(test, 3);
        config->strides[i - 1] = loads && below(test, 8) == 0 ? padding : span + padding;
        span += (config->dims[i] - 1) * config->strides[i - 1];
    }
    return span;
}

static uint32_t count_rows(const dw_tensor_map_config *config)
{
    uint32_t rows = 1;
    for (uint32_t i = 1; i < config->rank; i++) {
        const uint32_t stride = config->element_strides[i] == 0 ? 1 : config->element_strides[i];
        rows *= (config->box[i] + stride - 1) / stride;
    }
    return rows;
}

/* Mostly inside the tensor, and now and then wholly outside. */
static int32_t draw_coordinate(case_context *test, uint32_t box, uint32_t extent, bool loads)
{
    switch (below(test, 64)) {
    case 0: return (int32_t)ONE_OF(test, extent, INT32_MAX);
    case 1: return loads ? INT32_MIN : 0;
    default: break;
    }
    const int32_t inside = (int32_t)below(test, extent);
    return loads && below(test, 3) == 0 ? inside - (int32_t)below(test, box + 1) : inside;
}

tensor_trial tensor_draw_trial(case_context *test, dw_tensor_map_config *config)
{
    draw_modes(test, config);
    const uint32_t reduction = draw_reduction(test, config->type);
    tensor_trial trial = {.rank = config->rank};
    trial.action =
        (uint32_t)ONE_OF(test, TRIAL_LOAD, TRIAL_LOAD, TRIAL_STORE, reduction, reduction);
    trial.tile_offset = below(test, 2) == 0 ? 0 : LINE * below(test, PERIOD / LINE);
    const bool loads = trial.action == TRIAL_LOAD;
    const uint32_t size = dw_data_type_bytes(config->type);
    for (bool fits = false; !fits;) {
        const uint64_t span = draw_shape(test, config, loads);
        const uint32_t row = config->box[0] * size;
        const uint32_t pitch =
            config->swizzle == DW_SWIZZLE_NONE ? row : dw_swizzle_width(config->swizzle);
        trial.box_bytes = count_rows(config) * row;
        fits = (uintptr_t)config->base + span <= TRIAL_BYTES &&
               trial.tile_offset + count_rows(config) * pitch <= TRIAL_BYTES;
    }
    for (uint32_t i = 0; i < config->rank; i++) {
        trial.corner[i] = draw_coordinate(test, config->box[i], (uint32_t)config->dims[i], loads);
    }
    trial.corner[0] -= trial.corner[0] % (int32_t)(CHUNK / size);
    return trial;
}

#define BIT(n) (UINT64_C(1) << (n))

/* Brings the box to about the most bytes that the driver takes. */
static void enlarge_box(case_context *test, dw_tensor_map_config *config)
{
    uint32_t room = (uint32_t)ONE_OF(test, 228, 229, 240, 512) * 1024;
    room /= config->box[0] == 0 ? 1 : config->box[0] * dw_data_type_bytes(config->type);
    for (uint32_t i = 1; i < DW_TENSOR_MAX_RANK; i++) {
        config->box[i] = room > 256 ? 64 + below(test, 193) : room + (room == 0);
        config->element_strides[i] = (uint32_t)ONE_OF(test, 1, 1, 1, 2);
        room /= config->box[i];
    }
}

static void disturb(case_context *test, dw_tensor_map_config *config)
{
    const uint32_t i = below(test, DW_TENSOR_MAX_RANK);
    switch (below(test, 13)) {
    case 0: config->type = below(test, TYPES + 4); break;
    case 1: config->rank = below(test, DW_TENSOR_MAX_RANK + 2); break;
    case 2:
        config->base = (const void *)(uintptr_t)ONE_OF(test, 0, 1, 8, 16, BIT(57) - 32, BIT(57));
        break;
    case 3: config->dims[i] = ONE_OF(test, 0, 1, BIT(32), BIT(32) + 1, UINT64_MAX); break;
    case 4: config->strides[i % 4] = ONE_OF(test, 0, 8, 16, 32, BIT(40) - 32, BIT(40)); break;
    case 5: config->box[i] = (uint32_t)ONE_OF(test, 0, 1, 256, 257); break;
    case 6: config->box[0] = 1 + below(test, 80); break;
    case 7: config->element_strides[i] = 8 + below(test, 2); break;
    case 8: config->interleave = 1 + below(test, 3); break;
    case 9: config->swizzle = below(test, 8); break;
    case 10: config->l2_promotion = below(test, 6); break;
    case 11: config->oob_fill = below(test, 3); break;
    default: enlarge_box(test, config); break;
    }
}

dw_tensor_map_config tensor_draw_doubtful_config(case_context *test)
{
    dw_tensor_map_config config;
    (void)tensor_draw_trial(test, &config);
    for (uint32_t changes = 1 + below(test, 3); changes > 0; changes--) {
        disturb(test, &config);
    }
    return config;
}

void tensor_list_config(uint32_t *words, const dw_tensor_map_config *config)
{
    const uint32_t modes[] = {config->type,    config->rank,         config->interleave,
                              config->swizzle, config->l2_promotion, config->oob_fill};
    for (size_t i = 0; i < CASE_LENGTH(modes); i++) {
        *words++ = modes[i];
    }
    for (size_t i = 0; i < DW_TENSOR_MAX_RANK; i++) {
        const uint64_t address = i == 0 ? (uintptr_t)config->base : config->strides[i - 1];
        *words++ = (uint32_t)(address >> 32);
        *words++ = (uint32_t)address;
        *words++ = (uint32_t)(config->dims[i] >> 32);
        *words++ = (uint32_t)config->dims[i];
        *words++ = config->box[i] << 16 | config->element_strides[i];
    }
}
