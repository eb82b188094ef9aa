/* The mbarrier as a state machine, for the instructions and async operations that drive it.
 *
 * Its state is kept beside shared memory, as on the GPU: the eight bytes keep their old contents
 * until inval writes the state to them. */
#ifndef DW_ISA_MBARRIER_OBJECT_H
#define DW_ISA_MBARRIER_OBJECT_H

#include "engine/address.h"
#include "engine/async.h"

enum { DW_MBARRIER_MAX = (1 << 20) - 1 };

typedef enum dw_signal_kind {
    DW_SIGNAL_ARRIVAL,
    DW_SIGNAL_EXPECT,
    DW_SIGNAL_COMPLETE
} dw_signal_kind;

/* What the threads of one CTA last did to a barrier from one place, for deadlock reports. */
typedef struct dw_signaller {
    struct dw_signaller *next;
    dw_signal_kind kind;
    dw_where where;
    const dw_cta *cta;
    uint64_t phase;
    uint64_t amount;
    dw_thread_set threads;
} dw_signaller;

typedef struct dw_mbarrier_state {
    dw_seal seal;
    dw_cta *cta;
    uint32_t offset;
    struct dw_mbarrier_state *next; /* of its CTA */

    uint64_t phase;
    uint64_t earlier_phases; /* of earlier lives at this address, so that their tokens are stale */
    uint32_t expected;
    uint32_t pending;
    int32_t tx;
    bool previous_phase_seen;

    dw_thread *waiters;
    dw_async_queue signals; /* operations in flight that will signal it */
    dw_signaller *signallers;
} dw_mbarrier_state;

/* Ends the launch unless the target has the instruction with these qualifiers. */
void dw_require_mbarrier(const dw_thread *self, const char *instruction, dw_order order,
                         dw_scope scope);

/* Where an mbarrier may be. */
dw_place dw_mbarrier_locate(dw_thread *self, dw_address address, bool may_be_remote,
                            const char *what);

/* The state at a place, which must be live. */
dw_mbarrier_state *dw_mbarrier_live_at(const dw_thread *self, const dw_place *place,
                                       const char *what);

/* Waits for the thread's turn to signal a barrier, with an effect as the stepper names them. */
void dw_mbarrier_before_signal(dw_thread *self, const dw_place *place, uint32_t effect);

/* The three together. */
dw_mbarrier_state *dw_mbarrier_to_signal(dw_thread *self, dw_address address, bool may_be_remote,
                                         uint32_t effect, const char *what);

void dw_mbarrier_begin(const dw_thread *self, const dw_place *place, uint32_t count);
void dw_mbarrier_end(const dw_thread *self, const dw_place *place);

/* Ends the launch unless that many arrivals are pending. */
void dw_mbarrier_require_pending(dw_actor actor, const dw_mbarrier_state *bar, uint32_t count);

/* Each may complete the phase. */
void dw_mbarrier_count_arrivals(dw_actor actor, dw_mbarrier_state *bar, uint32_t count);
void dw_mbarrier_count_bytes(dw_actor actor, dw_mbarrier_state *bar, dw_signal_kind kind,
                             uint32_t bytes);

/* Completes the bytes of a bulk copy that has just left the queue of signals. */
void dw_mbarrier_deliver_copy(const dw_async *copy, dw_mbarrier_state *bar);

/* The state in the hardware's format. */
uint64_t dw_mbarrier_bits(const dw_mbarrier_state *bar);
uint32_t dw_mbarrier_pending_in(uint64_t bits);

static inline dw_phrase dw_mbarrier_name(const dw_mbarrier_state *bar, const dw_cta *about)
{
    return dw_name_shared(bar->cta, bar->offset, about);
}

/* A detail with the phase's arrivals and bytes, and notes on who initialized and signalled it. */
void dw_mbarrier_show_counts(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar);
void dw_mbarrier_show_history(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar,
                              const dw_cta *about);

/* A wait's object is the state; its operand is the parity, or DW_WAITS_BY_TOKEN. */
enum { DW_WAITS_BY_TOKEN = 2 };
extern const dw_wait_kind dw_waits_for_mbarrier;

#endif
