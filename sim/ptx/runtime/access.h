/* Loads, stores and atomics. */
#ifndef DW_PTX_RUNTIME_ACCESS_H
#define DW_PTX_RUNTIME_ACCESS_H

#include "ptx/runtime/thread.h"

/* These check a weak access and announce it. The caller then makes it through the result. `spaces`
 * is a set of dw_space. The last four are short cuts for the commonest cases. */
DW_API void *dw_rt_load(const dw_rt_thread *c, const dw_site *site, dw_address address,
                        uint32_t bytes, uint32_t spaces);
DW_API void *dw_rt_store(const dw_rt_thread *c, const dw_site *site, dw_address address,
                         uint32_t bytes, uint32_t spaces);
DW_API void *dw_rt_load_global(const dw_site *site, uint64_t address, uint32_t bytes);
DW_API void *dw_rt_store_global(const dw_site *site, uint64_t address, uint32_t bytes);
DW_API void *dw_rt_load_shared(const dw_site *site, uint32_t address, uint32_t bytes);
DW_API void *dw_rt_store_shared(const dw_site *site, uint32_t address, uint32_t bytes);

/* The same for a load whose value only a `selp` takes. */
DW_API void *dw_rt_load_speculatively(const dw_site *site, uint32_t address, uint32_t bytes);

/* For an instruction that has begun its step, and reads through a generic address. */
const void *dw_rt_load_within_step(const dw_rt_thread *c, uint64_t address, uint32_t bytes);

/* What a strong access is. It fits in one of the host's registers. */
typedef struct dw_rt_strong {
    uint8_t bytes;
    uint8_t element_bytes;
    uint8_t spaces;
    uint8_t order;
    uint8_t scope;
    uint8_t operation; /* these two are for atomics */
    uint8_t type;      /* a dw_data_type */
} dw_rt_strong;

DW_API void dw_rt_load_strong(const dw_rt_thread *c, const dw_site *site, dw_address address,
                              dw_rt_strong form, void *values);
DW_API void dw_rt_store_strong(const dw_rt_thread *c, const dw_site *site, dw_address address,
                               dw_rt_strong form, const void *values);

/* A weak load that a compare-and-swap follows. It is strong unless the launch is strict. */
DW_API void dw_rt_load_guess(const dw_rt_thread *c, const dw_site *site, dw_address address,
                             dw_rt_strong form, void *value);

/* For cas, the value to compare with follows the new one. `old` is NULL for a reduction. */
DW_API void dw_rt_update(const dw_rt_thread *c, const dw_site *site, dw_address address,
                         dw_rt_strong form, const void *values, void *old);

DW_API void dw_rt_discard(const dw_site *site, dw_address address);

/* A fence that covers only shared memory. */
DW_API void dw_rt_restricted_fence(const dw_site *site, dw_order order);

#endif
