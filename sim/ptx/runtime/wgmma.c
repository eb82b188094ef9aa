#include "ptx/runtime/wgmma.h"

#include "isa/wgmma.h"

typedef enum role { UNUSED, READ, WRITTEN, IS_A, ACCUMULATES } role;

/* One thread's tags, and what their times are compared with. */
typedef struct tracker {
    dw_thread *self;
    dw_rt_tag *tags;
    dw_fence_history fences;
    uint32_t completed;
} tracker;

static tracker tracker_of(dw_thread *self, dw_rt_tag *tags)
{
    return (tracker){self, tags, dw_fence_history_of(self),
                     dw_wgmma_state_of(self->warp)->completed};
}

/* A tag that may be read and changed by itself. */
static dw_rt_tag *tag_at(const tracker *t, uint32_t slot)
{
    dw_rt_tag *tag = &t->tags[slot];
    dw_rt_tag *first = tag->row != 0 ? tag - tag->position : tag;
    for (uint32_t i = tag->row; i-- > 0;) {
        first[i].site = first->site;
        first[i].time = first->time;
        first[i].row = 0;
    }
    return tag;
}

static dw_where where_of(const tracker *t, uint32_t site)
{
    return dw_where_site(&dw_translation_of(t->self->cluster->run->kernel)->sites[site].site);
}

static bool is_pending(const tracker *t, const dw_rt_tag *tag)
{
    return tag->role >= IS_A && tag->time > t->completed;
}

static bool is_unfenced(const tracker *t, const dw_rt_tag *tag)
{
    return tag->role >= IS_A ? tag->time > t->fences.issued
                             : tag->role != UNUSED && tag->time == t->fences.count;
}

static void report_pending(const tracker *t, uint32_t site, const char *what, const dw_rt_tag *tag)
{
    dw_report_pending_registers((dw_actor){t->self, where_of(t, site)}, what,
                                tag->role == ACCUMULATES, where_of(t, tag->site));
}

/* Reading A does no harm, and a compiler is free to move a read past the issue. */
static void read_register(const tracker *t, const dw_rt_use *use)
{
    dw_rt_tag *tag = tag_at(t, use->slot);
    if (is_pending(t, tag)) {
        if (tag->role == ACCUMULATES || t->self->cluster->run->config.strict != 0) {
            report_pending(t, use->site, "a read", tag);
        }
    } else if (tag->role != WRITTEN || !is_unfenced(t, tag)) {
        *tag = (dw_rt_tag){.site = use->site, .time = t->fences.count, .role = READ};
    }
}

static void write_register(const tracker *t, const dw_rt_use *use)
{
    dw_rt_tag *tag = tag_at(t, use->slot);
    if (is_pending(t, tag) && !tag->is_copied) {
        report_pending(t, use->site, "a write", tag);
    }
    *tag = (dw_rt_tag){.site = use->site, .time = t->fences.count, .role = WRITTEN};
}

/* Only what made a value goes with it, and not what has read it. */
static dw_rt_tag tag_of_copy(dw_rt_tag *source)
{
    if (source->role != WRITTEN && source->role != ACCUMULATES) {
        return (dw_rt_tag){0};
    }
    source->is_copied = true;
    return *source;
}

/* A copy is a mistake only where it destroys the one place that a result is bound for. */
static void copy_register(const tracker *t, const dw_rt_use *use)
{
    const dw_rt_tag copy = tag_of_copy(tag_at(t, use->source));
    dw_rt_tag *tag = tag_at(t, use->slot);
    if (tag->role == ACCUMULATES && !tag->is_copied && is_pending(t, tag)) {
        report_pending(t, use->site, "a write", tag);
    }
    if (use->slot != 0 && (use->kind == DW_RT_COPIES || tag->role == UNUSED ||
                           (is_pending(t, &copy) && !is_pending(t, tag)))) {
        *tag = copy;
    }
}

void dw_rt_use_registers(dw_rt_tag *tags, const dw_rt_use *uses, uint32_t count)
{
    if (dw_fence_history_of(dw_current).count == 0) {
        return; /* the first wgmma needs a fence whatever came before it */
    }
    const tracker t = tracker_of(dw_current, tags);
    for (const dw_rt_use *use = uses; use < uses + count; use++) {
        switch (use->kind) {
        case DW_RT_READS: read_register(&t, use); break;
        case DW_RT_WRITES: write_register(&t, use); break;
        default: copy_register(&t, use); break;
        }
    }
}

