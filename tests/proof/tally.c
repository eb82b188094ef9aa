#include "tally.h"

#include <inttypes.h>
#include <string.h>

enum { LEAST_PERCENT_PROVED = 90 };

static const char *const outcome_names[OUTCOME_COUNT] = {
    "proved",         "sampled", "caught",      "timing",    "excused",
    "wrongly proved", "missed",  "false alarm", "undecided", "broken template"};

static const char *const fault_names[FAULT_COUNT] = {
    "none",           "deadlock",      "race",         "same value",  "assert",
    "unwritten read", "mbarrier life", "mbarrier use", "barrier use", "peer lifetime"};

/* drywarp holds these to be errors even where every schedule happens to end well. */
static bool errors_are_about_timing(void)
{
    for (size_t i = 0; i < dw_finding_count(); i++) {
        const dw_finding *finding = dw_finding_at(i);
        if (finding->severity == DW_SEVERITY_ERROR &&
            strcmp(finding->kind, "mbarrier-lapped") != 0 &&
            strcmp(finding->kind, "mbarrier-phase") != 0 &&
            strcmp(finding->kind, "barrier-race") != 0)
            return false;
    }
    return true;
}

static bool warns_of_narrow_scope(void)
{
    for (size_t i = 0; i < dw_finding_count(); i++)
        if (strcmp(dw_finding_at(i)->kind, "narrow-scope") == 0)
            return true;
    return false;
}

static outcome compare(const specimen *s, const opinion *oracle, dw_verdict verdict)
{
    const bool fails = oracle->fault != FAULT_NONE;
    if (s->meant_to_be_correct && fails)
        return BROKEN_TEMPLATE;
    if (oracle->gave_up || (verdict == DW_VERDICT_INCOMPLETE && !warns_of_narrow_scope()))
        return UNDECIDED;
    if (verdict == DW_VERDICT_INCOMPLETE)
        return fails && oracle->fault != FAULT_SAME_VALUE ? MISSED : EXCUSED;
    if (verdict == DW_VERDICT_SAMPLED && oracle->fault == FAULT_SAME_VALUE)
        return EXCUSED;
    if (verdict == DW_VERDICT_PROVED)
        return fails ? WRONGLY_PROVED : PROVED;
    if (verdict == DW_VERDICT_SAMPLED)
        return fails ? MISSED : SAMPLED;
    if (fails)
        return CAUGHT;
    return oracle->depends_on_timing && errors_are_about_timing() ? TIMING_REPORTED : FALSE_ALARM;
}

outcome add_to_tally(tally *t, const specimen *s, const opinion *oracle, dw_verdict verdict)
{
    const protocol *p = &s->protocol;
    const outcome result = compare(s, oracle, verdict);
    t->outcomes[s->family][result]++;
    t->faults[oracle->fault]++;
    t->by_actors[p->actors]++;
    t->by_span[distance_between(p, 0, p->actors - 1)]++;
    t->states += oracle->states;
    if (oracle->fault == FAULT_NONE && uses_only_barriers(p)) {
        t->only_barriers++;
        t->only_barriers_proved += result == PROVED;
    }
    return result;
}

static void print_schedule(const protocol *p, const opinion *oracle)
{
    for (const move *at = oracle->schedule; at < oracle->schedule + oracle->moves; at++) {
        if (at->kind == MOVE_EXIT)
            printf(" %c-exits", 'A' + at->index);
        else
            printf(" %c%" PRIu32 "%s", 'A' + p->ops[at->index].actor, at->index,
                   at->kind == MOVE_LAND ? "-lands" : "");
    }
}

void print_case(const specimen *s, const opinion *oracle, outcome result)
{
    printf("protocol %" PRIu64 " (%s, mutations: %" PRIu32 "): %s\n", s->number,
           family_name(s->family), s->mutations, outcome_names[result]);
    print_protocol(stdout, &s->protocol);
    if (oracle->fault == FAULT_NONE) {
        printf("  oracle: no failure in %" PRIu64 " states", oracle->states);
    } else {
        printf("  oracle: %s after", fault_names[oracle->fault]);
        print_schedule(&s->protocol, oracle);
    }
    putchar('\n');
    for (size_t i = 0; i < dw_finding_count(); i++)
        printf("  drywarp: %s: %s\n", dw_finding_at(i)->kind, dw_finding_at(i)->message);
    if (result == UNDECIDED)
        printf("  unchecked: %s\n", oracle->gave_up ? "the other states" : dw_last_unchecked());
    putchar('\n');
    fflush(stdout);
}

static void print_row(const char *name, const uint64_t *counts)
{
    printf("%-16s", name);
    for (outcome column = 0; column < OUTCOME_COUNT; column++)
        printf("  %*" PRIu64, (int)strlen(outcome_names[column]), counts[column]);
    putchar('\n');
}

static void print_table(const tally *t, uint64_t *totals)
{
    printf("%-16s", "");
    for (outcome column = 0; column < OUTCOME_COUNT; column++)
        printf("  %s", outcome_names[column]);
    putchar('\n');
    for (uint32_t family = 0; family < FAMILY_COUNT; family++) {
        print_row(family_name(family), t->outcomes[family]);
        for (outcome column = 0; column < OUTCOME_COUNT; column++)
            totals[column] += t->outcomes[family][column];
    }
    print_row("all", totals);
}

static void print_counts(const char *title, const char *const *names, const uint64_t *counts,
                         size_t length)
{
    printf("%s:", title);
    for (size_t i = 0; i < length; i++)
        printf(" %s %" PRIu64 "%c", names[i], counts[i], i + 1 < length ? ',' : '\n');
}

bool print_tally(const tally *t)
{
    static const char *const sizes[] = {"two", "three", "four"};
    static const char *const spans[] = {"warp", "CTA", "cluster", "grid"};
    uint64_t totals[OUTCOME_COUNT] = {0};
    print_table(t, totals);
    putchar('\n');
    print_counts("actors", sizes, &t->by_actors[2], MAX_ACTORS - 1);
    print_counts("spread over one", spans, t->by_span, SAME_GRID + 1);
    print_counts("the oracle's first fault", fault_names, t->faults, FAULT_COUNT);
    printf("the oracle's states: %" PRIu64 "\n", t->states);
    printf("correct with barriers only: %" PRIu64 ", of which proved: %" PRIu64 "\n",
           t->only_barriers, t->only_barriers_proved);
    print_counts("disagreements", &outcome_names[FIRST_DISAGREEMENT], &totals[FIRST_DISAGREEMENT],
                 OUTCOME_COUNT - FIRST_DISAGREEMENT);
    bool passed = t->only_barriers_proved * 100 >= t->only_barriers * LEAST_PERCENT_PROVED;
    for (outcome column = FIRST_DISAGREEMENT; column < OUTCOME_COUNT; column++)
        passed &= totals[column] == 0;
    return passed;
}
