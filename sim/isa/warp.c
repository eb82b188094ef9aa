/* Warp collectives. PTX ISA: bar.warp.sync, elect.sync, shfl.sync, vote.sync, match.sync,
 * redux.sync, activemask, nanosleep. Exited lanes take no part, even if the mask names them. */
#include "engine/meeting.h"
#include "engine/polling.h"
#include "isa/combine.h"
#include "isa/instruction.h"

typedef struct lane_call {
    uint64_t value;
    uint32_t source; /* the lane that a shuffle reads */
    uint64_t result;
} lane_call;

static lane_call *call_of(const dw_warp *warp, uint32_t lane)
{
    return warp->lanes[lane].operands;
}

static void give_all(dw_warp *warp, const dw_meeting *meeting, uint64_t result)
{
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        call_of(warp, dw_lowest_bit(lanes))->result = result;
    }
    dw_part(warp, meeting, false);
}

static uint32_t lanes_holding(const dw_warp *warp, const dw_meeting *meeting, uint64_t value)
{
    uint32_t holders = 0;
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        holders |= (uint32_t)(call_of(warp, dw_lowest_bit(lanes))->value == value)
                   << dw_lowest_bit(lanes);
    }
    return holders;
}

/* A mode and a type, as the qualifiers that lanes must agree on. */
static uint64_t qualify(uint32_t mode, dw_type type)
{
    return (uint64_t)type << 32 | mode;
}

/* For instructions that know only .b32 and .b64. */
static dw_type untyped(dw_type type)
{
    return DW_TYPE_BYTES(type) == sizeof(uint32_t) ? DW_TYPE_U32 : DW_TYPE_U64;
}

static uint64_t take_part(dw_thread *self, const dw_collective *collective, uint64_t qualifiers,
                          uint32_t mask, lane_call call)
{
    if ((mask >> self->lane & 1) == 0) {
        dw_fail(self, DW_KIND_WARP_MASK,
                "lane %u calls `%s` with the mask 0x%08x, which leaves it out", self->lane,
                collective->name, mask);
    }
    dw_meet(self, collective, qualifiers, mask, 0, &call);
    return call.result;
}

static void tell_who_came(dw_warp *warp, const dw_meeting *meeting)
{
    give_all(warp, meeting, meeting->arrived);
}

static void order_lanes(dw_warp *warp, const dw_meeting *meeting)
{
    dw_part(warp, meeting, true);
}

void dw_op_syncwarp(const dw_site *site, uint32_t mask)
{
    static const dw_collective syncwarp = {"bar.warp.sync", order_lanes, false};
    dw_thread *self = dw_enter(site);
    if (self != NULL) {
        (void)take_part(self, &syncwarp, 0, mask, (lane_call){0});
    }
}

uint32_t dw_op_activemask(const dw_site *site)
{
    static const dw_collective activemask = {"activemask", tell_who_came, true};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_depends_on_schedule(self->cluster, DW_DEPENDS_BEYOND_MOVES);
    const uint64_t part = self->cluster->run->splits_warps ? dw_choose(self->cluster, 2) : 0;
    return (uint32_t)take_part(self, &activemask, self->where + part, DW_FULL_MASK, (lane_call){0});
}

/* Hopper elects the lowest live lane, though the ISA promises only the same one each time. */
static uint32_t leader_of(const dw_thread *self, uint32_t lanes)
{
    const dw_run *run = self->cluster->run;
    uint64_t passed_over =
        run->varies_leader ? dw_random_stream(run->config.seed, lanes) % dw_bit_count(lanes) : 0;
    for (; passed_over > 0; passed_over--) {
        lanes &= lanes - 1;
    }
    if (dw_bit_count(lanes) > 1) {
        dw_depends_on_schedule(self->cluster, DW_DEPENDS_ON_LEADER);
    }
    return dw_lowest_bit(lanes);
}

uint32_t dw_op_elect(const dw_site *site, dw_elect_result result, uint32_t mask)
{
    static const dw_collective elect = {"elect.sync", tell_who_came, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_sm(self, 90, elect.name);
    const uint32_t leader =
        leader_of(self, (uint32_t)take_part(self, &elect, 0, mask, (lane_call){0}));
    return result == DW_ELECT_LEADER ? leader : leader == self->lane;
}

static void complete_shuffle(dw_warp *warp, const dw_meeting *meeting)
{
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = dw_lowest_bit(lanes);
        lane_call *call = call_of(warp, lane);
        if ((meeting->arrived >> call->source & 1) == 0) {
            const bool masked_out = (meeting->mask >> call->source & 1) == 0;
            dw_fail(&warp->lanes[lane], DW_KIND_SHUFFLE_SOURCE, "lane %u reads lane %u, which %s",
                    lane, call->source,
                    masked_out ? dw_phrase_of("is not in the mask 0x%08x", meeting->mask).text
                               : "has exited or does not exist");
        }
        call->result = call_of(warp, call->source)->value;
    }
    dw_part(warp, meeting, false);
}

