/* printf as a GPU has it: the format is in device memory, and so are the arguments, each aligned to
 * its size. The host's printf sees one conversion at a time, in a spelling of our own. */
#ifndef DW_ISA_PRINT_FORMAT_H
#define DW_ISA_PRINT_FORMAT_H

#include "engine/machine.h"

typedef struct dw_printer {
    dw_thread *self;
    /* A checked read. It is no step, so that no other thread prints in between. */
    uint64_t (*read)(const void *context, uint64_t address, uint32_t bytes);
    const void *context;
} dw_printer;

/* Adds to the cluster's output, and returns how many arguments it took. */
uint32_t dw_print(const dw_printer *printer, uint64_t format, uint64_t arguments);

#endif
