#include "options/table.h"

#include "options/arch.h"
#include "options/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FIELD(name) \
    {#name, offsetof(dw_launch_config, name), sizeof(((dw_launch_config *)0)->name)}

const dw_option dw_options[] = {
    {.flag = "seed", .variable = "DRYWARP_SEED", .field = FIELD(seed),
     .preset = 1, .low = 1, .high = UINT64_MAX, .replay = DW_REPLAY_ALWAYS,
     .help = "decides the schedule"},
    {.flag = "workers", .variable = "DRYWARP_WORKERS", .field = FIELD(workers),
     .low = 1, .high = 1024, .replay = DW_REPLAY_NEVER,
     .help = "host threads (default: one for each available core)"},
    {.flag = "arch", .variable = "DRYWARP_ARCH", .field = FIELD(arch),
     .kind = DW_OPTION_ARCH, .preset = DW_SM_90A,
     .help = "the GPU to emulate"},
    {.flag = "no-check", .variable = "DRYWARP_NO_CHECK", .field = FIELD(no_check),
     .kind = DW_OPTION_SWITCH,
     .help = "skip the checks that execution does not need"},
    {.flag = "strict", .variable = "DRYWARP_STRICT", .field = FIELD(strict),
     .kind = DW_OPTION_SWITCH,
     .help = "also report idioms that depart from the letter of the ISA"},
    {.flag = "poll-budget", .variable = "DRYWARP_POLL_BUDGET", .field = FIELD(poll_budget),
     .preset = 4000000, .low = 1, .high = UINT64_MAX,
     .help = "steps of fruitless polling that make a deadlock"},
    {.flag = "max-steps", .variable = "DRYWARP_MAX_STEPS", .field = FIELD(max_steps),
     .preset = 1000000000, .low = 1, .high = UINT64_MAX,
     .help = "steps without a cluster finishing that end the run"},
    {.flag = "stack-kib", .variable = "DRYWARP_STACK_KIB", .field = FIELD(stack_kib),
     .preset = 128, .low = 32, .high = 16384,
     .help = "each thread's stack, in KiB"},
    {.flag = "spin-seconds", .variable = "DRYWARP_SPIN_SECONDS", .field = FIELD(spin_seconds),
     .preset = 10, .low = 1, .high = UINT32_MAX,
     .help = "CPU time that a thread may compute without one step"},
};
/* clang-format on */

const size_t dw_option_count = sizeof dw_options / sizeof dw_options[0];

_Static_assert(sizeof(dw_arch) == sizeof(uint32_t), "a field is 32 or 64 bits wide");

uint64_t dw_option_get(const dw_option *option, const dw_launch_config *config)
{
    const void *field = (const char *)config + option->field.offset;
    if (option->field.size == sizeof(uint64_t))
        return *(const uint64_t *)field;
    return *(const uint32_t *)field;
}

void dw_option_set(const dw_option *option, dw_launch_config *config, uint64_t value)
{
    void *field = (char *)config + option->field.offset;
    if (option->field.size == sizeof(uint64_t))
        *(uint64_t *)field = value;
    else
        *(uint32_t *)field = (uint32_t)value;
}

const char *dw_option_from_environment(const dw_option *option)
{
    const char *text = getenv(option->variable);
    return text && *text ? text : NULL;
}

bool dw_option_allows(const dw_option *option, uint64_t value)
{
    switch (option->kind) {
    case DW_OPTION_NUMBER: return value == 0 || (value >= option->low && value <= option->high);
    case DW_OPTION_SWITCH: return value <= 1;
    case DW_OPTION_ARCH: return value == 0 || dw_arch_exists(value);
    }
    return false;
}

/* strtoull alone would take signs and spaces, and turn -1 into a huge number. */
static bool parse_decimal(const char *text, uint64_t *value)
{
    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0')
        return false;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return errno == 0;
}

bool dw_option_parse(const dw_option *option, const char *text, uint64_t *value)
{
    if (option->kind != DW_OPTION_ARCH)
        return parse_decimal(text, value) && dw_option_allows(option, *value);
    dw_arch arch = DW_ARCH_DEFAULT;
    const bool known = dw_arch_parse(text, &arch);
    *value = arch;
    return known;
}

void dw_option_format(const dw_option *option, uint64_t value, char text[DW_OPTION_TEXT_SIZE])
{
    if (option->kind == DW_OPTION_ARCH && dw_arch_exists(value))
        snprintf(text, DW_OPTION_TEXT_SIZE, "%s", dw_arch_name((dw_arch)value));
    else
        snprintf(text, DW_OPTION_TEXT_SIZE, "%" PRIu64, value);
}

void dw_option_explain(const dw_option *option, const char *prefix, const char *name,
                       const char *text, char *error, size_t error_size)
{
    char allowed[128] = "0 or 1";
    if (option->kind == DW_OPTION_ARCH)
        dw_arch_list(allowed, sizeof allowed);
    if (option->kind == DW_OPTION_NUMBER)
        snprintf(allowed, sizeof allowed,
                 "a whole number from %" PRIu64 " to %" PRIu64 ", or 0 for the default",
                 option->low, option->high);
    snprintf(error, error_size, "%s%s is '%.64s', but must be %s", prefix, name, text, allowed);
}
