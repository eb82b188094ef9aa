/* The rules that suppress findings: KIND, FILE:LINE or KIND:FILE:LINE. docs/reports.md gives
 * their form and that of their file, and both are kept for good. */
#ifndef DRYWARP_OPTIONS_RULES_H
#define DRYWARP_OPTIONS_RULES_H

#include "engine/kinds.h"

typedef struct dw_rule dw_rule;

/* All zeros is no rules. */
typedef struct dw_rules {
    dw_rule *first;
} dw_rules;

/* Reads the config's `suppress` and `suppressions`. On a mistake it gives no rules, and puts into
 * `error` where it is and what is wrong. */
bool dw_rules_load(dw_rules *rules, const dw_launch_config *config, char *error, size_t error_size);
void dw_rules_release(dw_rules *rules);

bool dw_rules_match(const dw_rules *rules, dw_kind kind, const char *file, uint32_t line);

/* Whether `tail` is `path`, or its last components. */
bool dw_path_ends_with(const char *path, const char *tail);

/* Skips any leading ./ and ../ */
const char *dw_path_without_dots(const char *path);

#endif
