/* What strong accesses and reductions do to memory. These are real atomics, since launches from
 * other host threads may share it. */
#ifndef DW_ISA_ATOMIC_H
#define DW_ISA_ATOMIC_H

#include <drywarp/tensor_map.h>

enum { DW_MOST_ACCESS_BYTES = 16 };

/* Of 1, 2, 4, 8 or 16 aligned bytes. */
void dw_atomic_load(const void *at, size_t bytes, void *value);
void dw_atomic_store(void *at, size_t bytes, const void *value);

/* False, with what was there in `old`, if that differed. */
bool dw_atomic_replace(void *at, size_t bytes, void *old, const void *value);

/* Applies one of DW_ADD to DW_XOR to an element, and returns what it held. */
uint64_t dw_atomic_reduce(void *at, dw_operation operation, dw_data_type type, uint64_t value,
                          bool is_global);

static inline dw_data_type dw_data_type_of(dw_type type)
{
    static const dw_data_type types[] = {
        [DW_TYPE_U32] = DW_DATA_U32, [DW_TYPE_S32] = DW_DATA_S32, [DW_TYPE_F32] = DW_DATA_F32,
        [DW_TYPE_U64] = DW_DATA_U64, [DW_TYPE_S64] = DW_DATA_S64, [DW_TYPE_F64] = DW_DATA_F64};
    return types[type];
}

/* As dw_access has it. */
uint32_t dw_commuting_class_of(dw_operation operation, dw_data_type type);

#endif
