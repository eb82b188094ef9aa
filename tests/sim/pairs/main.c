/* Usage: sim_pairs [TABLE | kinds]. With no argument it runs every table. */
#include "harness/pair.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/kinds.h"

#define KIND_NAME(identifier, name, status, help) name,
static const char *const kinds[] = {DW_KINDS(KIND_NAME)};

static void every_kind_has_a_pair(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (!some_pair_reports(kinds[i])) {
            fail_msg("no pair reports %s", kinds[i]);
        }
    }
}

static void every_kind_is_documented(void **state)
{
    (void)state;
    char *manual = read_file(SOURCE_ROOT "/docs/findings.md");
    for (size_t i = 0; i < COUNT(kinds); i++) {
        char row[64];
        snprintf(row, sizeof row, "\n| `%s` |", kinds[i]);
        if (strstr(manual, row) == NULL) {
            fail_msg("docs/findings.md has no row for %s", kinds[i]);
        }
    }
    free(manual);
}

int main(int argc, char **argv)
{
    const char *table = argc > 1 ? argv[1] : NULL;
    if (table != NULL && strcmp(table, "kinds") == 0) {
        const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_has_a_pair),
                                           cmocka_unit_test(every_kind_is_documented)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    return run_pairs(table) ? EXIT_SUCCESS : EXIT_FAILURE;
}
