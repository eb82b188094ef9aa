/* Waits that trap in the end, so that a case that is wrong cannot hang a GPU. */
#ifndef DIFFTEST_BOUNDED_H
#define DIFFTEST_BOUNDED_H

#include "case.h"

#define POLL_UNTIL(condition)                                                                      \
    for (uint32_t polls = 0; !(condition); polls++) {                                              \
        dw_assert(polls < 1000000);                                                                \
        dw_nanosleep(100);                                                                         \
    }

#endif
