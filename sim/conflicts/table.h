/* The bank conflicts of all of a process's launches, by kernel and source line. They are written to
 * stderr when it exits. */
#ifndef DW_CONFLICTS_TABLE_H
#define DW_CONFLICTS_TABLE_H

#include <drywarp/detail/forms.h>

#include "conflicts/tally.h"

/* Adds one launch. It is `incomplete` if memory ran out. */
void dw_tabulate_banks(const dw_kernel *kernel, const dw_site_tally *sites, bool incomplete);

#endif
