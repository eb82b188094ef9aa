/* Writing a program out as a case of difftest. */
#ifndef FUZZ_KEEP_H
#define FUZZ_KEEP_H

#include "trial.h"

/* The caller frees it. */
char *case_name(uint64_t seed, uint64_t number);

/* The case's source file, which is also the program's listing. */
void print_case(FILE *out, const char *name, const fuzz_program *program);

/* Writes FOLDER/NAME.c, and NAME.txt with what the GPU gave, if it gave anything. Says on stderr
 * why it fails. */
bool keep_case(const char *folder, const char *name, const trial *failed,
               const judge_identity *gpu);

#endif
