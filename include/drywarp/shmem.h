/* Several GPUs that share symmetric memory, by the rules of OpenSHMEM 1.5.
 *
 * A launch whose config sets `pes` runs its whole grid once on each of that many processing
 * elements (PEs), all with the same arguments. dw_ctaid and the other registers count within a PE.
 * DW_SCOPE_GPU ends at a PE's edge, and DW_SCOPE_SYS holds them all.
 *
 * A symmetric object has a copy on every PE. The pointer that dw_shmem_malloc returns names the
 * object, and cannot itself be dereferenced: dw_shmem_local gives the caller's own copy. The
 * functions here take either, with any offset. Counts are in elements of the destination's type.
 *
 * Puts and atomics that return nothing are delivered late, and in any order. */
#ifndef DRYWARP_SHMEM_H
#define DRYWARP_SHMEM_H

#include <drywarp/detail/shmem.h>
#include <drywarp/memory.h>

/* Host side */

/* A symmetric object with `bytes` zeroed bytes on each of `pes` PEs; NULL on failure. */
#define dw_shmem_malloc(pes, bytes) dw_host_shmem_malloc(__FILE__, __LINE__, pes, bytes)

/* Returns a dw_status. Freeing NULL does nothing. */
#define dw_shmem_free(symmetric) dw_host_shmem_free(__FILE__, __LINE__, symmetric)

/* A device pointer to one PE's copy, for dw_memcpy_to_host and its kin; NULL on failure. */
#define dw_shmem_copy_of(symmetric, pe) dw_host_shmem_copy_of(__FILE__, __LINE__, symmetric, pe)

/* PEs and addresses */

/* As int32_t. A launch that does not set `pes` is PE 0 of 1. */
#define dw_shmem_my_pe() DW_OP0(shmem_my_pe)
#define dw_shmem_n_pes() DW_OP0(shmem_n_pes)

/* The caller's own copy, and any PE's, for ordinary loads and stores. The pointer keeps its type.
 */
#define dw_shmem_local(symmetric) dw_shmem_ptr(symmetric, dw_shmem_my_pe())
#define dw_shmem_ptr(symmetric, pe) ((__typeof__(&*(symmetric)))DW_OP(shmem_ptr, symmetric, pe))

/* Transfers */

/* On return the source may be reused, but nothing need have been delivered. */
#define dw_shmem_put(to, from, count, pe) DW_SHMEM_PUT(false, to, from, count, pe)

/* The source must stay as it is until a quiet. It lies in global or shared memory, unless it is a
 * single element. */
#define dw_shmem_put_nbi(to, from, count, pe) DW_SHMEM_PUT(true, to, from, count, pe)

/* A put, and then an atomic on the uint64_t at `signal`, whose `operation` is DW_SHMEM_SIGNAL_SET
 * or DW_SHMEM_SIGNAL_ADD. The signal implies this put's data, and no other unfenced put's. */
#define dw_shmem_put_signal(to, from, count, signal, value, operation, pe)                         \
    DW_SHMEM_PUT_SIGNAL(false, to, from, count, signal, value, operation, pe)
#define dw_shmem_put_signal_nbi(to, from, count, signal, value, operation, pe)                     \
    DW_SHMEM_PUT_SIGNAL(true, to, from, count, signal, value, operation, pe)
#define DW_SHMEM_SIGNAL_SET DW_EXCH
#define DW_SHMEM_SIGNAL_ADD DW_ADD

/* The data is there on return; for the nbi form, after a quiet, in global or shared memory. */
#define dw_shmem_get(to, from, count, pe) DW_SHMEM_GET(false, to, from, count, pe)
#define dw_shmem_get_nbi(to, from, count, pe) DW_SHMEM_GET(true, to, from, count, pe)

/* A put and a get of one 32-bit or 64-bit value. */
#define dw_shmem_p(to, value, pe) DW_SHMEM_P(DW_UNIQUE, to, value, pe)
#define dw_shmem_g(from, pe) DW_SHMEM_READ(DW_UNIQUE, shmem_g, from, pe)

/* Atomics, on 32-bit and 64-bit integers; set, fetch and swap take floats too. Those that return
 * the old value are complete on return. `operation` is DW_ADD, DW_AND, DW_OR, DW_XOR or DW_EXCH. */

#define dw_shmem_atomic(operation, to, value, pe)                                                  \
    DW_SHMEM_ATOMIC(DW_UNIQUE, operation, to, value, pe)
#define dw_shmem_atomic_set(to, value, pe) dw_shmem_atomic(DW_EXCH, to, value, pe)
#define dw_shmem_atomic_add(to, value, pe) dw_shmem_atomic(DW_ADD, to, value, pe)

#define dw_shmem_atomic_fetch_op(operation, at, value, pe)                                         \
    (DW_REQUIRE(!DW_IS(operation, DW_CAS), "use dw_shmem_atomic_compare_swap"),                    \
     DW_SHMEM_FETCH_OP(DW_UNIQUE, operation, at, value, 0, pe))
#define dw_shmem_atomic_fetch_add(at, value, pe) dw_shmem_atomic_fetch_op(DW_ADD, at, value, pe)
#define dw_shmem_atomic_swap(at, value, pe) dw_shmem_atomic_fetch_op(DW_EXCH, at, value, pe)
#define dw_shmem_atomic_compare_swap(at, compare, value, pe)                                       \
    DW_SHMEM_FETCH_OP(DW_UNIQUE, DW_CAS, at, value, compare, pe)
#define dw_shmem_atomic_fetch(at, pe) DW_SHMEM_READ(DW_UNIQUE, shmem_fetch, at, pe)

/* Waiting, on a 32-bit or 64-bit integer of the caller's own PE. `comparison` is a
 * dw_shmem_comparison, with the word on its left. What the sender ordered before the signal is
 * then visible to the calling thread. */

/* Returns the value that ended the wait. */
#define dw_shmem_wait_until(word, comparison, value)                                               \
    DW_SHMEM_WAIT(DW_UNIQUE, word, comparison, value)

/* Returns whether the comparison holds now. */
#define dw_shmem_test(word, comparison, value) DW_SHMEM_TEST(DW_UNIQUE, word, comparison, value)

/* Ordering. Both cover what the calling thread has issued, and what other threads of its PE issued
 * before synchronizing with it. Both are also a dw_fence at system scope, which by itself orders
 * loads and stores but no put. */

/* Earlier puts and atomics reach each PE before later ones reach that PE. Completes nothing. */
#define dw_shmem_fence() DW_OP0(shmem_fence)

/* Completes earlier puts, gets and atomics. So does the end of the launch. */
#define dw_shmem_quiet() DW_OP0(shmem_quiet)

#endif
