#include "options/options.h"

#include "options/rules.h"
#include "options/table.h"

#include <sched.h>
#include <unistd.h>

/* The affinity mask comes first, so that taskset and cpusets count. */
static uint64_t available_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint64_t)CPU_COUNT(&allowed);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint64_t)online : 1;
}

static uint64_t default_value(const dw_option *option)
{
    if (option->field.offset != offsetof(dw_launch_config, workers))
        return option->preset;
    const uint64_t cores = available_cores();
    return cores < option->high ? cores : option->high;
}

static void resolve_text(const dw_option *option, dw_launch_config *config)
{
    const char *override = dw_option_from_environment(option);
    dw_option_set_text(option, config, override ? override : dw_option_get_text(option, config));
}

/* A bad field is an error even where the environment overrides it. */
static bool resolve(const dw_option *option, dw_launch_config *config, char *error,
                    size_t error_size)
{
    uint64_t value = dw_option_get(option, config);
    if (option->kind == DW_OPTION_SWITCH)
        value = value != 0;
    if (!dw_option_allows(option, value)) {
        char given[DW_OPTION_TEXT_SIZE];
        dw_option_format(option, value, given);
        dw_option_explain(option, "dw_launch_config.", option->field.name, given, error,
                          error_size);
        return false;
    }
    const char *override = dw_option_from_environment(option);
    if (override && !dw_option_parse(option, override, &value)) {
        dw_option_explain(option, "", option->variable, override, error, error_size);
        return false;
    }
    dw_option_set(option, config, value != 0 ? value : default_value(option));
    return true;
}

bool dw_options_resolve(dw_launch_config *config, char *error, size_t error_size)
{
    dw_launch_config resolved = *config;
    for (size_t i = 0; i < dw_option_count; i++) {
        if (dw_option_is_text(&dw_options[i]))
            resolve_text(&dw_options[i], &resolved);
        else if (!resolve(&dw_options[i], &resolved, error, error_size))
            return false;
    }
    dw_rules rules;
    if (!dw_rules_load(&rules, &resolved, error, error_size))
        return false;
    dw_rules_release(&rules);
    *config = resolved;
    return true;
}
