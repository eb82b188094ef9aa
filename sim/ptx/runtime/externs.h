/* The functions that CUDA gives every kernel. Like a translated function, each gets a pointer to
 * each of its results and parameters. */
#ifndef DW_PTX_RUNTIME_EXTERNS_H
#define DW_PTX_RUNTIME_EXTERNS_H

#include "ptx/runtime/thread.h"

DW_API void dw_rt_vprintf(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals);
DW_API void dw_rt_assertfail(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals);
DW_API void dw_rt_malloc(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals);
DW_API void dw_rt_aligned_malloc(const dw_rt_thread *c, const dw_site *site,
                                 uint8_t *const *formals);
DW_API void dw_rt_free(const dw_rt_thread *c, const dw_site *site, uint8_t *const *formals);

#endif
