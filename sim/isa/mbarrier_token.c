#include "isa/mbarrier_token.h"

#include "engine/cluster.h"

enum {
    TOKEN_NO_COMPLETE = 1,
    TOKEN_PHASE_SHIFT = 1,
    TOKEN_PHASE_MASK = (1 << 12) - 1,
    TOKEN_BARRIER_SHIFT = 13, /* 4 bits of rank, 15 of offset / 8 */
};

static uint32_t identity(const dw_mbarrier_state *bar)
{
    return bar->signals.number;
}

static uint32_t phase_tag(const dw_mbarrier_state *bar)
{
    return (bar->earlier_phases + bar->phase) & TOKEN_PHASE_MASK;
}

dw_token dw_token_of(const dw_mbarrier_state *bar, bool no_complete)
{
    return (dw_mbarrier_bits(bar) >> 32 << 32) | identity(bar) << TOKEN_BARRIER_SHIFT |
           phase_tag(bar) << TOKEN_PHASE_SHIFT | no_complete;
}

bool dw_token_is_no_complete(dw_token token)
{
    return (token & TOKEN_NO_COMPLETE) != 0;
}

bool dw_token_passes(const dw_thread *self, const dw_mbarrier_state *bar, dw_token token)
{
    const uint32_t age =
        (phase_tag(bar) - ((uint32_t)token >> TOKEN_PHASE_SHIFT)) & TOKEN_PHASE_MASK;
    if ((uint32_t)token >> TOKEN_BARRIER_SHIFT != identity(bar) || token == 0 || age > bar->phase) {
        dw_fail(self, DW_KIND_MBARRIER_TOKEN,
                "this token did not come from an arrival on %s since it was initialized",
                dw_mbarrier_name(bar, self->cta).text);
    }
    if (age > 1) {
        dw_diagnosis *diagnosis =
            dw_blame(dw_actor_of(self), DW_KIND_MBARRIER_TOKEN,
                     "this token is of phase %llu, and %s is already in phase %llu",
                     (unsigned long long)(bar->phase - age), dw_mbarrier_name(bar, self->cta).text,
                     (unsigned long long)bar->phase);
        dw_mbarrier_show_history(diagnosis, bar, self->cta);
        dw_help(diagnosis, "a token is good only in its own phase and the next");
        dw_cluster_abort(self->cluster);
    }
    return age == 1;
}
