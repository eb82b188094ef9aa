#include "options/arch.h"

#include "options/options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    dw_arch arch;
    const char *name;
} targets[] = {
    {DW_SM_75, "sm_75"}, {DW_SM_80, "sm_80"}, {DW_SM_86, "sm_86"},
    {DW_SM_89, "sm_89"}, {DW_SM_90, "sm_90"}, {DW_SM_90A, "sm_90a"},
};
enum { TARGET_COUNT = sizeof targets / sizeof targets[0] };

static const char *name_of(uint64_t value)
{
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (value == targets[i].arch)
            return targets[i].name;
    return NULL;
}

bool dw_arch_exists(uint64_t value)
{
    return name_of(value) != NULL;
}

const char *dw_arch_name(dw_arch arch)
{
    const char *name = name_of(arch);
    return name ? name : "unknown";
}

bool dw_arch_parse(const char *text, dw_arch *arch)
{
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        const char *name = targets[i].name;
        if (strcasecmp(text, name) == 0 || strcasecmp(text, name + strlen("sm_")) == 0) {
            *arch = targets[i].arch;
            return true;
        }
    }
    return false;
}

void dw_arch_list(char *text, size_t size)
{
    size_t used = (size_t)snprintf(text, size, "%s", targets[0].name);
    for (size_t i = 1; i < TARGET_COUNT && used < size; i++) {
        const char *separator = i + 1 < TARGET_COUNT ? ", " : " or ";
        used += (size_t)snprintf(text + used, size - used, "%s%s", separator, targets[i].name);
    }
}
