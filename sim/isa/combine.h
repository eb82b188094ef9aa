/* The integer operations that atom, red, red.async and redux share. */
#ifndef DW_ISA_COMBINE_H
#define DW_ISA_COMBINE_H

#include <drywarp/detail/forms.h>

/* As dw_access has it. A sum of floats, inc and dec depend on their order. */
static inline uint32_t dw_commuting_class(dw_operation operation, dw_type type)
{
    if (DW_TYPE_IS_FLOAT(type) || operation == DW_INC || operation == DW_DEC) {
        return 0;
    }
    const bool signs_matter = (operation == DW_MIN || operation == DW_MAX) &&
                              (type == DW_TYPE_S32 || type == DW_TYPE_S64);
    return (uint32_t)operation + (signs_matter ? 64 : 0);
}

static inline bool dw_is_less(dw_type type, uint64_t a, uint64_t b)
{
    switch (type) {
    case DW_TYPE_S32: return (int32_t)a < (int32_t)b;
    case DW_TYPE_S64: return (int64_t)a < (int64_t)b;
    default: return a < b;
    }
}

/* Operands and result are zero-extended. DW_EXCH, and a DW_CAS that matched, give `value`. */
static inline uint64_t dw_combine(dw_operation operation, dw_type type, uint64_t old,
                                  uint64_t value)
{
    switch (operation) {
    case DW_ADD:
        return DW_TYPE_BYTES(type) == sizeof(uint32_t) ? (uint32_t)(old + value) : old + value;
    case DW_MIN: return dw_is_less(type, value, old) ? value : old;
    case DW_MAX: return dw_is_less(type, old, value) ? value : old;
    case DW_INC: return old >= value ? 0 : old + 1;
    case DW_DEC: return old == 0 || old > value ? value : old - 1;
    case DW_AND: return old & value;
    case DW_OR: return old | value;
    case DW_XOR: return old ^ value;
    default: return value;
    }
}

#endif
