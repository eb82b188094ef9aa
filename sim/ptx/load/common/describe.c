/* A kernel's info, from its declaration and from the symbols that it can reach. */
#include <stdlib.h>

#include "ptx/emit/storage.h"
#include "ptx/load/common/catalog.h"

/* Module-scope symbols by their numbers, and those of them that have yet to be looked into. */
typedef struct survey {
    dw_ptx_module *ptx;
    dw_kernel_info *info;
    bool *reached;
    const dw_ptx_symbol **waiting;
    size_t waiting_count;
    dw_shared_slot *shared;
    size_t shared_count;
    bool lacks_memory;
} survey;

static void reach(survey *state, const dw_ptx_symbol *symbol)
{
    if (symbol->owner == NULL && !state->reached[symbol->number]) {
        state->reached[symbol->number] = true;
        state->waiting[state->waiting_count++] = symbol;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader bounds the nesting */
static void reach_operand(survey *state, const dw_ptx_operand *operand)
{
    if (operand->kind == DW_PTX_SYMBOL) {
        reach(state, operand->symbol);
    }
    for (uint32_t i = 0; operand->items != NULL && i < operand->count; i++) {
        reach_operand(state, &operand->items[i]);
    }
}

static void add_shared(survey *state, const dw_ptx_symbol *variable)
{
    dw_shared_slot *grown = realloc(state->shared, (state->shared_count + 1) * sizeof *grown);
    state->lacks_memory |= grown == NULL;
    if (grown != NULL) {
        state->shared = grown;
        grown[state->shared_count++] = (dw_shared_slot){variable, 0};
    }
    state->info->uses_dynamic_shared |= variable->is_extern;
}

static void survey_variable(survey *state, const dw_ptx_symbol *variable)
{
    dw_kernel_info *info = state->info;
    if (variable->space == DW_PTX_SHARED) {
        add_shared(state, variable);
    } else if (variable->space == DW_PTX_LOCAL || variable->space == DW_PTX_CONST) {
        size_t *total = variable->space == DW_PTX_LOCAL ? &info->local_bytes : &info->const_bytes;
        *total = dw_align_up(*total, variable->alignment) + variable->bytes;
    }
    for (const dw_ptx_datum *datum = variable->initial; datum != NULL; datum = datum->next) {
        reach_operand(state, &datum->value);
    }
}

/* Of a body that cannot be read, the declarations before the mistake count. */
static void survey_function(survey *state, dw_ptx_function *function)
{
    const bool is_read = function->body != NULL && dw_ptx_read_body(state->ptx, function) == NULL;
    for (const dw_ptx_symbol *each = function->symbols; each != NULL; each = each->next) {
        if (each->kind == DW_PTX_VARIABLE) {
            survey_variable(state, each);
        }
    }
    for (uint32_t i = 0; is_read && i < function->statement_count; i++) {
        reach_operand(state, &function->statements[i].operands);
    }
}

static bool measure_memory(dw_ptx_module *ptx, const dw_ptx_function *kernel, dw_kernel_info *info)
{
    survey state = {.ptx = ptx,
                    .info = info,
                    .reached = calloc(ptx->symbol_count, sizeof(bool)),
                    .waiting = (const dw_ptx_symbol **)calloc(ptx->symbol_count, sizeof(void *))};
    state.lacks_memory = state.reached == NULL || state.waiting == NULL;
    if (!state.lacks_memory) {
        reach(&state, kernel->symbol);
    }
    for (size_t i = 0; i < state.waiting_count; i++) {
        if (state.waiting[i]->kind == DW_PTX_FUNCTION) {
            survey_function(&state, state.waiting[i]->function);
        } else {
            survey_variable(&state, state.waiting[i]);
        }
    }
    if (state.shared != NULL) {
        info->static_shared_bytes = dw_place_shared(ptx, state.shared, state.shared_count);
    }
    free(state.shared);
    free(state.reached);
    free((void *)state.waiting);
    return !state.lacks_memory;
}

static bool list_parameters(dw_ptx_module *ptx, const dw_ptx_function *kernel, dw_kernel_info *info)
{
    info->parameter_count = kernel->parameter_count;
    dw_parameter_info *list =
        dw_arena_take(&ptx->arena, (info->parameter_count + 1) * sizeof *list);
    uint64_t *offsets = dw_arena_take(&ptx->arena, (info->parameter_count + 1) * sizeof *offsets);
    if (list == NULL || offsets == NULL) {
        return false;
    }
    info->parameter_bytes = dw_lay_out_arguments(kernel, offsets);
    const dw_ptx_symbol *each = kernel->symbols;
    for (size_t i = 0; i < info->parameter_count; i++, each = each->next) {
        list[i] =
            (dw_parameter_info){each->name, dw_ptx_types[each->type].name, offsets[i], each->bytes};
    }
    info->parameters = list;
    return true;
}

static dw_dim3 dim_of(const uint32_t shape[3])
{
    return dw_dim(shape[0], shape[1], shape[2]);
}

bool dw_describe(dw_ptx_module *ptx, dw_listed_kernel *kernel)
{
    const dw_ptx_function *function = kernel->function;
    const dw_ptx_tuning *tuning = &function->tuning;
    dw_kernel_info info = {.name = function->symbol->name,
                           .maxntid = dim_of(tuning->most_threads),
                           .reqntid = dim_of(tuning->required_threads),
                           .reqnctapercluster = dim_of(tuning->required_cluster),
                           .maxnreg = tuning->most_registers,
                           .minnctapersm = tuning->least_ctas_per_sm,
                           .maxclusterrank = tuning->most_cluster_ctas,
                           .explicitcluster = tuning->explicit_cluster,
                           .ptx_version = ptx->version,
                           .target = ptx->sm * 10 + ptx->has_arch_features};
    if (!list_parameters(ptx, function, &info) || !measure_memory(ptx, function, &info)) {
        return false;
    }
    kernel->info = info;
    return true;
}
