/* Tensor copies with random maps, which lie in global memory. */
#include <string.h>

#include "bulk_inputs.h"
#include "bulk_waits.h"
#include "tensor_trials.h"

/* Each trial has a CTA, and TRIAL_WORDS of the tiles and of the tensors. */
typedef struct trial_args {
    const dw_tensor_map *maps;
    const tensor_trial *trials;
    uint32_t *tiles;
    uint64_t *barriers;
} trial_args;

typedef struct trial_window {
    alignas(1024) uint8_t bytes[TRIAL_BYTES];
    dw_mbarrier landed;
} trial_window;

#define AT_CORNER(trial, copy, ...)                                                                \
    switch ((trial)->rank) {                                                                       \
    case 1: copy(__VA_ARGS__, c[0]); break;                                                        \
    case 2: copy(__VA_ARGS__, c[0], c[1]); break;                                                  \
    case 3: copy(__VA_ARGS__, c[0], c[1], c[2]); break;                                            \
    case 4: copy(__VA_ARGS__, c[0], c[1], c[2], c[3]); break;                                      \
    default: copy(__VA_ARGS__, c[0], c[1], c[2], c[3], c[4]); break;                               \
    }

#define DEFINE_STORE(name, copy, ...)                                                              \
    DW_DEVICE void name(const tensor_trial *trial, const dw_tensor_map *map, const uint8_t *tile)  \
    {                                                                                              \
        const int32_t *c = trial->corner;                                                          \
        AT_CORNER(trial, copy, __VA_ARGS__, tile)                                                  \
    }
DEFINE_STORE(store_box, dw_cp_async_bulk_tensor_to_global, map)
DEFINE_STORE(add_box, dw_cp_reduce_async_bulk_tensor, DW_ADD, map)
DEFINE_STORE(min_box, dw_cp_reduce_async_bulk_tensor, DW_MIN, map)
DEFINE_STORE(max_box, dw_cp_reduce_async_bulk_tensor, DW_MAX, map)
DEFINE_STORE(inc_box, dw_cp_reduce_async_bulk_tensor, DW_INC, map)
DEFINE_STORE(dec_box, dw_cp_reduce_async_bulk_tensor, DW_DEC, map)
DEFINE_STORE(and_box, dw_cp_reduce_async_bulk_tensor, DW_AND, map)
DEFINE_STORE(or_box, dw_cp_reduce_async_bulk_tensor, DW_OR, map)
DEFINE_STORE(xor_box, dw_cp_reduce_async_bulk_tensor, DW_XOR, map)

DW_DEVICE void write_box(const tensor_trial *trial, const dw_tensor_map *map, const uint8_t *tile)
{
    switch (trial->action) {
    case DW_ADD: add_box(trial, map, tile); break;
    case DW_MIN: min_box(trial, map, tile); break;
    case DW_MAX: max_box(trial, map, tile); break;
    case DW_INC: inc_box(trial, map, tile); break;
    case DW_DEC: dec_box(trial, map, tile); break;
    case DW_AND: and_box(trial, map, tile); break;
    case DW_OR: or_box(trial, map, tile); break;
    case DW_XOR: xor_box(trial, map, tile); break;
    default: store_box(trial, map, tile); break;
    }
}

DW_DEVICE void load_box(const tensor_trial *trial, const dw_tensor_map *map, trial_window *s)
{
    const int32_t *c = trial->corner;
    AT_CORNER(trial, dw_cp_async_bulk_prefetch_tensor, map)
    AT_CORNER(trial, dw_cp_async_bulk_tensor_to_shared, &s->bytes[trial->tile_offset], map,
              &s->landed)
    await_bytes(&s->landed, 1, trial->box_bytes);
}

