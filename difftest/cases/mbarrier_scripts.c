/* The counts are tracked here only to tell which steps the ISA allows next. */
#include "mbarrier_scripts.h"

typedef struct counts {
    int64_t expected, pending, tx;
} counts;

/* From 1 to `most`, and half the time `special` if that is in range. */
static uint32_t draw(case_context *test, uint32_t most, int64_t special)
{
    const uint32_t word = case_random(test);
    const uint32_t any = 1 + (uint32_t)((uint64_t)(word >> 1) * most >> 31);
    return (word & 1) != 0 && special >= 1 && special <= most ? (uint32_t)special : any;
}

/* Favours the operands that bring a count to zero. */
static script_step draw_step(case_context *test, counts now, uint32_t most)
{
    const uint32_t op = 1 + case_random(test) % (SCRIPT_OPS - 1);
    script_step step = {op, 0, 0};
    if (op <= SCRIPT_DROP_EXPECT_TX) {
        const uint32_t pending = now.pending > 0 ? (uint32_t)now.pending : 1;
        step.count = op == SCRIPT_DROP_EXPECT_TX ? 1 : draw(test, pending, pending);
    }
    if (op >= SCRIPT_ARRIVE_EXPECT_TX) {
        step.bytes = draw(test, most, op == SCRIPT_COMPLETE_TX ? now.tx : -now.tx);
    }
    return step;
}

/* Takes the step if it is allowed. */
static bool try_step(counts *now, script_step step, uint32_t most)
{
    const bool drops = step.op == SCRIPT_DROP || step.op == SCRIPT_DROP_NO_COMPLETE ||
                       step.op == SCRIPT_DROP_EXPECT_TX;
    const bool no_complete =
        step.op == SCRIPT_ARRIVE_NO_COMPLETE || step.op == SCRIPT_DROP_NO_COMPLETE;
    counts next = {now->expected - (drops ? step.count : 0), now->pending - step.count,
                   step.op == SCRIPT_COMPLETE_TX ? now->tx - step.bytes : now->tx + step.bytes};
    const bool completes = next.pending == 0 && next.tx == 0;
    if (next.expected < 1 || next.pending < 0 || next.tx > most || -next.tx > most ||
        (completes && no_complete)) {
        return false;
    }
    next.pending = completes ? next.expected : next.pending;
    *now = next;
    return true;
}

const script *random_scripts(case_context *test, size_t count, uint32_t most)
{
    script *scripts = (script *)case_words(test, count * sizeof(script) / sizeof(uint32_t));
    for (script *next = scripts; next < scripts + count; next++) {
        next->expected = draw(test, most, most);
        counts now = {next->expected, next->expected, 0};
        for (script_step *step = next->steps; step < next->steps + SCRIPT_STEPS; step++) {
            do {
                *step = draw_step(test, now, most);
            } while (!try_step(&now, *step, most));
        }
    }
    return scripts;
}
