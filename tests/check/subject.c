/* Usage: check_subject ROW [twin | wider]. Launches one late bug, for tests of the command. `twin`
 * runs its correct form, and `wider` adds a warp. */
#include "late_bugs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The harness would clear the command's options from the environment. */
static int launch(const pair *bug, const char *change)
{
    dw_launch_config config = bug->options;
    config.grid.x = bug->ctas + (bug->ctas == 0);
    config.block.x = bug->threads + (bug->threads == 0) + (strcmp(change, "wider") == 0 ? 32 : 0);
    config.cluster.x = bug->cluster;
    const size_t bytes = PAIR_WORDS * sizeof(uint32_t);
    const pair_args args = {.faulty = strcmp(change, "twin") != 0, .out = dw_malloc(bytes)};
    const bool passed =
        dw_memset(args.out, 0, bytes) == DW_OK && dw_launch(bug->kernel, &config, &args) == DW_OK;
    dw_free(args.out);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    size_t rows = 0;
    while (late_bugs[rows].kernel != NULL) {
        rows++;
    }
    const size_t row = argc > 1 ? strtoul(argv[1], NULL, 10) : rows;
    if (row >= rows) {
        fprintf(stderr, "usage: check_subject ROW [twin | wider], with a row below %zu\n", rows);
        return EXIT_FAILURE;
    }
    return launch(&late_bugs[row], argc > 2 ? argv[2] : "");
}
