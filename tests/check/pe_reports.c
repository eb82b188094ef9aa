/* The reports on misused symmetric memory, teams and waits. */
#include <string.h>

#include "pe_litmus.h"

DW_KERNEL(early_read, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, MESSAGE, 1);
        if (!args->faulty) {
            dw_shmem_fence();
        }
        send_flag(&box->flag, 1, 1);
    } else {
        await_flag(&box->flag, 1);
        open_letter(args, box->letter);
    }
}

enum { WRONG_VALUE, WRONG_WORD };

DW_KERNEL(wait_in_vain, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 1) {
        await_flag(&box->flag, 2);
    } else if (dw_shmem_my_pe() == 0) {
        send_flag(args->faulty && args->variant == WRONG_WORD ? &box->second_flag : &box->flag,
                  args->faulty && args->variant == WRONG_VALUE ? 1 : 2, 1);
    }
}

DW_KERNEL(negative_wait, pair_args, args)
{
    int32_t *word = (int32_t *)own_box(args)->letter;
    dw_shmem_atomic_set(word, args->faulty ? -1 : -3, 0); /* @negative */
    while (!dw_shmem_test(word, DW_CMP_LT, -2)) {         /* @less */
    }
}

enum { ORDINARY, OF_ANOTHER, NO_COPY, PAST_END, ODD, HIGH_PE, LOW_PE, OVERLAP, LOCAL_SOURCE };

DW_KERNEL(bad_operand, pair_args, args)
{
    mailbox *box = own_box(args);
    uint32_t local[LETTER_WORDS] = {0};
    if (!args->faulty || dw_shmem_my_pe() != 0) {
        dw_shmem_get(local, args->in, LETTER_WORDS, 1);
        return;
    }
    switch (args->variant) {
    case ORDINARY: send_letter(args->out, 0, 1); break;
    case OF_ANOTHER: send_letter(dw_shmem_ptr(box, 1)->letter, 0, 1); break;
    case NO_COPY: write_message(args->in); break;
    case PAST_END: send_letter((uint32_t *)&box->answer, 0, 1); break;
    case ODD: send_flag((uint64_t *)(void *)&box->letter[1], 0, 1); break;
    case HIGH_PE: send_letter(box->letter, 0, 2); break;
    case LOW_PE: send_flag(&box->flag, 0, -1); break;
    case OVERLAP:
        dw_shmem_put_signal(&box->flag, &box->answer, 1, &box->flag, 1, DW_ADD, 1); /* @overlap */
        break;
    default: dw_shmem_put_nbi(box->letter, local, LETTER_WORDS, 1); /* @local */
    }
}

DW_KERNEL(needs_pes, pair_args, args)
{
    if (args->faulty) {
        dw_shmem_quiet(); /* @no_pes */
    }
    tally(args, (uint32_t)(dw_shmem_my_pe() + dw_shmem_n_pes()));
}

enum { OTHER_KIND, OTHER_ORDER, NO_MEMBER, NO_TEAM };

DW_DEVICE void sync_pair(const pair_args *args, int32_t size)
{
    dw_shmem_team_sync(dw_team_of(0, 1, size), (int64_t *)(void *)args->in); /* @pair */
}

DW_KERNEL(bad_collective, pair_args, args)
{
    const int32_t pe = dw_shmem_my_pe();
    const uint32_t fault = args->faulty ? args->variant : UINT32_MAX;
    const bool in_pair = pe < 2 || fault == NO_MEMBER;
    const bool pair_first = fault != OTHER_ORDER || pe != 0;
    if (in_pair && pair_first) {
        sync_pair(args, fault == NO_TEAM ? 4 : 2);
    }
    if (fault == OTHER_KIND && pe == 0) {
        dw_shmem_sync_all(); /* @sync_all */
    } else {
        dw_shmem_barrier_all(); /* @barrier_all */
    }
    if (in_pair && !pair_first) {
        sync_pair(args, 2);
    }
}

