/* A kernel in C++17, which C launches. */
#ifndef TESTS_SIM_CXX_H
#define TESTS_SIM_CXX_H

#include <drywarp/drywarp.h>

typedef struct sum_args {
    uint32_t *total;
    bool faulty;
} sum_args;

/* Adds the numbers of a CTA's 64 threads to `total`. */
DW_DECLARE_KERNEL(cxx_sum);

/* Stores to `total`, or just past it, through a template that host code instantiates too. */
DW_DECLARE_KERNEL(cxx_store);

#ifdef __cplusplus
template <class Value> __attribute__((noinline)) void store(Value *to, Value value)
{
    *to = value;
}
#endif

#endif
