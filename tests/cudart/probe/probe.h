/* Prints what the CUDA API answers, a line for each question, on a GPU or on the stand-ins. */
#ifndef PROBE_H
#define PROBE_H

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>

/* A call with its error's name. */
#define ASK(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define ASK_DRIVER(...) printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))
#define ASK_LAUNCH(...)                                                                            \
    (cudaGetLastError(), __VA_ARGS__,                                                              \
     printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))
#define SHOW(value) printf("%s = %lld\n", #value, static_cast<long long>(value))

#endif
