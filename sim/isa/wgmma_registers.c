#include "isa/wgmma_registers.h"

#include <string.h>

#include "engine/translated.h"
#include "isa/wgmma_stack.h"

/* An array that a wgmma has named. It is kept while it is pending, and until the next fence. */
typedef struct loan {
    struct loan *next;
    uint8_t *array;
    size_t bytes;
    bool accumulates; /* else it is A */
    bool pending;
    bool fenced;
    bool reported;
    dw_scope_mark scope;

    /* Of the latest wgmma that named it. */
    dw_where where;
    uint32_t serial;
    dw_wgmma_variant variant;

    dw_accumulators *accumulators;
    uint64_t contents; /* a digest of the array as it was lent */
} loan;

typedef struct dw_register_watch {
    loan *loans;
    loan *spares;
    dw_stack_trail trail;
    dw_fence_history fences;
} register_watch;

static register_watch *watch_of(dw_thread *self)
{
    dw_isa_thread *state = dw_thread_state_of(self);
    if (state->registers == NULL) {
        state->registers = dw_cluster_take(self->cluster, sizeof *state->registers);
    }
    return state->registers;
}

static bool overlaps(const dw_thread *self, const loan *lent, const void *pointer, size_t bytes)
{
    return (uintptr_t)pointer < (uintptr_t)lent->array + lent->bytes &&
           (uintptr_t)lent->array < (uintptr_t)pointer + bytes && dw_is_in_scope(self, lent->scope);
}

static const char *role_of(bool accumulates)
{
    return accumulates ? "the accumulators" : "the A registers";
}

void dw_report_pending_registers(dw_actor actor, const char *what, bool accumulates, dw_where issue)
{
    dw_diagnosis *diagnosis =
        dw_blame_once(actor, issue, DW_KIND_WGMMA_REGISTER, "%s touches %s of a pending `wgmma`",
                      what, role_of(accumulates));
    dw_note(diagnosis, issue, "it was issued here, and no wait has covered it");
    dw_findings_ready(actor.thread->cluster);
}

static void report_pending(dw_actor actor, const char *what, loan *lent)
{
    dw_report_pending_registers(actor, what, lent->accumulates, lent->where);
    lent->reported = true;
}

void dw_watch_registers(dw_thread *self, const void *pointer, size_t bytes, dw_access_kind kind,
                        dw_where where)
{
    if (dw_is_probing(self) || bytes == 0 ||
        dw_translation_of(self->cluster->run->kernel) != NULL) {
        return;
    }
    register_watch *watch = self->isa->registers;
    for (loan *lent = watch->loans; lent != NULL; lent = lent->next) {
        if (lent->pending && overlaps(self, lent, pointer, bytes)) {
            report_pending((dw_actor){self, where}, dw_access_name(kind), lent);
            return;
        }
    }
    dw_trail_add(self, &watch->trail, pointer, bytes, where);
}

static void drop_settled_loans(register_watch *watch)
{
    for (loan **link = &watch->loans; *link != NULL;) {
        loan *lent = *link;
        if (lent->pending || !lent->fenced) {
            link = &lent->next;
        } else {
            *link = lent->next;
            lent->next = watch->spares;
            watch->spares = lent;
        }
    }
}

void dw_fence_registers(dw_thread *self)
{
    register_watch *watch = watch_of(self);
    watch->fences = (dw_fence_history){watch->fences.count + 1, dw_unit_of(self->warp)->issued};
    dw_trail_clear(&watch->trail);
    for (loan *lent = watch->loans; lent != NULL; lent = lent->next) {
        lent->fenced = true;
    }
    drop_settled_loans(watch);
}

dw_fence_history dw_fence_history_of(const dw_thread *self)
{
    const register_watch *watch = self->isa != NULL ? self->isa->registers : NULL;
    return watch != NULL ? watch->fences : (dw_fence_history){0};
}

/* ptxas adds the fence itself, so this is a warning, and what follows counts as fenced. */
void dw_report_missing_fence(dw_thread *self, bool accumulates, dw_where access)
{
    const dw_phrase problem =
        access == DW_NOWHERE
            ? dw_phrase_of("the first `wgmma` has no `wgmma.fence` before it")
            : dw_phrase_of("%s of this `wgmma` have been used since the last `wgmma.fence`",
                           role_of(accumulates));
    dw_diagnosis *diagnosis =
        dw_blame_once(dw_actor_of(self), access, DW_KIND_WGMMA_FENCE, "%s", problem.text);
    if (diagnosis != NULL) {
        diagnosis->severity = DW_SEVERITY_WARNING;
    }
    if (access == DW_NOWHERE) {
        dw_help(diagnosis, "call dw_wgmma_fence once its registers are ready");
    } else {
        dw_note(diagnosis, access, "they were used here");
    }
    dw_fence_registers(self);
}

void dw_require_first_fence(dw_thread *self)
{
    if (dw_fence_history_of(self).count == 0) {
        dw_report_missing_fence(self, true, DW_NOWHERE);
    }
}

/* What a call would lend. */
static loan loan_of_d(const dw_wgmma_call *call)
{
    const dw_wgmma_variant variant = call->operands.variant;
    return (loan){.array = call->d,
                  .bytes = DW_WGMMA_ACCUMULATORS(variant.form, variant.n) * sizeof(uint32_t),
                  .accumulates = true,
                  .variant = variant};
}

static loan loan_of_a(const dw_wgmma_call *call)
{
    return (loan){.array = (uint8_t *)call->a, .bytes = DW_WGMMA_A_REGISTERS * sizeof *call->a};
}

