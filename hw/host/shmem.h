/* The symmetric objects that are alive. */
#ifndef DRYWARP_HW_SHMEM_H
#define DRYWARP_HW_SHMEM_H

#include "failure.h"

#include "device/world.h"

typedef enum hw_slot { HW_NO_SLOT, HW_NAME_SLOT, HW_COPY_SLOT } hw_slot;

hw_slot dw_hw_slot_of(const void *pointer);

/* These two say nothing if they fail; `name` is then NULL. */
cudaError_t dw_hw_make_symmetric(uint32_t pes, size_t bytes, void **name);
cudaError_t dw_hw_free_symmetric(void *name);

/* Sets the world's objects to a copy of their table in device memory, which the caller frees. */
cudaError_t dw_hw_upload_objects(dw_hw_world *world);

#endif
