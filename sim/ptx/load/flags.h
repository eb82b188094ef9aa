/* How translated C is compiled. gcc and clang take the same flags. */
#ifndef DW_PTX_FLAGS_H
#define DW_PTX_FLAGS_H

#include "ptx/load/compiler.h"

void dw_choose_flags(dw_compiler *compiler, size_t code_bytes);

/* The stack that so much C needs beyond its registers: unoptimised, temporaries share no slots. */
size_t dw_temporaries_bytes(size_t code_bytes);

#endif
