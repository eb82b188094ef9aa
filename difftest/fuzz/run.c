#include "run.h"

#include "kernel/interpreter.h"
#include "maps.h"
#include "runner/common.h"

#include <stdlib.h>
#include <string.h>

/* All that a launch needs lies in one allocation, which the host fills in a copy. These are the
 * offsets of its parts. */
typedef struct image {
    uint8_t *host, *device;
    size_t maps, code, settings, starts, global, digests, end;
    uint32_t warps;        /* in a program */
    uint32_t instructions; /* placed so far */
} image;

static size_t aligned(size_t offset)
{
    return (offset + 255) / 256 * 256;
}

static image lay_out(const fuzz_program *programs, size_t count)
{
    image plan = {.warps = programs->setting.ctas * programs->setting.warps};
    size_t instructions = count * plan.warps;
    for (const fuzz_program *program = programs; program < programs + count; program++) {
        for (uint32_t i = 0; i < program->length; i++) {
            instructions += (size_t)__builtin_popcount(program->code[i].warps);
        }
    }
    plan.code = aligned(plan.maps + count * FUZZ_MAPS * sizeof(dw_tensor_map));
    plan.settings = aligned(plan.code + instructions * sizeof(fuzz_instruction));
    plan.starts = aligned(plan.settings + count * sizeof(fuzz_setting));
    plan.global = aligned(plan.starts + count * plan.warps * sizeof(uint32_t));
    plan.digests = aligned(plan.global + count * FUZZ_GLOBAL_BYTES);
    plan.end = plan.digests + count * plan.warps * DW_WARP_SIZE * sizeof(uint32_t);
    return plan;
}

static void place_code(image *to, const fuzz_program *program, size_t index)
{
    fuzz_instruction *code = (fuzz_instruction *)(to->host + to->code);
    uint32_t *starts = (uint32_t *)(to->host + to->starts) + index * to->warps;
    for (uint32_t warp = 0; warp < to->warps; warp++) {
        starts[warp] = to->instructions;
        for (uint32_t i = 0; i < program->length; i++) {
            if ((program->code[i].warps >> warp & 1) != 0) {
                code[to->instructions++] = program->code[i];
            }
        }
        code[to->instructions++] = (fuzz_instruction){.op = FUZZ_EXIT, .lanes = DW_FULL_MASK};
    }
}

static dw_status place_data(const image *to, fuzz_setting setting, size_t index)
{
    const size_t global = to->global + index * FUZZ_GLOBAL_BYTES;
    for (uint32_t i = 0; i < FUZZ_GLOBAL_BYTES / sizeof(uint32_t); i++) {
        ((uint32_t *)(to->host + global))[i] = fuzz_datum(setting.seed, i, setting.tame != 0);
    }
    setting.polls |= strcmp(dw_backend(), "hw") == 0;
    ((fuzz_setting *)(to->host + to->settings))[index] = setting;

    dw_status status = DW_OK;
    for (uint32_t i = 0; i < FUZZ_MAPS && status == DW_OK; i++) {
        dw_tensor_map map;
        dw_tensor_map_config config = fuzz_map(&setting, i);
        config.base = to->device + global + (size_t)i * FUZZ_MAP_TILES * FUZZ_TILE_BYTES;
        status = dw_tensor_map_encode_tiled(&map, &config);
        memcpy(to->host + to->maps + (index * FUZZ_MAPS + i) * sizeof map, &map, sizeof map);
    }
    return status;
}

static dw_status launch(const image *on, const fuzz_setting *shape, uint32_t count,
                        dw_launch_config config)
{
    const fuzz_args args = {(const fuzz_setting *)(on->device + on->settings),
                            (const dw_tensor_map *)(on->device + on->maps),
                            on->device + on->global,
                            (const uint32_t *)(on->device + on->starts),
                            (const fuzz_instruction *)(on->device + on->code),
                            (uint32_t *)(on->device + on->digests)};
    config.grid = dw_dim(count * shape->ctas, 1, 1);
    config.block = dw_dim(shape->warps * DW_WARP_SIZE, 1, 1);
    config.cluster = dw_dim(shape->ctas, 1, 1);
    config.explicit_cluster = 1;
    dw_status status = dw_memcpy_to_device(on->device, on->host, on->end);
    if (status == DW_OK) {
        status = dw_launch(&fuzz_interpreter, &config, &args);
    }
    if (status == DW_OK) {
        status =
            dw_memcpy_to_host(on->host + on->global, on->device + on->global, on->end - on->global);
    }
    return status;
}

/* Changes if any one word does. */
static uint32_t fold(const void *words, size_t bytes)
{
    uint32_t digest = 0;
    for (size_t i = 0; i < bytes / sizeof digest; i++) {
        digest = fuzz_scramble(digest + 1) ^ ((const uint32_t *)words)[i];
    }
    return digest;
}

static fuzz_result result_of(const image *from, size_t index)
{
    const size_t warp_bytes = DW_WARP_SIZE * sizeof(uint32_t);
    const uint8_t *digests = from->host + from->digests + index * from->warps * warp_bytes;
    fuzz_result result = {
        .global = fold(from->host + from->global + index * FUZZ_GLOBAL_BYTES, FUZZ_GLOBAL_BYTES)};
    for (uint32_t warp = 0; warp < from->warps; warp++) {
        result.warps[warp] = fold(digests + warp * warp_bytes, warp_bytes);
    }
    return result;
}

dw_status fuzz_run(const fuzz_program *programs, uint32_t count, const dw_launch_config *options,
                   fuzz_result *results)
{
    image memory = lay_out(programs, count);
    memory.host = allocate(memory.end, 1);
    memory.device = dw_malloc(memory.end);
    dw_status status = memory.device != NULL ? DW_OK : DW_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count && status == DW_OK; i++) {
        place_code(&memory, &programs[i], i);
        status = place_data(&memory, programs[i].setting, i);
    }
    if (status == DW_OK) {
        status = launch(&memory, &programs->setting, count, *options);
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = result_of(&memory, i);
    }
    dw_free(memory.device);
    free(memory.host);
    return status;
}

case_table fuzz_table(const fuzz_program *programs, uint32_t count, const fuzz_result *results,
                      uint32_t *digests)
{
    for (uint32_t i = 0; i < count; i++) {
        digests[i] = fold(&programs[i], fuzz_program_bytes(&programs[i]));
    }
    return (case_table){.label = "digests of each warp, and of global memory",
                        .rows = count,
                        .input_words = 1,
                        .output_words = sizeof *results / sizeof(uint32_t),
                        .inputs = digests,
                        .outputs = (const uint32_t *)results};
}

void fuzz_report(case_context *test, const fuzz_program *programs, uint32_t count)
{
    fuzz_result *results = allocate(count, sizeof *results);
    dw_launch_config options = case_config(test, 1, 1);
    options.schedules = 1;
    case_require_ok(test, "the programs", fuzz_run(programs, count, &options, results));
    const case_table table = fuzz_table(programs, count, results, case_words(test, count));
    case_report(test, &table);
    free(results);
}

void fuzz_report_listing(case_context *test, const fuzz_setting *setting,
                         const fuzz_instruction *code, uint32_t length)
{
    fuzz_program *program = allocate(1, sizeof *program);
    program->setting = *setting;
    program->length = length;
    memcpy(program->code, code, length * sizeof *code);
    fuzz_report(test, program, 1);
    free(program);
}
