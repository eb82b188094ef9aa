/* PTX ISA: call, alloca, stacksave, stackrestore.
 *
 * A callee gets the array `q`, which has a pointer to each of its results and parameters. */
#include "ptx/emit/storage.h"
#include "ptx/instructions/families.h"

enum { SLOT_BYTES = 16, LEAST_ALLOCA_ALIGNMENT = 8, MOST_ALLOCA_ALIGNMENT = 1 << 23 };

/* A function that CUDA provides. */
typedef struct builtin {
    const char *name;
    const char *runtime;
    uint32_t needs;
    uint32_t result_count;
    uint8_t bytes[6]; /* of its results and then its parameters; ends with 0 */
} builtin;

static const builtin builtins[] = {
    {"vprintf", "dw_rt_vprintf", 0, 1, {4, 8, 8}},
    {"__assertfail", "dw_rt_assertfail", 0, 0, {8, 8, 4, 8, 8}},
    {"malloc", "dw_rt_malloc", DW_NEEDS_DEVICE_HEAP, 1, {8, 8}},
    {"__cuda_syscall_aligned_malloc", "dw_rt_aligned_malloc", DW_NEEDS_DEVICE_HEAP, 1, {8, 8, 8}},
    {"__nv_aligned_device_malloc_impl", "dw_rt_aligned_malloc", DW_NEEDS_DEVICE_HEAP, 1, {8, 8, 8}},
    {"free", "dw_rt_free", DW_NEEDS_DEVICE_HEAP, 0, {8}},
};

typedef struct call {
    dw_ptx_operand results;
    const dw_ptx_operand *target;
    dw_ptx_operand arguments;
    const dw_ptx_operand *candidates; /* NULL if the call is direct */
} call;

static call take_operands(dw_emitter *e)
{
    const dw_ptx_operand *next = dw_operands_between(e, 1, 4);
    const dw_ptx_operand *end = next + e->statement->operands.count;
    call site = {0};
    if (next->kind == DW_PTX_LIST) {
        site.results = *next++;
    }
    site.target = next < end ? next++ : NULL;
    if (next < end && next->kind == DW_PTX_LIST) {
        site.arguments = *next++;
    }
    site.candidates = next < end ? next++ : NULL;
    if (next < end || site.target == NULL || site.target->kind != DW_PTX_SYMBOL ||
        site.target->bits != 0 ||
        (site.candidates != NULL ? site.candidates->kind != DW_PTX_SYMBOL
                                 : site.target->symbol->kind != DW_PTX_FUNCTION)) {
        dw_refuse(e, "it needs a function, or a register and a prototype or list of targets");
    }
    return site;
}

static uint32_t formal_count(const dw_ptx_function *function)
{
    return function->result_count + function->parameter_count;
}

static const dw_ptx_operand *actual_of(const call *site, uint32_t index)
{
    return index < site->results.count ? &site->results.items[index]
                                       : &site->arguments.items[index - site->results.count];
}

static bool is_in_memory(const dw_ptx_operand *actual)
{
    return actual->kind == DW_PTX_SYMBOL && actual->symbol->kind == DW_PTX_VARIABLE &&
           actual->symbol->space == DW_PTX_PARAM;
}

static const char *pass_in_memory(dw_emitter *e, const dw_ptx_operand *actual,
                                  const dw_ptx_symbol *formal)
{
    const dw_ptx_symbol *variable = actual->symbol;
    if (actual->bits != 0 || variable->bytes < formal->bytes || dw_is_kernel_parameter(variable)) {
        dw_refuse(e, "`%.100s` does not fit the function's parameter", variable->name);
    }
    return dw_symbol_bytes(e, variable);
}

/* A register or constant gets a slot in a frame of its own, as the callee may take its address. */
static void pass_actuals(dw_emitter *e, const call *site, const dw_ptx_function *signature)
{
    const dw_ptx_symbol *formal = signature->symbols;
    dw_emit(e, "uint8_t *q[%u];", formal_count(signature) + 1);
    for (uint32_t i = 0; i < formal_count(signature); i++, formal = formal->next) {
        const dw_ptx_operand *actual = actual_of(site, i);
        if (is_in_memory(actual)) {
            dw_emit(e, "q[%u] = %s;", i, pass_in_memory(e, actual, formal));
            continue;
        }
        if (formal->is_array) {
            dw_refuse(e, "an array must be passed in a `.param` variable");
        }
        dw_emit(e, "q[%u] = slots + %u;", i, i * SLOT_BYTES);
        if (i >= signature->result_count) {
            dw_emit(e, "*(%s *)q[%u] = %s;", dw_c_type(formal->type), i,
                    dw_read(e, actual, formal->type));
        }
    }
}

