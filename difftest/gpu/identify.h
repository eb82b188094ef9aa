#ifndef DIFFTEST_IDENTIFY_H
#define DIFFTEST_IDENTIFY_H

#include "runner/recording.h"

/* Fills in the GPU, driver, nvcc and target. Returns false, with the reason on stderr, if there
 * is no GPU that can run the cases. */
bool identify_gpu(recording_origin *origin);

#endif
