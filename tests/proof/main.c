/* Is `proved` honest? Compares drywarp with a plain enumeration of schedules on generated
 * protocols, and prints each on which they disagree. docs/checker-evidence.md has the method. */
#include "judge.h"
#include "tally.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static int usage(void)
{
    fputs("usage: proof [--naive] [--verbose] COUNT [FIRST]\n"
          "  Compares the verdicts on COUNT protocols, from number FIRST or 1.\n"
          "  --naive    take one clean run for a proof, which the comparison must catch\n"
          "  --verbose  print every protocol, and drywarp's reports\n",
          stderr);
    return EXIT_USAGE;
}

static bool parse_positive(const char *text, uint64_t *number)
{
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    *number = (uint64_t)value;
    if (*end == '\0' && value > 0 && value <= UINT32_MAX)
        return true;
    fprintf(stderr, "proof: '%s' is not a number from 1 to 2^32-1\n", text);
    return false;
}

static bool compare_range(const judge *j, uint64_t first, uint64_t count)
{
    tally t = {.states = 0};
    for (uint64_t number = first; number < first + count; number++) {
        const specimen s = generate(number);
        const opinion oracle = enumerate_schedules(&s.protocol);
        const outcome result = add_to_tally(&t, &s, &oracle, ask_judge(j, &s));
        if (j->verbose || result >= FIRST_DISAGREEMENT)
            print_case(&s, &oracle, result);
    }
    return print_tally(&t);
}

int main(int argc, char **argv)
{
    judge j = {.naive = false};
    int next = 1;
    for (; next < argc && strncmp(argv[next], "--", 2) == 0; next++) {
        if (strcmp(argv[next], "--naive") == 0)
            j.naive = true;
        else if (strcmp(argv[next], "--verbose") == 0)
            j.verbose = true;
        else
            return usage();
    }
    uint64_t count = 0;
    uint64_t first = 1;
    if (next == argc || argc - next > 2 || !parse_positive(argv[next], &count) ||
        (next + 1 < argc && !parse_positive(argv[next + 1], &first)))
        return usage();
    if (!open_judge(&j))
        return EXIT_FAILURE;
    const bool passed = compare_range(&j, first, count);
    close_judge(&j);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
