/* Trying one program on both back ends, and shrinking one that fails. */
#ifndef FUZZ_TRIAL_H
#define FUZZ_TRIAL_H

#include "fuzz/generator/generate.h"
#include "judge.h"

typedef enum trouble { NO_TROUBLE, FINDING, MISMATCH, GPU_FAULT } trouble;

typedef struct bench {
    const char *judge_path; /* NULL to run only the emulator */
    judge judge;
    uint64_t schedules;
} bench;

typedef struct trial {
    fuzz_recipe recipe;
    fuzz_program program;
    trouble trouble;
    bool has_gpu_result;
    fuzz_result on_gpu, on_emulator;
    dw_verdict verdict;
} trial;

/* Runs the program on the emulator, checked, and compares it with any result of the GPU's. */
void try_on_emulator(const bench *on, trial *t);

/* Whether there are results. It starts the judge if none is running. */
bool try_on_gpu(bench *on, const fuzz_program *programs, uint32_t count, fuzz_result *results);

/* Compiles the recipe and tries it on both. */
void try_recipe(bench *on, trial *t);

/* Takes away steps, CTAs and warps for as long as the same kind of trouble stays. */
void shrink(bench *on, trial *failed);

#endif
