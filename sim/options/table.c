#include "options/table.h"

#include "options/arch.h"
#include "options/color.h"
#include "options/options.h"
#include "options/words.h"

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
    {.flag = "schedules", .variable = "DRYWARP_SCHEDULES", .field = FIELD(schedules),
     .low = 1, .high = UINT32_MAX, .replay = DW_REPLAY_IF_SEARCHING,
     .help = "try this many schedules of each launch (default: as needed)"},
    {.flag = "exhaustive", .variable = "DRYWARP_EXHAUSTIVE", .field = FIELD(exhaustive),
     .preset = 500, .low = 1, .high = UINT32_MAX, .replay = DW_REPLAY_IF_SEARCHING,
     .help = "the most runs to spend on trying all schedules"},
    {.flag = "shard", .variable = "DRYWARP_SHARD", .field = FIELD(shard),
     .kind = DW_OPTION_SHARD, .preset = DW_SHARD(1, 1), .high = DW_MOST_SHARDS,
     .replay = DW_REPLAY_IF_SEARCHING,
     .help = "do part I of a search in N parts"},
    {.flag = "replay", .variable = "DRYWARP_REPLAY", .field = FIELD(replay),
     .kind = DW_OPTION_FILE,
     .help = "run the schedule in this file instead of searching"},
    {.flag = "replay-dir", .variable = "DRYWARP_REPLAY_DIR", .field = FIELD(replay_dir),
     .kind = DW_OPTION_DIRECTORY, .replay = DW_REPLAY_NEVER,
     .help = "where to write replay files (default: the current directory)"},
    {.flag = "suppress", .variable = "DRYWARP_SUPPRESS", .field = FIELD(suppress),
     .kind = DW_OPTION_RULES,
     .help = "leave out findings: KIND, FILE:LINE or KIND:FILE:LINE; may be repeated"},
    {.flag = "suppressions", .variable = "DRYWARP_SUPPRESSIONS", .field = FIELD(suppressions),
     .kind = DW_OPTION_FILE,
     .help = "read such rules from a file, one on each line"},
    {.flag = "bank-conflicts", .variable = "DRYWARP_BANK_CONFLICTS", .field = FIELD(bank_conflicts),
     .kind = DW_OPTION_SWITCH, .replay = DW_REPLAY_NEVER,
     .help = "list shared memory's bank conflicts by source line"},
    {.flag = "color", .variable = DW_COLOR_VARIABLE,
     .kind = DW_OPTION_COLOR, .replay = DW_REPLAY_NEVER,
     .help = "auto, always or never (default: auto, which is on a terminal)"},
    {.flag = "trace", .variable = "DRYWARP_TRACE", .field = FIELD(trace),
     .kind = DW_OPTION_FILE, .replay = DW_REPLAY_NEVER,
     .help = "write a timeline: a page if FILE ends in .html, else JSON for Perfetto"},
    {.flag = "trace-events", .variable = "DRYWARP_TRACE_EVENTS", .field = FIELD(trace_events),
     .preset = 10000, .low = 100, .high = 1000000, .replay = DW_REPLAY_NEVER,
     .help = "the most events of each cluster that it keeps"},
    {.flag = "kernel", .variable = "DRYWARP_KERNEL", .field = FIELD(kernel),
     .kind = DW_OPTION_PATTERNS, .narrows = true,
     .help = "check only kernels of this name, with * and ?; may be repeated"},
    {.flag = "exclude-kernel", .variable = "DRYWARP_EXCLUDE_KERNEL", .field = FIELD(exclude_kernel),
     .kind = DW_OPTION_PATTERNS, .narrows = true,
     .help = "check none of this name; may be repeated"},
    {.flag = "first-launch", .variable = "DRYWARP_FIRST_LAUNCH", .field = FIELD(first_launch),
     .low = 1, .high = INT64_MAX, .narrows = true,
     .help = "check each kernel from its Nth launch on"},
    {.flag = "max-launches", .variable = "DRYWARP_MAX_LAUNCHES", .field = FIELD(max_launches),
     .low = 1, .high = INT64_MAX, .narrows = true,
     .help = "check at most N launches of each kernel"},
    {.flag = "sample-clusters", .variable = "DRYWARP_SAMPLE_CLUSTERS",
     .field = FIELD(sample_clusters), .low = 2, .high = UINT32_MAX, .narrows = true,
     .help = "check N clusters or blocks of each launch, among them the first and last"},
    {.flag = "skip-rest", .variable = "DRYWARP_SKIP_REST", .field = FIELD(skip_rest),
     .kind = DW_OPTION_SWITCH, .narrows = true,
     .help = "do not run what those leave out (default: run it unchecked)"},
    {.flag = "time-limit", .variable = "DRYWARP_TIME_LIMIT", .field = FIELD(time_limit),
     .low = 1, .high = UINT32_MAX, .replay = DW_REPLAY_NEVER, .narrows = true,
     .help = "end the program after N seconds, and say where it was"},
};
/* clang-format on */

