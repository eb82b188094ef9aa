/* The examples' GEMMs on one worker, against the yardstick. gemm_program.c runs them. */
#include "bench.h"
#include "measure.h"
#include "yardstick.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 3, COMMAND_BYTES = 8192, LINE_BYTES = 512, HEXADECIMAL = 16 };

typedef struct gemm_form {
    const char *name;
    const char *program; /* empty if it was not built */
    bool checked;
} gemm_form;

static const gemm_form forms[] = {
    {"C API, --no-check", BENCH_GEMM, false},
    {"C API, checked", BENCH_GEMM, true},
    {"nvcc-built, --no-check", BENCH_GEMM_NVCC, false},
    {"nvcc-built, checked", BENCH_GEMM_NVCC, true},
};
enum { FORM_COUNT = sizeof forms / sizeof forms[0] };

/* Reads the program's one line and drywarp's verdict. Anything else is passed on. */
static bool read_run(FILE *output, const char *verdict, double *seconds, uint64_t *digest)
{
    bool judged = false;
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, output)) {
        char *rest = NULL;
        const double number = strtod(line, &rest);
        if (rest != line) {
            *seconds = number;
            *digest = strtoull(rest, NULL, HEXADECIMAL);
        } else if (strncmp(line, verdict, strlen(verdict)) == 0) {
            judged = true;
        } else {
            fputs(line, stderr);
        }
    }
    return judged && *seconds > 0;
}

/* The first run is compared with a double-precision product, and gives the digest for the rest. */
static bool time_form(const char *kernel, const gemm_form *form, double *seconds, uint64_t *digest)
{
    char command[COMMAND_BYTES];
    snprintf(command, sizeof command, "'%s' run --workers 1 %s '%s' %s %d %s 2>&1", BENCH_DRYWARP,
             form->checked ? "" : "--no-check", form->program, kernel, YARDSTICK_SIZE,
             *digest == 0 ? "--verify" : "");
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): the build chose every word
    uint64_t found = 0;
    *seconds = 0;
    const char *verdict = form->checked ? "drywarp: proved" : "drywarp: incomplete";
    const bool ran = output && read_run(output, verdict, seconds, &found);
    if (!output || pclose(output) != 0 || !ran || (*digest != 0 && found != *digest)) {
        fprintf(stderr, "drywarp-bench: a wrong result or verdict from: %s\n", command);
        return false;
    }
    *digest = found;
    return true;
}

/* Each time is divided by that of the yardstick just before it, as the machine's pace drifts. */
static bool take_ratios(const char *kernel, double ratios[FORM_COUNT][TRIALS])
{
    uint64_t digest = 0;
    double yardsticks[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        if (!time_yardstick(&yardsticks[trial]))
            return false;
        for (size_t i = 0; i < FORM_COUNT; i++) {
            double seconds = 0;
            if (forms[i].program[0] && !time_form(kernel, &forms[i], &seconds, &digest))
                return false;
            ratios[i][trial] = seconds / yardsticks[trial];
        }
    }
    print_figure("yardstick", median(yardsticks, TRIALS), "s");
    return true;
}

static bool compare(const char *kernel, double unchecked_target, double checked_target)
{
    double ratios[FORM_COUNT][TRIALS];
    if (!take_ratios(kernel, ratios))
        return false;
    bool met = true;
    for (size_t i = 0; i < FORM_COUNT; i++) {
        const double target = forms[i].checked ? checked_target : unchecked_target;
        if (!forms[i].program[0])
            printf("  %s: skipped: the build has no nvcc for sm_90a\n", forms[i].name);
        else if (!print_at_most(forms[i].name, median(ratios[i], TRIALS), "times", target))
            met = false;
    }
    return met;
}

bool bench_gemm_mma(void)
{
    return compare("mma", 1.5, 3);
}

bool bench_gemm_wgmma(void)
{
    return compare("wgmma", 1, 2);
}
