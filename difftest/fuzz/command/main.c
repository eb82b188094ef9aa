/* The difftest_fuzz command, which is linked with the emulator. */
#include "campaign.h"
#include "keep.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: difftest_fuzz COMMAND [OPTIONS]\n"
    "\n"
    "Commands:\n"
    "  live      run random programs on this machine's GPU and, checked, on the emulator\n"
    "  dry-run   run them only on the emulator, where any finding is a failure\n"
    "  print     print the first as the source of a case\n"
    "\n"
    "Options:\n"
    "  --programs N        how many (1000)\n"
    "  --seed N            of the generator (1)\n"
    "  --first N           the number of the first program (0)\n"
    "  --jobs N            processes (one for each core)\n"
    "  --schedules N       of each program on the emulator (1)\n"
    "  --failures N        stop after this many (1)\n"
    "  --keep DIR          where a failure's case and recording go (fuzz-failures)\n"
    "  --gpu-program PATH  the GPU's side (the one built with this program)\n"
    "\n"
    "Exit status: 0 passed, 1 failed, 2 wrong usage, 77 skipped for want of a GPU.\n";

static bool set_option(int letter, const char *value, campaign *plan)
{
    switch (letter) {
    case 'p': return parse_number("--programs", value, 1, &plan->programs);
    case 's': return parse_number("--seed", value, 0, &plan->seed);
    case 'f': return parse_number("--first", value, 0, &plan->first);
    case 'j': return parse_number("--jobs", value, 1, &plan->jobs);
    case 'n': return parse_number("--schedules", value, 1, &plan->schedules);
    case 'm': return parse_number("--failures", value, 1, &plan->most_failures);
    case 'k': plan->keep_in = value; return true;
    case 'g': plan->judge = value; return true;
    default: return false;
    }
}

static bool parse_options(int argc, char **argv, campaign *plan)
{
    static const struct option known[] = {{"programs", required_argument, NULL, 'p'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"first", required_argument, NULL, 'f'},
                                          {"jobs", required_argument, NULL, 'j'},
                                          {"schedules", required_argument, NULL, 'n'},
                                          {"failures", required_argument, NULL, 'm'},
                                          {"keep", required_argument, NULL, 'k'},
                                          {"gpu-program", required_argument, NULL, 'g'},
                                          {NULL, 0, NULL, 0}};
    for (int letter = 0; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (!set_option(letter, optarg, plan)) {
            return false;
        }
    }
    if (plan->seed > UINT32_MAX || plan->first > UINT32_MAX ||
        plan->programs > UINT32_MAX - plan->first) {
        fputs("difftest: seeds and the numbers of programs must be below 2^32\n", stderr);
        return false;
    }
    return optind == argc - 1;
}

static outcome print_first(const campaign *plan)
{
    static fuzz_program program;
    const fuzz_recipe recipe = fuzz_draw((uint32_t)plan->seed, (uint32_t)plan->first);
    fuzz_compile(&recipe, &program);
    char *name = case_name(plan->seed, plan->first);
    print_case(stdout, name, &program);
    free(name);
    return OUTCOME_PASSED;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return OUTCOME_PASSED;
    }
    campaign plan = {.seed = 1,
                     .programs = 1000,
                     .jobs = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN),
                     .schedules = 1,
                     .most_failures = 1,
                     .judge = FUZZ_GPU_PROGRAM,
                     .keep_in = "fuzz-failures"};
    const char *command = parse_options(argc, argv, &plan) ? argv[optind] : "";
    if (strcmp(command, "print") == 0) {
        return (int)print_first(&plan);
    }
    if (strcmp(command, "dry-run") == 0) {
        plan.judge = NULL;
    } else if (strcmp(command, "live") != 0) {
        fputs(usage, stderr);
        return OUTCOME_BAD_USAGE;
    }
    return (int)run_campaign(&plan);
}
