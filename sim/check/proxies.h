/* Proxy fences. PTX ISA: Async Proxy, Causality Order.
 *
 * An access of the async proxy follows a generic one only if a proxy fence for that memory lies on
 * a path of happens-before between them. Any thread on the path may execute it. */
#ifndef DW_CHECK_PROXIES_H
#define DW_CHECK_PROXIES_H

#include "check/chains.h"

void dw_order_proxy_fence(const dw_thread *thread, dw_proxy_space space);

bool dw_is_fenced(const dw_accessor *now, const dw_deed *past, uint16_t thread);

/* For an access outside the generic proxy, and a conflicting one that happens before it. */
void dw_check_proxies(const dw_accessor *now, size_t offset, const dw_deed *past, uint16_t thread);

#endif
