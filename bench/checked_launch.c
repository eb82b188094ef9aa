#include "checked_launch.h"

#include "measure.h"

#include <drywarp/findings.h>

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

static bool time_and_check(const checked_launch *launch, const checked_args *args, double *seconds)
{
    const double start = now_seconds();
    const dw_status status = dw_launch(launch->kernel, &launch->config, args);
    *seconds = now_seconds() - start;
    return status == DW_OK && output_is_right(launch, args->out);
}

bool time_checked(const checked_launch *launch, double *seconds)
{
    checked_args args = {dw_malloc(sizeof *args.out * launch->words), NULL};
    bool ready = args.out != NULL;
    if (ready && launch->scratch_bytes > 0) {
        args.scratch = dw_malloc(launch->scratch_bytes);
        ready = args.scratch && dw_memset(args.scratch, 0, launch->scratch_bytes) == DW_OK;
    }
    const bool passed = ready && time_and_check(launch, &args, seconds);
    dw_free(args.out);
    dw_free(args.scratch);
    return passed;
}

bool run_checked(const checked_launch *launch)
{
    double seconds = 0;
    if (!time_checked(launch, &seconds))
        return false;
    print_figure("time, with all results right", seconds, "s");
    return true;
}

bool verdict_fits(const dw_launch_config *config)
{
    if (dw_last_verdict() == (config->no_check ? DW_VERDICT_INCOMPLETE : DW_VERDICT_PROVED))
        return true;
    fprintf(stderr, "drywarp-bench: %s; is DRYWARP_NO_CHECK set, or is this a sanitizer build?\n",
            config->no_check ? "a launch was checked unasked" : "a launch was not proved");
    return false;
}
