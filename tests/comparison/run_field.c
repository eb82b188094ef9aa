/* Runs one form of a field bug on either back end, and prints a line for each thing that happened.
 * The faulty forms fault and time out, so each needs a process of its own. */
#include "field.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* More CTAs than a GPU has SMs, each with more than half of an SM's shared memory. */
enum { SCRUB_CTAS = 264, SCRUB_THREADS = 256, SCRUB_BYTES = 128 * 1024, USAGE_ERROR = 2 };

DW_KERNEL(scrub_shared, uint32_t, pattern)
{
    uint32_t *words = (uint32_t *)dw_dynamic_shared();
    for (uint32_t i = dw_linear_tid(); i < SCRUB_BYTES / sizeof *words; i += SCRUB_THREADS) {
        dw_st_volatile(&words[i], *pattern);
    }
}

/* A read that comes too early must not find the right value, left there by the run before. */
static bool scrub(void)
{
    const uint32_t pattern = UINT32_MAX;
    dw_launch_config config = dw_config(SCRUB_CTAS, SCRUB_THREADS);
    config.dynamic_shared_bytes = SCRUB_BYTES;
    return dw_launch(&scrub_shared, &config, &pattern) == DW_OK;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void print_findings(void)
{
    for (size_t i = 0; i < dw_finding_count(); i++) {
        const dw_finding *finding = dw_finding_at(i);
        printf("%s: %s\n", finding->severity == DW_SEVERITY_ERROR ? "error" : "warning",
               finding->kind);
    }
    static const char *const verdicts[] = {"incomplete", "failed", "sampled", "proved"};
    printf("verdict: %s\n", verdicts[dw_last_verdict()]);
}

/* Returns whether the process can run another. */
static bool run_once(const pair *row, pair_args args)
{
    uint32_t results[PAIR_RESULTS];
    if (dw_memset(args.out, 0, PAIR_WORDS * sizeof *args.out) != DW_OK) {
        return false;
    }
    const double start = now_ms();
    const dw_status status = launch_pair(row, config_of_pair(row), args);
    if (status == DW_ERROR_KERNEL) {
        printf("run: failed after %.0f ms\n", now_ms() - start);
    } else if (status == DW_ERROR_INVALID_ARGUMENT) {
        puts("run: refused");
    } else if (status == DW_OK && dw_memcpy_to_host(results, args.out, sizeof results) == DW_OK) {
        puts(memcmp(results, row->results, sizeof results) == 0 ? "run: right" : "run: wrong");
        return true;
    }
    return false;
}

static int run(const field_bug *bug, pair_args args, long runs)
{
    const bool on_gpu = strcmp(dw_backend(), "hw") == 0;
    if (on_gpu && bug->not_on_gpu != NULL) {
        fprintf(stderr, "%s does not run on a GPU. %s.\n", bug->name, bug->not_on_gpu);
        return USAGE_ERROR;
    }
    static uint32_t inputs[PAIR_WORDS];
    for (uint32_t i = 0; i < PAIR_WORDS; i++) {
        inputs[i] = i + 1;
    }
    args.variant = bug->pair.variant;
    args.in = (uint32_t *)dw_malloc(sizeof inputs);
    args.out = (uint32_t *)dw_malloc(sizeof inputs);
    if (args.in == NULL || args.out == NULL ||
        dw_memcpy_to_device(args.in, inputs, sizeof inputs) != DW_OK) {
        return EXIT_FAILURE;
    }
    while (runs-- > 0 && (!on_gpu || scrub()) && run_once(&bug->pair, args)) {
    }
    if (!on_gpu) {
        print_findings();
    }
    return EXIT_SUCCESS;
}

static void list(void)
{
    for (size_t i = 0; field_bug_at(i) != NULL; i++) {
        const field_bug *bug = field_bug_at(i);
        printf("%s\t%s\t%s\n", bug->name, bug->pair.findings != NULL ? "faulty fixed" : "fixed",
               bug->not_on_gpu != NULL ? bug->not_on_gpu : "");
    }
}

int main(int count, char **words)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (count == 2 && strcmp(words[1], "list") == 0) {
        list();
        return EXIT_SUCCESS;
    }
    pair_args args = {0};
#ifndef PAIR_IS_FAULTY
    args.faulty = count == 4 && strcmp(words[2], "faulty") == 0;
#endif
    const long runs = count == 4 ? strtol(words[3], NULL, 10) : 0;
    if (runs <= 0 || strcmp(words[2], args.faulty ? "faulty" : "fixed") != 0) {
        fprintf(stderr, "usage: %s list | NAME faulty|fixed RUNS\n", words[0]);
        fputs("A program for the GPU has only the form that its name says.\n", stderr);
        return USAGE_ERROR;
    }
    for (size_t i = 0; field_bug_at(i) != NULL; i++) {
        if (strcmp(field_bug_at(i)->name, words[1]) == 0) {
            return run(field_bug_at(i), args, runs);
        }
    }
    fprintf(stderr, "no field bug is named '%s'\n", words[1]);
    return USAGE_ERROR;
}
