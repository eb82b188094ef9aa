/* The kernel that runs any programs of one shape, each in a cluster. */
#ifndef FUZZ_INTERPRETER_H
#define FUZZ_INTERPRETER_H

#include "fuzz/program.h"

typedef struct fuzz_args {
    const fuzz_setting *settings; /* these three have an entry, or several, for each program */
    const dw_tensor_map *maps;
    uint8_t *global;
    const uint32_t *starts; /* where each warp's own instructions begin; they end with an exit */
    const fuzz_instruction *code;
    uint32_t *digests; /* of each thread */
} fuzz_args;

DW_DECLARE_KERNEL(fuzz_interpreter);

#endif