/* The barrier's last state shows any bytes beyond those that were expected. */
DW_KERNEL_WITH_SHARED(try_tensor_copy, trial_args, args, trial_window, s)
{
    if (dw_target_sm() < 90) {
        return;
    }
    const size_t index = dw_ctaid().x;
    const tensor_trial *trial = &args->trials[index];
    uint32_t *tile = &args->tiles[index * TRIAL_WORDS];
    begin_with_load(s->bytes, tile, TRIAL_BYTES, &s->landed);
    if (trial->action == TRIAL_LOAD) {
        load_box(trial, &args->maps[index], s);
        dw_cp_async_bulk_to_global(tile, s->bytes, TRIAL_BYTES);
    } else {
        write_box(trial, &args->maps[index], &s->bytes[trial->tile_offset]);
    }
    finish_stores();
    dw_mbarrier_inval(&s->landed);
    args->barriers[index] = s->landed.opaque;
}

static bulk_buffer draw_elements(case_context *test, const dw_tensor_map_config *configs,
                                 size_t count)
{
    uint32_t *words = case_words(test, count * TRIAL_WORDS);
    for (size_t i = 0; i < count; i++) {
        bulk_draw(test, configs[i].type, &words[i * TRIAL_WORDS], TRIAL_BYTES);
    }
    return bulk_upload(test, words, count * TRIAL_BYTES);
}

static bulk_buffer build_maps(case_context *test, const dw_tensor_map_config *configs, size_t count,
                              const uint32_t *tensors)
{
    uint8_t *maps = (uint8_t *)case_words(test, count * sizeof(dw_tensor_map) / sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        dw_tensor_map_config config = configs[i];
        config.base = (const void *)((uintptr_t)&tensors[i * TRIAL_WORDS] + (uintptr_t)config.base);
        dw_tensor_map map;
        if (dw_tensor_map_encode_tiled(&map, &config) != DW_OK) {
            case_fail(test, "a tensor map", "it is refused");
        }
        memcpy(&maps[i * sizeof map], &map, sizeof map);
    }
    return bulk_upload(test, maps, count * sizeof(dw_tensor_map));
}

static void run_trials(case_context *test, const dw_tensor_map_config *configs,
                       const tensor_trial *trials, uint32_t count)
{
    const bulk_buffer tensors = draw_elements(test, configs, count);
    const bulk_buffer tiles = draw_elements(test, configs, count);
    const bulk_buffer maps = build_maps(test, configs, count, tensors.device);
    const bulk_buffer plans = bulk_upload(test, trials, count * sizeof *trials);
    const bulk_buffer barriers = bulk_upload_random(test, count * sizeof(uint64_t));
    const trial_args args = {(const dw_tensor_map *)(void *)maps.device,
                             (const tensor_trial *)plans.device, tiles.device,
                             (uint64_t *)(void *)barriers.device};
    dw_launch_config config = case_config(test, count, 1);
    config.schedules = 1; /* or the bounded waits would start a search */
    config.suppress = "swizzle-alignment";
    case_require_ok(test, "the trials", dw_launch(&try_tensor_copy, &config, &args));
    bulk_report(test, "tiles", tiles);
    bulk_report(test, "tensors", tensors);
    bulk_report(test, "barriers", barriers);
    dw_free(maps.device);
    dw_free(plans.device);
}

CASE_BULK(tensor_random_maps, 20, 4)
{
    enum { TRIALS = 512 };
    static dw_tensor_map_config configs[TRIALS];
    static tensor_trial trials[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        trials[i] = tensor_draw_trial(test, &configs[i]);
    }
    run_trials(test, configs, trials, TRIALS);
}

/* The coordinates add up to 2^64 bytes and one row. Kernels bound ragged tensors in this way. */
CASE_BULK(tensor_wrapped_addresses, 1, 1)
{
    const int32_t far = 1 << 30;
    dw_tensor_map_config config = dw_tensor_map_2d(DW_DATA_U32, NULL, 8, (uint64_t)far + 3, 8, 4);
    config.rank = 3;
    config.dims[2] = UINT64_C(1) << 31;
    config.strides[1] = (UINT64_C(1) << 34) - config.strides[0];
    config.box[2] = 1;
    const dw_tensor_map_config configs[] = {config, config};
    const tensor_trial trials[] = {{TRIAL_LOAD, 3, {0, far + 1, far, 0, 0}, 0, 4 * 32},
                                   {TRIAL_STORE, 3, {0, far + 1, far, 0, 0}, 0, 0}};
    run_trials(test, configs, trials, CASE_LENGTH(trials));
}
