/* CUDA's guide and headers begin a compare-and-swap loop with a plain load. It races by the letter
 * of the ISA, but a stale value only costs another turn. */
#ifndef DW_PTX_GUESSES_H
#define DW_PTX_GUESSES_H

#include "ptx/emit/emitter.h"

/* Whether the next statement that writes memory or synchronizes is an atom.cas of the bytes that
 * the current one loads. */
bool dw_is_first_guess(const dw_emitter *e, const dw_ptx_operand *address, uint32_t bytes);

#endif