static void fetch_results(dw_emitter *e, const call *site, const dw_ptx_function *signature)
{
    const dw_ptx_symbol *formal = signature->symbols;
    for (uint32_t i = 0; i < signature->result_count; i++, formal = formal->next) {
        if (!is_in_memory(actual_of(site, i))) {
            dw_write(e, actual_of(site, i), formal->type, "*(%s *)q[%u]", dw_c_type(formal->type),
                     i);
        }
    }
}

static bool needs_slots(const call *site)
{
    for (uint32_t i = 0; i < site->results.count + site->arguments.count; i++) {
        if (!is_in_memory(actual_of(site, i))) {
            return true;
        }
    }
    return false;
}

static bool is_declared_as(const dw_ptx_function *function, const builtin *known)
{
    const dw_ptx_symbol *formal = function->symbols;
    uint32_t i = 0;
    for (; i < formal_count(function) && known->bytes[i] != 0; i++, formal = formal->next) {
        if (formal->bytes != known->bytes[i]) {
            return false;
        }
    }
    return i == formal_count(function) && known->bytes[i] == 0 &&
           function->result_count == known->result_count;
}

/* The C that calls a function; NULL if it is neither defined nor provided. */
static const char *invocation(dw_emitter *e, dw_ptx_function *function)
{
    if (function->body != NULL) {
        return dw_format(e, "f%u(c, q);", dw_routine_number(e->translation, function));
    }
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (strcmp(function->symbol->name, builtins[i].name) == 0 &&
            is_declared_as(function, &builtins[i])) {
            e->translation->result.needs |= builtins[i].needs;
            return dw_format(e, "%s(c, %s, q);", builtins[i].runtime, dw_site_here(e));
        }
    }
    return NULL;
}

static bool have_one_signature(const dw_ptx_function *a, const dw_ptx_function *b)
{
    bool same = a->result_count == b->result_count && a->parameter_count == b->parameter_count;
    const dw_ptx_symbol *x = a->symbols;
    const dw_ptx_symbol *y = b->symbols;
    for (uint32_t i = 0; same && i < formal_count(a); i++, x = x->next, y = y->next) {
        same = x->bytes == y->bytes;
    }
    return same;
}

static void add_target(dw_emitter *e, dw_symbol_list *list, const dw_ptx_operand *target)
{
    if (target->kind != DW_PTX_SYMBOL || target->symbol->kind != DW_PTX_FUNCTION ||
        target->symbol->owner != NULL) {
        dw_refuse(e, "its targets must be functions");
    }
    (void)dw_index_in(e, list, target->symbol->function->symbol);
}

/* From `.calltargets`, or from the initializer of a call table. */
static dw_symbol_list listed_targets(dw_emitter *e, const dw_ptx_symbol *table)
{
    dw_symbol_list list = {0};
    for (uint32_t i = 0; table->kind == DW_PTX_TARGETS && i < table->targets->count; i++) {
        add_target(e, &list, &table->targets->items[i]);
    }
    for (const dw_ptx_datum *datum = table->initial; datum != NULL; datum = datum->next) {
        add_target(e, &list, &datum->value);
    }
    if (list.count == 0) {
        dw_refuse(e, "`%.100s` lists no functions", table->name);
    }
    return list;
}

/* A target that is not defined, as for a pure virtual function, matters only if it is called. */
static void dispatch(dw_emitter *e, const call *site, const dw_symbol_list *targets,
                     const dw_ptx_function *signature)
{
    dw_emit(e, "switch (%s) {", dw_address_within(e, site->target, DW_PTX_GENERIC));
    for (uint32_t i = 0; i < targets->count; i++) {
        dw_ptx_function *target = targets->symbols[i]->function;
        if (target->is_kernel || !have_one_signature(target, signature)) {
            continue;
        }
        const char *text = invocation(e, target);
        dw_emit(e, "case %llu: %s break;", (unsigned long long)dw_function_address(target),
                text != NULL ? text : dw_format(e, "dw_rt_undefined_call(%s);", dw_site_here(e)));
    }
    dw_emit(e, "default: dw_rt_wild_call(%s, %s);}", dw_site_here(e),
            dw_address_within(e, site->target, DW_PTX_GENERIC));
}