void dw_rt_copy_values(dw_b32 *values, const uint32_t *pairs, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[pairs[2 * i]] = values[pairs[2 * i + 1]];
    }
}

bool dw_rt_is_on_stack(dw_address address)
{
    return dw_is_on_own_stack(dw_current, (uintptr_t)address, 1);
}

/* For a register that the wgmma at the thread's current step may not simply go on with. */
static void check_operand(tracker *t, const dw_rt_tag *tag, bool accumulates)
{
    if (is_pending(t, tag)) {
        report_pending(t, dw_site_of(t->self->where)->serial, "this `wgmma`", tag);
    } else if (is_unfenced(t, tag)) {
        dw_report_missing_fence(t->self, accumulates, where_of(t, tag->site));
        t->fences = dw_fence_history_of(t->self);
    }
}

static void lend_accumulators(tracker *t, const dw_rt_wgmma_statement *statement, dw_rt_tag lent,
                              bool scale_d)
{
    enum { WIDTHS = DW_WGMMA_MOST_N / DW_PANEL_LINES };
    const uint32_t count = DW_WGMMA_D_REGISTERS(statement->form, statement->n);
    lent.role = ACCUMULATES;
    lent.shape = (uint8_t)(dw_lowest_bit(dw_wgmma_k(statement->form) / 8) * WIDTHS +
                           statement->n / DW_PANEL_LINES);
    lent.row = statement->is_consecutive ? count : 0;
    dw_rt_tag *first = &t->tags[statement->slots[0]];
    if (lent.row != 0 && first->row == lent.row && first->shape == lent.shape &&
        first->position == 0) {
        *first = lent;
        return;
    }
    for (; lent.position < count; lent.position++) {
        dw_rt_tag *tag = tag_at(t, statement->slots[lent.position]);
        const bool continues =
            tag->role == ACCUMULATES && tag->shape == lent.shape && tag->position == lent.position;
        if (!continues && (scale_d || !tag->is_copied)) {
            check_operand(t, tag, true);
        }
        *tag = lent;
    }
}

static void lend_a(tracker *t, const uint32_t *slots, dw_rt_tag lent)
{
    lent.role = IS_A;
    for (uint32_t i = 0; i < DW_WGMMA_A_REGISTERS; i++) {
        dw_rt_tag *tag = tag_at(t, slots[i]);
        if (tag->role == WRITTEN || tag->role == ACCUMULATES) {
            check_operand(t, tag, false);
        }
        if (slots[i] != 0) {
            *tag = lent;
        }
    }
}

static void multiply_scattered(dw_thread *self, const dw_wgmma_call *call, const uint32_t *slots,
                               dw_b32 *values)
{
    const dw_wgmma_variant *variant = &call->operands.variant;
    const uint32_t count = DW_WGMMA_D_REGISTERS(variant->form, variant->n);
    uint32_t d[DW_WGMMA_MOST_N / 2];
    for (uint32_t i = 0; i < count; i++) {
        d[i] = values[slots[i]];
    }
    dw_wgmma_call gathered = *call;
    gathered.d = d;
    dw_wgmma_at_once(self, &gathered);
    for (uint32_t i = 0; i < count; i++) {
        values[slots[i]] = d[i];
    }
}

void dw_rt_wgmma(const dw_site *site, const dw_rt_wgmma_statement *statement, dw_b32 *values,
                 dw_rt_tag *tags, uint64_t a, const dw_b32 *a_registers, uint64_t b, bool scale_d)
{
    dw_thread *self = dw_enter_sm90a(site, "wgmma.mma_async");
    const dw_wgmma_variant variant = {statement->form, statement->n, statement->modifiers};
    const uint32_t count = DW_WGMMA_D_REGISTERS(variant.form, variant.n);
    dw_require_first_fence(self);
    tracker t = tracker_of(self, tags);
    const dw_rt_tag lent = {.site = site->serial, .time = dw_unit_of(self->warp)->issued + 1};
    if (a_registers != NULL) {
        lend_a(&t, statement->slots + count, lent);
    }
    lend_accumulators(&t, statement, lent, scale_d);

    dw_wgmma_call call = {{variant, a, b, a_registers != NULL, scale_d, NULL},
                          &values[statement->slots[0]],
                          a_registers};
    if (statement->is_consecutive) {
        dw_wgmma_at_once(self, &call);
    } else {
        multiply_scattered(self, &call, statement->slots, values);
    }
}
