#include "report/sift.h"

#include "report/chain.h"
#include "report/memo.h"
#include "report/source.h"

/* A headline may differ in every launch, as when it holds a size. */
enum { MOST_WORDINGS = 10 };

typedef struct history {
    uint64_t wordings[MOST_WORDINGS];
    uint32_t printed;
    uint64_t unprinted;
} history;

static bool matches_at(const dw_rules *rules, const dw_kernel *kernel, dw_kind kind, dw_where where)
{
    const dw_location *frame = dw_chain_of(kernel, where);
    if (frame == NULL) {
        const dw_source_line at = dw_source_line_of(kernel, where);
        return at.file != NULL && dw_rules_match(rules, kind, at.file, at.line);
    }
    while (frame != NULL && !dw_rules_match(rules, kind, frame->file, frame->line)) {
        frame = dw_caller_of(frame);
    }
    return frame != NULL ||
           dw_rules_match(rules, kind, dw_site_of(where)->file, dw_site_of(where)->line);
}

static bool matches(const dw_rules *rules, const dw_kernel *kernel, const dw_diagnosis *diagnosis)
{
    return matches_at(rules, kernel, diagnosis->kind, diagnosis->where) ||
           matches_at(rules, kernel, diagnosis->kind, diagnosis->other);
}

void dw_sift_suppress(dw_diagnoses *diagnoses, const dw_kernel *kernel, const dw_rules *rules)
{
    for (dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        each->suppressed = each->suppressible && matches(rules, kernel, each);
    }
}

void dw_sift_explain_kept(dw_diagnoses *diagnoses, const dw_kernel *kernel, const dw_rules *rules)
{
    for (dw_diagnosis *each = diagnoses->first; each != NULL; each = each->next) {
        if (!each->suppressible && matches(rules, kernel, each)) {
            dw_note(each, DW_NOWHERE, "this cannot be suppressed, because it ends the %s",
                    kernel != NULL ? "launch" : "call");
        }
    }
}

uint64_t dw_place_identity(const dw_kernel *kernel, dw_where where)
{
    const dw_source_line at = dw_source_line_of(kernel, where);
    return at.exact
               ? dw_hash_text(dw_hash_number(dw_callers_identity(kernel, where), at.line), at.file)
               : dw_hash_number(0, where);
}

/* The sum makes the order of the two places immaterial. */
uint64_t dw_finding_identity(const dw_diagnosis *diagnosis, const dw_kernel *kernel)
{
    const uint64_t places =
        dw_place_identity(kernel, diagnosis->where) + dw_place_identity(kernel, diagnosis->other);
    const uint64_t nature = dw_hash_number(diagnosis->kind, diagnosis->severity);
    return dw_hash_number(dw_hash_number(nature, diagnosis->suppressible), places);
}

void dw_sift_fold(dw_diagnoses *diagnoses, const dw_kernel *kernel)
{
    dw_memo firsts = {0};
    dw_diagnosis **link = &diagnoses->first;
    while (*link != NULL) {
        dw_diagnosis *each = *link;
        dw_diagnosis **first =
            dw_memo_at(&firsts, dw_finding_identity(each, kernel), sizeof(dw_diagnosis *));
        if (first != NULL && *first != NULL) {
            (*first)->occurrences += each->occurrences;
            *link = each->next;
            each->next = NULL;
            dw_diagnoses_release(&(dw_diagnoses){.first = each});
            continue;
        }
        if (first != NULL) {
            *first = each;
        }
        link = &each->next;
    }
    dw_memo_clear(&firsts);
}

uint64_t dw_sift_repeat(const dw_diagnosis *diagnosis, const dw_kernel *kernel)
{
    static dw_memo histories;
    history *past = dw_memo_at(&histories, dw_finding_identity(diagnosis, kernel), sizeof *past);
    if (past == NULL) {
        return 0;
    }
    const uint64_t wording =
        dw_hash_text(dw_hash_text(0, kernel != NULL ? dw_kernel_symbol(kernel) : ""),
                     dw_text_string(&diagnosis->headline));
    uint32_t index = 0;
    while (index < past->printed && past->wordings[index] != wording) {
        index++;
    }
    if (index < past->printed || past->printed == MOST_WORDINGS) {
        return ++past->unprinted;
    }
    past->wordings[past->printed++] = wording;
    return 0;
}
