/* The checker's memory: the peak of a process that runs a kernel checked, less that of one that
 * runs it unchecked. Every element has a thread of its own, so no two share their history. */
#include "access_pattern.h"
#include "bench.h"
#include "checked_launch.h"
#include "measure.h"

#include <inttypes.h>
#include <stdio.h>

enum { ARRAY_BYTES = 4 << 20, THREADS = 256, FAR = 4099 };

static const access_pattern patterns[] = {
    {"copy, 8 bytes", 8, .readers = 1},
    {"copy, 4 bytes", 4, .readers = 1},
    {"copy, 2 bytes", 2, .readers = 1},
    {"copy, 1 byte", 1, .readers = 1},
    {"in place, 4 bytes", 4, .readers = 1, .in_place = true},
    {"in place, 1 byte", 1, .readers = 1, .in_place = true},
    {"scattered, 4 bytes", 4, .readers = 1, .scattered = true},
    {"scattered in place, 1 byte", 1, .readers = 1, .in_place = true, .scattered = true},
    {"3 neighbours read each, 4 bytes", 4, .readers = 3, .gap = 1},
    {"3 neighbours read each, 1 byte", 1, .readers = 3, .gap = 1},
    {"16 CTAs read each, 4 bytes", 4, .readers = 16, .gap = FAR},
    {"4 CTAs read each, 1 byte", 1, .readers = 4, .gap = FAR},
    {"dw_red, 4 bytes", 4, .readers = 1, .atomic = true},
};

typedef struct trial {
    const access_pattern *pattern;
    bool checked;
} trial;

/* Both are resident before the launch, so that neither hides or adds to the peak. */
static uint64_t host_in[ARRAY_BYTES / sizeof(uint64_t)];
static uint64_t host_out[ARRAY_BYTES / sizeof(uint64_t)];

static bool upload(const pattern_args *args)
{
    for (size_t i = 0; i < ARRAY_BYTES / sizeof(uint64_t); i++) {
        host_in[i] = i * 0x9E3779B97F4A7C15U;
        host_out[i] = 0;
    }
    return args->in && args->out &&
           dw_memcpy_to_device(args->out, host_out, ARRAY_BYTES) == DW_OK &&
           dw_memcpy_to_device(args->in, host_in, ARRAY_BYTES) == DW_OK;
}

static bool output_is_right(const pattern_args *args)
{
    const uint32_t bytes = args->pattern.element_bytes;
    const uint64_t mask = UINT64_MAX >> (64 - 8 * bytes);
    if (dw_memcpy_to_host(host_out, args->out, ARRAY_BYTES) != DW_OK)
        return false;
    for (uint32_t i = 0; i < args->elements; i++) {
        if (element_at(host_out, bytes, i) != (output_for(args, host_in, i) & mask)) {
            fprintf(stderr, "drywarp-bench: %s: element %" PRIu32 " is wrong\n", args->pattern.name,
                    i);
            return false;
        }
    }
    return true;
}

/* The process ends with it, and so frees the arrays. */
static bool run_trial(const void *subject)
{
    const trial *chosen = subject;
    pattern_args args = {*chosen->pattern, ARRAY_BYTES / chosen->pattern->element_bytes,
                         dw_malloc(ARRAY_BYTES), NULL};
    args.out = args.pattern.in_place ? args.in : dw_malloc(ARRAY_BYTES);
    dw_launch_config config = dw_config(args.elements / THREADS, THREADS);
    config.no_check = !chosen->checked;
    return upload(&args) && dw_launch(&follow_pattern, &config, &args) == DW_OK &&
           verdict_fits(&config) && output_is_right(&args);
}

static bool measure_pattern(const access_pattern *pattern)
{
    double checked = 0;
    double unchecked = 0;
    if (!run_in_child(pattern->name, run_trial, &(trial){pattern, true}, &checked) ||
        !run_in_child(pattern->name, run_trial, &(trial){pattern, false}, &unchecked))
        return false;
    const double touched = (pattern->in_place ? 1 : 2) * ARRAY_BYTES / 1e6;
    return print_at_most(pattern->name, (checked - unchecked) / touched, "times", 8);
}

bool bench_shadow_memory(void)
{
    bool passed = true;
    for (size_t i = 0; i < sizeof patterns / sizeof patterns[0]; i++)
        passed &= measure_pattern(&patterns[i]);
    return passed;
}
