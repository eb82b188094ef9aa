/* What a launch tells its kernel about PEs and symmetric objects. Both sides include this.
 *
 * The PEs' grids are stacked along z in one grid. Each translation unit has a `dw_hw_world` in
 * constant memory, which is all zeros except during a launch that sets `pes`. */
#ifndef DRYWARP_HW_WORLD_H
#define DRYWARP_HW_WORLD_H

#include <drywarp/types.h>

/* One allocation of pes + 1 slots. Slot 0 is only the object's name; PE p has slot p + 1. */
typedef struct dw_hw_symmetric {
    uintptr_t name;
    size_t bytes;
    size_t pitch; /* more than `bytes`, so that a pointer to a copy's end lies in its slot */
    size_t pes;
} dw_hw_symmetric;

/* Compiled kernels hold this layout, and the one above. */
typedef struct dw_hw_world {
    uint32_t pes;
    uint32_t cta_depth; /* of one PE's grid; 0 unless there are several */
    uint32_t cluster_depth;
    uint32_t object_count;
    const dw_hw_symmetric *objects;
    int64_t *psync; /* the name of one of them */
} dw_hw_world;

/* What a dw_kernel's `body` is on a GPU: it gives the host's handle on the kernel's world. */
typedef const void *dw_hw_world_finder(void);

#endif