/* The source lane, or -1 if it is out of range. */
static int32_t shuffle_source(dw_shfl_mode mode, int32_t lane, uint32_t b_operand, uint32_t c)
{
    const int32_t b = (int32_t)(b_operand % DW_WARP_SIZE);
    const int32_t segment = (int32_t)((c >> 8) % DW_WARP_SIZE);
    const int32_t bound = (lane & segment) | ((int32_t)(c % DW_WARP_SIZE) & ~segment);
    if (mode == DW_SHFL_UP) {
        return lane - b >= bound ? lane - b : -1;
    }
    const int32_t source = mode == DW_SHFL_DOWN   ? lane + b
                           : mode == DW_SHFL_BFLY ? lane ^ b
                                                  : (lane & segment) | (b & ~segment);
    return source <= bound ? source : -1;
}

uint64_t dw_op_shfl(const dw_site *site, dw_shfl_mode mode, dw_type type, uint32_t mask,
                    uint64_t value, uint32_t b, uint32_t c, bool *in_range)
{
    static const dw_collective shuffle = {"shfl.sync", complete_shuffle, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const int32_t source = shuffle_source(mode, self->lane, b, c);
    const lane_call call = {value, source < 0 ? self->lane : (uint32_t)source, 0};
    const uint64_t result = take_part(self, &shuffle, qualify(mode, untyped(type)), mask, call);
    if (in_range != NULL) {
        dw_access_registers(self, in_range, sizeof *in_range, DW_WRITE);
        *in_range = source >= 0;
    }
    return result;
}

static void complete_vote(dw_warp *warp, const dw_meeting *meeting)
{
    const uint32_t ayes = lanes_holding(warp, meeting, true);
    switch ((dw_vote_mode)meeting->qualifiers) {
    case DW_VOTE_ALL: give_all(warp, meeting, ayes == meeting->arrived); break;
    case DW_VOTE_ANY: give_all(warp, meeting, ayes != 0); break;
    case DW_VOTE_UNI: give_all(warp, meeting, ayes == 0 || ayes == meeting->arrived); break;
    case DW_VOTE_BALLOT: give_all(warp, meeting, ayes); break;
    }
}

uint32_t dw_op_vote(const dw_site *site, dw_vote_mode mode, uint32_t mask, bool predicate)
{
    static const dw_collective vote = {"vote.sync", complete_vote, false};
    dw_thread *self = dw_enter(site);
    return self != NULL
               ? (uint32_t)take_part(self, &vote, mode, mask, (lane_call){.value = predicate})
               : 0;
}

static void complete_match(dw_warp *warp, const dw_meeting *meeting)
{
    const bool wants_all = (uint32_t)meeting->qualifiers == DW_MATCH_ALL;
    for (uint32_t lanes = meeting->arrived; lanes != 0; lanes &= lanes - 1) {
        lane_call *call = call_of(warp, dw_lowest_bit(lanes));
        const uint32_t peers = lanes_holding(warp, meeting, call->value);
        call->result = wants_all && peers != meeting->arrived ? 0 : peers;
    }
    dw_part(warp, meeting, false);
}

uint32_t dw_op_match(const dw_site *site, dw_match_mode mode, dw_type type, uint32_t mask,
                     uint64_t value)
{
    static const dw_collective match = {"match.sync", complete_match, false};
    dw_thread *self = dw_enter(site);
    return self != NULL ? (uint32_t)take_part(self, &match, qualify(mode, untyped(type)), mask,
                                              (lane_call){.value = value})
                        : 0;
}

static void complete_redux(dw_warp *warp, const dw_meeting *meeting)
{
    const dw_operation operation = (dw_operation)(uint32_t)meeting->qualifiers;
    const dw_type type = (dw_type)(meeting->qualifiers >> 32);
    uint64_t total = call_of(warp, dw_lowest_bit(meeting->arrived))->value;
    for (uint32_t lanes = meeting->arrived & (meeting->arrived - 1); lanes != 0;
         lanes &= lanes - 1) {
        total = dw_combine(operation, type, total, call_of(warp, dw_lowest_bit(lanes))->value);
    }
    give_all(warp, meeting, total);
}

uint64_t dw_op_redux(const dw_site *site, dw_operation operation, dw_type type, uint32_t mask,
                     uint64_t value)
{
    static const dw_collective redux = {"redux.sync", complete_redux, false};
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    dw_require_sm(self, 80, redux.name);
    const bool signs_matter = operation == DW_MIN || operation == DW_MAX;
    return take_part(self, &redux, qualify(operation, signs_matter ? type : DW_TYPE_U32), mask,
                     (lane_call){.value = value});
}

/* Time is virtual: however long the sleep, it lasts until nothing else can run. */
void dw_op_nanosleep(const dw_site *site, uint32_t nanoseconds)
{
    (void)nanoseconds;
    dw_thread *self = dw_enter_pure(site);
    if (self != NULL && !dw_is_probing(self) && self->cluster->stepper == NULL) {
        dw_sleep(self);
    }
}
