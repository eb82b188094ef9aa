/* team_barrier N [--no-quiet] */
#include "../common/program.h"
#include "ring.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_arguments(int argc, char **argv, uint32_t *pes, bool *no_quiet)
{
    char *count = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--no-quiet") == 0) {
            *no_quiet = true;
        } else if (count == NULL && strncmp(argv[i], "--", 2) != 0) {
            count = argv[i];
        } else {
            fprintf(stderr, "team_barrier: unexpected argument '%s'\n", argv[i]);
            return false;
        }
    }
    if (count == NULL) {
        fputs("team_barrier: N, the number of PEs, is missing\n", stderr);
        return false;
    }
    return example_parse_sizes("team_barrier", &(example_size){"N", 1, pes}, 1, &count);
}

int main(int argc, char **argv)
{
    uint32_t pes = 0;
    bool no_quiet = false;
    if (!parse_arguments(argc, argv, &pes, &no_quiet)) {
        fputs("usage: team_barrier N [--no-quiet]\n", stderr);
        return EXIT_USAGE;
    }
    if (!ring_run(ring_config(pes), no_quiet))
        return EXIT_FAILURE;
    const bool direct = dw_team_choose((int32_t)pes, DW_TEAM_AUTOMATIC) == DW_TEAM_DIRECT;
    printf("team_barrier on %s: all data is right on %" PRIu32 " PE%s after %d rounds, with the %s "
           "algorithm\n",
           dw_backend(), pes, pes == 1 ? "" : "s", RING_ROUNDS, direct ? "direct" : "atomic");
    return EXIT_SUCCESS;
}