static void call_directly(dw_emitter *e, const dw_ptx_symbol *callee)
{
    if (callee->owner != NULL || callee->function->is_kernel) {
        dw_refuse(e, "`%.100s` is not a device function", callee->name);
    }
    const char *text = invocation(e, callee->function);
    if (text == NULL) {
        dw_refuse(e, "`%.100s` is not defined in this module, and drywarp does not provide it",
                  callee->name);
    }
    dw_emit(e, "%s", text);
}

static const dw_ptx_function *signature_of(dw_emitter *e, const call *site, dw_symbol_list *targets)
{
    const dw_ptx_symbol *named =
        (site->candidates != NULL ? site->candidates : site->target)->symbol;
    const dw_ptx_function *signature = named->function;
    if (named->kind != DW_PTX_FUNCTION) {
        *targets = listed_targets(e, named);
        signature = targets->symbols[0]->function;
    } else if (site->candidates != NULL) {
        *targets = *dw_pointed_to_functions(e->translation);
    }
    if (site->results.count != signature->result_count ||
        site->arguments.count != signature->parameter_count) {
        dw_refuse(e, "the function has %u results and %u parameters", signature->result_count,
                  signature->parameter_count);
    }
    return signature;
}

static void emit_call(dw_emitter *e, const void *data)
{
    (void)data;
    (void)dw_take(e, "uni");
    const call site = take_operands(e);
    dw_symbol_list targets = {0};
    const dw_ptx_function *signature = signature_of(e, &site, &targets);
    if (needs_slots(&site)) {
        dw_emit(e, "dw_rt_frame passed; uint8_t *slots = dw_rt_enter(c, %s, &passed, %u, %d);",
                dw_site_here(e), formal_count(signature) * SLOT_BYTES, SLOT_BYTES);
    }
    pass_actuals(e, &site, signature);
    if (site.candidates != NULL) {
        dispatch(e, &site, &targets, signature);
    } else {
        call_directly(e, site.target->symbol);
    }
    dw_emit(e, "%sif (c->has_exited) goto done;",
            needs_slots(&site) ? "c->frame = passed.caller;" : "");
    fetch_results(e, &site, signature);
    e->emitted->has_effect = true;
}

static dw_ptx_type begin_stack_change(dw_emitter *e)
{
    e->routine->moves_stack = e->emitted->has_effect = true;
    return dw_take_type(e, DW_PTX_SET(U32) | DW_PTX_SET(U64));
}

static void emit_alloca(dw_emitter *e, const void *data)
{
    (void)data;
    const dw_ptx_type type = begin_stack_change(e);
    const dw_ptx_operand *operands = dw_operands_between(e, 2, 3);
    const uint64_t alignment = e->statement->operands.count == 3
                                   ? dw_immediate(e, &operands[2], MOST_ALLOCA_ALIGNMENT)
                                   : LEAST_ALLOCA_ALIGNMENT;
    if ((alignment & (alignment - 1)) != 0) {
        dw_refuse(e, "its alignment must be a power of two");
    }
    dw_write(e, &operands[0], type, "dw_rt_alloca(c, %s, %s, %u)", dw_site_here(e),
             dw_read(e, &operands[1], type),
             (uint32_t)dw_align_up(alignment + (alignment == 0), LEAST_ALLOCA_ALIGNMENT));
}

static void emit_stacksave(dw_emitter *e, const void *data)
{
    (void)data;
    dw_write(e, dw_operands(e, 1), begin_stack_change(e), "dw_rt_stacksave(c)");
}

static void emit_stackrestore(dw_emitter *e, const void *data)
{
    (void)data;
    dw_emit(e, "dw_rt_stackrestore(c, %s, %s, %llu);", dw_site_here(e),
            dw_read(e, dw_operands(e, 1), begin_stack_change(e)),
            (unsigned long long)e->routine->frame_bytes);
}

const dw_instruction dw_call_instructions[] = {
    {"call", emit_call, NULL, 0},
    {"alloca", emit_alloca, NULL, 0},
    {"stacksave", emit_stacksave, NULL, 0},
    {"stackrestore", emit_stackrestore, NULL, 0},
    {0},
};
