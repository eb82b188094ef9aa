/* The waits that flow/loops.h finds. */
#ifndef DW_PTX_RUNTIME_WAITS_H
#define DW_PTX_RUNTIME_WAITS_H

#include "ptx/runtime/thread.h"

/* Call before a test that is no blocking wait, since the thread may run ahead from it. */
DW_API void dw_rt_before_test(const dw_rt_thread *c);

/* The two halves of flow/tokens.h. Evidence of 0 is none. */
DW_API bool dw_rt_try_early(const dw_site *site, dw_wait_form form, dw_wait_operand by,
                            dw_order order, dw_scope scope, dw_address bar, uint64_t operand,
                            uint32_t hint_ns, uint64_t *evidence);
DW_API void dw_rt_wait_after_try(const dw_site *site, dw_wait_operand by, dw_order order,
                                 dw_scope scope, dw_address bar, uint64_t operand,
                                 uint64_t evidence);

/* Blocks the thread for good, so that the others can run and the launch ends in a deadlock. */
DW_API _Noreturn void dw_rt_loop_forever(const dw_site *site);

#endif
