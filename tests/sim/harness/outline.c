/* Comparing a launch's findings with an outline of their kinds and lines. */
#include "harness/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTLINE_SIZE = 256, MOST_FINDINGS = 64 };

static bool starts_at(const char *line, const char *label)
{
    return strncmp(line, label, strlen(label)) == 0 && line[strlen(label)] == ':';
}

static bool names_place(const char *report, const char *label)
{
    const char *found = strstr(report, label);
    while (found != NULL && !starts_at(found, label)) {
        found = strstr(found + 1, label);
    }
    return found != NULL;
}

/* `labels` is what strtok_r has left of an alternative. */
static bool has_places(const dw_finding *finding, char *labels)
{
    char *report = labelled(finding->text);
    const char *label = strtok_r(NULL, " ", &labels);
    bool leads = label == NULL;
    bool names_all = true;
    for (; label != NULL; label = strtok_r(NULL, " ", &labels)) {
        leads |= starts_at(report, label);
        names_all &= names_place(report, label);
    }
    free(report);
    return leads && names_all;
}

static bool fits_alternative(const dw_finding *finding, char *alternative)
{
    char *rest = NULL;
    const char *kind = strtok_r(alternative, "? ", &rest);
    const bool warning = strcmp(kind, "warning") == 0;
    if (warning) {
        kind = strtok_r(NULL, " ", &rest);
    }
    /* Without libdw, reports lack plain accesses' lines. */
    return strcmp(kind, finding->kind) == 0 &&
           warning == (finding->severity == DW_SEVERITY_WARNING) &&
           (!HAS_LIBDW || has_places(finding, rest));
}

static bool fits_clause(const dw_finding *finding, const char *clause)
{
    char copy[OUTLINE_SIZE];
    snprintf(copy, sizeof copy, "%s", clause);
    char *rest = NULL;
    char *alternative = strtok_r(copy, "|", &rest);
    while (alternative != NULL && !fits_alternative(finding, alternative)) {
        alternative = strtok_r(NULL, "|", &rest);
    }
    return alternative != NULL;
}

void assert_findings(const char *outline)
{
    char copy[OUTLINE_SIZE];
    assert_in_range(snprintf(copy, sizeof copy, "%s", outline), 0, sizeof copy - 1);
    assert_in_range(dw_finding_count(), 0, MOST_FINDINGS);
    bool expected[MOST_FINDINGS] = {false};
    char *rest = NULL;
    for (const char *clause = strtok_r(copy, ";", &rest); clause != NULL;
         clause = strtok_r(NULL, ";", &rest)) {
        bool satisfied = clause[strspn(clause, " ")] == '?';
        for (size_t i = 0; i < dw_finding_count(); i++) {
            if (fits_clause(dw_finding_at(i), clause)) {
                satisfied = expected[i] = true;
            }
        }
        if (!satisfied) {
            fail_msg("none of the %zu findings is \"%s\"", dw_finding_count(), clause);
        }
    }
    for (size_t i = 0; i < dw_finding_count(); i++) {
        if (!expected[i]) {
            fail_msg("\"%s\" does not allow for:\n%s", outline, dw_finding_at(i)->text);
        }
    }
}
