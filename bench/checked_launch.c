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

static bool time_and_check(const checked_launch *launch, const checked_args *args,
                           launch_times *times)
{
    const launch_times start = {now_seconds(), cpu_seconds()};
    const dw_status status = dw_launch(launch->kernel, &launch->config, args);
    *times = (launch_times){now_seconds() - start.wall, cpu_seconds() - start.cpu};
    return status == DW_OK && output_is_right(launch, args->out);
}

static bool fill_scratch(const checked_launch *launch, uint32_t *device)
{
    if (!launch->scratch_counts)
        return dw_memset(device, 0, launch->scratch_bytes) == DW_OK;
    uint32_t *words = malloc(launch->scratch_bytes);
    for (uint32_t i = 0; words && i < launch->scratch_bytes / sizeof *words; i++)
        words[i] = i;
    const bool filled = words && dw_memcpy_to_device(device, words, launch->scratch_bytes) == DW_OK;
    free(words);
    return filled;
}

static bool time_launch(const checked_launch *launch, launch_times *times)
{
    checked_args args = {dw_malloc(sizeof *args.out * launch->words), NULL, launch->steps};
    bool ready = args.out != NULL;
    if (ready && launch->scratch_bytes > 0) {
        args.scratch = dw_malloc(launch->scratch_bytes);
        ready = args.scratch && fill_scratch(launch, args.scratch);
    }
    const bool passed = ready && time_and_check(launch, &args, times);
    dw_free(args.out);
    dw_free(args.scratch);
    return passed;
}

bool time_judged(const checked_launch *launch, launch_times *times)
{
    return time_launch(launch, times) && verdict_fits(&launch->config);
}

bool time_checked(const checked_launch *launch, double *seconds)
{
    launch_times times = {0};
    const bool passed = time_launch(launch, &times);
    *seconds = times.wall;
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
