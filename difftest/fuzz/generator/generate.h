/* Valid, determined programs from a seed.
 *
 * A program is compiled from steps, such as "this warp multicasts a box". Each step draws on a seed
 * of its own and brings the synchronisation that it needs, so any subset of them is a program too.
 * That is what a failure is shrunk by. */
#ifndef FUZZ_GENERATE_H
#define FUZZ_GENERATE_H

#include "fuzz/program.h"

enum {
    FUZZ_BATCH = 16, /* programs in a row, from a multiple of this, have one shape */
    FUZZ_MAX_STEPS = 32
};

typedef struct fuzz_recipe {
    fuzz_setting setting;
    uint32_t steps; /* a bit for each that is taken */
} fuzz_recipe;

DW_EXTERN fuzz_recipe fuzz_draw(uint32_t seed, uint32_t number);
DW_EXTERN void fuzz_compile(const fuzz_recipe *recipe, fuzz_program *program);

#endif
