/* The difftest command, which is linked with the emulator. */
#include "registry.h"
#include "stages.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

typedef outcome stage(const case_entry *entry, const stage_options *options);

static const char usage[] =
    "usage: difftest COMMAND [OPTIONS] [CASE...]\n"
    "\n"
    "Commands, which take all cases unless some are named:\n"
    "  list      print the cases' names\n"
    "  replay    compare the emulator with the recordings\n"
    "  live      compare the emulator with this machine's GPU\n"
    "  dry-run   only run the cases on the emulator\n"
    "\n"
    "Options:\n"
    "  --schedules N       try schedule seeds 1 to N (3)\n"
    "  --show N            show N mismatches of each table (4)\n"
    "  --all-batches       replay, dry-run: run the whole of a bulk case\n"
    "  --recordings DIR    replay: read these recordings (those in the source tree)\n"
    "  --record DIR        live: also write recordings into this folder\n"
    "  --input-seed N      live: the seed of bulk cases' inputs (the time)\n"
    "  --gpu-program PATH  live: the GPU's build of the cases (the one built with this program)\n"
    "\n"
    "Exit status: 0 passed, 1 failed, 2 wrong usage, 77 skipped for want of a GPU or a "
    "recording.\n";

static outcome print_name(const case_entry *entry, const stage_options *options)
{
    (void)options;
    puts(entry->name);
    return OUTCOME_PASSED;
}

static stage *find_stage(const char *command)
{
    static const struct {
        const char *command;
        stage *run;
    } stages[] = {{"list", print_name},
                  {"replay", stage_replay},
                  {"live", stage_live},
                  {"dry-run", stage_dry_run}};
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        if (strcmp(stages[i].command, command) == 0) {
            return stages[i].run;
        }
    }
    fprintf(stderr, "difftest: there is no command '%s'\n", command);
    return NULL;
}

static bool set_option(int letter, const char *value, stage_options *options)
{
    switch (letter) {
    case 'n': return parse_number("--schedules", value, 1, &options->schedules);
    case 's': return parse_number("--show", value, 1, &options->shown);
    case 'i': return parse_number("--input-seed", value, 0, &options->input_seed);
    case 'a': options->all_batches = true; return true;
    case 'r': options->recordings = value; return true;
    case 'w': options->record_into = value; return true;
    case 'g': options->gpu_program = value; return true;
    default: return false;
    }
}

static bool parse_options(int argc, char **argv, stage_options *options)
{
    static const struct option known[] = {
        {"schedules", required_argument, NULL, 'n'},   {"show", required_argument, NULL, 's'},
        {"input-seed", required_argument, NULL, 'i'},  {"all-batches", no_argument, NULL, 'a'},
        {"recordings", required_argument, NULL, 'r'},  {"record", required_argument, NULL, 'w'},
        {"gpu-program", required_argument, NULL, 'g'}, {NULL, 0, NULL, 0}};
    for (int letter = 0; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (!set_option(letter, optarg, options)) {
            return false;
        }
    }
    return true;
}

static bool is_chosen(const case_entry *entry, char *const *names)
{
    for (char *const *name = names; *name != NULL; name++) {
        if (strcmp(*name, entry->name) == 0) {
            return true;
        }
    }
    return names[0] == NULL;
}

/* A failure does not stop the other cases. Want of a GPU does, as it holds for all of them. */
static outcome run_cases(stage *run, char *const *names, const stage_options *options)
{
    for (char *const *name = names; *name != NULL; name++) {
        if (registry_find(*name) == NULL) {
            return OUTCOME_BAD_USAGE;
        }
    }
    if (registry_first() == NULL) {
        fputs("difftest: the program's sources define no test\n", stderr);
        return OUTCOME_FAILED;
    }
    outcome overall = OUTCOME_PASSED;
    for (const case_entry *entry = registry_first(); entry != NULL; entry = entry->next) {
        const outcome result = is_chosen(entry, names) ? run(entry, options) : OUTCOME_PASSED;
        overall = overall == OUTCOME_PASSED || result == OUTCOME_FAILED ? result : overall;
        if (result == OUTCOME_SKIPPED && run == stage_live) {
            break;
        }
    }
    return overall;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0); /* keeps outcomes in step with their reasons on stderr */
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return OUTCOME_PASSED;
    }
    stage_options options = stage_defaults();
    stage *run =
        parse_options(argc, argv, &options) && optind < argc ? find_stage(argv[optind]) : NULL;
    if (run == NULL) {
        fputs(usage, stderr);
        return OUTCOME_BAD_USAGE;
    }
    return (int)run_cases(run, &argv[optind + 1], &options);
}
