/* Waiting for a word, and what a deadlock report says of it. OpenSHMEM: shmem_wait_until,
 * shmem_test. */
#include <drywarp/shmem.h>

#include "isa/instruction.h"
#include "isa/memory.h"
#include "shmem/collective.h"
#include "shmem/symmetric.h"
#include "shmem/world.h"

enum { COMPARISONS = DW_CMP_LE + 1, TYPES = DW_TYPE_F64 + 1, MOST_ARRIVALS_SHOWN = 3 };

typedef struct condition {
    dw_place word;
    dw_type type;
    dw_shmem_comparison comparison;
    uint64_t value;
} condition;

static dw_phrase wait_problem(const dw_thread *waiter);
static void explain_wait(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading);

/* A wait has room for the word and the value, so its kind tells the rest. */
#define KINDS(blocks)                                                                              \
    {                                                                                              \
        [0 ... TYPES * COMPARISONS - 1] = {                                                        \
            .rank = 1,                                                                             \
            .problem = wait_problem,                                                               \
            .explain = explain_wait,                                                               \
            .is_endless = (blocks)                                                                 \
        }                                                                                          \
    }
__extension__ static const dw_wait_kind kinds[2][TYPES * COMPARISONS] = {KINDS(false), KINDS(true)};

static condition condition_of(const dw_thread *waiter)
{
    const size_t index = ((uintptr_t)waiter->wait.kind - (uintptr_t)kinds) / sizeof(dw_wait_kind);
    const dw_type type = (dw_type)(index / COMPARISONS % TYPES);
    return (condition){dw_relocate(waiter, waiter->wait.object, DW_TYPE_BYTES(type)), type,
                       (dw_shmem_comparison)(index % COMPARISONS), waiter->wait.operand};
}

static dw_phrase name_value(dw_type type, uint64_t bits)
{
    if (type == DW_TYPE_S32 || type == DW_TYPE_S64) {
        return dw_phrase_of("%lld", type == DW_TYPE_S32 ? (int32_t)bits : (long long)bits);
    }
    return dw_phrase_of("%llu", (unsigned long long)bits);
}

static dw_phrase wait_problem(const dw_thread *waiter)
{
    static const char *const relations[COMPARISONS] = {"",          "other than ", "more than ",
                                                       "at least ", "less than ",  "at most "};
    const condition awaited = condition_of(waiter);
    return dw_phrase_of("%s never becomes %s%s", dw_name_place(&awaited.word, waiter->cta).text,
                        relations[awaited.comparison],
                        name_value(awaited.type, awaited.value).text);
}

static const dw_arrival *arrival_at(const dw_pe *receiver, uint64_t age)
{
    return age < receiver->arrival_count && age < DW_REMEMBERED_ARRIVALS
               ? &receiver->arrivals[(receiver->arrival_count - 1 - age) % DW_REMEMBERED_ARRIVALS]
               : NULL;
}

static bool reaches(const dw_arrival *arrival, const dw_place *word)
{
    return arrival->host < word->host + word->bytes && word->host < arrival->host + arrival->bytes;
}

static void note_arrival(dw_diagnosis *diagnosis, const dw_thread *waiter,
                         const dw_arrival *arrival, const char *when)
{
    const condition awaited = condition_of(waiter);
    const dw_place place = dw_relocate(waiter, arrival->host, arrival->bytes);
    const bool hits = arrival->is_word && reaches(arrival, &awaited.word);
    dw_note(diagnosis, arrival->where, "%s from PE %u arrived %s, and %s %s", arrival->name,
            arrival->sender, when, hits ? "left" : "went to",
            hits ? name_value(awaited.type, arrival->value).text
                 : dw_name_place(&place, waiter->cta).text);
}

