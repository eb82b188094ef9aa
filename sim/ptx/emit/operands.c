#include "ptx/emit/storage.h"
#include "ptx/read/constants.h"

const dw_ptx_operand *dw_operands_between(dw_emitter *e, uint32_t least, uint32_t most)
{
    const uint32_t count = e->statement->operands.count;
    if (count < least || count > most) {
        dw_refuse(e, "it has %u operand%s, and takes %u%s", count, count == 1 ? "" : "s", least,
                  most > least ? dw_phrase_of(" to %u", most).text : "");
    }
    return e->statement->operands.items;
}

const dw_ptx_operand *dw_operands(dw_emitter *e, uint32_t count)
{
    return dw_operands_between(e, count, count);
}

const dw_ptx_operand *dw_vector_items(dw_emitter *e, const dw_ptx_operand *vector, uint32_t count)
{
    const bool braced = vector->kind == DW_PTX_VECTOR;
    if ((braced ? vector->count : 1) != count) {
        dw_refuse(e, "a vector has %u elements, and needs %u", braced ? vector->count : 1, count);
    }
    return braced ? vector->items : vector;
}

const char *dw_c_type(dw_ptx_type type)
{
    switch (dw_ptx_types[type].bits) {
    case 1: return "_Bool";
    case 8: return "dw_b8";
    case 16: return "dw_b16";
    case 32: return "dw_b32";
    case 64: return "dw_b64";
    default: return "dw_b128";
    }
}

static const char *use_register(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type,
                                bool writes)
{
    const dw_ptx_symbol *symbol = operand->symbol;
    if (dw_ptx_types[symbol->type].bits < dw_ptx_types[type].bits ||
        (symbol->type == DW_PTX_PRED) != (type == DW_PTX_PRED)) {
        dw_refuse(e, "`%.100s` is a `.%s`, and stands for a `.%s`", symbol->name,
                  dw_ptx_types[symbol->type].name, dw_ptx_types[type].name);
    }
    const dw_ptx_symbol ***list = writes ? &e->emitted->writes : &e->emitted->reads;
    uint32_t *count = writes ? &e->emitted->write_count : &e->emitted->read_count;
    *list = dw_ptx_grown(e->work, (void *)*list, *count, sizeof(void *));
    (*list)[(*count)++] = symbol;
    return dw_format(e, "%s", dw_register_name(e->routine, symbol).text);
}

static const char *read_constant(dw_emitter *e, const dw_ptx_operand *constant, dw_ptx_type type)
{
    uint64_t bits = 0;
    if (!dw_ptx_constant_bits(constant, type, &bits)) {
        dw_refuse(e, "a floating-point constant stands for a `.%s`", dw_ptx_types[type].name);
    }
    return dw_format(e, "0x%llxull", (unsigned long long)bits);
}

static const char *read_term(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type)
{
    switch (operand->kind) {
    case DW_PTX_SYMBOL:
        return dw_ptx_is_register(operand) ? use_register(e, operand, type, false)
                                           : dw_symbol_address(e, operand->symbol);
    case DW_PTX_SPECIAL: return dw_special_register(e, operand->name);
    case DW_PTX_INTEGER:
    case DW_PTX_SINGLE:
    case DW_PTX_DOUBLE: return read_constant(e, operand, type);
    default: dw_refuse(e, "an operand must be a register or a constant");
    }
}

/* Triton puts braces round single registers. */
static const dw_ptx_operand *unbraced(const dw_ptx_operand *operand)
{
    return operand->kind == DW_PTX_VECTOR && operand->count == 1 ? operand->items : operand;
}

const char *dw_read(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type)
{
    operand = unbraced(operand);
    if (operand->negated && type != DW_PTX_PRED) {
        dw_refuse(e, "only a predicate can be negated");
    }
    const char *term = read_term(e, operand, type);
    if (operand->kind <= DW_PTX_SPECIAL && operand->bits != 0) {
        term = dw_format(e, "(%s + 0x%llxull)", term, (unsigned long long)operand->bits);
    }
    return dw_format(e, "(%s(%s)%s)", operand->negated ? "!" : "", dw_c_type(type), term);
}

const char *dw_destination(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type)
{
    if (!dw_ptx_is_register(operand) || operand->negated || operand->bits != 0) {
        dw_refuse(e, "a destination must be a register");
    }
    return use_register(e, operand, type, true);
}

void dw_write(dw_emitter *e, const dw_ptx_operand *operand, dw_ptx_type type, const char *format,
              ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *value = dw_ptx_vformat(e->work, format, arguments);
    va_end(arguments);
    operand = unbraced(operand);
    if (operand->kind == DW_PTX_SINK) {
        dw_emit(e, "(void)(%s);", value);
        return;
    }
    const dw_ptx_type_info *info = &dw_ptx_types[type];
    const char *cast =
        info->class == DW_PTX_IS_SIGNED ? dw_format(e, "int%u_t", info->bits) : dw_c_type(type);
    dw_emit(e, "%s = (%s)(%s);", dw_destination(e, operand, type), cast, value);
}

uint64_t dw_immediate(dw_emitter *e, const dw_ptx_operand *operand, uint64_t most)
{
    if (operand->kind != DW_PTX_INTEGER || operand->negated || operand->bits > most) {
        dw_refuse(e, "an operand must be a constant from 0 to %llu", (unsigned long long)most);
    }
    return operand->bits;
}
