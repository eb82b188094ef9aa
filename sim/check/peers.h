/* A peer's shared memory exists from the start of its first thread to the exit of its last. Every
 * schedule must keep an access between the two. */
#ifndef DW_CHECK_PEERS_H
#define DW_CHECK_PEERS_H

#include "check/state.h"

/* An access, or an mbarrier operation, at a shared offset of `owner`. */
void dw_check_visit(const dw_thread *thread, const dw_cta *owner, uint32_t offset);

typedef enum dw_tenancy {
    DW_TENANT_LOAD,
    DW_TENANT_STORE,
    DW_TENANT_TO_PEER,
    DW_TENANT_NBI /* a put or a get */
} dw_tenancy;

/* A copy of the thread's uses its own CTA's memory until `actor` reaches `time`. Hopper seems to
 * keep a CTA until its bulk copies to and from global memory end, but the ISA does not promise it.
 */
void dw_note_tenant(const dw_thread *thread, uint32_t actor, uint32_t time, dw_tenancy tenancy);

void dw_check_cta_exit(const dw_cta *cta);

#endif
