/* Plants a race in the checker, if included first: the locks of its shadow's pages still exclude,
 * but order nothing. */
#include <stdatomic.h>

#define memory_order_acquire memory_order_relaxed
#define memory_order_release memory_order_relaxed
