/* What a kernel's PTX demands of its launches. PTX ISA: Performance-Tuning Directives, and Cluster
 * Dimension Directives. */
#ifndef DW_HOST_DIRECTIVES_H
#define DW_HOST_DIRECTIVES_H

#include <drywarp/module.h>

#include "engine/text.h"

/* False, with a problem, if the config breaks one. Its architecture has been resolved. */
bool dw_meets_directives(const dw_kernel_info *info, const dw_launch_config *config,
                         dw_phrase *problem);

#endif
