/* Loads, stores and atomics, for the API, for the hooks on plain C, and for translated PTX. */
#ifndef DW_ISA_MEMORY_H
#define DW_ISA_MEMORY_H

#include <drywarp/tensor_map.h>

#include "engine/events.h"
#include "engine/polling.h"

static inline void dw_observe_lane(const dw_thread *self, const dw_place *place,
                                   dw_access_kind kind)
{
    static const dw_bank_operation operations[] = {
        [DW_READ] = DW_BANK_LOAD, [DW_WRITE] = DW_BANK_STORE, [DW_UPDATE] = DW_BANK_ATOMIC};
    DW_OBSERVE(self->cluster->run, lane_access, self, place, operations[kind]);
}

/* On return from these the caller may make the access. `frame` is as for dw_watch_access. */

static inline void dw_begin_weak(dw_thread *self, const dw_place *place, const dw_access *access,
                                 const void *frame)
{
    if (self->cluster->polls.watch > 0 && (place->space & DW_SPACE_DEVICE) != 0) {
        dw_watch_access(self, place, access->kind, frame);
    }
    dw_observe_lane(self, place, access->kind);
    dw_touch(self, place, access);
}

/* A vector happens at once, as on the GPU, but the memory model sees an access to each element. */
void dw_begin_strong(dw_thread *self, const dw_place *place, size_t element_bytes,
                     const dw_access *access, const void *frame);

/* The same for a scalar that has yet to be located. */
dw_place dw_prepare_weak(dw_thread *self, dw_address address, size_t bytes, uint32_t alignment,
                         const dw_access *access, const void *frame);
dw_place dw_prepare_strong(dw_thread *self, dw_access_form form, dw_address address, size_t bytes,
                           const dw_access *access, const void *frame);

/* An atom or a red. Its buffers are as long as its place. */
typedef struct dw_update {
    dw_operation operation;
    dw_data_type type; /* of each element; DW_EXCH and DW_CAS take the place as a whole */
    dw_order order;
    dw_scope scope;
    const void *value;
    const void *compare;
    void *old; /* NULL for a reduction */
} dw_update;

void dw_make_update(dw_thread *self, const dw_place *place, const dw_update *update,
                    const void *frame);

#endif