/* Those at the word or, if none was, those that may have been meant for it. */
static void note_arrivals(dw_diagnosis *diagnosis, const dw_thread *waiter, const dw_pe *receiver)
{
    const dw_place word = condition_of(waiter).word;
    bool any_hits = false;
    for (uint64_t age = 0; arrival_at(receiver, age) != NULL; age++) {
        any_hits |= reaches(arrival_at(receiver, age), &word);
    }
    const dw_arrival *later = NULL;
    bool overtaken = false;
    uint32_t shown = 0;
    for (uint64_t age = 0; arrival_at(receiver, age) != NULL && shown < MOST_ARRIVALS_SHOWN;
         age++) {
        const dw_arrival *arrival = arrival_at(receiver, age);
        if (!any_hits || reaches(arrival, &word)) {
            note_arrival(diagnosis, waiter, arrival, shown++ == 0 ? "last" : "before that");
            overtaken |= any_hits && later != NULL && later->sender == arrival->sender &&
                         later->serial < arrival->serial;
            later = arrival;
        }
    }
    if (overtaken) {
        dw_help(diagnosis, "one signal overtook another; dw_shmem_fence between them keeps their "
                           "order");
    }
}

static void explain_wait(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const condition awaited = condition_of(waiter);
    const dw_pe *receiver = dw_own_pe(waiter->cluster);
    dw_detail(diagnosis, "it holds %s; puts and atomics to PE %u: %llu delivered, none in flight",
              name_value(awaited.type, dw_peek(awaited.word.host, awaited.word.bytes)).text,
              waiter->cluster->pe, (unsigned long long)receiver->arrival_count);
    dw_explain_collective(diagnosis, waiter, leading);
    if (leading) {
        dw_note_allocation(diagnosis, awaited.word.allocation);
        note_arrivals(diagnosis, waiter, receiver);
    }
}

static dw_wait wait_for(const condition *awaited, bool blocks)
{
    return (dw_wait){&kinds[blocks][awaited->type * COMPARISONS + awaited->comparison],
                     awaited->word.host, awaited->value};
}

static condition condition_for(const dw_thread *self, const char *what, dw_type type,
                               const volatile void *word, dw_shmem_comparison comparison,
                               uint64_t value)
{
    if ((uint32_t)comparison >= COMPARISONS) {
        dw_fail(self, DW_KIND_UNSUPPORTED,
                "%s is given the comparison %d, which is no DW_CMP_ constant", what,
                (int)comparison);
    }
    return (condition){
        dw_locate_remote(self, word, (int32_t)self->cluster->pe, dw_word_demand(what, type)), type,
        comparison, value};
}

static uint64_t present_value(const condition *awaited)
{
    return dw_peek(awaited->word.host, awaited->word.bytes);
}

static bool holds(const condition *awaited)
{
    return dw_shmem_holds(awaited->type, present_value(awaited), awaited->comparison,
                          awaited->value);
}

static void acquire(dw_thread *self, const condition *awaited)
{
    dw_touch(self, &awaited->word,
             &(dw_access){.kind = DW_READ, .order = DW_ACQUIRE, .scope = DW_SCOPE_SYS});
}

uint64_t dw_op_shmem_wait(const dw_site *site, dw_type type, const volatile void *word,
                          dw_shmem_comparison comparison, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const condition awaited = condition_for(self, "a wait", type, word, comparison, value);
    const dw_place *place = &awaited.word;
    dw_before_move(self,
                   &(dw_intent){place->host, (uint32_t)place->bytes, .effect = DW_EFFECT_READS});
    /* The thread learns nothing from a look that fails, so the listener hears only of the last. */
    while (!holds(&awaited)) {
        dw_await_change(self, place->host, (uint32_t)place->bytes, wait_for(&awaited, true));
        self->cluster->polls.progress += holds(&awaited);
    }
    acquire(self, &awaited);
    return present_value(&awaited);
}

bool dw_op_shmem_test(const dw_site *site, dw_type type, const volatile void *word,
                      dw_shmem_comparison comparison, uint64_t value)
{
    dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return false;
    }
    const condition awaited = condition_for(self, "a test", type, word, comparison, value);
    const dw_place *place = &awaited.word;
    const dw_wait wait = wait_for(&awaited, false);
    dw_before_move(self, &(dw_intent){place->host, (uint32_t)place->bytes, DW_EFFECT_READS,
                                      place->host, DW_KERNEL_FRAMES(self), wait});
    if (self->cluster->stepper == NULL) {
        dw_poll_with_wait(self, place, wait);
    }
    acquire(self, &awaited);
    return holds(&awaited);
}