/* PE 1's quiet delivers the signal, so PE 0 comes second. */
DW_KERNEL(late_sync, pair_args, args)
{
    dw_shmem_my_pe() == 1 ? send_flag(&own_box(args)->flag, 1, 0)
                          : await_flag(&own_box(args)->flag, 1);
    if (args->faulty && dw_shmem_my_pe() == 0) {
        dw_shmem_sync_all(); /* @late_sync */
    } else {
        dw_shmem_barrier_all(); /* @early_barrier */
    }
}

DW_KERNEL(absent_member, pair_args, args)
{
    if (!args->faulty || dw_shmem_my_pe() == 0) {
        dw_shmem_barrier_all(); /* @lonely */
    }
}

/* Either CTA might yet have called the other collective, so only the deadlock shows it. */
DW_KERNEL(crossed_in_grid, pair_args, args)
{
    const bool pair_first = args->faulty && dw_shmem_my_pe() == 1;
    if (dw_ctaid().x == 0 && pair_first) {
        sync_pair(args, 2);
    } else if (dw_ctaid().x == 0) {
        dw_shmem_barrier_all(); /* @crossed */
    }
}

DW_KERNEL(unacquired_flag, pair_args, args)
{
    mailbox *box = own_box(args);
    if (dw_shmem_my_pe() == 0) {
        send_letter(box->letter, MESSAGE, 1);
        dw_shmem_fence();
        send_flag(&box->flag, 1, 1);
        return;
    }
    while (dw_ld_volatile(&box->flag) == 0) {
    }
    if (!args->faulty) {
        dw_fence(DW_SCOPE_SYS);
    }
    open_letter(args, box->letter);
}

DW_KERNEL(plain_look, pair_args, args)
{
    mailbox *box = own_box(args);
    send_flag(&box->flag, 1, 0);
    if (!args->faulty) {
        await_flag(&box->flag, 1);
    }
    tally(args, (uint32_t)box->flag); /* @plain_look */
}

/* In the twin the CTAs take turns. */
DW_KERNEL(barrier_by_every_cta, pair_args, args)
{
    uint32_t *turn = own_box(args)->letter;
    if (dw_ctaid().x == 1 && !args->faulty) {
        acquire_flag(turn, 1);
    }
    dw_shmem_barrier_all(); /* @every_cta */
    if (dw_ctaid().x == 0) {
        release_flag(turn, 1);
    }
}

static dw_status launch_every_cta(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    const dw_status status = launch_on_pes(kernel, config, args);
    for (size_t i = 0; i < dw_finding_count(); i++) {
        assert_non_null(strstr(dw_finding_at(i)->text, "one CTA of each PE"));
    }
    return status;
}

static dw_status launch_too_many(const dw_kernel *kernel, dw_launch_config config, pair_args args)
{
    config.block.x = 1024;
    config.grid.x = args.faulty ? 265 : 1;
    return launch_on_pes(kernel, config, args);
}

DW_KERNEL(idle, pair_args, args)
{
}

