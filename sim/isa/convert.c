/* PTX ISA: cvt. sim/tensor has the arithmetic. */
#include "tensor/convert.h"
#include "isa/instruction.h"

uint32_t dw_op_cvt(const dw_site *site, dw_cvt_form form, uint32_t modifiers, uint32_t a,
                   uint32_t b)
{
    const dw_thread *self = dw_enter(site);
    if (self == NULL) {
        return 0;
    }
    const uint32_t needed = dw_cvt_min_sm(form, modifiers);
    if (self->cluster->run->target->sm < needed) {
        const bool relu_to_blame = needed > dw_cvt_min_sm(form, modifiers & ~(uint32_t)DW_CVT_RELU);
        dw_lacks(self, needed, relu_to_blame ? "cvt.relu" : dw_cvt_name(form));
    }
    return dw_cvt_compute(form, modifiers, a, b);
}
