#include "tally.h"

#include <inttypes.h>

/* A program has no branch, so what it holds is what ran. */
void count_trial(tally *counts, const trial *t)
{
    uint32_t executions[FUZZ_OP_COUNT] = {0};
    for (uint32_t i = 0; i < t->program.length; i++) {
        executions[t->program.code[i].op] += (uint32_t)__builtin_popcount(t->program.code[i].warps);
    }
    for (uint32_t op = 0; op < FUZZ_OP_COUNT; op++) {
        counts->executions[op] += executions[op];
        counts->programs_with[op] += executions[op] != 0;
    }
    counts->programs++;
    counts->troubles[t->trouble]++;
    counts->verdicts[t->verdict]++;
}

uint64_t count_failures(const tally *counts)
{
    return counts->troubles[FINDING] + counts->troubles[MISMATCH] + counts->troubles[GPU_FAULT];
}

#define TEXT(name, text) text,

void print_tally(const tally *counts, const judge_identity *gpu)
{
    static const char *const ops[] = {FUZZ_OPS(TEXT)};
    printf("%-36s %12s %12s\n", "operation", "by a warp", "in programs");
    for (uint32_t op = 0; op < FUZZ_OP_COUNT; op++) {
        printf("%-36s %12" PRIuFAST64 " %12" PRIuFAST64 "\n", ops[op], counts->executions[op],
               counts->programs_with[op]);
    }
    printf("\nprograms: %" PRIuFAST64 " (proved %" PRIuFAST64 ", sampled %" PRIuFAST64
           ", incomplete %" PRIuFAST64 ")\nwith a finding: %" PRIuFAST64 "\n",
           counts->programs, counts->verdicts[DW_VERDICT_PROVED],
           counts->verdicts[DW_VERDICT_SAMPLED], counts->verdicts[DW_VERDICT_INCOMPLETE],
           counts->troubles[FINDING]);
    if (gpu == NULL) {
        puts("nothing was compared");
        return;
    }
    printf("mismatches: %" PRIuFAST64 "\nfailures on the GPU: %" PRIuFAST64
           "\ncompared with %s (driver %s, nvcc %s)\n",
           counts->troubles[MISMATCH], counts->troubles[GPU_FAULT], gpu->gpu, gpu->driver,
           gpu->nvcc);
}
