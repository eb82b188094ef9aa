#include "ptx/read/parser.h"

/* Registers that get their symbols when they are first used. */
typedef struct register_range {
    dw_ptx_symbol model;
    uint32_t count;
} register_range;

enum { MOST_INDEX_DIGITS = 9 };

uint32_t dw_new_scope(dw_parser *parser)
{
    return DW_FIRST_FREE_SCOPE + 2 * parser->module->scope_count++;
}

void dw_bind(dw_parser *parser, dw_ptx_key key, void *value)
{
    if (!dw_ptx_bind(&parser->module->names, key, value)) {
        dw_ptx_out_of_memory(&parser->lexer.work);
    }
}

static dw_ptx_symbol *add_symbol(dw_parser *parser, uint32_t scope, const dw_ptx_symbol *model)
{
    dw_ptx_function *owner = parser->function;
    dw_ptx_symbol ***end = owner != NULL ? &owner->end_of_symbols : &parser->module->end_of_symbols;
    dw_ptx_symbol *symbol = dw_ptx_take(&parser->lexer.work, sizeof *symbol);
    *symbol = *model;
    symbol->owner = owner;
    symbol->number = owner != NULL ? owner->symbol_count++ : parser->module->symbol_count++;
    **end = symbol;
    *end = &symbol->next;
    dw_bind(parser, (dw_ptx_key){scope, symbol->name, strlen(symbol->name)}, symbol);
    return symbol;
}

/* A module may declare a thing before it defines it, and again afterwards. */
static dw_ptx_symbol *redeclare(dw_parser *parser, dw_ptx_symbol *known, const dw_ptx_symbol *model)
{
    if (parser->function != NULL || known->kind != model->kind || known->space != model->space ||
        !(known->is_extern || model->is_extern)) {
        dw_ptx_fail(&parser->lexer.work, "`%.100s` is defined twice, first on line %u", model->name,
                    known->line);
    }
    if (known->is_extern) {
        const dw_ptx_symbol old = *known;
        *known = *model;
        known->number = old.number;
        known->next = old.next;
    }
    return known;
}

dw_ptx_symbol *dw_declare(dw_parser *parser, const dw_ptx_symbol *model)
{
    const uint32_t scope = parser->scopes[parser->depth];
    dw_ptx_symbol *known = dw_ptx_look_up(&parser->module->names,
                                          (dw_ptx_key){scope, model->name, strlen(model->name)});
    return known != NULL && strcmp(model->name, "_") != 0 ? redeclare(parser, known, model)
                                                          : add_symbol(parser, scope, model);
}

void dw_declare_registers(dw_parser *parser, const dw_ptx_symbol *model, uint32_t count)
{
    register_range *range = dw_ptx_take(&parser->lexer.work, sizeof *range);
    *range = (register_range){*model, count};
    dw_bind(parser,
            (dw_ptx_key){parser->scopes[parser->depth] + 1, model->name, strlen(model->name)},
            range);
}

static const register_range *range_of(const dw_parser *parser, dw_ptx_key key)
{
    uint32_t index = 0;
    uint32_t weight = 1;
    key.scope++;
    for (uint32_t digits = 1;
         digits <= MOST_INDEX_DIGITS && key.length > 1 && dw_is_digit(key.text[key.length - 1]);
         digits++, weight *= 10) {
        const uint32_t digit = (uint32_t)(key.text[--key.length] - '0');
        index += weight * digit;
        const register_range *range = dw_ptx_look_up(&parser->module->names, key);
        if (range != NULL && index < range->count && (digit > 0 || digits == 1)) {
            return range;
        }
    }
    return NULL;
}

dw_ptx_symbol *dw_find_in(dw_parser *parser, uint32_t scope, const char *name)
{
    const dw_ptx_key key = {scope, name, strlen(name)};
    dw_ptx_symbol *symbol = dw_ptx_look_up(&parser->module->names, key);
    const register_range *range = symbol == NULL ? range_of(parser, key) : NULL;
    if (range == NULL) {
        return symbol;
    }
    dw_ptx_symbol model = range->model;
    model.name = name;
    return add_symbol(parser, scope, &model);
}

dw_ptx_symbol *dw_find_visible(dw_parser *parser, const char *name)
{
    dw_ptx_symbol *symbol = NULL;
    for (uint32_t depth = parser->depth + 1; symbol == NULL && depth > 0; depth--) {
        symbol = dw_find_in(parser, parser->scopes[depth - 1], name);
    }
    return symbol;
}

dw_ptx_symbol *dw_ptx_find(const dw_ptx_module *module, const char *name)
{
    return dw_ptx_look_up(&module->names, (dw_ptx_key){DW_MODULE_SCOPE, name, strlen(name)});
}
