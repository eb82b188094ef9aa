/* Where PTX says shared::cta, and the operation would take any CTA of the cluster. Each returns its
 * address, or ends the launch. */
#ifndef DW_PTX_RUNTIME_SIGNALLING_H
#define DW_PTX_RUNTIME_SIGNALLING_H

#include "ptx/runtime/thread.h"

DW_API dw_address dw_rt_own_mbarrier(const dw_site *site, dw_address bar);
DW_API dw_address dw_rt_own_destination(const dw_site *site, dw_address to);

#endif
