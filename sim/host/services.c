#include "host/services.h"

#include <string.h>

#include "engine/device_heap.h"
#include "shmem/world.h"

/* Cooperative groups find its size, and then the counter of their grid barrier. */
static const uint32_t fresh_workspace[] = {16, 0, 0, 0};

/* They outlive the module whose kernel first needed them. */
static const dw_site driver = {"the CUDA driver", 0, 0};

bool dw_services_begin(dw_run *run)
{
    static _Atomic uint64_t grids;
    if (dw_translation_of(run->kernel) == NULL) {
        return run->config.pes == 0 || dw_world_begin(run);
    }
    run->grid_id = atomic_fetch_add(&grids, 1) + 1;
    if (run->config.cooperative) {
        run->grid_workspace = dw_heap_allocate(sizeof fresh_workspace, driver);
        if (run->grid_workspace == NULL) {
            return false;
        }
        memcpy(run->grid_workspace, fresh_workspace, sizeof fresh_workspace);
        dw_heap_name(run->grid_workspace, "grid barrier");
    }
    if (dw_kernel_needs(run->kernel, DW_NEEDS_DEVICE_HEAP)) {
        run->device_heap = dw_device_heap_acquire(driver);
        return run->device_heap != NULL;
    }
    return true;
}

void dw_services_end(dw_run *run)
{
    dw_world_end(run);
    if (run->device_heap != NULL) {
        dw_device_heap_release();
    }
    if (run->grid_workspace != NULL) {
        (void)dw_heap_free(run->grid_workspace, driver);
    }
}
