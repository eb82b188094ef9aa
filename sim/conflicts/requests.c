#include "conflicts/requests.h"

#include <stdlib.h>

#include "engine/thread_set.h"

/* How far a lane may be ahead of another. It bounds the memory that a lone lane's loop takes. */
enum { MOST_OPEN = 1 << 15 };

static dw_bank_request *request_at(const dw_requests *requests, uint64_t number)
{
    return &requests->ring[number % requests->capacity];
}

static void close_oldest(dw_requests *requests)
{
    const dw_bank_cost cost = dw_bank_cost_of(request_at(requests, requests->first++));
    dw_bank_tally_add(&requests->tally,
                      &(dw_bank_tally){1, cost.wavefronts, cost.wavefronts - cost.ideal, 0, cost});
}

static bool grow(dw_requests *requests)
{
    const uint32_t capacity = requests->capacity > 0 ? 2 * requests->capacity : 1;
    dw_bank_request *ring = capacity <= MOST_OPEN ? malloc(capacity * sizeof *ring) : NULL;
    if (ring == NULL) {
        return false;
    }
    for (uint64_t i = 0; i < requests->capacity; i++) {
        ring[(requests->first + i) % capacity] = *request_at(requests, requests->first + i);
    }
    free(requests->ring);
    requests->ring = ring;
    requests->capacity = capacity;
    return true;
}

static bool open_another(dw_requests *requests, const dw_bank_site *site)
{
    if (requests->end - requests->first == requests->capacity && !grow(requests)) {
        if (requests->capacity == 0) {
            return false;
        }
        close_oldest(requests);
    }
    *request_at(requests, requests->end++) =
        (dw_bank_request){site->operation, site->bytes, 0, {0}};
    return true;
}

void dw_requests_join(dw_requests *requests, const dw_bank_site *site, uint32_t lane,
                      uint32_t address, uint32_t live)
{
    const uint64_t number = requests->next[lane];
    if (number == requests->end && !open_another(requests, site)) {
        requests->tally.lost++;
        return;
    }
    requests->next[lane]++;
    if (number < requests->first) {
        requests->tally.lost++;
        return;
    }
    dw_bank_request *request = request_at(requests, number);
    request->lanes |= 1U << lane;
    request->addresses[lane] = address;
    if (number == requests->first && (live & ~request->lanes) == 0) {
        close_oldest(requests);
    }
}

void dw_requests_align(dw_requests *requests, uint32_t lanes)
{
    uint64_t furthest = 0;
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        const uint64_t next = requests->next[dw_lowest_bit(left)];
        furthest = next > furthest ? next : furthest;
    }
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        requests->next[dw_lowest_bit(left)] = furthest;
    }
}

void dw_requests_close(dw_requests *requests)
{
    while (requests->first < requests->end) {
        close_oldest(requests);
    }
    dw_requests_align(requests, DW_FULL_MASK);
}

void dw_requests_release(dw_requests *requests)
{
    free(requests->ring);
}