const size_t dw_option_count = sizeof dw_options / sizeof dw_options[0];

_Static_assert(sizeof(dw_arch) == sizeof(uint32_t), "a field is 32 or 64 bits wide");

const char *dw_option_get_text(const dw_option *option, const dw_launch_config *config)
{
    const void *field = (const char *)config + option->field.offset;
    const char *text = *(const char *const *)field;
    return text && *text ? text : NULL;
}

void dw_option_set_text(const dw_option *option, dw_launch_config *config, const char *text)
{
    void *field = (char *)config + option->field.offset;
    *(const char **)field = text;
}

uint64_t dw_option_get(const dw_option *option, const dw_launch_config *config)
{
    if (option->kind == DW_OPTION_SHARD)
        return DW_SHARD(config->shard, config->shards);
    const void *field = (const char *)config + option->field.offset;
    if (option->field.size == sizeof(uint64_t))
        return *(const uint64_t *)field;
    return option->field.size != 0 ? *(const uint32_t *)field : 0;
}

void dw_option_set(const dw_option *option, dw_launch_config *config, uint64_t value)
{
    void *field = (char *)config + option->field.offset;
    if (option->field.size == sizeof(uint64_t))
        *(uint64_t *)field = value;
    else if (option->field.size != 0)
        *(uint32_t *)field = (uint32_t)value;
    if (option->kind == DW_OPTION_SHARD)
        config->shards = (uint32_t)(value >> 32);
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
    case DW_OPTION_COLOR: return value <= DW_COLOR_NEVER;
    case DW_OPTION_SHARD:
        return value == 0 || ((uint32_t)value >= 1 && (uint32_t)value <= value >> 32 &&
                              value >> 32 <= option->high);
    default: return false;
    }
}

static bool parse_shard(const char *text, uint64_t *value)
{
    const char *slash = strchr(text, '/');
    uint64_t part = 0;
    uint64_t parts = 0;
    if (!slash || !dw_parse_decimal(text, (size_t)(slash - text), &part) ||
        !dw_parse_decimal(slash + 1, strlen(slash + 1), &parts))
        return false;
    *value = DW_SHARD(part, parts);
    return part > 0 && part <= UINT32_MAX && parts <= UINT32_MAX;
}

bool dw_option_parse(const dw_option *option, const char *text, uint64_t *value)
{
    if (option->kind == DW_OPTION_COLOR)
        return dw_color_parse(text, value);
    if (option->kind == DW_OPTION_SHARD)
        return parse_shard(text, value) && dw_option_allows(option, *value);
    if (option->kind != DW_OPTION_ARCH)
        return dw_parse_decimal(text, strlen(text), value) && dw_option_allows(option, *value);
    dw_arch arch = DW_ARCH_DEFAULT;
    const bool known = dw_arch_parse(text, &arch);
    *value = arch;
    return known;
}

void dw_option_format(const dw_option *option, uint64_t value, char text[DW_OPTION_TEXT_SIZE])
{
    if (option->kind == DW_OPTION_ARCH && dw_arch_exists(value))
        snprintf(text, DW_OPTION_TEXT_SIZE, "%s", dw_arch_name((dw_arch)value));
    else if (option->kind == DW_OPTION_SHARD)
        snprintf(text, DW_OPTION_TEXT_SIZE, "%" PRIu32 "/%" PRIu32, (uint32_t)value,
                 (uint32_t)(value >> 32));
    else
        snprintf(text, DW_OPTION_TEXT_SIZE, "%" PRIu64, value);
}

const char *dw_option_spell(const dw_option *option, const dw_launch_config *config,
                            char room[DW_OPTION_TEXT_SIZE])
{
    if (dw_option_is_text(option))
        return dw_option_get_text(option, config);
    dw_option_format(option, dw_option_get(option, config), room);
    return room;
}

void dw_option_explain(const dw_option *option, const char *prefix, const char *name,
                       const char *text, char *error, size_t error_size)
{
    char allowed[128] = "0 or 1";
    if (option->kind == DW_OPTION_ARCH)
        dw_arch_list(allowed, sizeof allowed);
    if (option->kind == DW_OPTION_COLOR)
        snprintf(allowed, sizeof allowed, "auto, always or never");
    if (option->kind == DW_OPTION_SHARD)
        snprintf(allowed, sizeof allowed, "I/N, with I from 1 to N and N at most %" PRIu64,
                 option->high);
    if (option->kind == DW_OPTION_NUMBER)
        snprintf(allowed, sizeof allowed,
                 "a whole number from %" PRIu64 " to %" PRIu64 ", or 0 for the default",
                 option->low, option->high);
    snprintf(error, error_size, "%s%s is '%.64s', but must be %s", prefix, name, text, allowed);
}
