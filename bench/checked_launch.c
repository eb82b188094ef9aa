#include "checked_launch.h"

#include "measure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool words_are_right(const checked_launch *launch, const uint32_t *words)
{
    for (uint32_t i = 0; i < launch->words; i++) {
        if (words[i] != launch->expected(i)) {
            fprintf(stderr, "drywarp-bench: word %" PRIu32 " is %" PRIu32 ", not %" PRIu32 "\n", i,
                    words[i], launch->expected(i));
            return false;
        }
    }
    return true;
}

static bool output_is_right(const checked_launch *launch, const uint32_t *device)
{
    const size_t bytes = sizeof *device * launch->words;
    uint32_t *words = malloc(bytes);
    if (!words)
        perror("drywarp-bench");
    const bool right =
        words && dw_memcpy_to_host(words, device, bytes) == DW_OK && words_are_right(launch, words);
    free(words);
    return right;
}

static bool time_and_check(const checked_launch *launch, const checked_args *args)
{
    const double start = now_seconds();
    const dw_status status = dw_launch(launch->kernel, &launch->config, args);
    const double seconds = now_seconds() - start;
    if (status != DW_OK || !output_is_right(launch, args->out))
        return false;
    print_figure("time, with all results right", seconds, "s");
    return true;
}

bool run_checked(const checked_launch *launch)
{
    checked_args args = {dw_malloc(sizeof *args.out * launch->words), NULL};
    bool ready = args.out != NULL;
    if (ready && launch->scratch_bytes > 0) {
        args.scratch = dw_malloc(launch->scratch_bytes);
        ready = args.scratch && dw_memset(args.scratch, 0, launch->scratch_bytes) == DW_OK;
    }
    const bool passed = ready && time_and_check(launch, &args);
    dw_free(args.out);
    dw_free(args.scratch);
    return passed;
}
