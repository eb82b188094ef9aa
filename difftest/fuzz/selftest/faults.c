/* Spoils the stand-in's movmatrix in the way that the variable FAULT names. */
#include <drywarp/drywarp.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
uint32_t __real_dw_op_movmatrix(const dw_site *site, uint32_t fragment);
uint32_t __wrap_dw_op_movmatrix(const dw_site *site, uint32_t fragment);

uint32_t __wrap_dw_op_movmatrix(const dw_site *site, uint32_t fragment)
{
    const char *fault = getenv("FAULT");
    if (fault != NULL && strcmp(fault, "trap") == 0) {
        dw_trap();
    }
    const bool flips = fault != NULL && strcmp(fault, "bit") == 0 && dw_laneid() == 17;
    return __real_dw_op_movmatrix(site, fragment) ^ flips;
}
/* NOLINTEND(bugprone-reserved-identifier) */
