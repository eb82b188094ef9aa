/* How an mbarrier shows in a report. */
#include <string.h>

#include "isa/mbarrier_object.h"

enum { MOST_SIGNALLERS_SHOWN = 8 };

static unsigned long long total_in_phase(const dw_mbarrier_state *bar, dw_signal_kind kind)
{
    unsigned long long total = 0;
    for (const dw_signaller *each = bar->signallers; each != NULL; each = each->next) {
        total += each->kind == kind && each->phase == bar->phase ? each->amount : 0;
    }
    return total;
}

static dw_phrase name_counts(const dw_mbarrier_state *bar)
{
    const unsigned long long arrivals = total_in_phase(bar, DW_SIGNAL_ARRIVAL);
    return dw_phrase_of("arrivals: %llu of %llu; bytes: %llu of %llu", arrivals,
                        arrivals + bar->pending, total_in_phase(bar, DW_SIGNAL_COMPLETE),
                        total_in_phase(bar, DW_SIGNAL_EXPECT));
}

void dw_mbarrier_show_counts(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar)
{
    dw_detail(diagnosis, "%s", name_counts(bar).text);
}

static void show_signaller(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar,
                           const dw_signaller *signaller, const dw_cta *about)
{
    const dw_subject who = dw_name_threads(&signaller->threads, about->cluster->run->cta_threads);
    const unsigned long long amount = signaller->amount;
    dw_phrase deed = dw_phrase_of(
        "%s %llu bytes", signaller->kind == DW_SIGNAL_EXPECT ? "announced" : "delivered", amount);
    if (signaller->kind == DW_SIGNAL_ARRIVAL) {
        deed = dw_phrase_of("made %llu arrival%s", amount, amount == 1 ? "" : "s");
    }
    const dw_phrase when =
        signaller->phase == bar->phase
            ? (dw_phrase){""}
            : dw_phrase_of(" in phase %llu, and none since", (unsigned long long)signaller->phase);
    dw_note(diagnosis, signaller->where, "%s%s %s here%s", who.phrase.text,
            dw_name_owner(signaller->cta, about).text, deed.text, when.text);
}

static bool is_same_chain(const dw_location *a, const dw_location *b)
{
    while (a != NULL && b != NULL && a->file == b->file && a->line == b->line) {
        a = a->inlined_at;
        b = b->inlined_at;
    }
    return a == b;
}

/* A compiler that unrolls a loop makes several places of one line. */
static bool is_same_line(const dw_kernel *kernel, dw_where a, dw_where b)
{
    if (dw_translation_of(kernel) == NULL) {
        return dw_site_of(a)->line == dw_site_of(b)->line &&
               strcmp(dw_site_of(a)->file, dw_site_of(b)->file) == 0;
    }
    const dw_location *chain = ((const dw_translated_site *)dw_site_of(a))->location;
    return chain != NULL &&
           is_same_chain(chain, ((const dw_translated_site *)dw_site_of(b))->location);
}

static bool is_latest_of_its_line(const dw_mbarrier_state *bar, const dw_signaller *one)
{
    for (const dw_signaller *each = bar->signallers; each != NULL; each = each->next) {
        if (each->amount > 0 && each->phase > one->phase && each->kind == one->kind &&
            each->cta == one->cta &&
            is_same_line(bar->cta->cluster->run->kernel, each->where, one->where)) {
            return false;
        }
    }
    return one->amount > 0;
}

void dw_mbarrier_show_history(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar,
                              const dw_cta *about)
{
    dw_note(diagnosis, bar->seal.where, "%s initialized it here",
            dw_name_thread(bar->seal.thread, about).text);
    uint32_t current = 0;
    for (const dw_signaller *each = bar->signallers; each != NULL; each = each->next) {
        current += each->amount > 0 && each->phase == bar->phase;
    }
    /* Those of earlier phases get the room that is left: [0] is theirs. */
    uint32_t room[] = {current < MOST_SIGNALLERS_SHOWN ? MOST_SIGNALLERS_SHOWN - current : 0,
                       MOST_SIGNALLERS_SHOWN};
    uint32_t left_out = 0;
    for (const dw_signaller *each = bar->signallers; each != NULL; each = each->next) {
        const bool is_current = each->phase == bar->phase;
        if (!is_latest_of_its_line(bar, each)) {
            continue;
        }
        if (room[is_current] > 0) {
            room[is_current]--;
            show_signaller(diagnosis, bar, each, about);
        } else {
            left_out++;
        }
    }
    if (left_out > 0) {
        dw_note(diagnosis, DW_NOWHERE, "%u more places or blocks have signalled it", left_out);
    }
}

static dw_phrase wait_problem(const dw_thread *waiter)
{
    const dw_mbarrier_state *bar = waiter->wait.object;
    return dw_phrase_of("%s cannot complete phase %llu", dw_mbarrier_name(bar, waiter->cta).text,
                        (unsigned long long)bar->phase);
}

static bool was_lapped(const dw_thread *waiter)
{
    const dw_diagnosis *each = waiter->cluster->diagnoses.first;
    while (each != NULL &&
           !(each->kind == DW_KIND_MBARRIER_LAPPED && each->where == waiter->where)) {
        each = each->next;
    }
    return each != NULL;
}

static void advise(dw_diagnosis *diagnosis, const dw_mbarrier_state *bar, const dw_thread *waiter)
{
    const uint64_t operand = waiter->wait.operand;
    if (was_lapped(waiter)) {
        dw_help(diagnosis,
                "this may only follow from the mbarrier-lapped finding: mend that first");
    } else if (bar->pending == 0) {
        dw_help(diagnosis, "announce exactly the bytes that are delivered");
    } else if (operand != DW_WAITS_BY_TOKEN && bar->pending == bar->expected && bar->tx == 0) {
        dw_help(diagnosis, "if one of these waits was meant to pass %s, it needs parity %u",
                bar->phase == 0 ? "on a fresh barrier" : "after the last phase",
                (uint32_t)operand ^ 1);
    }
}

static void explain_wait(dw_diagnosis *diagnosis, const dw_thread *waiter, bool leading)
{
    const dw_mbarrier_state *bar = waiter->wait.object;
    if (waiter->wait.operand == DW_WAITS_BY_TOKEN) {
        dw_mbarrier_show_counts(diagnosis, bar);
    } else {
        dw_detail(diagnosis, "%s; waiting for parity %u", name_counts(bar).text,
                  (uint32_t)waiter->wait.operand);
    }
    if (leading) {
        dw_mbarrier_show_history(diagnosis, bar, waiter->cta);
        advise(diagnosis, bar, waiter);
    }
}

/* A wrong byte count starves the barriers behind it of arrivals, such as a ring's `empty` ones. */
static bool lacks_only_bytes(const dw_thread *waiter)
{
    const dw_mbarrier_state *bar = waiter->wait.object;
    return bar->pending == 0;
}

const dw_wait_kind dw_waits_for_mbarrier = {.rank = 1,
                                            .problem = wait_problem,
                                            .explain = explain_wait,
                                            .is_suspect = lacks_only_bytes,
                                            .awaits = DW_AWAITS_MBARRIER};