/* Several wgmma may read one A, and those of one shape may follow each other on one D. */
static bool continues(const loan *wanted, const loan *lent)
{
    return wanted->accumulates == lent->accumulates && wanted->array == lent->array &&
           wanted->bytes == lent->bytes &&
           (!wanted->accumulates ||
            (wanted->variant.n == lent->variant.n &&
             dw_wgmma_k(wanted->variant.form) == dw_wgmma_k(lent->variant.form)));
}

/* Returns the accumulators of a pending chain that the array continues, or NULL. */
static dw_accumulators *check_array(dw_thread *self, const loan *wanted)
{
    register_watch *watch = watch_of(self);
    dw_accumulators *chain = NULL;
    dw_where unfenced = dw_trail_find(self, &watch->trail, wanted->array, wanted->bytes);
    for (loan *lent = watch->loans; lent != NULL; lent = lent->next) {
        if ((!wanted->accumulates && !lent->accumulates) ||
            !overlaps(self, lent, wanted->array, wanted->bytes)) {
            continue;
        }
        if (continues(wanted, lent)) {
            chain = lent->accumulators;
        } else if (lent->pending) {
            report_pending(dw_actor_of(self), "this `wgmma`", lent);
        } else {
            unfenced = lent->where;
        }
    }
    if (unfenced != DW_NOWHERE) {
        dw_report_missing_fence(self, wanted->accumulates, unfenced);
    }
    return chain;
}

/* The kernel may keep an array anywhere. On the stack, a wgmma's own use is no access. */
static void access_if_in_memory(dw_thread *self, const loan *lent, dw_access_kind kind)
{
    if (!dw_is_on_own_stack(self, (uintptr_t)lent->array, lent->bytes)) {
        dw_access_registers(self, lent->array, lent->bytes, kind);
    }
}

void dw_check_registers(dw_thread *self, dw_wgmma_call *call)
{
    dw_require_first_fence(self);
    const loan d = loan_of_d(call);
    access_if_in_memory(self, &d, call->operands.scale_d ? DW_READ : DW_WRITE);
    call->operands.accumulators = check_array(self, &d);
    if (call->operands.a_in_registers) {
        const loan a = loan_of_a(call);
        access_if_in_memory(self, &a, DW_READ);
        (void)check_array(self, &a);
    }
}

static uint64_t digest_of(const loan *lent)
{
    uint64_t digest = 0;
    for (size_t at = 0; at < lent->bytes; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, lent->array + at, sizeof word);
        digest = (digest << 7 | digest >> 57) * 3 + word;
    }
    return digest;
}

static loan *find_or_add(dw_thread *self, const loan *wanted)
{
    register_watch *watch = watch_of(self);
    for (loan *lent = watch->loans; lent != NULL; lent = lent->next) {
        if (continues(wanted, lent) && dw_is_in_scope(self, lent->scope)) {
            return lent;
        }
    }
    loan *fresh =
        watch->spares != NULL ? watch->spares : dw_cluster_take(self->cluster, sizeof *fresh);
    watch->spares = fresh->next;
    *fresh = *wanted;
    fresh->scope = dw_mark_scope(self, wanted->array);
    fresh->next = watch->loans;
    watch->loans = fresh;
    return fresh;
}

static loan *lend(dw_thread *self, const loan *wanted)
{
    loan *lent = find_or_add(self, wanted);
    lent->pending = true;
    lent->fenced = false;
    lent->where = self->where;
    lent->serial = dw_unit_of(self->warp)->issued;
    return lent;
}

void dw_lend_registers(dw_thread *self, const dw_wgmma_call *call)
{
    const loan d = loan_of_d(call);
    loan *lent = lend(self, &d);
    if (lent->accumulators == NULL) {
        lent->accumulators = call->operands.accumulators;
        lent->contents = digest_of(lent);
        lent->reported = false;
    }
    /* An optimiser may give A's place to another variable as soon as the call returns. */
    if (call->operands.a_in_registers && self->is_unoptimised) {
        const loan a = loan_of_a(call);
        (void)lend(self, &a);
    }
}

/* Without hooks, only a change shows that an array was written or has become something else. */
static void write_back(dw_thread *self, loan *lent)
{
    if (digest_of(lent) == lent->contents) {
        access_if_in_memory(self, lent, DW_WRITE);
        dw_wgmma_give_d(&lent->variant, self->tid % DW_WARPGROUP_SIZE, lent->accumulators->strips,
                        lent->array);
    } else if (!lent->reported) {
        dw_diagnosis *diagnosis =
            dw_blame_once(dw_actor_of(self), lent->where, DW_KIND_WGMMA_REGISTER,
                          "the accumulators of a `wgmma` were overwritten, or left their scope, "
                          "before this wait");
        dw_note(diagnosis, lent->where, "it was issued here");
    }
}

static bool is_below(const dw_thread *self, const loan *lent, const void *frame)
{
    return (uintptr_t)lent->array >= (uintptr_t)self->stack->bottom &&
           (uintptr_t)lent->array < (uintptr_t)frame;
}

void dw_return_registers(dw_thread *self, const void *frame)
{
    register_watch *watch = dw_thread_state_of(self)->registers;
    if (watch == NULL) {
        return;
    }
    const uint32_t completed = dw_wgmma_state_of(self->warp)->completed;
    for (loan *lent = watch->loans; lent != NULL; lent = lent->next) {
        if (!lent->pending || lent->serial > completed) {
            continue;
        }
        lent->pending = false;
        if (lent->accumulates) {
            if (dw_is_in_scope(self, lent->scope) && !is_below(self, lent, frame)) {
                write_back(self, lent);
            }
            dw_accumulators_release(self->warp, lent->accumulators);
            lent->accumulators = NULL;
        }
    }
    drop_settled_loans(watch);
}
