/* OpenSHMEM: what each routine orders and completes, and what it does not. */
#include "pe_litmus.h"

enum { NOTHING, GPU_FENCE, SYSTEM_FENCE, FENCE, QUIET, BY_TWIN = 8 };

/* A variant is the faulty form's step, plus the twin's times BY_TWIN. */
#define INSTEAD_OF(wrong, right) ((wrong) + (right)*BY_TWIN)

DW_DEVICE void order(const pair_args *args)
{
    switch (args->faulty ? args->variant % BY_TWIN : args->variant / BY_TWIN) {
    case GPU_FENCE: dw_fence(DW_SCOPE_GPU); break;
    case SYSTEM_FENCE: dw_fence(DW_SCOPE_SYS); break;
    case FENCE: dw_shmem_fence(); break;
    case QUIET: dw_shmem_quiet(); break;
    default: break;
    }
}

DW_DEVICE void receive_letter(const pair_args *args)
{
    await_flag(&own_box(args)->flag, 1);
    open_letter(args, own_box(args)->letter);
}

DW_KERNEL(put_then_signal, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, MESSAGE, 1);
        order(args);
        send_flag(&box->flag, 1, 1);
    } else {
        receive_letter(args);
    }
}

/* PE 0 puts to PE 2, and tells PE 1, which passes that on with no fence of its own. */
DW_KERNEL(signal_by_way_of_another, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, MESSAGE, 2);
        order(args);
        send_flag(&box->flag, 1, 1);
    } else if (dw_shmem_my_pe() == 1) {
        await_flag(&box->flag, 1);
        send_flag(&box->flag, 1, 2);
    } else {
        receive_letter(args);
    }
}

DW_KERNEL(signal_implies_own_data, pair_args, args)
{
    mailbox *box = own_box(args);
    const uint32_t letter[LETTER_WORDS] = {0};
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, MESSAGE, 1);
        order(args);
        dw_shmem_put_signal(box->second_letter, letter, LETTER_WORDS, &box->flag, 1,
                            DW_SHMEM_SIGNAL_SET, 1);
    } else {
        receive_letter(args);
        open_letter(args, box->second_letter);
    }
}

DW_KERNEL(two_puts_to_one_place, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, 1, 1);
        order(args);
        send_letter(box->letter, MESSAGE, 1);
        dw_shmem_fence();
        send_flag(&box->flag, 1, 1);
    } else {
        receive_letter(args);
    }
}

DW_KERNEL(two_puts_to_one_word, pair_args, args)
{
    if (dw_shmem_my_pe() == 0) {
        dw_shmem_p(&own_box(args)->flag, 1, 1); /* @first_word */
        order(args);
        dw_shmem_p(&own_box(args)->flag, 2, 1); /* @second_word */
    } else {
        await_flag(&own_box(args)->flag, 1);
    }
}

DW_KERNEL(get_after_own_put, pair_args, args)
{
    uint32_t copy[LETTER_WORDS];
    if (dw_shmem_my_pe() == 0) {
        send_letter(own_box(args)->letter, MESSAGE, 1);
        order(args);
        dw_shmem_get(copy, own_box(args)->letter, LETTER_WORDS, 1); /* @get */
        open_letter(args, copy);
    }
}

DW_KERNEL(nbi_source_reused, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        dw_shmem_put_nbi(box->letter, box->second_letter, 1 + dw_ntid().x, 1); /* @put_nbi */
        order(args);
        write_message(box->second_letter);
    }
}

DW_KERNEL_WITH_SHARED(nbi_result_read, pair_args, args, mailbox, near)
{
    mailbox *box = own_box(args);
    box->letter[LETTER_WORDS - 1] = MESSAGE;
    dw_shmem_sync_all();
    if (dw_shmem_my_pe() == 0) {
        dw_shmem_get_nbi(near->letter, box->letter, LETTER_WORDS, 1); /* @get_nbi */
        order(args);
        open_letter(args, near->letter);
        dw_shmem_quiet();
    }
}

