#ifndef DW_ISA_DEBUG_H
#define DW_ISA_DEBUG_H

#include "engine/machine.h"

/* Call after adding to a cluster's output. */
void dw_after_printing(dw_cluster *cluster);

#endif
