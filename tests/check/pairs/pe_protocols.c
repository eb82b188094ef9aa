/* OpenSHMEM: protocols of many steps, and those that mix puts with direct stores. */
#include "pe_litmus.h"

enum { RELEASING_STORE, RELAXED_STORE, REDUCTION };

DW_DEVICE void raise_directly(const pair_args *args, int32_t pe)
{
    uint64_t *flag = dw_shmem_ptr(&own_box(args)->flag, pe);
    switch (args->variant) {
    case RELEASING_STORE: dw_st_release(flag, 1, DW_SCOPE_SYS); break;
    case RELAXED_STORE: dw_st_relaxed(flag, 1, DW_SCOPE_SYS); break;
    default: dw_red_explicit(DW_ADD, flag, 1, DW_RELAXED, DW_SCOPE_SYS);
    }
}

DW_DEVICE void receive(const pair_args *args)
{
    await_flag(&own_box(args)->flag, 1);
    open_letter(args, own_box(args)->letter);
}

DW_KERNEL(put_then_store, pair_args, args)
{
    if (dw_shmem_my_pe() == 0) {
        send_letter(own_box(args)->letter, MESSAGE, 1);
        args->faulty ? dw_fence(DW_SCOPE_SYS) : dw_shmem_fence();
        raise_directly(args, 1);
    } else {
        receive(args);
    }
}

/* The store goes to PE 1, which passes it on to PE 2, where the put went. */
DW_KERNEL(store_to_another, pair_args, args)
{
    if (dw_shmem_my_pe() == 0) {
        send_letter(own_box(args)->letter, MESSAGE, 2);
        args->faulty ? dw_shmem_fence() : dw_shmem_quiet();
        raise_directly(args, 1);
    } else if (dw_shmem_my_pe() == 1) {
        await_flag(&own_box(args)->flag, 1);
        raise_directly(args, 2);
    } else {
        receive(args);
    }
}

DW_KERNEL(signal_then_store, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_flag(&box->second_flag, 1, 1);
        args->faulty ? dw_fence(DW_SCOPE_SYS) : dw_shmem_fence();
        raise_directly(args, 1);
    } else {
        await_flag(&box->flag, 1);
        dw_assert(dw_shmem_test(&box->second_flag, DW_CMP_EQ, 1)); /* @overtaken */
    }
}

enum { ROUNDS = 12 };

/* However many operations complete meanwhile, none of them completes the first put. */
DW_KERNEL(overtaken_for_long, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() != 0) {
        receive(args);
        return;
    }
    send_letter(box->letter, MESSAGE, 1);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        (void)dw_shmem_atomic_fetch_add(&box->answer, 1, 1);
    }
    if (!args->faulty) {
        dw_shmem_fence();
    }
    send_flag(&box->flag, 1, 1);
}

/* Two words are under way at a time, each with its credit. One fence of many is missing. */
DW_KERNEL(stream_with_credits, pair_args, args)
{
    mailbox *box = own_box(args);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t *slot = &box->letter[round % 2];
        if (dw_shmem_my_pe() == 1) {
            await_flag(&box->flag, round + 1);
            tally(args, *slot); /* @slot */
            dw_shmem_atomic_add(&box->answer, 1, 0);
            continue;
        }
        await_flag(&box->answer, round < 2 ? 0 : round - 1);
        dw_shmem_p(slot, MESSAGE, 1); /* @word */
        if (!args->faulty || round != ROUNDS - 1) {
            dw_shmem_fence();
        }
        dw_shmem_atomic_add(&box->flag, 1, 1);
    }
}

/* Each round's barrier signals PEs 1, 2 and 4 ahead, so the one that is 5 ahead hears of the put
 * only by way of others. */
DW_KERNEL(dissemination, pair_args, args)
{
    mailbox *box = own_box(args);
    uint64_t *const flags[] = {&box->flag, &box->second_flag, &box->answer};
    const int32_t pe = dw_shmem_my_pe();
    send_letter(box->letter, MESSAGE, (pe + 5) % 6);
    args->faulty ? dw_shmem_fence() : dw_shmem_quiet();
    for (int32_t step = 0; step < 3; step++) {
        send_flag(flags[step], 1, (pe + (1 << step)) % 6);
        await_flag(flags[step], 1);
    }
    open_letter(args, box->letter);
}

/* The data must have arrived, and still OpenSHMEM frees the source only at a quiet. */
DW_KERNEL(source_reused_on_answer, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 1) {
        await_flag(&box->flag, 1);
        send_flag(&box->answer, 1, 0);
        return;
    }
    uint32_t *source = box->second_letter;
    dw_shmem_put_signal_nbi(box->letter, source, 1, &box->flag, 1, DW_ADD, 1); /* @nbi */
    await_flag(&box->answer, 1);
    if (!args->faulty) {
        dw_shmem_quiet();
    }
    write_message(source);
}

/* Each PE sends its part to all, and so onto itself too. The fault moves it up by a word. */
DW_KERNEL(gather_in_place, pair_args, args)
{
    mailbox *box = own_box(args);
    uint32_t *part = dw_shmem_my_pe() == 0 ? box->letter : box->second_letter;
    part[0] = part[1] = MESSAGE;
    for (int32_t pe = 0; pe < 2; pe++) {
        dw_shmem_put_nbi(part + args->faulty, part, 2, pe); /* @gather */
    }
    dw_shmem_barrier_all();
    if (dw_shmem_my_pe() == 0) {
        read_message(args, &box->second_letter[1]);
    }
}

DW_KERNEL(get_in_place, pair_args, args)
{
    uint32_t *letter = own_box(args)->letter;
    dw_shmem_get_nbi(letter + args->faulty, letter, 2, 0); /* @own_get */
    write_message(letter);
}

#define PROVED .verdict = DW_VERDICT_PROVED
#define EARLY_READ .findings = "async-race @put @open"

/* clang-format off */
static const pair pairs[] = {
    {&put_then_store, RELEASING_STORE, PES(2), IS_ORDERED, PROVED, EARLY_READ},
    {&put_then_store, RELAXED_STORE, PES(2), IS_ORDERED, PROVED, EARLY_READ},
    {&put_then_store, REDUCTION, PES(2), IS_ORDERED, PROVED, EARLY_READ},
    {&store_to_another, RELEASING_STORE, PES(3), IS_ORDERED, PROVED, EARLY_READ},
    {&signal_then_store, RELAXED_STORE, PES(2), PROVED, .findings = "assert @overtaken"},
    {&overtaken_for_long, PES(2), IS_ORDERED, EARLY_READ},
    {&stream_with_credits, PES(2), .options.exhaustive = 1, .results = {ROUNDS * MESSAGE},
     .findings = "async-race @word @slot"},
    {&dissemination, PES(6), .options.exhaustive = 1, .results = {6 * MESSAGE}, EARLY_READ},
    {&source_reused_on_answer, PES(2), PROVED, .findings = "async-race @nbi @write"},
    {&gather_in_place, PES(2), IS_ORDERED, PROVED, .findings = "copy-overlap @gather"},
    {&get_in_place, PES(1), PROVED, .findings = "copy-overlap @own_get"},
};
/* clang-format on */

ADD_PAIRS("pe_protocols", pairs)
