/* A batch of the fuzzer's programs of each shape. */
#include "fuzz/generator/generate.h"
#include "fuzz/run.h"

enum { SHAPES = 13, REPLAYED_PROGRAMS = 4 };

/* The first batch has a few programs of every shape. */
CASE_BULK(fuzz_programs, 1 + 4 * SHAPES, 1)
{
    const uint32_t seed = case_random(test);
    const uint32_t count = batch == 0 ? REPLAYED_PROGRAMS : (uint32_t)FUZZ_BATCH;
    fuzz_program *programs =
        (fuzz_program *)case_words(test, count * sizeof(fuzz_program) / sizeof(uint32_t));
    for (uint32_t shape = 0; shape < (batch == 0 ? (uint32_t)SHAPES : 1U); shape++) {
        for (uint32_t i = 0; i < count; i++) {
            const fuzz_recipe recipe = fuzz_draw(seed, (batch + shape) * FUZZ_BATCH + i);
            fuzz_compile(&recipe, &programs[i]);
        }
        fuzz_report(test, programs, count);
    }
}
