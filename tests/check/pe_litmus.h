/* What the litmus tests of several PEs share. Their `in` is a zeroed symmetric object. */
#ifndef TESTS_CHECK_PE_LITMUS_H
#define TESTS_CHECK_PE_LITMUS_H

#include "litmus.h"

enum { LETTER_WORDS = 4 };

typedef struct mailbox {
    uint32_t letter[LETTER_WORDS], second_letter[LETTER_WORDS];
    uint64_t flag, second_flag, answer;
} mailbox;

static inline dw_status launch_on_pes(const dw_kernel *kernel, dw_launch_config config,
                                      pair_args args)
{
    args.in = dw_shmem_malloc((uint32_t)config.pes, sizeof(mailbox)); /* @mailbox */
    const dw_status status = dw_launch(kernel, &config, &args);       /* @pe_launch */
    assert_int_equal(dw_shmem_free(args.in), DW_OK);
    return status;
}

#define PES(count) .options.pes = (count), .launch = launch_on_pes

DW_DEVICE mailbox *own_box(const pair_args *args)
{
    return dw_shmem_local((mailbox *)(void *)args->in);
}

DW_DEVICE void send_letter(uint32_t *to, uint32_t value, int32_t pe)
{
    const uint32_t letter[LETTER_WORDS] = {value, value, value, value};
    dw_shmem_put(to, letter, LETTER_WORDS, pe); /* @put */
}

DW_DEVICE void send_flag(uint64_t *flag, uint64_t value, int32_t pe)
{
    dw_shmem_atomic_set(flag, value, pe); /* @signal */
}

DW_DEVICE void await_flag(const uint64_t *flag, uint64_t least)
{
    dw_shmem_wait_until(flag, DW_CMP_GE, least); /* @await */
}

DW_DEVICE void open_letter(const pair_args *args, const uint32_t *letter)
{
    const uint32_t value = letter[LETTER_WORDS - 1]; /* @open */
    dw_red_explicit(DW_ADD, args->out, value, DW_RELAXED, DW_SCOPE_SYS);
}

#endif
