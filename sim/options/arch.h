/* The names of the target architectures. */
#ifndef DRYWARP_OPTIONS_ARCH_H
#define DRYWARP_OPTIONS_ARCH_H

#include <drywarp/host.h>

bool dw_arch_exists(uint64_t value);

/* Takes "sm_90a" or "90a", in any case. */
bool dw_arch_parse(const char *text, dw_arch *arch);

/* Writes "sm_75, sm_80, ... or sm_90a". */
void dw_arch_list(char *text, size_t size);

#endif
