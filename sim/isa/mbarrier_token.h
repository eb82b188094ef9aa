/* Tokens. The high word is the hardware's. The low word, which the hardware leaves undefined, says
 * where the token came from, so that misuse can be reported. */
#ifndef DW_ISA_MBARRIER_TOKEN_H
#define DW_ISA_MBARRIER_TOKEN_H

#include "isa/mbarrier_object.h"

dw_token dw_token_of(const dw_mbarrier_state *bar, bool no_complete);
bool dw_token_is_no_complete(dw_token token);

/* Whether the token's phase has completed. Ends the launch if it is foreign or stale. */
bool dw_token_passes(const dw_thread *self, const dw_mbarrier_state *bar, dw_token token);

static inline bool dw_wait_passes(const dw_thread *self, const dw_mbarrier_state *bar,
                                  dw_wait_operand by, uint64_t operand)
{
    return by == DW_BY_TOKEN ? dw_token_passes(self, bar, operand) : operand != bar->phase % 2;
}

#endif
