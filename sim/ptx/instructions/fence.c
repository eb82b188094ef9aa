/* PTX ISA: membar/fence. */
#include "ptx/instructions/access.h"
#include "ptx/instructions/families.h"
#include "ptx/instructions/signalling.h"

static dw_scope require_scope(dw_emitter *e)
{
    const dw_scope scope = dw_take_scope(e, (dw_scope)DW_NO_SCOPE);
    if (scope < DW_SCOPE_CTA) {
        dw_refuse(e, "it needs a scope");
    }
    return scope;
}

/* The order of a fence with `.sync_restrict`, or 0 for any other. */
static dw_order take_restriction(dw_emitter *e)
{
    static const char *const restrictions[] = {"sync_restrict::shared::cluster",
                                               "sync_restrict::shared::cta", NULL};
    const uint32_t index = dw_take_choice(e, restrictions, UINT32_MAX);
    if (index == UINT32_MAX) {
        return (dw_order)0;
    }
    dw_require(e, index == 0 ? "acquire" : "release");
    dw_require(e, "cluster");
    return index == 0 ? DW_ACQUIRE : DW_RELEASE;
}

static void emit_async_fence(dw_emitter *e, dw_proxy_space space)
{
    dw_emit(e, "dw_op_fence_proxy_async(%s, %d);", dw_site_here(e), space);
}

static void emit_restricted_fence(dw_emitter *e, dw_order order)
{
    dw_emit(e, "dw_rt_restricted_fence(%s, %d);", dw_site_here(e), order);
}

static void emit_one_way_fence(dw_emitter *e)
{
    const dw_order order = take_restriction(e);
    if (order == DW_RELEASE) {
        emit_async_fence(e, DW_PROXY_SHARED_CTA);
        emit_restricted_fence(e, order);
    } else if (order == DW_ACQUIRE) {
        emit_restricted_fence(e, order);
        emit_async_fence(e, DW_PROXY_SHARED_CLUSTER);
    } else {
        dw_refuse(e, "it needs `.sync_restrict`");
    }
}

static void emit_proxy_fence(dw_emitter *e)
{
    static const char *const unmodelled[] = {"tensormap::generic", NULL};
    static const char *const spaces[] = {"global", "shared::cta", "shared::cluster", NULL};
    dw_refuse_unmodelled(e, unmodelled);
    if (dw_take(e, "async::generic")) {
        emit_one_way_fence(e);
    } else if (!dw_take(e, "alias")) { /* Here no location has two addresses. */
        dw_require(e, "async");
        const uint32_t index = dw_take(e, "shared") ? 1 : dw_take_choice(e, spaces, UINT32_MAX);
        emit_async_fence(e, index == UINT32_MAX ? DW_PROXY_ALL
                                                : (dw_proxy_space)(DW_PROXY_GLOBAL + index));
    }
}

static void emit_thread_fence(dw_emitter *e)
{
    const dw_order restricted = take_restriction(e);
    if (restricted != 0) {
        emit_restricted_fence(e, restricted);
    } else if (dw_take(e, "mbarrier_init")) {
        dw_require(e, "release");
        dw_require(e, "cluster");
        dw_emit(e, "dw_op_fence_mbarrier_init(%s);", dw_site_here(e));
    } else {
        const dw_order order = dw_take_order(e, ~(1U << DW_RELAXED), DW_ACQ_REL);
        dw_emit(e, "dw_op_fence(%s, %d, %d);", dw_site_here(e), order, require_scope(e));
    }
}

static void emit_membar(dw_emitter *e)
{
    static const char *const levels[] = {"cta", "gl", "sys", NULL};
    static const dw_scope scopes[] = {DW_SCOPE_CTA, DW_SCOPE_GPU, DW_SCOPE_SYS};
    dw_emit(e, "dw_op_fence(%s, DW_SC, %d);", dw_site_here(e),
            scopes[dw_require_choice(e, levels)]);
}

static void emit_fence(dw_emitter *e, const void *is_membar)
{
    if (dw_take(e, "proxy")) {
        emit_proxy_fence(e);
    } else if (*(const bool *)is_membar) {
        emit_membar(e);
    } else {
        emit_thread_fence(e);
    }
    (void)dw_operands(e, 0);
}

const dw_instruction dw_fence_instructions[] = {
    {"fence", emit_fence, &(const bool){false}, 0},
    {"membar", emit_fence, &(const bool){true}, 0},
    {0},
};