DW_KERNEL_WITH_SHARED(exit_during_nbi, pair_args, args, mailbox, near)
{
    dw_shmem_get_nbi(near->letter, own_box(args)->letter, LETTER_WORDS, 0); /* @last_get */
    order(args);
}

DW_KERNEL(store_then_signal, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        write_message(box->letter);
        order(args);
        send_flag(&box->flag, 1, 1);
    } else {
        await_flag(&box->flag, 1);
        tally(args, dw_shmem_g(box->letter, 0)); /* @g */
    }
}

DW_DEVICE void refill(mailbox *box, uint64_t round)
{
    const uint32_t data[LETTER_WORDS] = {0, 0, 0, MESSAGE};
    uint32_t *to = box->letter;
    dw_shmem_put_signal(to, data, LETTER_WORDS, &box->flag, round, DW_EXCH, 1); /* @refill */
}

/* The answer needs no fence, since it follows only loads. */
DW_KERNEL(buffer_used_again, pair_args, args)
{
    mailbox *box = own_box(args);

    for (uint64_t round = 1; round <= 3; round++) {
        if (dw_shmem_my_pe() == 0) {
            refill(box, round);
            await_flag(&box->answer, round);
            continue;
        }
        await_flag(&box->flag, round);
        if (args->faulty) {
            send_flag(&box->answer, round, 0);
        }
        open_letter(args, box->letter);
        if (!args->faulty) {
            send_flag(&box->answer, round, 0);
        }
    }
}

DW_KERNEL(reset_then_answer, pair_args, args)
{
    mailbox *box = own_box(args);
    for (uint64_t round = 1; round <= 2; round++) {
        if (dw_shmem_my_pe() == 0) {
            send_flag(&box->flag, 1, 1);
            await_flag(&box->answer, round);
        } else {
            await_flag(&box->flag, 1);
            box->flag = 0; /* @reset */
            order(args);
            dw_shmem_atomic_add(&box->answer, 1, 0);
        }
    }
}

/* The last thread of the PE puts, and the first orders and signals, with a barrier between them
 * only in the twin. */
DW_KERNEL(covers_only_known_puts, pair_args, args)
{
    mailbox *box = own_box(args);
    board *turns = global_board(args);
    const bool is_last = actor() == dw_nctaid().x * (dw_ntid().x > 32 ? 2 : 1) - 1;
    if (dw_shmem_my_pe() == 0 && is_last) {
        send_letter(box->letter, MESSAGE, 1);
        hand_over(args);
    } else if (dw_shmem_my_pe() == 0 && actor() == 0) {
        args->faulty ? await_turn(args, 1) : acquire_flag(&turns->flag, 1);
        args->variant == QUIET ? dw_shmem_quiet() : dw_shmem_fence();
        send_flag(&box->flag, 1, 1);
    } else if (actor() == 0) {
        receive_letter(args);
    }
}

/* Each thread fences its own put, and one signals for all. */
DW_KERNEL(fenced_by_each, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        dw_shmem_p(&box->letter[dw_linear_tid()], MESSAGE, 1); /* @each */
        order(args);
    }
    dw_syncthreads();
    if (dw_linear_tid() == 0) {
        dw_shmem_my_pe() == 0 ? send_flag(&box->flag, 1, 1) : receive_letter(args);
    }
}

/* Whichever thread's quiet comes first, the other's must still cover the first put. */
DW_KERNEL(quiet_by_all, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_linear_tid() == 0) {
        dw_shmem_put_nbi(box->letter, box->second_letter, LETTER_WORDS, 0); /* @shared_put */
    }
    dw_syncthreads();
    if (dw_linear_tid() == 0) {
        for (uint32_t again = 0; again < 3; again++) {
            dw_shmem_quiet();
            send_letter(box->letter, again, 0);
        }
    } else {
        order(args);
        write_message(box->second_letter);
    }
}

