#include "access_pattern.h"

DW_KERNEL(follow_pattern, pattern_args, args)
{
    const uint32_t thread = dw_ctaid().x * dw_ntid().x + dw_tid().x;
    /* An odd factor permutes the elements. */
    const uint32_t index = args->pattern.scattered ? thread * 2654435761U % args->elements : thread;
    const uint64_t value = output_for(args, args->in, index);
    if (args->pattern.atomic) {
        dw_red(DW_ADD, &((uint32_t *)args->out)[index], (uint32_t)value);
        return;
    }
    switch (args->pattern.element_bytes) {
    case 1: ((uint8_t *)args->out)[index] = (uint8_t)value; break;
    case 2: ((uint16_t *)args->out)[index] = (uint16_t)value; break;
    case 4: ((uint32_t *)args->out)[index] = (uint32_t)value; break;
    default: ((uint64_t *)args->out)[index] = value;
    }
}
