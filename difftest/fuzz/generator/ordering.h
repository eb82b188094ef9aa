/* Making one warp's past known to another, by any means that the program's state allows. */
#ifndef FUZZ_ORDERING_H
#define FUZZ_ORDERING_H

#include "builder.h"

/* These add nothing if the warp knows already. They may use each CTA's mbarrier 0, and no other
 * mbarrier's state changes. */
void order_after(builder *b, uint32_t warp, epoch event);
void order_after_all(builder *b, uint32_t warp, const vector_clock *events);

/* A barrier of one CTA, at which the other warps only arrive. False if no id is free. */
bool meet(builder *b, uint32_t waiters, uint32_t others);

/* All warps arrive. Each waits when it first has a reason to. */
void arrive_in_cluster(builder *b, bool releases);
void wait_in_cluster(builder *b, uint32_t warps);

#endif
