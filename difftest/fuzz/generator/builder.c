#include "builder.h"

#include <assert.h>

void emit(builder *b, uint32_t warps, fuzz_instruction instruction)
{
    fuzz_program *program = b->program;
    assert(program->length < FUZZ_MAX_LENGTH);
    instruction.warps = warps;
    instruction.lanes = instruction.lanes != 0 ? instruction.lanes : DW_FULL_MASK;
    program->code[program->length++] = instruction;
    FOR_EACH_BIT (warp, warps) {
        b->known[warp].of[warp] = program->length;
    }
}

epoch latest(const builder *b, uint32_t warp)
{
    return (epoch){warp, b->known[warp].of[warp]};
}

bool knows(const builder *b, uint32_t warp, epoch event)
{
    return b->known[warp].of[event.actor] >= event.time;
}

void note(vector_clock *clock, epoch event)
{
    if (clock->of[event.actor] < event.time) {
        clock->of[event.actor] = event.time;
    }
}

void join(vector_clock *into, const vector_clock *other)
{
    for (uint32_t actor = 0; actor < ACTORS; actor++) {
        note(into, (epoch){actor, other->of[actor]});
    }
}

uint32_t cta_of(const builder *b, uint32_t warp)
{
    return warp / b->warps_per_cta;
}

uint32_t warps_of(const builder *b, uint32_t cta)
{
    return ((1U << b->warps_per_cta) - 1) << cta * b->warps_per_cta;
}

uint32_t all_warps(const builder *b)
{
    return (1U << b->warps) - 1;
}

uint32_t any_warp_of(const builder *b, dice *d, uint32_t cta)
{
    return cta * b->warps_per_cta + below(d, b->warps_per_cta);
}

uint32_t any_lane(dice *d)
{
    return 1U << below(d, DW_WARP_SIZE);
}

uint32_t some_lanes(dice *d)
{
    const uint32_t scattered = roll(d);
    const uint32_t one = any_lane(d);
    switch (below(d, 6)) {
    case 0: return one;
    case 1: return one | (one - 1);
    case 2: return one | scattered;
    case 3: return one | (scattered & roll(d));
    default: return DW_FULL_MASK;
    }
}

uint32_t any_chance(dice *d)
{
    static const uint32_t chances[] = {0, 2, 8, 128, 248, 254, 256};
    return chances[below(d, sizeof chances / sizeof *chances)];
}
