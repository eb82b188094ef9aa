/* The judge is a process that runs programs on the other back end: a GPU. It reads requests, each a
 * count and that many programs, and answers with their results. It first says who it is. */
#ifndef FUZZ_JUDGE_H
#define FUZZ_JUDGE_H

#include "fuzz/program.h"
#include "runner/common.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct judge_identity {
    char gpu[256], driver[80], nvcc[32], target[32];
} judge_identity;

typedef struct judge {
    pid_t process;
    FILE *requests, *answers;
    judge_identity identity;
} judge;

/* Skipped if there is no GPU. Says on stderr why it fails. */
outcome judge_start(judge *j, const char *path);

/* The programs are of one shape. False if the judge has ended, as it does when a kernel faults. */
bool judge_ask(const judge *j, const fuzz_program *programs, uint32_t count, fuzz_result *results);

/* Returns how the process ended. */
outcome judge_stop(judge *j);

#endif
