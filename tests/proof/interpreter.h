/* The kernel that runs any protocol. */
#ifndef PROOF_INTERPRETER_H
#define PROOF_INTERPRETER_H

#include "protocol.h"

#include <drywarp/drywarp.h>

typedef struct interpreter_args {
    uint32_t *global; /* MAX_WORDS words */
    protocol protocol;
} interpreter_args;

DW_DECLARE_KERNEL(interpreter);

#endif
