/* Unordered stores of one value. They are a race by the letter, but production code relies on
 * them, so they pass in silence but for --strict.
 *
 * A hook runs before its store, so whether the store changed anything is an open question until
 * the cluster's next access. */
#ifndef DW_CHECK_SAME_VALUE_H
#define DW_CHECK_SAME_VALUE_H

#include "check/chains.h"

/* Whether a weak store that is not ordered after `rival` needs no report now. `transfer` is the
 * store's async operation, or NULL. */
bool dw_may_repeat_value(const dw_accessor *now, const dw_transfer *transfer,
                         const dw_party *rival);

/* Mixes a footprint into a hash: the bytes that it reads, or the places that it writes. */
uint64_t dw_digest_footprint(uint64_t hash, const dw_footprint *footprint);

/* Call before the next access, which is by `next` and reads `read_bytes` (0 for a write). */
void dw_answer_question(dw_cluster *cluster, const dw_thread *next, size_t read_bytes);

#endif
