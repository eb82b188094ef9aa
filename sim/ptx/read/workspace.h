/* Memory and failure for a pass over PTX. The first problem ends the pass with a longjmp, so all
 * that it allocates comes from an arena. */
#ifndef DW_PTX_WORKSPACE_H
#define DW_PTX_WORKSPACE_H

#include <setjmp.h>

#include "ptx/read/module.h"

typedef struct dw_ptx_workspace {
    dw_arena *arena;
    dw_ptx_problem *problem;
    uint32_t line; /* that a problem would be on */
    jmp_buf escape;
} dw_ptx_workspace;

_Noreturn void dw_ptx_fail(dw_ptx_workspace *work, const char *format, ...) DW_PRINTF_LIKE(2);
_Noreturn void dw_ptx_vfail(dw_ptx_workspace *work, const char *format, va_list arguments)
    DW_VPRINTF_LIKE(2);
_Noreturn void dw_ptx_out_of_memory(dw_ptx_workspace *work);

/* Zeroed. */
void *dw_ptx_take(dw_ptx_workspace *work, size_t bytes);
const char *dw_ptx_copy(dw_ptx_workspace *work, const char *text, size_t length);
const char *dw_ptx_vformat(dw_ptx_workspace *work, const char *format, va_list arguments)
    DW_VPRINTF_LIKE(2);

/* For an array of `count` items that only this function has grown: itself or a longer copy, with
 * room for one more. */
void *dw_ptx_grown(dw_ptx_workspace *work, void *items, size_t count, size_t item_bytes);

#endif