DW_KERNEL(scope_ends_at_pe, pair_args, args)
{
    mailbox *far = dw_shmem_ptr(own_box(args), 1);
    if (dw_shmem_my_pe() == 0) {
        write_message(far->letter);
        order(args);
        dw_st_relaxed(&far->flag, 1, DW_SCOPE_SYS);
    } else {
        await_flag(&far->flag, 1);
        read_message(args, far->letter);
    }
}

DW_KERNEL(acquire_ends_at_pe, pair_args, args)
{
    mailbox *far = dw_shmem_ptr(own_box(args), 1);
    if (dw_shmem_my_pe() == 0) {
        write_message(far->letter);
        dw_st_release(&far->flag, 1, DW_SCOPE_SYS);
    } else {
        while (dw_ld_volatile(&far->flag) == 0) {
        }
        order(args);
        read_message(args, far->letter);
    }
}

DW_KERNEL(atomic_of_one_gpu, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0 || !args->faulty) {
        dw_shmem_atomic_add(&box->flag, 1, 1); /* @remote_add */
    } else {
        dw_red(DW_ADD, &box->flag, 1); /* @local_add */
    }
}

/* Each PE adds to a word at PE 0, under a lock there. */
DW_KERNEL(lock_by_swapping, pair_args, args)
{
    mailbox *box = own_box(args);
    while (dw_shmem_atomic_compare_swap(&box->flag, 0, 1, 0) != 0) {
    }
    send_letter(box->letter, dw_shmem_g(&box->letter[0], 0) + MESSAGE, 0); /* @locked */
    order(args);
    dw_shmem_atomic_set(&box->flag, 0, 0);
    dw_shmem_barrier_all();
    if (dw_shmem_my_pe() == 0) {
        open_letter(args, box->letter);
    }
}

DW_KERNEL(fetch_may_overtake, pair_args, args)
{
    dw_shmem_atomic_add(&own_box(args)->flag, 1, 0);
    order(args);
    dw_assert(dw_shmem_atomic_fetch(&own_box(args)->flag, 0) == 1); /* @fetch */
}

/* Only some schedules deliver the second signal first. */
DW_KERNEL(signals_in_any_order, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_flag(&box->flag, 1, 1);
        order(args);
        send_flag(&box->second_flag, 1, 1);
    } else {
        while (!dw_shmem_test(&box->second_flag, DW_CMP_NE, 0)) {
        }
        dw_assert(dw_shmem_test(&box->flag, DW_CMP_EQ, 1)); /* @both */
    }
}

DW_KERNEL(flag_by_put, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 1) {
        await_flag(&box->flag, 1);
    } else if (args->faulty) {
        dw_shmem_p(&box->flag, 1, 1); /* @flag_put */
    } else {
        send_flag(&box->flag, 1, 1);
    }
}

DW_KERNEL(sync_for_barrier, pair_args, args)
{
    mailbox *box = own_box(args);
    if (actor() == 1 && dw_shmem_my_pe() == 2) {
        send_letter(box->letter, MESSAGE, 1);
    }
    if (args->faulty) {
        dw_shmem_sync_all();
    } else {
        dw_shmem_barrier_all();
    }
    if (actor() == 1 && dw_shmem_my_pe() == 1) {
        open_letter(args, box->letter);
    }
}

#define PROVED .verdict = DW_VERDICT_PROVED
#define EARLY_READ IS_ORDERED, PROVED, .findings = "async-race @put @open"

