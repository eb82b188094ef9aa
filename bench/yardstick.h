/* The unit in which the emulator's speed is stated: a scalar float triple loop over the products of
 * a square GEMM, with B transposed and the dot product innermost. */
#ifndef DRYWARP_BENCH_YARDSTICK_H
#define DRYWARP_BENCH_YARDSTICK_H

#include <stdbool.h>

enum { YARDSTICK_SIZE = 1024 };

/* Runs the loop once, on the inputs that the examples' GEMMs get, and gives its CPU time. */
bool time_yardstick(double *seconds);

#endif
