/* What an executable's file says about its use of CUDA. */
#ifndef DRYWARP_CLI_EXECUTABLE_H
#define DRYWARP_CLI_EXECUTABLE_H

#include "keep.h"

#include <stdbool.h>

typedef struct executable {
    bool has_device_code; /* that it registers with a CUDA runtime */
    word_list needed;     /* libraries */
} executable;

/* Finds `program` as a shell would. False if it is not a 64-bit ELF file. */
bool executable_read(const char *program, executable *facts);

#endif
