/* Putting together a warp's requests from the accesses of lanes that run one after another.
 *
 * The Nth time that each lane executes an instruction makes one request. Where lanes meet, as at a
 * barrier, they count anew, so that one which skipped the instruction does not fall behind. */
#ifndef DW_CONFLICTS_REQUESTS_H
#define DW_CONFLICTS_REQUESTS_H

#include "conflicts/tally.h"

/* One warp's requests at one instruction. All zeros is none. */
typedef struct dw_requests {
    dw_bank_tally tally;         /* of those that are closed */
    uint64_t next[DW_WARP_SIZE]; /* the number of the request that each lane joins next */
    uint64_t first;              /* those from `first` up to `end` are open */
    uint64_t end;
    dw_bank_request *ring;
    uint32_t capacity;
} dw_requests;

/* `live` are the lanes that have not exited. */
void dw_requests_join(dw_requests *requests, const dw_bank_site *site, uint32_t lane,
                      uint32_t address, uint32_t live);

/* From here on these lanes go together. */
void dw_requests_align(dw_requests *requests, uint32_t lanes);

/* No lane has anything to add to those that are open. */
void dw_requests_close(dw_requests *requests);

void dw_requests_release(dw_requests *requests);

#endif
