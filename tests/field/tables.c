#include "field.h"

const field_bug *field_bug_at(size_t index)
{
    static const field_bug *const tables[] = {
        mbarrier_bugs, ring_bugs,  cluster_bugs, barrier_bugs, memory_bugs, matrix_bugs, store_bugs,
        tensor_bugs,   wgmma_bugs, pe_bugs,      false_alarms, idioms,      NULL};
    for (size_t i = 0; tables[i] != NULL; i++) {
        for (const field_bug *bug = tables[i]; bug->name != NULL; bug++) {
            if (index-- == 0) {
                return bug;
            }
        }
    }
    return NULL;
}
