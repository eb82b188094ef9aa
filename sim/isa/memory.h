/* The checks before a load or store, for the API's accesses and for the hooks on plain C. */
#ifndef DW_ISA_MEMORY_H
#define DW_ISA_MEMORY_H

#include "engine/address.h"

/* On return the caller may make the access. `frame` is as for dw_watch_access. */
dw_place dw_prepare_weak(dw_thread *self, dw_address address, size_t bytes, uint32_t alignment,
                         const dw_access *access, const void *frame);
dw_place dw_prepare_strong(dw_thread *self, dw_access_form form, dw_address address, size_t bytes,
                           const dw_access *access, const void *frame);

/* What an atomic addition leaves in global or in shared memory. */
uint64_t dw_atomic_sum_f64(uint64_t old, uint64_t value, bool global);

#endif
