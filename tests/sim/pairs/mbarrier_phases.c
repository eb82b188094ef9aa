/* PTX ISA: mbarrier, on tokens, parities and the order of phases. */
#include "pairs/scratch.h"

DW_KERNEL_WITH_SHARED(foreign_token, pair_args, args, scratch, s)
{
    set_up(s, 1);
    const dw_token tokens[] = {dw_mbarrier_arrive(&s->other), 0, dw_mbarrier_arrive(&s->bar)};
    const dw_token token = tokens[args->faulty ? args->variant : 2];
    tally(args, dw_mbarrier_test_wait(&s->bar, token)); /* @fault */
}

DW_KERNEL_WITH_SHARED(token_of_a_peer, pair_args, args, scratch, s)
{
    set_up_cluster(s, 1);
    dw_token *tokens = (dw_token *)(void *)s->data;
    tokens[0] = dw_mbarrier_arrive(&s->bar);
    dw_cluster_sync();
    if (dw_cluster_ctarank() == 0) {
        const dw_token token = *dw_mapa(tokens, args->faulty ? 1 : 0);
        tally(args, dw_mbarrier_test_wait(&s->bar, token)); /* @fault */
    }
    dw_cluster_sync();
}

DW_KERNEL_WITH_SHARED(token_of_an_earlier_life, pair_args, args, scratch, s)
{
    set_up(s, 1);
    const dw_token before = dw_mbarrier_arrive(&s->bar);
    dw_mbarrier_inval(&s->bar);
    dw_mbarrier_init(&s->bar, 1);
    const dw_token after = dw_mbarrier_arrive(&s->bar);
    tally(args, dw_mbarrier_test_wait(&s->bar, args->faulty ? before : after)); /* @fault */
}

DW_KERNEL_WITH_SHARED(stale_token, pair_args, args, scratch, s)
{
    set_up(s, 1);
    const dw_token first = dw_mbarrier_arrive(&s->bar);
    dw_mbarrier_wait(&s->bar, first);
    const dw_token second = dw_mbarrier_arrive(&s->bar);
    tally(args, dw_mbarrier_test_wait(&s->bar, args->faulty ? first : second)); /* @fault */
}

DW_KERNEL_WITH_SHARED(pending_of_a_plain_token, pair_args, args, scratch, s)
{
    set_up(s, 5);
    const dw_token plain = dw_mbarrier_arrive(&s->bar);
    const dw_token incomplete = dw_mbarrier_arrive_no_complete(&s->bar, 2);
    tally(args, dw_mbarrier_pending_count(args->faulty ? plain : incomplete)); /* @fault */
}

DW_KERNEL_WITH_SHARED(phase_as_parity, pair_args, args, scratch, s)
{
    set_up(s, 1);
    for (uint32_t phase = 0; phase < 4; phase++) {
        dw_mbarrier_arrive(&s->bar);
        dw_mbarrier_wait_parity(&s->bar, args->faulty ? phase : phase % 2); /* @fault */
        tally(args, 1);
    }
}

DW_KERNEL_WITH_SHARED(no_complete_completes, pair_args, args, scratch, s)
{
    set_up(s, args->faulty ? 2 : 3);
    const dw_token token = args->variant == 0
                               ? dw_mbarrier_arrive_no_complete(&s->bar, 2)       /* @arrive */
                               : dw_mbarrier_arrive_drop_no_complete(&s->bar, 2); /* @drop */
    tally(args, dw_mbarrier_pending_count(token));
}

DW_KERNEL_WITH_SHARED(phase_unseen, pair_args, args, scratch, s)
{
    set_up(s, 1);
    dw_mbarrier_arrive(&s->bar); /* @first */
    dw_mbarrier_test_wait_parity(&s->bar, args->faulty ? 1 : 0);
    if (args->variant == 0) {
        dw_mbarrier_arrive(&s->bar); /* @fault */
    } else {
        dw_cp_async_mbarrier_arrive_noinc(&s->bar); /* @late */
    }
    dw_mbarrier_wait_parity(&s->bar, 1);
    tally(args, 1);
}

#define FOREIGN                                                                                    \
    "@fault: error[mbarrier-token]: this token did not come from an arrival on `s.bar` since it "  \
    "was initialized"

/* clang-format off */
static const pair pairs[] = {
    {&foreign_token, .variant = 0, .results = {1}, .report = FOREIGN},
    {&foreign_token, .variant = 1, .results = {1}, .report = FOREIGN},
    {&foreign_token, .variant = 1, .options.arch = DW_SM_80, .results = {1}, .report = FOREIGN},
    {&token_of_a_peer, TWO_CTAS, .results = {1}, .report = FOREIGN},
    {&token_of_an_earlier_life, .results = {1}, .report = FOREIGN},
    {&stale_token, .results = {1}, .report =
     "@fault: error[mbarrier-token]: this token is of phase 0, and `s.bar` is already in phase 2"},
    {&pending_of_a_plain_token, .results = {4}, .report =
     "@fault: error[mbarrier-token]: `mbarrier.pending_count` needs the token of a noComplete "
     "arrival"},
    {&phase_as_parity, .results = {4}, .report =
     "@fault: error[mbarrier-parity]: a parity is 0 or 1, not 2"},
    {&no_complete_completes, .variant = 0, .results = {3}, .report =
     "@arrive: error[mbarrier-no-complete]: a noComplete arrival completes phase 0 of `s.bar`"},
    {&no_complete_completes, .variant = 1, .results = {3}, .report =
     "@drop: error[mbarrier-no-complete]: a noComplete arrival completes phase 0 of `s.bar`"},
    {&phase_unseen, .variant = 0, .options.no_check = 1, .results = {1}, .report =
     "@fault: error[mbarrier-overrun]: `s.bar` gets an arrival in phase 1 before any wait has "
     "seen phase 0 complete\n"
     "  kernel `phase_unseen`, block (0,0,0), thread 0\n"
     "  arrivals: 0 of 1; bytes: 0 of 0\n"
     "@init: note: thread 0 initialized it here\n"
     "@first: note: thread 0 made 1 arrival here in phase 0, and none since\n"
     "  help: some thread must wait for each phase before anyone arrives in the next\n"},
    {&phase_unseen, .variant = 0, .results = {1}, .report =
     "@fault: error[mbarrier-overrun]: `s.bar` gets an arrival in phase 1 that can come before "
     "any wait has seen phase 0 complete"},
    {&phase_unseen, .variant = 1, .results = {1}, .report =
     "@late: error[mbarrier-overrun]: `s.bar` gets an arrival in phase 1 that can come before "
     "any wait has seen phase 0 complete"},
};
/* clang-format on */

ADD_PAIRS("mbarrier_phases", pairs)
