#include "generate.h"

#include "draft.h"

/* Values below this are left to flags and counters. */
enum { FIRST_DATA_VALUE = 100 };

static const struct {
    const char *name;
    void (*write)(draft *d);
    uint32_t percent;
} families[FAMILY_COUNT] = {
    {"exchange", draft_exchange, 7},
    {"pairs", draft_pairs, 4},
    {"named hand-over", draft_named_hand_over, 6},
    {"copy groups", draft_copy_groups, 5},
    {"ring", draft_ring, 18},
    {"mbarrier rounds", draft_mbarrier_rounds, 7},
    {"peek", draft_peek, 6},
    {"relay", draft_relay, 10},
    {"lock", draft_lock, 7},
    {"counter barrier", draft_counter_barrier, 5},
    {"tickets", draft_tickets, 5},
    {"random", draft_at_random, 20},
};

const char *family_name(uint32_t family)
{
    return families[family].name;
}

static uint32_t choose_family(draft *d)
{
    uint32_t family = 0;
    for (uint32_t rest = below(d, 100); rest >= families[family].percent; family++)
        rest -= families[family].percent;
    return family;
}

specimen generate(uint64_t number)
{
    uint64_t random = number;
    const draft blank = {.random = &random, .last_value = FIRST_DATA_VALUE};
    draft d = blank;
    specimen result = {.number = number, .family = choose_family(&d)};
    do {
        d = blank;
        d.tries_once = chance(&d, 25);
        families[result.family].write(&d);
    } while (d.overflowed || !is_well_formed(&d.protocol));

    if (families[result.family].write != draft_at_random) {
        result.mutations = chance(&d, 20) ? 0 : 1U + chance(&d, 35);
        result.meant_to_be_correct = result.mutations == 0;
    }
    for (uint32_t i = 0; i < result.mutations; i++)
        chance(&d, 25) ? add_probe(&d) : mutate(&d);
    result.protocol = d.protocol;
    return result;
}
