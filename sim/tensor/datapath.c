#include "tensor/datapath.h"

#define F32 (&dw_format_f32)
#define F16 (&dw_format_f16)

typedef struct datapath {
    uint32_t first_sm, last_sm;
    uint32_t input_bits;
    dw_dot_rules rules;
} datapath;

/* sm_90 is measured; the others are published: see docs/tensor-cores.md. */
static const datapath datapaths[] = {
    {90, 90, 16, {F32, 16, 25, -133, DW_TOWARD_ZERO, 0}},
    {90, 90, 16, {F16, 16, 25, -21, DW_NEAREST_EVEN, 0}},
    {90, 90, 32, {F32, 8, 25, -133, DW_TOWARD_ZERO, 0}},
    {90, 90, 8, {F32, 32, 13, -133, DW_TOWARD_ZERO, 10}},
    {90, 90, 8, {F16, 32, 13, -21, DW_NEAREST_EVEN, 0}},
    {89, 89, 8, {F32, 16, 13, -132, DW_TOWARD_ZERO, 10}},
    {89, 89, 8, {F16, 16, 13, -20, DW_NEAREST_EVEN, 0}},
    {75, 89, 16, {F32, 8, 24, -132, DW_TOWARD_ZERO, 0}},
    {80, 89, 16, {F16, 8, 24, -20, DW_NEAREST_EVEN, 0}},
    {80, 89, 32, {F32, 4, 24, -132, DW_TOWARD_ZERO, 0}},
};

const dw_dot_rules *dw_datapath(uint32_t sm, dw_element input, dw_element accumulator)
{
    for (size_t i = 0; i < sizeof datapaths / sizeof *datapaths; i++) {
        const datapath *path = &datapaths[i];
        if (sm >= path->first_sm && sm <= path->last_sm &&
            path->input_bits == dw_elements[input].bits &&
            path->rules.accumulator == dw_elements[accumulator].format) {
            return &path->rules;
        }
    }
    return NULL;
}
