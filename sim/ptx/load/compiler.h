/* The user's C compiler. It is started directly, never through a shell. */
#ifndef DW_PTX_COMPILER_H
#define DW_PTX_COMPILER_H

#include <limits.h>

#include "ptx/load/common/catalog.h"

enum { DW_MOST_FLAGS = 32 };

typedef struct dw_compiler {
    char path[PATH_MAX];
    const char *flags[DW_MOST_FLAGS];
    size_t flag_count;
} dw_compiler;

/* Finds it, and chooses the flags for so much C. */
bool dw_choose_compiler(dw_compiler *compiler, size_t code_bytes, dw_refusal *refusal);

/* Appends, as one line, all but the source that decides what it makes. It is not started. */
void dw_identify_compiler(const dw_compiler *compiler, dw_text *identity);

/* Makes a shared object. Its temporary files and its messages go in `folder`. */
bool dw_run_compiler(const dw_compiler *compiler, const char *folder, const char *source,
                     const char *object, dw_refusal *refusal);

#endif
