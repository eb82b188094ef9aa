/* What a driver sets up before a launch: CUDA's for a translated kernel, or the PEs' world. */
#ifndef DW_HOST_SERVICES_H
#define DW_HOST_SERVICES_H

#include "engine/machine.h"

/* Call before the run's view of the heap is made. False if memory has run out; end them anyway. */
bool dw_services_begin(dw_run *run);
void dw_services_end(dw_run *run);

#endif
