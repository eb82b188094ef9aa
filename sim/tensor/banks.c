#include "tensor/banks.h"

static bool takes_part(const dw_bank_request *request, uint32_t lane)
{
    return (request->lanes >> lane & 1) != 0;
}

/* Whether no lane differs from the one whose number differs in the bit `distance`. */
static bool is_paired(const dw_bank_request *request, uint32_t distance)
{
    for (uint32_t lane = 0; lane < DW_WARP_SIZE; lane++) {
        if (takes_part(request, lane) && takes_part(request, lane ^ distance) &&
            request->addresses[lane] != request->addresses[lane ^ distance]) {
            return false;
        }
    }
    return true;
}

/* Measured on an H200: a wide load whose lanes read in pairs needs half the passes. */
static uint32_t lanes_per_pass(const dw_bank_request *request)
{
    if (request->bytes <= DW_BANK_BYTES) {
        return DW_WARP_SIZE;
    }
    const bool halves =
        request->operation == DW_BANK_LOAD && (is_paired(request, 1) || is_paired(request, 2));
    return DW_BANKS * DW_BANK_BYTES / request->bytes * (halves ? 2 : 1);
}

/* Whether one of the `earlier` lanes has the same word, and one turn serves both. */
static bool shares_turn(const dw_bank_request *request, uint32_t lane, uint32_t earlier)
{
    if (request->operation == DW_BANK_ATOMIC || request->operation == DW_BANK_COPY) {
        return false;
    }
    for (; earlier != 0; earlier &= earlier - 1) {
        if (request->addresses[__builtin_ctz(earlier)] / DW_BANK_BYTES ==
            request->addresses[lane] / DW_BANK_BYTES) {
            return true;
        }
    }
    return false;
}

/* Wide accesses are aligned, so two that meet in any bank meet in their first. */
static dw_bank_cost busiest_bank(const dw_bank_request *request, uint32_t first, uint32_t count)
{
    uint32_t turns[DW_BANKS] = {0};
    uint32_t lanes[DW_BANKS] = {0};
    uint32_t busiest = 0;
    for (uint32_t lane = first; lane < first + count; lane++) {
        if (takes_part(request, lane)) {
            const uint32_t bank = dw_bank_of(request->addresses[lane]);
            turns[bank] += !shares_turn(request, lane, lanes[bank]);
            lanes[bank] |= 1U << lane;
            busiest = turns[bank] > turns[busiest] ? bank : busiest;
        }
    }
    return (dw_bank_cost){.ways = turns[busiest], .bank = busiest, .lanes = lanes[busiest]};
}

dw_bank_cost dw_bank_cost_of(const dw_bank_request *request)
{
    /* Other instructions take a cycle for a pass without lanes, which a conflict may use. */
    const bool skips_idle_passes =
        request->operation == DW_BANK_MATRIX || request->operation == DW_BANK_COPY;
    const uint32_t count = lanes_per_pass(request);
    dw_bank_cost cost = {0};
    uint32_t turns = 0;
    uint32_t passes = 0;
    for (uint32_t first = 0; first < DW_WARP_SIZE; first += count) {
        const dw_bank_cost pass = busiest_bank(request, first, count);
        turns += pass.ways;
        passes += pass.ways > 0 || !skips_idle_passes;
        cost = pass.ways > cost.ways ? pass : cost;
    }
    cost.ideal = passes;
    cost.wavefronts = turns > passes ? turns : passes;
    return cost;
}
