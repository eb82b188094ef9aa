/* Completing async accesses. */
#ifndef FUZZ_FLIGHTS_H
#define FUZZ_FLIGHTS_H

#include "builder.h"

/* Emits a wait that covers the flight. `warp` wants its tile, and may be the one to wait. */
void settle(builder *b, flight pending, uint32_t warp);

/* Often commits, after a warp has issued a copy of that kind. */
void maybe_commit(builder *b, flight_kind kind, uint32_t warp);

#endif
