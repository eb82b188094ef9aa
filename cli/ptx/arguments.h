/* From a word of the command line to the bytes of a kernel's parameter. */
#ifndef DRYWARP_CLI_PTX_ARGUMENTS_H
#define DRYWARP_CLI_PTX_ARGUMENTS_H

#include <drywarp/module.h>

/* Refuses a word that does not suit the parameter. */
void *read_argument(const char *word, const dw_kernel_info *kernel, size_t index);

#endif
