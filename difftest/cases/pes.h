/* Runs a kernel on 8 and on 64 PEs. Each PE has a zeroed symmetric heap, and each of its threads
 * a row of random inputs and a row of outputs. */
#ifndef DIFFTEST_PES_H
#define DIFFTEST_PES_H

#include "case.h"

typedef struct pes_args {
    void *heap;    /* symmetric, as are the next two */
    uint32_t *in;  /* input_words for each thread of a PE */
    uint32_t *out; /* output_words for each */
    uint32_t input_words;
    uint32_t output_words;
    uint32_t variant;
} pes_args;

/* The launch's scratch words are the heap. */
DW_EXTERN void case_run_on_pes(case_context *test, const char *label, const case_launch *launch);

DW_DEVICE const uint32_t *pes_in(const pes_args *args)
{
    return dw_shmem_local(args->in) + case_row() * args->input_words;
}

DW_DEVICE uint32_t *pes_out(const pes_args *args)
{
    return dw_shmem_local(args->out) + case_row() * args->output_words;
}

/* The PE that is `steps` further round the ring. */
DW_DEVICE int32_t pes_onward(int32_t steps)
{
    return (dw_shmem_my_pe() + dw_shmem_n_pes() + steps) % dw_shmem_n_pes();
}

#endif
