/* A module's variables in global and constant memory. Each is an allocation of its own, so that an
 * overrun is seen. */
#include <string.h>

#include "engine/heap.h"
#include "ptx/emit/storage.h"
#include "ptx/load/program.h"
#include "ptx/read/constants.h"
#include "report/demangle.h"
#include "report/memo.h"

typedef struct dw_loaded_variable {
    struct dw_loaded_variable *next;
    const dw_ptx_symbol *symbol;
    uint8_t *bytes;
    bool is_filled;
} variable;

/* The heap remembers a variable after its module has gone. Each distinct text is kept once. */
static const char *lasting(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static dw_memo texts;
    const size_t bytes = strlen(text) + 1;
    pthread_mutex_lock(&lock);
    char *kept = dw_memo_at(&texts, dw_hash_text(0, text), bytes);
    if (kept != NULL && kept[0] == '\0' && bytes > 1) {
        memcpy(kept, text, bytes);
    }
    pthread_mutex_unlock(&lock);
    return kept != NULL ? kept : "?";
}

static dw_site site_of(const dw_module *module, const dw_ptx_symbol *symbol)
{
    return (dw_site){lasting(module->name), symbol->line, 0};
}

static variable *allocated(dw_module *module, const dw_ptx_symbol *symbol, dw_refusal *refusal)
{
    variable *found = module->state;
    while (found != NULL && found->symbol != symbol) {
        found = found->next;
    }
    if (found != NULL) {
        return found;
    }
    if (symbol->is_extern || (symbol->space != DW_PTX_GLOBAL && symbol->space != DW_PTX_CONST)) {
        refusal->site = site_of(module, symbol);
        dw_refuse_call(refusal, DW_ERROR_LIMIT,
                       "`%.100s` is not in this module's global or constant memory", symbol->name);
        return NULL;
    }
    found = dw_arena_take(&module->ptx->arena, sizeof *found);
    uint8_t *bytes =
        found != NULL ? dw_heap_allocate(symbol->bytes, site_of(module, symbol)) : NULL;
    if (bytes == NULL) {
        dw_refuse_call(refusal, DW_ERROR_OUT_OF_MEMORY, "the host has no memory for `%.100s`",
                       symbol->name);
        return NULL;
    }
    if (symbol->space == DW_PTX_CONST) {
        dw_heap_set_use(bytes, DW_FOR_CONSTANTS);
    }
    dw_heap_name(bytes, lasting(dw_short_name(symbol->name, 0).text));
    *found = (variable){module->state, symbol, memset(bytes, 0, symbol->bytes), false};
    module->state = found;
    return found;
}

static bool value_of(dw_module *module, const dw_ptx_operand *value, dw_ptx_type type,
                     uint64_t *bits, dw_refusal *refusal)
{
    if (value->kind != DW_PTX_SYMBOL) {
        return dw_ptx_constant_bits(value, type, bits) ||
               dw_refuse_call(refusal, DW_ERROR_LIMIT, "an initial value is not a `.%s`",
                              dw_ptx_types[type].name);
    }
    if (value->symbol->kind == DW_PTX_FUNCTION) {
        *bits = dw_function_address(value->symbol->function) + value->bits;
        return true;
    }
    const variable *target = allocated(module, value->symbol, refusal);
    *bits = target != NULL ? (uintptr_t)target->bytes + value->bits : 0;
    return target != NULL;
}

static bool fill(dw_module *module, variable *filled, dw_refusal *refusal)
{
    const dw_ptx_symbol *symbol = filled->symbol;
    const size_t width = dw_ptx_bytes(symbol->type);
    for (const dw_ptx_datum *datum = symbol->initial; datum != NULL; datum = datum->next) {
        uint64_t bits = 0;
        if (!value_of(module, &datum->value, symbol->type, &bits, refusal)) {
            refusal->site = site_of(module, symbol);
            return false;
        }
        bits = datum->mask != 0 ? (bits & datum->mask) >> __builtin_ctzll(datum->mask) : bits;
        memcpy(filled->bytes + datum->offset, &bits, width < sizeof bits ? width : sizeof bits);
    }
    filled->is_filled = true;
    return true;
}

void *dw_variable_address(dw_module *module, const dw_ptx_symbol *symbol, dw_refusal *refusal)
{
    const variable *wanted = allocated(module, symbol, refusal);
    /* Filling one may put those that it points to at the head of the list. */
    for (variable *each = module->state; wanted != NULL && each != NULL;) {
        const variable *head = module->state;
        if (!each->is_filled && !fill(module, each, refusal)) {
            return NULL;
        }
        each = module->state != head ? module->state : each->next;
    }
    return wanted != NULL ? wanted->bytes : NULL;
}

void dw_free_variables(dw_module *module)
{
    for (const variable *each = module->state; each != NULL; each = each->next) {
        (void)dw_heap_free(each->bytes, site_of(module, each->symbol));
    }
}