/* clang-format off */
static const pair pairs[] = {
    {&early_read, PES(2), IS_ORDERED, .skip = NEEDS_HOOKS, .report =
     "@open: error[async-race]: a load at offset 12 of a symmetric object on PE 1 races with a put\n"
     "  kernel `early_read`, PE 1: thread 0 reads here, 4 bytes at a time\n"
     "@put: note: thread 0 of PE 0 issues it here\n"
     "@mailbox: note: its 56 bytes were allocated here\n"
     "  help: its sender must call dw_shmem_quiet, or dw_shmem_fence before a signal to that PE, "
     "and the receiver must wait: a barrier completes it, and a sync does not. If it should "
     "come second, its sender must wait for the receiver\n"},
    {&wait_in_vain, WRONG_VALUE, PES(3), .report =
     "@await: error[deadlock]: offset 32 of a symmetric object on PE 1 never becomes at least 2\n"
     "  kernel `wait_in_vain`, PE 1: thread 0 waits here\n"
     "  it holds 1; puts and atomics to PE 1: 1 delivered, none in flight\n"
     "@mailbox: note: its 56 bytes were allocated here\n"
     "@signal: note: an atomic set from PE 0 arrived last, and left 1\n"
     "  note: no copies are pending\n"
     "  note: PEs: 1 stuck, 2 finished (the lowest is PE 0)\n"},
    {&wait_in_vain, WRONG_WORD, PES(2), .report =
     "@await: error[deadlock]: offset 32 of a symmetric object on PE 1 never becomes at least 2\n"
     "  kernel `wait_in_vain`, PE 1: thread 0 waits here\n"
     "  it holds 0; puts and atomics to PE 1: 1 delivered, none in flight\n"
     "@mailbox: note: its 56 bytes were allocated here\n"
     "@signal: note: an atomic set from PE 0 arrived last, and went to offset 40 of a symmetric "
     "object on PE 1\n"
     "  note: no copies are pending\n"
     "  note: PEs: 1 stuck, 1 finished (PE 0)\n"},
    {&negative_wait, PES(1), .options.poll_budget = 1000, .report =
     "@less: error[deadlock]: offset 0 of a symmetric object on PE 0 never becomes less than -2"},
    {&bad_operand, ORDINARY, PES(2), .report =
     "@put: error[not-symmetric]: a put is given offset 0 of a global allocation, which is not "
     "symmetric"},
    {&bad_operand, OF_ANOTHER, PES(2), .report =
     "@put: error[not-symmetric]: a put is given offset 0 of a symmetric object on PE 1, which is "
     "another PE's copy"},
    {&bad_operand, NO_COPY, PES(2), .skip = NEEDS_HOOKS, .report =
     "@write: error[not-symmetric]: a store of 4 bytes at offset 0 of a symmetric object names no "
     "PE: take the pointer from dw_shmem_local or dw_shmem_ptr"},
    {&bad_operand, PAST_END, PES(2), .report =
     "@put: error[out-of-bounds]: a put of 16 bytes at offset 48 of a symmetric object on PE 1 is "
     "out of bounds"},
    {&bad_operand, ODD, PES(2), .report =
     "@signal: error[misaligned]: an atomic set of 8 bytes at offset 4 of a symmetric object on "
     "PE 1 is not aligned to 8 bytes"},
    {&bad_operand, HIGH_PE, PES(2), .report =
     "@put: error[invalid-pe]: a put names PE 2, and the launch has PEs 0 to 1"},
    {&bad_operand, LOW_PE, PES(2), .report =
     "@signal: error[invalid-pe]: an atomic set names PE -1, and the launch has PEs 0 to 1"},
    {&bad_operand, OVERLAP, PES(2), .report =
     "@overlap: error[copy-overlap]: a put's signal, at offset 32 of a symmetric object on PE 1, "
     "overlaps its data\n"
     "  kernel `bad_operand`, PE 0, thread 0\n"
     "  help: give the two separate bytes\n"},
    {&bad_operand, LOCAL_SOURCE, PES(2), .report =
     "@local: error[wrong-space]: the source of an nbi put is a local variable, and must be in "
     "global memory or the caller's own shared memory"},
    {&needs_pes, .results = {1}, .report =
     "@no_pes: error[invalid-pe]: `dw_shmem_quiet` needs a launch whose config sets `pes`"},
    {&bad_collective, OTHER_KIND, PES(3),
     .findings = "collective-mismatch @sync_all @barrier_all"},
    {&bad_collective, OTHER_ORDER, PES(3), .findings = "collective-mismatch @pair @barrier_all"},
    {&late_sync, PES(2), .report =
     "@late_sync: error[collective-mismatch]: PE 0 calls a sync of the team (start 0, stride 1, "
     "size 2), where PE 1 calls a barrier of that team\n"
     "  kernel `late_sync`, PE 0, thread 0\n"
     "@early_barrier: note: PE 1 calls it here\n"
     "  help: PEs must call the collectives that they share in one order, with equal arguments\n"},
    {&bad_collective, NO_MEMBER, PES(3), .report =
     "@pair: error[invalid-pe]: PE 2 calls a sync of the team (start 0, stride 1, size 2), and is "
     "not a member"},
    {&bad_collective, NO_TEAM, PES(3), .report =
     "@pair: error[invalid-pe]: a sync is given the team (start 0, stride 1, size 4), which is no "
     "team of PEs 0 to 2"},
    {&absent_member, PES(3), .report =
     "@lonely: error[deadlock]: offset 8 of the world's pSync array on PE 0 never becomes 1\n"
     "  kernel `absent_member`, PE 0: thread 0 waits here\n"
     "  it holds 0; puts and atomics to PE 0: 0 delivered, none in flight\n"
     "  this is a barrier of the team (start 0, stride 1, size 3), which PE 1 and 1 more have not "
     "entered\n"
     "  note: no copies are pending\n"
     "  note: PEs: 1 stuck, 2 finished (the lowest is PE 1)\n"},
    {&crossed_in_grid, PES(2), CLUSTERS(2), .report =
     "@crossed: error[deadlock]: offset 8 of the world's pSync array on PE 0 never becomes 1\n"
     "  kernel `crossed_in_grid`, block (0,0,0) of PE 0: thread 0 waits here\n"
     "  it holds 0; puts and atomics to PE 0: 1 delivered, none in flight\n"
     "  this is a barrier of the team (start 0, stride 1, size 2), which PE 1 has not entered\n"
     "@pair: note: PE 1 has entered a sync of the team (start 0, stride 1, size 2) here instead\n"
     "@pair: note: an atomic set from PE 1 arrived last, and went to offset 8 of a symmetric "
     "object on PE 0\n"
     "@pair: note: thread 0 of block (0,0,0) of PE 1 waits here: offset 0 of a symmetric object on "
     "PE 1 never becomes 1\n"
     "  it holds 0; puts and atomics to PE 1: 0 delivered, none in flight\n"
     "  this is a sync of the team (start 0, stride 1, size 2), which PE 0 has not entered\n"
     "  note: no copies are pending\n"
     "  note: PEs: 2 stuck, 0 finished\n"
     "  help: PEs must call the collectives that they share in one order, with equal arguments\n"},
    {&unacquired_flag, PES(2), IS_ORDERED, .skip = NEEDS_HOOKS, .report =
     "@open: error[async-race]: a load at offset 12 of a symmetric object on PE 1 races with a put\n"
     "  kernel `unacquired_flag`, PE 1: thread 0 reads here, 4 bytes at a time\n"
     "@put: note: thread 0 of PE 0 issues it here\n"
     "@mailbox: note: its 56 bytes were allocated here\n"
     "  help: the flag was read without acquire: wait with dw_shmem_wait_until, or fence at system "
     "scope after the poll\n"},
    {&plain_look, PES(1), .results = {1}, .skip = NEEDS_HOOKS, .report =
     "@signal: error[async-race]: a signal at offset 32 of a symmetric object on PE 0 races with a "
     "load\n"
     "  kernel `plain_look`, PE 0: thread 0 issues it here, 8 bytes at a time\n"
     "@plain_look: note: thread 0 reads here\n"
     "@mailbox: note: its 56 bytes were allocated here\n"
     "  help: read a word that remote atomics change with dw_shmem_wait_until, dw_shmem_test or "
     "dw_shmem_atomic_fetch, or else between barriers\n"},
    {&barrier_by_every_cta, .options.pes = 2, .launch = launch_every_cta, CLUSTERS(2),
     .skip = NEEDS_HOOKS, .findings = "?race; ?async-race; ?collective-mismatch"},
    {&idle, .options.pes = 2, .launch = launch_too_many, .status = DW_ERROR_INVALID_LAUNCH,
     .report =
     "@pe_launch: error[invalid-launch]: kernel `idle` cannot be launched: a PE's grid must be "
     "resident: it has 265 CTAs, and one H100 holds 264 of them"},
};
/* clang-format on */

ADD_PAIRS("pe_reports", pairs)
