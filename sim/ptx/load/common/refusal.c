#include <stdio.h>

#include "ptx/load/common/catalog.h"

bool dw_refuse_call(dw_refusal *refusal, dw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
    refusal->status = status;
    refusal->help[0] = '\0';
    return false;
}

bool dw_refuse_text(dw_refusal *refusal, const char *name, const dw_ptx_problem *problem)
{
    refusal->site = (dw_site){name, problem->line, 0};
    return dw_refuse_call(refusal, problem->out_of_memory ? DW_ERROR_OUT_OF_MEMORY : DW_ERROR_LIMIT,
                          "%s", problem->text);
}

bool dw_refuse_for_memory(dw_refusal *refusal)
{
    return dw_refuse_call(refusal, DW_ERROR_OUT_OF_MEMORY, "the host has no memory for this PTX");
}

void dw_advise(dw_refusal *refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(refusal->help, sizeof refusal->help, format, arguments);
    va_end(arguments);
}