/* clang-format off */
static const pair pairs[] = {
    {&put_then_signal, INSTEAD_OF(NOTHING, FENCE), PES(2), EARLY_READ},
    {&put_then_signal, INSTEAD_OF(SYSTEM_FENCE, QUIET), PES(2), EARLY_READ},
    {&signal_by_way_of_another, INSTEAD_OF(FENCE, QUIET), PES(3), EARLY_READ},
    {&signal_implies_own_data, INSTEAD_OF(NOTHING, FENCE), PES(2), EARLY_READ},
    {&two_puts_to_one_place, INSTEAD_OF(SYSTEM_FENCE, FENCE), PES(2), IS_ORDERED, PROVED,
     .findings = "async-race @put"},
    {&two_puts_to_one_word, INSTEAD_OF(NOTHING, FENCE), PES(2), PROVED,
     .findings = "async-race @first_word @second_word"},
    {&get_after_own_put, INSTEAD_OF(FENCE, QUIET), PES(2), IS_ORDERED, PROVED,
     .findings = "async-race @put @get"},
    {&nbi_source_reused, INSTEAD_OF(FENCE, QUIET), PES(2), PROVED,
     .findings = "async-race @put_nbi @write"},
    {&nbi_result_read, INSTEAD_OF(FENCE, QUIET), PES(2), IS_ORDERED, PROVED,
     .findings = "async-race @get_nbi @open"},
    {&exit_during_nbi, INSTEAD_OF(FENCE, QUIET), PES(1), .findings = "async-race @last_get"},
    {&store_then_signal, INSTEAD_OF(NOTHING, FENCE), PES(2), IS_ORDERED, PROVED,
     .findings = "race @write @g"},
    {&store_then_signal, INSTEAD_OF(GPU_FENCE, SYSTEM_FENCE), PES(2), IS_ORDERED, PROVED,
     .findings = "race @write @g"},
    {&buffer_used_again, PES(2), .results = {3 * MESSAGE}, PROVED,
     .findings = "async-race @refill @open"},
    {&reset_then_answer, INSTEAD_OF(GPU_FENCE, SYSTEM_FENCE), PES(2), PROVED,
     .findings = "async-race @reset @signal"},
    {&covers_only_known_puts, QUIET, PES(2), WARPS(2), EARLY_READ},
    {&covers_only_known_puts, FENCE, PES(2), WARPS(2), EARLY_READ},
    {&covers_only_known_puts, QUIET, PES(2), CLUSTERS(2), EARLY_READ},
    {&covers_only_known_puts, FENCE, PES(2), CLUSTERS(2), EARLY_READ},
    {&fenced_by_each, INSTEAD_OF(SYSTEM_FENCE, FENCE), PES(2), LANES(LETTER_WORDS), IS_ORDERED,
     .findings = "async-race @each @open"},
    {&quiet_by_all, INSTEAD_OF(FENCE, QUIET), PES(1), LANES(2), PROVED,
     .findings = "async-race @shared_put @write"},
    {&scope_ends_at_pe, INSTEAD_OF(GPU_FENCE, SYSTEM_FENCE), PES(2), RACES},
    {&acquire_ends_at_pe, INSTEAD_OF(GPU_FENCE, SYSTEM_FENCE), PES(2), RACES},
    {&atomic_of_one_gpu, PES(2), PROVED, .findings = "async-race @remote_add @local_add"},
    {&lock_by_swapping, INSTEAD_OF(NOTHING, QUIET), PES(3), .results = {3 * MESSAGE},
     .findings = "async-race @put @locked; ?async-race @put"},
    {&lock_by_swapping, INSTEAD_OF(SYSTEM_FENCE, FENCE), PES(2), .results = {2 * MESSAGE},
     .findings = "async-race @put @locked; ?async-race @put"},
    {&fetch_may_overtake, INSTEAD_OF(NOTHING, FENCE), PES(1), PROVED, .findings = "assert @fetch"},
    {&signals_in_any_order, INSTEAD_OF(SYSTEM_FENCE, FENCE), PES(2), PROVED,
     .findings = "assert @both"},
    {&signals_in_any_order, INSTEAD_OF(NOTHING, QUIET), PES(2), PROVED, .findings = "assert @both"},
    {&flag_by_put, PES(2), .options.strict = 1, PROVED, .findings = "async-race @flag_put @await"},
    {&sync_for_barrier, PES(3), WARPS(2), EARLY_READ},
};
/* clang-format on */

ADD_PAIRS("pes", pairs)
