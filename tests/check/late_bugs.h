/* Bugs that the first schedule passes by, so that only a search finds them. */
#ifndef TESTS_CHECK_LATE_BUGS_H
#define TESTS_CHECK_LATE_BUGS_H

#include "harness/pair.h"

/* The first schedule of each faulty form leaves the twin's results. A row with no kernel ends the
 * list. */
extern const pair late_bugs[];

#endif
