/* With nvcc -G even atomicAdd is a call, so a site's inlining chain ends in the toolkit's header.
 * Where a kernel calls a function from one line only, the chain can go on through that call. */
#ifndef DW_PTX_CALLERS_H
#define DW_PTX_CALLERS_H

#include "ptx/emit/translation.h"

/* Lengthens the chains of the translation's sites, as far as memory allows. */
void dw_chain_through_calls(dw_translation *translation);

#endif
